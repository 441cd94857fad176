package linalg

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestProductsInSingleAreThoseInDoubleRounded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	noise := func(rows, cols int) *Matrix {
		m := New(rows, cols+3)
		for i := range m.Data {
			m.Data[i] = random.NormFloat64()
		}
		return m.View(0, rows, 1, 1+cols)
	}
	var left, right Single
	for _, size := range [][3]int{{1, 1, 1}, {530, 37, 411}, {7, 150, 9}} {
		a, b, got := noise(size[0], size[1]), noise(size[0], size[2]), New(size[1], size[2])
		AddProductOfSingles(got, -1, left.Set(a), right.Set(b))
		if floats.Add(got.Data, TMul(a, b).Data); floats.Norm(got.Data, math.Inf(1)) > 1e-4 {
			t.Errorf("the product of size %v is off by %g", size, floats.Norm(got.Data, math.Inf(1)))
		}

		a, factors := noise(size[1], size[0]), noise(1, size[0]).Row(0)
		single, double := noise(size[1], size[1]).Clone(), noise(size[1], size[1]).Clone()
		if ScaledGram[float32](t.Context(), single, a, factors) != nil || ScaledGram[float64](t.Context(), double, a, factors) != nil {
			t.Fatal("a scaled Gram matrix failed")
		}
		for i := range a.Rows {
			floats.Mul(a.Row(i), factors)
		}
		if want := Gram(a).Data; !floats.EqualApprox(single.Data, want, 1e-4) || !floats.EqualApprox(double.Data, want, 1e-12) {
			t.Errorf("a scaled Gram matrix of size %v is wrong", size)
		}
	}
}
