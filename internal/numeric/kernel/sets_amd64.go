package kernel

import "golang.org/x/sys/cpu"

// supported keeps the sets that this CPU can run.
func supported[T Float](avx512, avx2 *Set[T]) []*Set[T] {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return nil
	case !cpu.X86.HasAVX512F:
		return []*Set[T]{avx2}
	}
	return []*Set[T]{avx512, avx2}
}

func tunedSingles() []*Set[float32] {
	type tiles = [TileVectors]tileFunc[float32]
	return supported(&Set[float32]{
		Name: "AVX-512", Lanes: 16, Height: 8, Depth: 256, Width: 384,
		short:    tiles{avx512F32Tile4x1, avx512F32Tile4x2, avx512F32Tile4x3},
		tall:     tiles{avx512F32Tile8x1, avx512F32Tile8x2, avx512F32Tile8x3},
		packRows: avx512F32PackRows, packColumns: avx512F32PackColumns, scalePanel: avx512F32ScalePanel,
		addOffsets: avx512F32AddOffsets, centre32: avx512F32CentreF32, centre64: avx512F32CentreF64,
		sumOffsets: avx512F32SumOffsets, packCentred32: avx512F32PackCentredF32,
	}, &Set[float32]{
		Name: "AVX2", Lanes: 8, Height: 4, Depth: 256, Width: 192,
		short:    tiles{avx2F32Tile4x1, avx2F32Tile4x2, avx2F32Tile4x3},
		tall:     tiles{avx2F32Tile4x1, avx2F32Tile4x2, avx2F32Tile4x3},
		packRows: avx2F32PackRows, packColumns: avx2F32PackColumns, scalePanel: avx2F32ScalePanel,
		addOffsets: avx2F32AddOffsets, centre32: avx2F32CentreF32, centre64: avx2F32CentreF64,
		sumOffsets: avx2F32SumOffsets, packCentred32: avx2F32PackCentredF32,
	})
}

func tunedDoubles() []*Set[float64] {
	type tiles = [TileVectors]tileFunc[float64]
	return supported(&Set[float64]{
		Name: "AVX-512", Lanes: 8, Height: 8, Depth: 256, Width: 192,
		short:    tiles{avx512F64Tile4x1, avx512F64Tile4x2, avx512F64Tile4x3},
		tall:     tiles{avx512F64Tile8x1, avx512F64Tile8x2, avx512F64Tile8x3},
		packRows: avx512F64PackRows, packColumns: avx512F64PackColumns, scalePanel: avx512F64ScalePanel,
		addOffsets: avx512F64AddOffsets, centre32: avx512F64CentreF32, centre64: avx512F64CentreF64,
		sumOffsets: avx512F64SumOffsets, packCentred32: avx512F64PackCentredF32, packCentred64: avx512F64PackCentredF64,
	}, &Set[float64]{
		Name: "AVX2", Lanes: 4, Height: 4, Depth: 256, Width: 96,
		short:    tiles{avx2F64Tile4x1, avx2F64Tile4x2, avx2F64Tile4x3},
		tall:     tiles{avx2F64Tile4x1, avx2F64Tile4x2, avx2F64Tile4x3},
		packRows: avx2F64PackRows, packColumns: avx2F64PackColumns, scalePanel: avx2F64ScalePanel,
		addOffsets: avx2F64AddOffsets, centre32: avx2F64CentreF32, centre64: avx2F64CentreF64,
		sumOffsets: avx2F64SumOffsets, packCentred32: avx2F64PackCentredF32, packCentred64: avx2F64PackCentredF64,
	})
}
