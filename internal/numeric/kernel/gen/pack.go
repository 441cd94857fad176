package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const packSignature = "func(panel, from []float%[1]d, stride, count, depth int)"

func packColumns(v vector) {
	v.text("PackColumns", packSignature)
	panel, from, stride := base("panel"), base("from"), v.stride("stride")
	edge := v.firstLanes(integer("count"))
	repeat("step", integer("depth"), func() {
		edge.load(Mem{Base: from}, v.register(0), v.register(1))
		VMOVUPS(v.register(0), Mem{Base: panel})
		ADDQ(stride, from)
		ADDQ(U8(v.bytes), panel)
	})
	finish()
}

// packRows transposes one square after another. The depth is a multiple of the lanes.
func packRows(v vector) {
	v.text("PackRows", packSignature)
	offsets := AllocLocal(8 * v.lanes())
	stride, last := v.stride("stride"), integer("count")
	DECQ(last)
	for i := range v.lanes() {
		MOVQ(rowOffset(i, last, stride), offsets.Offset(8*i))
	}
	panel, from, depth, offset := base("panel"), base("from"), integer("depth"), GP64()
	s := square{vector: v, spare: v.register(v.lanes())}
	Label("square")
	for i := range v.lanes() {
		s.rows = append(s.rows, v.register(i))
		MOVQ(offsets.Offset(8*i), offset)
		VMOVUPS(Mem{Base: from, Index: offset, Scale: 1}, s.rows[i])
	}
	s.storeTransposed(panel)
	ADDQ(U8(v.bytes), from)
	SUBQ(U8(v.lanes()), depth)
	JG(LabelRef("square"))
	finish()
}

// square is a matrix in registers, one per row.
type square struct {
	vector
	rows  []reg.VecPhysical
	spare reg.VecPhysical
}

type shuffle func(ops ...Op)

// storeTransposed writes the transpose at panel, and moves panel past it.
func (s *square) storeTransposed(panel reg.Register) {
	s.transpose()
	for i, row := range s.rows {
		VMOVUPS(row, Mem{Base: panel, Disp: i * s.bytes})
	}
	ADDQ(U32(s.lanes()*s.bytes), panel)
}

// transpose works first within 128-bit quarters or halves, then among them.
func (s *square) transpose() {
	within := 128 / s.bits
	if s.bits == 32 {
		s.mix(1, VUNPCKLPS, VUNPCKHPS)
		s.mix(2, VUNPCKLPD, VUNPCKHPD)
		for i := 0; i < len(s.rows); i += within {
			s.rows[i+1], s.rows[i+2] = s.rows[i+2], s.rows[i+1]
		}
	} else {
		s.mix(1, VUNPCKLPD, VUNPCKHPD)
	}
	for distance := within; distance < len(s.rows); distance *= 2 {
		s.mix(distance, s.parts(0x88, 0x20), s.parts(0xdd, 0x31))
	}
}

// parts returns the shuffle of 128-bit parts that the selectors describe.
func (s *square) parts(quarters, halves U8) shuffle {
	return func(ops ...Op) {
		if s.wide() {
			VSHUFF64X2(quarters, ops[0], ops[1], ops[2])
		} else {
			VPERM2F128(halves, ops[0], ops[1], ops[2])
		}
	}
}

// mix replaces each pair of rows at the given distance by two shuffles of it.
func (s *square) mix(distance int, low, high shuffle) {
	for i := range s.rows {
		if i&distance == 0 {
			first, second := s.rows[i], s.rows[i+distance]
			low(second, first, s.spare)
			high(second, first, second)
			s.rows[i], s.spare = s.spare, first
		}
	}
}
