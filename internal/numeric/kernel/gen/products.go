package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// addProducts is bound by memory, so one instruction set does. It takes whole vectors.
func addProducts(v vector) {
	v.text("AddProducts", "func(sums, x, y []float%[1]d)")
	sums, x, y, left, sum, value := base("sums"), base("x"), base("y"), length("sums"), v.register(0), v.register(1)
	for label, vectors := range []int{4, 1} {
		while([]string{"several", "one"}[label], left, vectors*v.lanes(), vectors*v.lanes(), func() {
			for at := 0; at < vectors*v.bytes; at += v.bytes {
				VMOVUPD(Mem{Base: sums, Disp: at}, sum)
				VMOVUPD(Mem{Base: x, Disp: at}, value)
				VFMADD231PD(Mem{Base: y, Disp: at}, value, sum)
				VMOVUPD(sum, Mem{Base: sums, Disp: at})
			}
			ADDQ(U32(vectors*v.bytes), sums)
			ADDQ(U32(vectors*v.bytes), x)
			ADDQ(U32(vectors*v.bytes), y)
		})
	}
	finish()
}
