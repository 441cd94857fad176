package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// stream runs body on each vector of x, widened to float64 in register 0, and
// prefetches the same part of ahead. The length of x is a multiple of a cache line.
func stream(from vector, body func(x reg.VecPhysical, at func(slice reg.Register, size int) Mem)) {
	x, ahead, n, i := base("x"), base("ahead"), length("x"), GP64()
	perLine := cacheLine / from.size()
	XORQ(i, i)
	Label("line")
	PREFETCHT1(Mem{Base: ahead, Index: i, Scale: uint8(from.size())})
	for lane := 0; lane < perLine; lane += from.doubles().lanes() {
		at := func(slice reg.Register, size int) Mem {
			return Mem{Base: slice, Index: i, Scale: uint8(size), Disp: lane * size}
		}
		pick(from, VCVTPS2PD, VMOVUPD)(at(x, from.size()), from.register(0))
		body(from.register(0), at)
	}
	ADDQ(U8(perLine), i)
	CMPQ(i, n)
	JL(LabelRef("line"))
	finish()
}

func addOffsets(v vector) {
	v.text("AddOffsets", "func(sums []float64, x, ahead []float%[1]d, origin []float64)")
	sums, origin := base("sums"), base("origin")
	stream(v, func(x reg.VecPhysical, at func(reg.Register, int) Mem) {
		VSUBPD(at(origin, 8), x, x)
		VADDPD(at(sums, 8), x, x)
		VMOVUPD(x, at(sums, 8))
	})
}

func centre(to, from vector) {
	to.text(fmt.Sprintf("CentreF%d", from.bits), fmt.Sprintf("func(out []float%%[1]d, x, ahead []float%d, mean []float64)", from.bits))
	out, means, mean := base("out"), base("mean"), to.register(1)
	stream(from, func(x reg.VecPhysical, at func(reg.Register, int) Mem) {
		VMOVUPD(at(means, 8), mean)
		narrow := VCVTPD2PSY
		if to.wide() {
			narrow = VCVTPD2PS
			VCMPPD(ordered, mean, mean, reg.K1)
			VSUBPD_Z(mean, x, reg.K1, x)
		} else {
			VSUBPD(mean, x, x)
			VCMPPD(ordered, mean, mean, mean)
			VANDPD(mean, x, x)
		}
		if to.bits == 64 {
			VMOVUPD(x, at(out, 8))
			return
		}
		narrow(x, to.half(x))
		VMOVUPS(to.half(x), at(out, 4))
	})
}
