// Package pca finds principal components from a centred Gram matrix, and what
// they are worth on samples that had no part in finding them.
package pca

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/progress"
)

// MostChosen is the largest number of components that is chosen automatically.
const MostChosen = 50

// Settings says which components to find, and how.
type Settings struct {
	Components int    // 0: chosen by held-out error
	Sanger     bool   // train Sanger's network for them
	Seed       uint64 // for the folds and the network's start
	// Refit, if not nil, supplies the held-out folds, which g alone cannot give
	// after a preparation that was learned from the samples.
	Refit func(folds.Split) (gram.Fold, error)
}

// Result holds the leading components, largest first.
type Result struct {
	Dual   *data.Matrix // components × samples; Dual·(X − mean) has unit rows
	Scores *data.Matrix // samples × components
	// HeldOutScores are on the like-numbered components refitted, mean included,
	// without the sample's group. They are NaN where the rest lack that component.
	HeldOutScores   *data.Matrix
	Variance        []float64 // of Scores, with divisor samples − 1
	HeldOutVariance []float64 // what fresh samples would show; NaN if any held-out score is
	Total           float64   // total variance, with divisor samples − 1
	// Error is the held-out error per sample with 0, 1, 2, … components, unless their number was
	// given.
	Error []float64
	// Gap is the least between a returned eigenvalue and its neighbours, over tr(g)/samples.
	Gap    float64
	Scheme string // how samples were held out, in words
	Notes  []string
}

// Analyse finds the components of the centred g, which it leaves unchanged.
// Samples with the same number in groups are held out together.
func Analyse(ctx context.Context, g *data.Matrix, groups []int, s Settings) (*Result, error) {
	advance := progress.Start(ctx, "Decomposing", 3)
	spectrum, err := gram.Decompose(g)
	if err != nil {
		return nil, err
	}
	switch rank := spectrum.Rank; {
	case rank == 0:
		return nil, errors.New("the samples do not differ (rank 0), so they have no components; check the input and the mask")
	case s.Components > rank:
		return nil, fmt.Errorf("--components %d: the %d samples have rank %d after centring; ask for 1 to %d", s.Components, g.Rows, rank, rank)
	}
	advance(1)

	count, depth := s.Components, s.Components
	if count == 0 {
		depth = min(MostChosen+1, spectrum.Rank) // each number is judged by the components after it
	}
	held, err := holdOut(ctx, g, spectrum, folds.Units(g.Rows, groups), depth, s)
	if err != nil {
		return nil, err
	}
	advance(1)
	result := &Result{Total: g.Trace() / float64(g.Rows-1), Scheme: held.scheme}
	if count == 0 {
		result.Error = held.errorCurve()
		count, result.Notes = held.choose(result.Error)
	}

	values, vectors := spectrum.Values[:count], spectrum.Vectors.RowRange(0, count)
	if s.Sanger {
		if values, vectors, err = sanger(ctx, g, count, s.Seed); err != nil {
			return nil, err
		}
		if err := confirm(vectors, spectrum); err != nil {
			return nil, err
		}
	}
	result.setComponents(values, vectors)
	result.HeldOutScores, result.HeldOutVariance = held.scores.View(0, g.Rows, 0, count).Clone(), held.variances(count)
	result.Gap = leastGap(spectrum.Values, count) / gram.Scale(g)
	advance(1)
	return result, nil
}

// setComponents takes eigenpairs of the Gram matrix.
func (r *Result) setComponents(values []float64, vectors *data.Matrix) {
	scores := vectors.Clone()
	r.Dual, r.Variance = linalg.New(vectors.Rows, vectors.Cols), make([]float64, len(values))
	for k, value := range values {
		floats.ScaleTo(r.Dual.Row(k), 1/math.Sqrt(value), vectors.Row(k))
		floats.Scale(math.Sqrt(value), scores.Row(k))
		r.Variance[k] = value / float64(vectors.Cols-1)
	}
	r.Scores = scores.Transposed()
}

// leastGap is the smallest step down from one of the first count values.
func leastGap(values []float64, count int) float64 {
	gap := values[count-1] // the last one's neighbour is the 0 that centring leaves
	for k := range min(count, len(values)-1) {
		gap = min(gap, values[k]-values[k+1])
	}
	return gap
}
