package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// atanhDegree gives atanh(s) to a tenth of an ulp for |s| ≤ (√2 − 1)/(√2 + 1).
const atanhDegree = 21

// splitLog finds the whole k and the f for which the positive x = 2ᵏ(1 + f), with 1 + f between √½ and √2.
func (v vector) splitLog(x, k, f reg.VecPhysical) {
	const lift, bias, whole = 64, 1023, 0x1p52 // the lowest bits of whole count units
	// Values below 2, which lack the exponent's top bit, are lifted clear of the subnormal ones.
	unlifted, shifted := v.register(3), v.register(4)
	VPSRLQ(U8(62), x, unlifted)
	VPSLLQ(U8(6), unlifted, unlifted) // 0 or lift
	VPSLLQ(U8(52), unlifted, shifted)
	VPSUBQ(shifted, v.constant(1<<lift), f)
	VMULPD(x, f, f)

	VPSUBQ(v.constant(math.Sqrt2/2), f, k)
	VPADDQ(v.constant(1), k, k)
	VPSRLQ(U8(52), k, k)
	VPSLLQ(U8(52), k, shifted)
	VPSUBQ(shifted, f, f)
	VPADDQ(v.constant(1), f, f)
	VSUBPD(v.constant(1), f, f)

	VPADDQ(unlifted, k, k)
	VPADDQ(v.constant(whole), k, k)
	VSUBPD(v.constant(whole+bias+lift), k, k)
}

// logarithm takes ln(1 + f) = 2·atanh(s) for s = f/(2 + f). With 2s as f − sf, its first term is exact.
func logarithm(v vector) {
	eachValue(v, "Log", func(x reg.VecPhysical) {
		k, f, s, square, sum := v.register(1), v.register(2), v.register(3), v.register(4), v.register(5)
		v.splitLog(x, k, f)
		VADDPD(v.constant(2), f, s)
		VDIVPD(s, f, s)
		VMULPD(s, s, square)
		VMOVUPD(v.constant(2.0/atanhDegree), sum)
		for degree := atanhDegree - 2; degree >= 3; degree -= 2 {
			VFMADD213PD(v.constant(2/float64(degree)), square, sum)
		}
		VFMSUB213PD(f, square, sum)
		VFMADD231PD(sum, s, f)
		VFMADD231PD(v.constant(math.Ln2-ln2High), k, f)
		VFMADD231PD(v.constant(ln2High), k, f)
		VFMADD132PD(v.constant(0), f, x) // NaN unless x is finite
	})
}
