package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// maskTable is maskEdge bytes of ones and then as many of zeros. AVX2 reads
// its masks from a window on it.
var maskTable Mem

const maskEdge = 64

func declareMaskTable() {
	maskTable = GLOBL("maskTable", RODATA|NOPTR)
	for at := 0; at < maskEdge; at += 8 {
		DATA(at, U64(1<<64-1))
	}
	for at := maskEdge; at < 2*maskEdge; at += 8 {
		DATA(at, U64(0))
	}
}

// mask confines loads and stores to the first lanes of a vector.
type mask struct {
	vector
	opmask reg.Register // AVX-512
	window Mem          // AVX2
}

// firstLanes returns the mask of the first count lanes.
func (v vector) firstLanes(count reg.Register) mask {
	m, r := mask{vector: v}, GP64()
	if v.wide() {
		m.opmask = K()
		XORQ(r, r)
		BTSQ(count, r)
		DECQ(r)
		KMOVW(r.As32(), m.opmask)
		return m
	}
	back := GP64()
	IMUL3Q(U8(v.size()), count, back)
	LEAQ(maskTable.Offset(maskEdge), r)
	SUBQ(back, r)
	m.window = Mem{Base: r}
	return m
}

// next returns the mask of a second vector, for a count that overruns the first.
func (m mask) next() mask {
	if !m.wide() {
		return mask{vector: m.vector, window: m.window.Offset(m.bytes)}
	}
	shifted := K()
	KSHIFTRW(U8(m.lanes()), m.opmask, shifted)
	return mask{vector: m.vector, opmask: shifted}
}

// load fills the lanes outside the mask with zeros. It may overwrite spare.
func (m mask) load(from Mem, to, spare reg.Register) {
	if m.wide() {
		pick(m.vector, VMOVUPS_Z, VMOVUPD_Z)(from, m.opmask, to)
		return
	}
	VMOVUPS(m.window, spare)
	pick(m.vector, VMASKMOVPS, VMASKMOVPD)(from, spare, to)
}

// store may overwrite spare.
func (m mask) store(from reg.Register, to Mem, spare reg.Register) {
	if m.wide() {
		pick(m.vector, VMOVUPS, VMOVUPD)(from, m.opmask, to)
		return
	}
	VMOVUPS(m.window, spare)
	pick(m.vector, VMASKMOVPS, VMASKMOVPD)(from, spare, to)
}
