package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	tileVectors = 3
	cacheLine   = 64
	runSteps    = 32
)

// tiler writes the update of a tile of height rows by width vectors. Registers
// 0 to 3 hold operands, and the rest hold sums.
type tiler struct {
	vector
	height, width int
	whole         bool // whether the last vector is known to be full, and so needs no mask
}

func tile(v vector, height, width int) {
	t := tiler{vector: v, height: height, width: width}
	v.text(fmt.Sprintf("Tile%dx%d", height, width),
		"func(c []float64, cRow, rows, cols, depth int, alpha float64, a []float%[1]d, aRow, aStep int, b []float%[1]d, bGroup, bStep int)")
	t.prefetchResult()
	if !v.wide() { // masks are slow in AVX2, above all on AMD's processors
		CMPQ(t.lastColumns(), U8(v.lanes()))
		JNE(LabelRef("partial"))
		tiler{v, height, width, true}.update()
		Label("partial")
	}
	t.update()
}

func (t tiler) update() {
	t.multiply()
	t.addToResult()
	finish()
}

// label keeps the labels of a tile's two forms apart.
func (t tiler) label(name string) string {
	if t.whole {
		return name + "Whole"
	}
	return name
}

// masked reports whether vector j of a row may be partial.
func (t tiler) masked(j int) bool { return j == t.width-1 && !t.whole }

func (t tiler) sum(i, j int) reg.VecPhysical { return t.register(tileVectors + 1 + i*t.width + j) }

// lastColumns returns the number of columns in the last vector.
func (t tiler) lastColumns() reg.Register {
	cols := integer("cols")
	SUBQ(U8((t.width-1)*t.lanes()), cols)
	return cols
}

func (t tiler) prefetchResult() {
	c, cRow := base("c"), t.doubles().stride("cRow")
	repeat("prefetch", integer("rows"), func() {
		for at := 0; at < t.width*t.lanes()*8; at += cacheLine {
			PREFETCHT0(Mem{Base: c, Disp: at})
		}
		ADDQ(cRow, c)
	})
}

func (t tiler) multiply() {
	var edge mask
	if !t.whole {
		edge = t.firstLanes(t.lastColumns())
	}
	a, aRow, last := base("a"), t.stride("aRow"), integer("rows")
	DECQ(last)
	rows := []Mem{{Base: a}}
	for i := 1; i < t.height; i++ {
		rows = append(rows, Mem{Base: a, Index: rowOffset(i, last, aRow), Scale: 1})
	}
	aStep, b, bGroup, bStep := t.stride("aStep"), base("b"), t.stride("bGroup"), t.stride("bStep")
	vectors := []Mem{{Base: b}, {Base: b, Index: bGroup, Scale: 1}, {Base: b, Index: bGroup, Scale: 2}}
	scalar := t.register(tileVectors)
	step := func() {
		for j := range t.width {
			if t.masked(j) {
				edge.load(vectors[j], t.register(j), scalar)
			} else {
				VMOVUPS(vectors[j], t.register(j))
			}
		}
		for i, row := range rows {
			pick(t.vector, VBROADCASTSS, VBROADCASTSD)(row, scalar)
			for j := range t.width {
				pick(t.vector, VFMADD231PS, VFMADD231PD)(t.register(j), scalar, t.sum(i, j))
			}
		}
		ADDQ(aStep, a)
		ADDQ(bStep, b)
	}
	if t.bits == 32 {
		t.sumInRuns(step)
		return
	}
	t.zeroSums()
	repeat(t.label("step"), integer("depth"), step)
}

func (t tiler) zeroSums() {
	for i := range t.height * t.width {
		sum := t.sum(0, i)
		if t.wide() {
			VPXORD(sum, sum, sum)
		} else {
			VXORPS(sum, sum, sum)
		}
	}
}

// sumInRuns sums short runs of steps apart, and keeps their total on the
// stack. That rounds a quarter as much as one long sum does.
func (t tiler) sumInRuns(step func()) {
	sums := t.height * t.width
	left, totals := AllocLocal(8), GP64()
	LEAQ(AllocLocal((sums+1)*t.bytes).Offset(t.bytes), totals)
	ANDQ(I8(-t.bytes), totals)
	total := func(i int) Mem { return Mem{Base: totals, Disp: i * t.bytes} }
	MOVQ(integer("depth"), left)
	t.zeroSums()
	Label(t.label("run"))
	for i := range sums {
		VMOVUPS(t.sum(0, i), total(i))
	}
	t.zeroSums()
	steps := GP64()
	MOVQ(U32(runSteps), steps)
	CMPQ(left, steps)
	CMOVQLT(left, steps)
	repeat(t.label("step"), steps, step)
	for i := range sums {
		VADDPS(total(i), t.sum(0, i), t.sum(0, i))
	}
	SUBQ(U8(runSteps), left)
	JG(LabelRef(t.label("run")))
}

// addToResult adds alpha times the sums to c, in float64.
func (t tiler) addToResult() {
	alpha, old, spare := t.register(0), t.register(1), t.register(2)
	parts := 64 / t.bits // vectors of c for each vector of sums
	var edges []mask
	if !t.whole {
		edges = append(edges, t.doubles().firstLanes(t.lastColumns()))
		if parts == 2 {
			edges = append(edges, edges[0].next())
		}
	}
	VBROADCASTSD(address(Param("alpha")), alpha)
	c, cRow, rows := base("c"), t.doubles().stride("cRow"), integer("rows")
	for i := range t.height {
		for n := range t.width * parts {
			j, part := n/parts, n%parts
			sum, at := t.asDoubles(t.sum(i, j), part), Mem{Base: c, Disp: n * t.bytes}
			if !t.masked(j) {
				VFMADD213PD(at, alpha, sum)
				VMOVUPD(sum, at)
				continue
			}
			edges[part].load(at, old, spare)
			VFMADD213PD(old, alpha, sum)
			edges[part].store(sum, at, spare)
		}
		if i < t.height-1 {
			ADDQ(cRow, c)
			DECQ(rows)
			JZ(LabelRef(t.label("done")))
		}
	}
	Label(t.label("done"))
}

// asDoubles returns float64 sums as they are, and widens one half of float32 sums.
func (t tiler) asDoubles(sum reg.VecPhysical, part int) reg.VecPhysical {
	if t.bits == 64 {
		return sum
	}
	wide, half := t.register(tileVectors), t.half(sum)
	if part == 1 {
		half = t.half(wide)
		if t.wide() {
			VEXTRACTF64X4(U8(1), sum, half)
		} else {
			VEXTRACTF128(U8(1), sum, half)
		}
	}
	VCVTPS2PD(half, wide)
	return wide
}
