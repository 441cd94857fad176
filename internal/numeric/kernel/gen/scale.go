package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// scalePanel multiplies each vector of a panel by its factor, of which there is at least one.
func scalePanel(v vector) {
	v.text("ScalePanel", "func(panel, factors []float%[1]d)")
	panel, factors, x := base("panel"), base("factors"), v.register(0)
	repeat("column", length("factors"), func() {
		pick(v, VBROADCASTSS, VBROADCASTSD)(Mem{Base: factors}, x)
		pick(v, VMULPS, VMULPD)(Mem{Base: panel}, x, x)
		VMOVUPS(x, Mem{Base: panel})
		ADDQ(U8(v.size()), factors)
		ADDQ(U8(v.bytes), panel)
	})
	finish()
}
