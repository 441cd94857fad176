package linalg

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
)

const productGuard = 12345.0

// framedFactor returns a random matrix that is rows × cols after op, as a view
// in a frame of guard values.
func framedFactor(rng *rand.Rand, rows, cols int, op Op) (view, frame *Matrix) {
	if op == Transpose {
		rows, cols = cols, rows
	}
	frame = New(rows+2, cols+3)
	for i := range frame.Data {
		frame.Data[i] = productGuard
	}
	view = frame.View(1, rows+1, 2, cols+2)
	for i := range rows {
		for j := range cols {
			view.Set(i, j, rng.NormFloat64())
		}
	}
	return view, frame
}

func checkAddProduct(t *testing.T, rng *rand.Rand, rows, depth, cols int, opA, opB Op) {
	t.Helper()
	a, _ := framedFactor(rng, rows, depth, opA)
	b, _ := framedFactor(rng, depth, cols, opB)
	c, frame := framedFactor(rng, rows, cols, AsIs)
	want := frame.Clone()
	AddProduct(c, -0.7, a, opA, b, opB)
	if opA == Transpose {
		a = a.Transposed()
	}
	if opB == AsIs {
		b = b.Transposed()
	}
	for i := range rows {
		for j := range cols {
			for k, v := range a.Row(i) {
				want.Row(i + 1)[j+2] -= 0.7 * v * b.At(j, k)
			}
		}
	}
	for i, v := range frame.Data {
		if !(math.Abs(v-want.Data[i]) < 1e-11) {
			t.Fatalf("%d × %d × %d, transposed %v %v: element %d is %g, want %g", rows, depth, cols, opA, opB, i, v, want.Data[i])
		}
	}
}

func TestAddProductEqualsTheTripleLoop(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	shapes := [][3]int{{1, 1100, 1000}, {1000, 1100, 1}, {3, 60, 60}, {261, 270, 203}, {9, 530, 401}, {300, 2, 300}, {20, 3300, 7}, {7, 600, 90}, {130, 100, 700}}
	for range 150 {
		shapes = append(shapes, [3]int{rng.IntN(35), rng.IntN(35), rng.IntN(55)})
	}
	for _, s := range shapes {
		for ops := range 4 {
			checkAddProduct(t, rng, s[0], s[1], s[2], ops&1 != 0, ops&2 != 0)
		}
	}
}

func TestProductsDependOnNeitherOtherRowsNorThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	rng := rand.New(rand.NewPCG(2, 2))
	a, _ := framedFactor(rng, 277, 301, AsIs)
	b, _ := framedFactor(rng, 301, 301, AsIs)
	for _, multiply := range []func(a, b *Matrix) *Matrix{Mul, MulT} {
		for _, threads := range []int{1, 2, 8} {
			runtime.GOMAXPROCS(threads)
			all := multiply(a, b)
			for i := range a.Rows {
				if !slices.Equal(all.Row(i), multiply(a.RowRange(i, i+1), b).Data) {
					t.Fatalf("on %d threads, row %d differs when it comes alone", threads, i)
				}
			}
		}
	}
}

func TestGramEqualsTheFullProduct(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for _, s := range [][2]int{{0, 3}, {3, 0}, {1, 1}, {13, 600}, {33, 7}, {401, 9}, {530, 300}} {
		a, _ := framedFactor(rng, s[0], s[1], AsIs)
		if g := Gram(a); !slices.Equal(g.Data, MulT(a, a).Data) || !slices.Equal(g.Data, g.Transposed().Data) {
			t.Errorf("shape %v: Gram is not the symmetric a·aᵀ", s)
		}
	}
}

func TestSmallProductsDoNotAllocate(t *testing.T) {
	a, b, c := New(3, 60), New(60, 60), New(3, 60)
	for _, op := range []Op{AsIs, Transpose} {
		if n := testing.AllocsPerRun(100, func() { AddProduct(c.RowRange(0, 3), 1, a, AsIs, b, op) }); n != 0 {
			t.Errorf("transposed %v: %g allocations", op, n)
		}
	}
}

func BenchmarkAddProduct(b *testing.B) {
	rng := rand.New(rand.NewPCG(4, 4))
	for _, s := range [][3]int{{3, 60, 60}, {60, 60, 60}, {1, 1000, 1000}, {1000, 1000, 1}, {200, 200, 200}, {1000, 32, 1000}, {1000, 1000, 1000}} {
		for ops, name := range []string{"ab", "aTb", "abT"} {
			opA, opB := Op(ops == 1), Op(ops == 2)
			x, _ := framedFactor(rng, s[0], s[1], opA)
			y, _ := framedFactor(rng, s[1], s[2], opB)
			c := New(s[0], s[2])
			b.Run(fmt.Sprintf("%dx%dx%d/%s", s[0], s[1], s[2], name), func(b *testing.B) {
				for b.Loop() {
					AddProduct(c, 1, x, opA, y, opB)
				}
				b.ReportMetric(float64(2*s[0]*s[1]*s[2]*b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
			})
		}
	}
}
