package gram

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
)

// ridgeHat returns test × training samples: the weight of each target value in each prediction.
func ridgeHat(s *Spectrum, products *data.Matrix, decay float64) []float64 {
	vectors := s.Vectors.RowRange(0, s.Rank)
	shrunk := vectors.Clone()
	for k := range s.Rank {
		floats.Scale(1/(s.Values[k]+decay), shrunk.Row(k))
	}
	return linalg.Mul(linalg.MulT(products, vectors), shrunk).Data
}

func TestTheRangeAloneGivesTheSameRidge(t *testing.T) {
	const samples, trained = 100, 90
	for _, c := range []struct {
		features   int
		fall       float64 // from one feature's spread to the next
		confounded bool
	}{{1, 1, false}, {12, 1, false}, {12, 1, true}, {20, 0.3, false}, {20, 0.3, true}, {60, 1, true}, {5, 0, false}} {
		x, all := oracle.Noise(oracle.Random(1), samples, c.features), data.Indices(samples)
		for _, row := range x {
			for j := range row {
				row[j] *= math.Pow(c.fall, float64(j+1))
			}
		}
		x[1] = x[0]
		var confounds *data.Matrix
		if c.confounded {
			confounds = linalg.Wrap(samples, 2, oracle.Noise(oracle.Random(2), 1, 2*samples)[0])
		}
		confounding := oracle.Must(NewConfounding(confounds.PickRows(all[:trained])))
		fold := Split(oracle.Products(x, x), all[:trained], all[trained:])
		if c.fall < 1 { // a kernel's matrix is not rid of the confounds
			fold = confounding.Remove(fold, confounds.PickRows(all[trained:]))
		}
		got, want := oracle.Must(confounding.DecomposeRange(fold.Gram)), oracle.Must(confounding.Decompose(fold.Gram))
		if got.Rank != want.Rank || (len(got.Values) == got.Rank) != (c.features <= 20 && c.fall > 0) {
			t.Fatalf("%v: %d values and rank %d, want rank %d", c, len(got.Values), got.Rank, want.Rank)
		}
		for _, decay := range []float64{1, 1e-6} {
			decay *= Scale(fold.Gram)
			oracle.Near(t, fmt.Sprint(c, " at ", decay), ridgeHat(got, fold.Products, decay), ridgeHat(want, fold.Products, decay), 1e-6)
		}
	}
}
