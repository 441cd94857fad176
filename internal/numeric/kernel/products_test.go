package kernel

import "testing"

func TestAddProductsStaysWithinItsSums(t *testing.T) {
	for n := range 40 {
		sums, x, y := make([]float64, n+8), make([]float64, n+8), make([]float64, n+8)
		for j := range sums {
			sums[j], x[j], y[j] = 1, float64(j+1), float64(2-j)
		}
		AddProducts(sums[:n], x, y)
		for j, got := range sums {
			want := 1.0
			if j < n {
				want += x[j] * y[j]
			}
			if got != want {
				t.Fatalf("length %d: sum %d is %g, not %g", n, j, got, want)
			}
		}
	}
}
