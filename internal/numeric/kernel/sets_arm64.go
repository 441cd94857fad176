package kernel

// Every arm64 processor has NEON. A vector is a pair of its registers, so that
// the widest tile, 4 × 24 in float32 and 4 × 12 in float64, fills all 32.
const neonVectorBytes = 32

func tunedSingles() []*Set[float32] {
	tiles := [TileVectors]tileFunc[float32]{neonF32Tile, neonF32Tile, neonF32Tile}
	return []*Set[float32]{{
		Name: "NEON", Lanes: 8, Height: shortTile, Depth: 256, Width: 192,
		short: tiles, tall: tiles,
		packRows: neonF32PackRows, packColumns: neonPackColumns[float32],
		addOffsets: neonF32AddOffsets, centre32: neonF32CentreF32, centre64: neonF32CentreF64,
	}}
}

func tunedDoubles() []*Set[float64] {
	tiles := [TileVectors]tileFunc[float64]{neonF64Tile, neonF64Tile, neonF64Tile}
	return []*Set[float64]{{
		Name: "NEON", Lanes: 4, Height: shortTile, Depth: 256, Width: 96,
		short: tiles, tall: tiles,
		packRows: neonF64PackRows, packColumns: neonPackColumns[float64],
		addOffsets: neonF64AddOffsets, centre32: neonF64CentreF32, centre64: neonF64CentreF64,
	}}
}

// neonPackColumns leaves a partial vector to plain Go, since NEON has no masks.
func neonPackColumns[T Float](panel, from []T, stride, count, depth int) {
	size := len(Bytes(from[:1]))
	if lanes := neonVectorBytes / size; count < lanes {
		gather(panel, lanes, from, 1, stride, count, depth)
		return
	}
	neonCopyVectors(Bytes(panel), Bytes(from), stride*size, depth)
}

//go:noescape
func neonF32Tile(c []float64, cRow, rows, cols, depth int, alpha float64, a []float32, aRow, aStep int, b []float32, bGroup, bStep int)

//go:noescape
func neonF64Tile(c []float64, cRow, rows, cols, depth int, alpha float64, a []float64, aRow, aStep int, b []float64, bGroup, bStep int)

//go:noescape
func neonF32PackRows(panel, from []float32, stride, count, depth int)

//go:noescape
func neonF64PackRows(panel, from []float64, stride, count, depth int)

//go:noescape
func neonCopyVectors(panel, from []byte, stride, depth int)

//go:noescape
func neonF32AddOffsets(out []float64, x, ahead []float32, mean []float64)

//go:noescape
func neonF64AddOffsets(out, x, ahead, mean []float64)

//go:noescape
func neonF32CentreF32(out, x, ahead []float32, mean []float64)

//go:noescape
func neonF32CentreF64(out []float32, x, ahead, mean []float64)

//go:noescape
func neonF64CentreF32(out []float64, x, ahead []float32, mean []float64)

//go:noescape
func neonF64CentreF64(out, x, ahead, mean []float64)
