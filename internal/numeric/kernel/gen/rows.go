package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// rowKernels writes the loops of the decompositions, which exist in float64 only.
func rowKernels(v vector) {
	if !v.wide() {
		dot(v)
		addProducts(v)
	}
	dotRows(v)
	subtractRows(v)
	symmetricBand(v)
	sumPoles(v)
}

func length(name string) reg.Register { return Load(Param(name).Len(), GP64()) }

func clone(r reg.Register) reg.Register {
	c := GP64()
	MOVQ(r, c)
	return c
}

// zeros returns the first registers, at most 16, cleared.
func (v vector) zeros(count int) (registers []reg.VecPhysical) {
	for i := range count {
		r := v.register(i)
		VXORPD(r.AsX(), r.AsX(), r.AsX())
		registers = append(registers, r)
	}
	return registers
}

// while runs body and takes step from left, as long as left is at least needed.
func while(label string, left reg.Register, needed, step int, body func()) {
	CMPQ(left, U8(needed))
	JL(LabelRef(label + "End"))
	Label(label)
	body()
	SUBQ(U8(step), left)
	CMPQ(left, U8(needed))
	JGE(LabelRef(label))
	Label(label + "End")
}

// totals returns the sums across each of four registers, and overwrites them.
func (v vector) totals(sums []reg.VecPhysical, spare reg.VecPhysical) reg.Register {
	if v.wide() {
		for _, sum := range sums[:4] {
			VEXTRACTF64X4(U8(1), sum, spare.AsY())
			VADDPD(spare.AsY(), sum.AsY(), sum.AsY())
		}
	}
	a, b, c, d := sums[0].AsY(), sums[1].AsY(), sums[2].AsY(), sums[3].AsY()
	VHADDPD(b, a, a)
	VHADDPD(d, c, c)
	VPERM2F128(U8(0x20), c, a, b)
	VPERM2F128(U8(0x31), c, a, d)
	VADDPD(d, b, a)
	return a
}

// dot keeps four sums, so that none waits for its last addition. It takes whole vectors.
func dot(v vector) {
	v.text("Dot", "func(x, y []float%[1]d) float64")
	x, y, left, sums, value := base("x"), base("y"), length("x"), v.zeros(4), v.register(4)
	for label, some := range [][]reg.VecPhysical{sums, sums[:1]} {
		while(fmt.Sprint("step", label), left, len(some)*v.lanes(), len(some)*v.lanes(), func() {
			for i, sum := range some {
				VMOVUPD(Mem{Base: x, Disp: i * v.bytes}, value)
				VFMADD231PD(Mem{Base: y, Disp: i * v.bytes}, value, sum)
			}
			ADDQ(U32(len(some)*v.bytes), x)
			ADDQ(U32(len(some)*v.bytes), y)
		})
	}
	VADDPD(sums[1], sums[0], sums[0])
	VADDPD(sums[3], sums[2], sums[2])
	VADDPD(sums[2], sums[0], sums[0])
	VEXTRACTF128(U8(1), sums[0], value.AsX())
	VADDPD(value.AsX(), sums[0].AsX(), sums[0].AsX())
	VHADDPD(sums[0].AsX(), sums[0].AsX(), sums[0].AsX())
	VZEROUPPER()
	Store(sums[0].AsX(), ReturnIndex(0))
	RET()
}

// dotRows takes four rows at a time.
func dotRows(v vector) {
	v.text("DotRows", "func(dots, rows []float%[1]d, stride int, x []float%[1]d)")
	dots, last, group, stride := base("dots"), length("dots"), base("rows"), v.stride("stride")
	xs, row, spare := v.register(4), v.register(5), v.register(6)
	DECQ(last)
	Label("group")
	at, x, left, sums := clone(group), base("x"), length("x"), v.zeros(4)
	rows := []Mem{{Base: at}}
	for i := 1; i < len(sums); i++ {
		rows = append(rows, Mem{Base: at, Index: rowOffset(i, last, stride), Scale: 1})
	}
	while("whole", left, v.lanes(), v.lanes(), func() {
		VMOVUPD(Mem{Base: x}, xs)
		for i, sum := range sums {
			VFMADD231PD(rows[i], xs, sum)
		}
		ADDQ(U8(v.bytes), x)
		ADDQ(U8(v.bytes), at)
	})
	TESTQ(left, left)
	JZ(LabelRef("store"))
	edge := v.firstLanes(left)
	edge.load(Mem{Base: x}, xs, spare)
	for i, sum := range sums {
		edge.load(rows[i], row, spare)
		VFMADD231PD(row, xs, sum)
	}
	Label("store")
	results := v.totals(sums, spare)
	for range sums {
		VMOVSD(sums[0].AsX(), Mem{Base: dots})
		ADDQ(U8(8), dots)
		DECQ(last)
		JS(LabelRef("done"))
		VPERMPD(U8(0x39), results, results) // the next lane comes first
	}
	LEAQ(Mem{Base: group, Index: stride, Scale: 4}, group)
	JMP(LabelRef("group"))
	Label("done")
	finish()
}

// subtractRows keeps a stretch of y in registers while it passes down the rows.
func subtractRows(v vector) {
	v.text("SubtractRows", "func(y []float%[1]d, count int, weights []float%[1]d, step int, rows []float%[1]d, stride int, scale float64)")
	y, left, rows, step, stride := base("y"), length("y"), base("rows"), v.stride("step"), v.stride("stride")
	scale, weight, row, spare := v.register(8), v.register(9), v.register(10), v.register(11)
	VBROADCASTSD(address(Param("scale")), scale)
	stretch := func(label string, vectors int, load func(Mem, reg.Register), store func(reg.Register, Mem)) {
		for j := range vectors {
			load(Mem{Base: y, Disp: j * v.bytes}, v.register(j))
		}
		at, weights := clone(rows), base("weights")
		while(label+"Row", integer("count"), 1, 1, func() {
			VBROADCASTSD(Mem{Base: weights}, weight)
			for j := range vectors {
				load(Mem{Base: at, Disp: j * v.bytes}, row)
				VFNMADD231PD(row, weight, v.register(j))
			}
			ADDQ(step, weights)
			ADDQ(stride, at)
		})
		for j := range vectors {
			VMULPD(scale, v.register(j), v.register(j))
			store(v.register(j), Mem{Base: y, Disp: j * v.bytes})
		}
		ADDQ(U32(vectors*v.bytes), y)
		ADDQ(U32(vectors*v.bytes), rows)
	}
	for i, label := range []string{"eight", "four", "two", "one"} {
		vectors := 8 >> i
		while(label, left, vectors*v.lanes(), vectors*v.lanes(), func() {
			stretch(label, vectors, func(from Mem, to reg.Register) { VMOVUPD(from, to) }, func(from reg.Register, to Mem) { VMOVUPD(from, to) })
		})
	}
	TESTQ(left, left)
	JZ(LabelRef("done"))
	edge := v.firstLanes(left)
	stretch("edge", 1, func(from Mem, to reg.Register) { edge.load(from, to, spare) }, func(from reg.Register, to Mem) { edge.store(from, to, spare) })
	Label("done")
	finish()
}

// symmetricBand uses each value that it loads twice: in its row's dot product
// with x, and as its mirror image.
func symmetricBand(v vector) {
	const band = 8
	v.text("SymmetricBand", "func(y, rows []float%[1]d, stride int, x []float%[1]d)")
	lanes := v.lanes()
	y, at, stride, x, left := base("y"), base("rows"), v.stride("stride"), base("x"), length("x")
	sums, xs, ys, row := v.zeros(band), v.register(band), v.register(band+1), v.register(band+2)
	// AVX2 has registers for half of the weights. The others take turns in one more.
	weight := func(i int) reg.VecPhysical { return v.register(band + 3 + min(i, lanes)) }
	loadWeight := func(i int) { VBROADCASTSD(Mem{Base: x, Index: left, Scale: 8, Disp: (i - band) * 8}, weight(i)) }
	rows := []Mem{{Base: at}}
	for i := range band {
		if i < lanes {
			loadWeight(i)
		}
		if i > 0 {
			offset := GP64()
			IMUL3Q(U8(i), stride, offset)
			rows = append(rows, Mem{Base: at, Index: offset, Scale: 1})
		}
	}
	while("column", left, band+lanes, lanes, func() {
		VMOVUPD(Mem{Base: x}, xs)
		VMOVUPD(Mem{Base: y}, ys)
		for i, sum := range sums {
			if i >= lanes {
				loadWeight(i)
			}
			VMOVUPD(rows[i], row)
			VFMADD231PD(row, xs, sum)
			VFMADD231PD(row, weight(i), ys)
		}
		VMOVUPD(ys, Mem{Base: y})
		for _, pointer := range []reg.Register{x, y, at} {
			ADDQ(U8(v.bytes), pointer)
		}
	})
	// The diagonal block is stored whole, so it has no mirror image to add.
	for j := 0; j < band; j += lanes {
		VMOVUPD(Mem{Base: x, Disp: j * 8}, xs)
		for i, sum := range sums {
			VFMADD231PD(rows[i].Offset(j*8), xs, sum)
		}
	}
	for i := 0; i < band; i += 4 {
		results, to := v.totals(sums[i:], row), Mem{Base: y, Disp: i * 8}
		VADDPD(to, results, results)
		VMOVUPD(results, to)
	}
	finish()
}

func sumPoles(v vector) {
	v.text("SumPoles", "func(terms, weights, poles []float%[1]d, origin, offset float64) (sum, slope float64)")
	terms, weights, poles, left := base("terms"), base("weights"), base("poles"), length("poles")
	sums := v.zeros(4)
	origin, offset, weight, term, spare := v.register(4), v.register(5), v.register(6), v.register(7), v.register(8)
	VBROADCASTSD(address(Param("origin")), origin)
	VBROADCASTSD(address(Param("offset")), offset)
	divide := func() {
		VSUBPD(origin, term, term)
		VSUBPD(offset, term, term)
		VDIVPD(term, weight, term)
	}
	accumulate := func() {
		VFMADD231PD(term, weight, sums[0])
		VFMADD231PD(term, term, sums[1])
	}
	while("whole", left, v.lanes()+1, v.lanes(), func() {
		VMOVUPD(Mem{Base: weights}, weight)
		VMOVUPD(Mem{Base: poles}, term)
		divide()
		VMOVUPD(term, Mem{Base: terms})
		accumulate()
		for _, pointer := range []reg.Register{terms, weights, poles} {
			ADDQ(U8(v.bytes), pointer)
		}
	})
	edge := v.firstLanes(left)
	edge.load(Mem{Base: weights}, weight, spare)
	edge.load(Mem{Base: poles}, term, spare)
	divide()
	if v.wide() { // lanes past the edge may hold 0/0
		VMOVUPD_Z(term, edge.opmask, term)
	} else {
		VANDPD(edge.window, term, term)
	}
	edge.store(term, Mem{Base: terms}, spare)
	accumulate()
	v.totals(sums, spare)
	VMOVSD(sums[0].AsX(), address(Return("sum")))
	VPERMILPD(U8(1), sums[0].AsX(), sums[0].AsX())
	VMOVSD(sums[0].AsX(), address(Return("slope")))
	finish()
}
