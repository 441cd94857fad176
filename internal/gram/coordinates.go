package gram

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// MostDecomposed is the most samples for which [Coordinates] are all principal components.
const MostDecomposed = 200

// Coordinates places the samples along orthonormal axes of signal space: it is a Z with ZᵀZ = g.
// A penalised model of Z has the same optimum as one of the features, and the rows of Z are
// near enough to orthogonal for their energies to precondition a descent.
type Coordinates struct {
	Factor
	Energy     []float64    // the squared length of each row of Z
	Components *data.Matrix // its leading rows, which are principal components or close to them
	// Order lists the sample in each column of Z, and of all else that has a column per sample.
	Order []int
}

// Factor is Z, in whatever form it is held. Weights have a row per linear score.
type Factor interface {
	// Scores sets scores to weights·Z.
	Scores(scores, weights *data.Matrix)
	// Slopes sets byWeight to byScore·Zᵀ, which turns derivatives by the scores into those by the weights.
	Slopes(byWeight, byScore *data.Matrix)
	// Dual returns the dual coefficients of the weights, with the samples in their own order.
	Dual(weights *data.Matrix) *data.Matrix
}

// NewCoordinates takes a centred Gram matrix, from which any confounds have been removed.
func NewCoordinates(ctx context.Context, g *data.Matrix) (*Coordinates, error) {
	if g.Rows > MostDecomposed {
		return choleskyCoordinates(ctx, g)
	}
	spectrum, err := Decompose(g)
	if err != nil {
		return nil, err
	}
	z, energy := spectrum.Vectors.RowRange(0, spectrum.Rank), spectrum.Values[:spectrum.Rank]
	for k, value := range energy {
		floats.Scale(math.Sqrt(value), z.Row(k))
	}
	return &Coordinates{principal{dense{z, z.Transposed()}, energy}, energy, z, data.Indices(g.Rows)}, nil
}

// CoordinatesAlong places the samples along some axes only, of any length. Each row of z
// has their scores on the axis with that row of dual coefficients.
func CoordinatesAlong(z, dual *data.Matrix) *Coordinates {
	energy := make([]float64, z.Rows)
	for k := range energy {
		energy[k] = floats.Dot(z.Row(k), z.Row(k))
	}
	return &Coordinates{along{dense{z, z.Transposed()}, dual}, energy, z, data.Indices(z.Cols)}
}

// dense is a Z that is also held transposed, so that no product has to repack it.
type dense struct{ z, bySample *data.Matrix }

func (p dense) Scores(scores, weights *data.Matrix) {
	linalg.AddProduct(scores.Zero(), 1, weights, linalg.AsIs, p.z, linalg.AsIs)
}

func (p dense) Slopes(byWeight, byScore *data.Matrix) {
	linalg.AddProduct(byWeight.Zero(), 1, byScore, linalg.AsIs, p.bySample, linalg.AsIs)
}

type along struct {
	dense
	dual *data.Matrix
}

func (a along) Dual(weights *data.Matrix) *data.Matrix { return linalg.Mul(weights, a.dual) }

// principal is Z = √Λ·Uᵀ.
type principal struct {
	dense
	energy []float64
}

func (p principal) Dual(weights *data.Matrix) *data.Matrix {
	weights = weights.Clone()
	for k := range weights.Rows {
		floats.Div(weights.Row(k), p.energy)
	}
	return linalg.Mul(weights, p.z)
}
