package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	sliceHeader = 24    // bytes
	sumVectors  = 4     // of sums, kept in registers while the rows go by
	ordered     = U8(7) // the comparison that holds unless an operand is NaN
)

// sumOffsets walks down the rows for one group of columns after another.
func sumOffsets(v vector) {
	v.text("SumOffsets", "func(sums []float64, rows [][]float%[1]d, first int, origin []float64)")
	sums, origin, column, left := base("sums"), base("origin"), v.stride("first"), length("sums")
	lanes, x := v.doubles().lanes(), v.register(2*sumVectors)
	Label("columns")
	for j := range sumVectors {
		VMOVUPD(Mem{Base: sums, Disp: j * v.bytes}, v.register(j))
		VMOVUPD(Mem{Base: origin, Disp: j * v.bytes}, v.register(sumVectors+j))
	}
	header, row := base("rows"), GP64()
	repeat("row", length("rows"), func() {
		MOVQ(Mem{Base: header}, row)
		for j := range sumVectors {
			pick(v, VCVTPS2PD, VMOVUPD)(Mem{Base: row, Index: column, Scale: 1, Disp: j * lanes * v.size()}, x)
			VSUBPD(v.register(sumVectors+j), x, x)
			VADDPD(x, v.register(j), v.register(j))
		}
		ADDQ(U8(sliceHeader), header)
	})
	for j := range sumVectors {
		VMOVUPD(v.register(j), Mem{Base: sums, Disp: j * v.bytes})
	}
	ADDQ(U32(sumVectors*v.bytes), sums)
	ADDQ(U32(sumVectors*v.bytes), origin)
	ADDQ(U32(sumVectors*lanes*v.size()), column)
	SUBQ(U8(sumVectors*lanes), left)
	JG(LabelRef("columns"))
	finish()
}

// packCentred is packRows with a subtraction between loading and transposing.
// From is no more precise than to.
func packCentred(to, from vector) {
	to.text(fmt.Sprintf("PackCentredF%d", from.bits), fmt.Sprintf("func(panel []float%%[1]d, rows [][]float%d, first int, origin []float%%[1]d)", from.bits))
	starts, headers, last, header, row := AllocLocal(8*to.lanes()), base("rows"), length("rows"), GP64(), GP64()
	DECQ(last)
	MOVQ(U32(sliceHeader), header)
	for i := range to.lanes() {
		MOVQ(Mem{Base: headers, Index: rowOffset(i, last, header), Scale: 1}, row)
		MOVQ(row, starts.Offset(8*i))
	}
	panel, origins, column, left := base("panel"), base("origin"), from.stride("first"), length("origin")
	s, origin, usable := square{vector: to, spare: to.register(to.lanes())}, to.register(to.lanes()+1), to.register(to.lanes()+2)
	load := VMOVUPS
	if from.bits < to.bits {
		load = VCVTPS2PD
	}
	Label("square")
	VMOVUPS(Mem{Base: origins}, origin)
	if to.wide() {
		pick(to, VCMPPS, VCMPPD)(ordered, origin, origin, reg.K1)
	} else {
		pick(to, VCMPPS, VCMPPD)(ordered, origin, origin, usable)
	}
	for i := range to.lanes() {
		x := to.register(i)
		s.rows = append(s.rows, x)
		MOVQ(starts.Offset(8*i), row)
		load(Mem{Base: row, Index: column, Scale: 1}, x)
		if to.wide() {
			pick(to, VSUBPS_Z, VSUBPD_Z)(origin, x, reg.K1, x)
		} else {
			pick(to, VSUBPS, VSUBPD)(origin, x, x)
			VANDPS(usable, x, x)
		}
	}
	s.storeTransposed(panel)
	ADDQ(U8(to.bytes), origins)
	ADDQ(U8(to.lanes()*from.size()), column)
	SUBQ(U8(to.lanes()), left)
	JG(LabelRef("square"))
	finish()
}
