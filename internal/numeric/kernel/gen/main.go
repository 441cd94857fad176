// Gen writes the amd64 assembly of package kernel. Run it with go generate.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("amd64")
	declareMaskTable()
	for _, set := range []isa{avx512, avx2} {
		for _, bits := range []int{32, 64} {
			v := vector{set, bits}
			for _, height := range set.heights {
				for width := 1; width <= tileVectors; width++ {
					tile(v, height, width)
				}
			}
			packRows(v)
			packColumns(v)
			addOffsets(v)
			centre(v, vector{set, 32})
			centre(v, vector{set, 64})
			sumOffsets(v)
			packCentred(v, v)
			scalePanel(v)
		}
		packCentred(vector{set, 64}, vector{set, 32})
		rowKernels(vector{set, 64})
		exp(vector{set, 64})
		tanh(vector{set, 64})
		logarithm(vector{set, 64})
	}
	Generate()
}

// isa is an instruction set.
type isa struct {
	name    string
	bytes   int   // in a vector
	heights []int // of its tiles
}

var (
	avx512 = isa{"avx512", 64, []int{4, 8}}
	avx2   = isa{"avx2", 32, []int{4}}
)

// vector is a register of an instruction set, filled with floats of one size.
type vector struct {
	isa
	bits int
}

func (v vector) size() int       { return v.bits / 8 }
func (v vector) lanes() int      { return v.bytes / v.size() }
func (v vector) wide() bool      { return v.bytes == 64 }
func (v vector) doubles() vector { return vector{v.isa, 64} }

// text starts a function. In its signature, %[1]d is the size of a float.
func (v vector) text(name, signature string) {
	TEXT(fmt.Sprintf("%sF%d%s", v.name, v.bits, name), 0, fmt.Sprintf(signature, v.bits))
	Pragma("noescape")
}

// register returns vector register i. Registers are numbered by hand, since
// the allocator would give AVX2 code the upper 16, which only AVX-512 has.
func (v vector) register(i int) reg.VecPhysical {
	if v.wide() {
		return reg.Vector.Lookup(reg.Index(i), reg.S512).(reg.VecPhysical)
	}
	return reg.Vector.Lookup(reg.Index(i), reg.S256).(reg.VecPhysical)
}

// half returns the lower half of r.
func (v vector) half(r reg.VecPhysical) reg.Register {
	if v.wide() {
		return r.AsY()
	}
	return r.AsX()
}

// pick chooses the instruction for v's size of float.
func pick[F any](v vector, single, double F) F {
	if v.bits == 32 {
		return single
	}
	return double
}

func integer(name string) reg.Register { return Load(Param(name), GP64()) }
func base(name string) reg.Register    { return Load(Param(name).Base(), GP64()) }

// address returns the place of a float argument or result. Load and Store would
// move it with an SSE instruction, which among AVX ones can stall for 100 ns.
func address(c gotypes.Component) Mem {
	resolved, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

// stride loads a distance in elements as one in bytes.
func (v vector) stride(name string) reg.Register {
	r := integer(name)
	SHLQ(U8(pick(v, 2, 3)), r)
	return r
}

// repeat runs body count times, at least once, and uses count up.
func repeat(label string, count reg.Register, body func()) {
	Label(label)
	body()
	DECQ(count)
	JNZ(LabelRef(label))
}

// rowOffset returns min(i, last)·stride: rows past the last one repeat it.
func rowOffset(i int, last, stride reg.Register) reg.Register {
	r := GP64()
	MOVQ(U32(i), r)
	CMPQ(last, r)
	CMOVQLT(last, r)
	IMULQ(stride, r)
	return r
}

func finish() {
	VZEROUPPER()
	RET()
}
