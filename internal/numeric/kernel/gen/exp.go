package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	// Adding rounder rounds to a whole k, and leaves the exponent of 2ᵏ in the lowest bits.
	rounder = 0x1.8p52 + 1023
	// taylorDegree gives eʳ to a fiftieth of an ulp for |r| ≤ ln(2)/2.
	taylorDegree = 13
	// ln2High is ln(2), rounded.
	ln2High = 0x1.62e42fefa39efp-1
)

// constants holds the address of each number, by its bits, once it is declared.
var constants = map[uint64]Mem{}

// constant broadcasts value into the register that is kept for that, and returns it.
func (v vector) constant(value float64) reg.VecPhysical {
	bits, to := math.Float64bits(value), v.register(15)
	if _, ok := constants[bits]; !ok {
		constants[bits] = ConstData(fmt.Sprintf("float%016x", bits), U64(bits))
	}
	VBROADCASTSD(constants[bits], to)
	return to
}

// eachValue writes a function that replaces the values of a slice by what body
// makes of them in register 0. All take the same steps, wherever they lie.
func eachValue(v vector, name string, body func(x reg.VecPhysical)) {
	v.text(name, "func(x []float%[1]d)")
	at, left, x, spare := base("x"), length("x"), v.register(0), v.register(1)
	while("whole", left, v.lanes(), v.lanes(), func() {
		VMOVUPD(Mem{Base: at}, x)
		body(x)
		VMOVUPD(x, Mem{Base: at})
		ADDQ(U8(v.bytes), at)
	})
	TESTQ(left, left)
	JZ(LabelRef("done"))
	edge := v.firstLanes(left)
	edge.load(Mem{Base: at}, x, spare)
	body(x)
	edge.store(x, Mem{Base: at}, spare)
	Label("done")
	finish()
}

// splitExp finds the whole k and the q for which eˣ = 2ᵏ(1 + q) with 1 + q near 1.
// It leaves q in x, and returns k.
func (v vector) splitExp(x reg.VecPhysical) (k reg.VecPhysical) {
	k, sum, square := v.register(1), v.register(2), v.register(3)
	VMOVUPD(v.constant(rounder), k)
	VFMADD231PD(v.constant(math.Log2E), x, k)
	VSUBPD(v.constant(rounder), k, k)
	VFNMADD231PD(v.constant(ln2High), k, x)
	VFNMADD231PD(v.constant(math.Ln2-ln2High), k, x)
	VMULPD(x, x, square)
	term := func(degree int) reg.VecPhysical { return v.constant(1 / math.Gamma(float64(degree+1))) }
	VMOVUPD(term(taylorDegree), sum)
	for degree := taylorDegree - 1; degree >= 2; degree-- {
		VFMADD213PD(term(degree), x, sum)
	}
	VFMADD231PD(sum, square, x)
	return k
}

// powerOfTwo replaces the whole k by 2ᵏ, which must be a normal number.
func (v vector) powerOfTwo(k reg.VecPhysical) {
	VADDPD(v.constant(rounder), k, k)
	VPSLLQ(U8(52), k, k)
}

// exp applies 2ᵏ in two halves, so that results overflow and underflow as they should.
func exp(v vector) {
	eachValue(v, "Exp", func(x reg.VecPhysical) {
		VMINPD(x, v.constant(710), x) // in this order, NaN stays
		VMAXPD(x, v.constant(-746), x)
		k, half := v.splitExp(x), v.register(2)
		VMOVUPD(v.constant(rounder), half)
		VFMADD231PD(v.constant(0.5), k, half)
		VSUBPD(v.constant(rounder), half, half)
		VSUBPD(half, k, k)
		v.powerOfTwo(half)
		v.powerOfTwo(k)
		VFMADD213PD(half, half, x)
		VMULPD(k, x, x)
	})
}

// tanh is t/(t + 2) for t = e²ˣ − 1, in which nothing cancels if x is positive.
func tanh(v vector) {
	and, xor := VPAND, VPXOR
	if v.wide() {
		and, xor = func(a, b, to Op) { VPANDQ(a, b, to) }, func(a, b, to Op) { VPXORQ(a, b, to) }
	}
	eachValue(v, "Tanh", func(x reg.VecPhysical) {
		sign, other := v.register(4), v.register(2)
		and(v.constant(math.Copysign(0, -1)), x, sign)
		xor(sign, x, x)
		VADDPD(x, x, x)
		VMINPD(x, v.constant(40), x) // beyond which the result rounds to 1
		power := v.splitExp(x)
		v.powerOfTwo(power)
		VSUBPD(v.constant(1), power, other)
		VFMADD213PD(other, power, x)
		VADDPD(v.constant(2), x, other)
		VDIVPD(other, x, x)
		xor(sign, x, x)
	})
}
