package pca

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
)

// Basis is the leading components of some training samples.
type Basis struct {
	Values []float64    // sums of squared training scores, largest first
	Dual   *data.Matrix // components × training samples
}

// Leading returns the first count components of the centred g, or all that it
// has. Whole is the Gram matrix from which g was split, or g itself: its
// rounding errors must not pass for components.
func Leading(g, whole *data.Matrix, count int) (Basis, error) {
	count = min(count, g.Rows-1)
	if count == 0 {
		return Basis{Dual: linalg.New(0, g.Rows)}, nil
	}
	values, dual, err := linalg.EigenTop(g.Clone(), count)
	if err != nil {
		return Basis{}, err
	}
	rank, floor := 0, rounding(whole)
	for ; rank < count && values[rank] > floor; rank++ {
		row := dual.Row(rank)
		floats.AddConst(-floats.Sum(row)/float64(len(row)), row)
		floats.Scale(1/math.Sqrt(values[rank]), row)
	}
	return Basis{Values: values[:rank], Dual: dual.View(0, rank, 0, g.Rows)}, nil
}

// Scores returns the scores of a fold's test samples, samples × components.
func (b Basis) Scores(fold gram.Fold) *data.Matrix {
	return linalg.MulT(fold.Products, b.Dual)
}

// Shared compares a basis that was refitted on the samples in train with that of all
// samples. It returns how many of the directions of whole's first 1, 2, … components
// the refit has too: the summed squared cosines between the two, rounded.
func (b Basis) Shared(whole Basis, train []int) []int {
	shared := make([]int, len(whole.Values))
	products, sum := linalg.MulT(whole.Dual.Pick(data.Indices(len(shared)), train), b.Dual), 0.0
	for k, value := range whole.Values {
		cosines := products.Row(k)
		floats.Scale(value, cosines) // value·Dual are the samples' scores
		sum += floats.Dot(cosines, cosines)
		shared[k] = min(int(math.Round(sum)), len(b.Values))
	}
	return shared
}

// rounding is the size up to which an eigenvalue of a part of g may be nothing but error.
func rounding(g *data.Matrix) float64 { return 0x1p-46 * g.Trace() }

// Affordable is the number of refits of so many samples that take little time, and at least 5.
func Affordable(samples int) int {
	const work = 5e9 // in samples³: about a fifth of a second
	return int(max(5, min(float64(samples), work/math.Pow(float64(samples), 3))))
}
