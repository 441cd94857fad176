package linalg

import (
	"math/rand/v2"
	"testing"
)

func TestTransposedAndPickMoveEveryElement(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for _, s := range [][2]int{{0, 3}, {3, 0}, {1, 1}, {3, 70}, {70, 3}, {403, 391}} {
		a, _ := framedFactor(rng, s[0], s[1], AsIs)
		rows, cols := rng.Perm(a.Rows), rng.Perm(a.Cols)
		transposed, picked := a.Transposed(), a.Pick(rows, cols)
		for i, row := range rows {
			for j, col := range cols {
				if want := a.At(row, col); transposed.At(col, row) != want || picked.At(i, j) != want {
					t.Fatalf("shape %v: element %d, %d is lost", s, row, col)
				}
			}
		}
	}
}
