package pca

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
)

const (
	// ManySamples is the number from which a sketch stands in for the components while their number is chosen.
	ManySamples = 800
	// sketchDimension is that of the Krylov space from which up to MostChosen components are sketched.
	sketchDimension = 4 * MostChosen
	// resolvedAngle is how near its component a direction must be to stand for it in tuning.
	resolvedAngle = 0.01
)

// Basis is the leading components of some training samples, or a sketch of them.
type Basis struct {
	Values []float64    // sums of squared training scores, largest first
	Dual   *data.Matrix // components × training samples
	// Resolved is the number of leading directions that are the components, or near enough to tune with.
	Resolved int
	exact    int
}

// Leading returns the first count components of the centred g, or all that it
// has. Whole is the Gram matrix from which g was split, or g itself: its
// rounding errors must not pass for components.
func Leading(g, whole *data.Matrix, count int) (Basis, error) {
	count = min(count, g.Rows-1)
	if count == 0 {
		return Basis{Dual: linalg.New(0, g.Rows)}, nil
	}
	values, vectors, err := linalg.EigenLeading(g, count)
	if err != nil {
		return Basis{}, err
	}
	return newBasis(linalg.Ritz{Values: values, Vectors: vectors, Angles: make([]float64, count)}, whole), nil
}

// Rank returns the number of components that [Leading] finds in g when asked for most.
func Rank(g *data.Matrix, most int) (int, error) {
	if most < g.Rows {
		// If so many of the samples are clearly independent, nothing need be decomposed.
		some := data.SpreadOut(g.Rows, most)
		block := g.Pick(some, some)
		block.AddDiagonal(-2 * rounding(g))
		if len(some) == most && linalg.Cholesky(block) == nil {
			return most, nil
		}
	}
	basis, err := Leading(g, g, most)
	return len(basis.Values), err
}

// Sketch is [Leading] for choosing a number of components. If whole has many samples, it
// gives only those exactly that stand out. The rest, which are noise of nearly equal variance
// and take most of the time, are replaced by orthogonal directions of nearly as much.
func Sketch(g, whole *data.Matrix, count int) (Basis, error) {
	if whole.Rows < ManySamples || count > sketchDimension/2 || g.Rows < 2*sketchDimension {
		return Leading(g, whole, count)
	}
	ritz, err := linalg.EigenSketch(g, count, sketchDimension, nil)
	if err != nil {
		return Basis{}, err
	}
	return newBasis(ritz, whole), nil
}

// SketchAlong is [Sketch] for a regression on y. It returns up to count directions, which
// reach over the whole spectrum: past the resolved ones, each stands for y's part along
// several neighbouring components.
func SketchAlong(g, whole *data.Matrix, count int, y []float64) (Basis, error) {
	if g.Rows < 3*count/2 {
		return Leading(g, whole, count)
	}
	centred := slices.Clone(y)
	floats.AddConst(-stat.Mean(y, nil), centred)
	ritz, err := linalg.EigenSketch(g, count, count, centred)
	if err != nil {
		return Basis{}, err
	}
	return newBasis(ritz, whole), nil
}

// newBasis takes the Ritz pairs that are more than the rounding of whole.
func newBasis(ritz linalg.Ritz, whole *data.Matrix) Basis {
	rank, floor := 0, rounding(whole)
	for rank < len(ritz.Values) && ritz.Values[rank] > floor {
		rank++
	}
	b := exactBasis(ritz.Values[:rank], linalg.CentreRows(ritz.Vectors.RowRange(0, rank)))
	b.Resolved, b.exact = min(rank, ritz.Within(resolvedAngle)), min(rank, ritz.Within(linalg.ExactAngle))
	return b
}

// exactBasis takes eigenpairs of a Gram matrix, and overwrites the vectors.
func exactBasis(values []float64, vectors *data.Matrix) Basis {
	for k, value := range values {
		floats.Scale(1/math.Sqrt(value), vectors.Row(k))
	}
	return Basis{values, vectors, len(values), len(values)}
}

// First returns the first count directions, or all if there are fewer.
func (b Basis) First(count int) Basis {
	count = min(count, len(b.Values))
	return Basis{b.Values[:count], b.Dual.RowRange(0, count), min(count, b.Resolved), min(count, b.exact)}
}

// Exact returns the first count components of the g that b was made from.
func (b Basis) Exact(g *data.Matrix, count int) (Basis, error) {
	if count <= b.exact {
		return b.First(count), nil
	}
	return Leading(g, g, count)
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
