package linalg

import (
	"errors"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestEliminationSolvesAndInverts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1, 2, 3, 4, 5, 9, 30, 96, 101, 230} {
		for _, identity := range []int{0, 1, n / 3, n} {
			given := 1 + random.IntN(30)
			x, b := mat.NewDense(n, n+given, nil), mat.NewDense(n, given+identity, nil)
			x.Apply(func(int, int, float64) float64 { return random.NormFloat64() / 4 }, x)
			a := mat.NewSymDense(n, nil)
			a.SymOuterK(1, x)
			m := new(Matrix).Reshape(n, n+given+identity)
			for i := range n {
				a.SetSym(i, i, a.At(i, i)+1)
				for j := range given {
					b.Set(i, j, random.NormFloat64())
				}
				if i >= n-identity {
					b.Set(i, given+i-(n-identity), 1)
				}
				for j := i; j < n; j++ {
					m.Set(i, j, a.At(i, j))
				}
				copy(m.Row(i)[n:], b.RawRowView(i))
			}
			if err := Eliminate(m, identity); err != nil {
				t.Fatal(err)
			}
			var want mat.Dense
			if err := want.Solve(a, b); err != nil {
				t.Fatal(err)
			}
			solved := BackSubstitute(m)
			if !mat.EqualApprox(mat.NewDense(n, solved.Cols, solved.Clone().Data), &want, 1e-11) {
				t.Errorf("order %d with %d columns of the identity: wrong solution", n, identity)
			}
		}
	}
}

func TestEliminationRefusesWhatIsNotPositive(t *testing.T) {
	for _, values := range [][]float64{{1, 2, 2, 1}, {-1, 0, 0, -1}, {0, 0, 0, 1}} {
		if err := Eliminate(Wrap(2, 2, values), 0); !errors.Is(err, ErrNotPositive) {
			t.Errorf("%v: %v", values, err)
		}
	}
}

func TestSmallProductsEqualBlockedOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, shape := range [][3]int{{1, 1, 1}, {7, 13, 5}, {210, 400, 150}} {
		a, b := New(shape[2], shape[0]), New(shape[2], shape[1])
		for _, m := range []*Matrix{a, b} {
			for i := range m.Data {
				m.Data[i] = float64(random.IntN(9))
			}
		}
		want, whole, upper := TMul(a, b), New(shape[0], shape[1]), New(shape[0], shape[1])
		AddSmallProduct(whole, 1, a.Transposed(), AsIs, b)
		AddUpperProduct(upper, 1, a, b)
		for i := range want.Rows {
			for j, v := range want.Row(i) {
				if whole.At(i, j) != v || j >= i && upper.At(i, j) != v {
					t.Fatalf("%v: element %d, %d is %g and %g, not %g", shape, i, j, whole.At(i, j), upper.At(i, j), v)
				}
			}
		}
	}
}
