// Package pca finds principal components from a centred Gram matrix, and what
// they are worth on samples that had no part in finding them.
package pca

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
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
	Refit func([]folds.Split) func(split int) (gram.Fold, error)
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
	advance, n := progress.Start(ctx, "Decomposing", 3), g.Rows
	result, units, count := &Result{Total: g.Trace() / float64(n-1)}, folds.Units(n, groups), s.Components
	singly := len(units) == n && s.Refit == nil
	choose := func(held *heldOut) {
		result.Error = held.errorCurve()
		count, result.Notes = held.choose(result.Error)
	}
	const examined = MostChosen + 1 // each number is judged by the components after it
	// A sketch has the folds made twice, which only splitting g makes cheap.
	if count == 0 && n >= ManySamples && !singly && s.Refit == nil {
		held := newHeldOut(n, units, examined)
		if err := held.refitFolds(ctx, g, Basis{}, Sketch, s); err != nil {
			return nil, err
		}
		choose(held)
	}
	advance(1)

	depth := cmp.Or(count, examined)
	whole, spectrum, err := decompose(g, depth+1, singly) // the next one sets the last gap
	if err != nil {
		return nil, err
	}
	switch rank := len(whole.Values); {
	case rank == 0:
		return nil, errors.New("the samples do not differ (rank 0), so they have no components; check the input and the mask")
	case s.Components > rank:
		return nil, fmt.Errorf("--components %d: the %d samples have rank %d after centring; ask for 1 to %d", s.Components, n, rank, rank)
	}
	advance(1)

	held := newHeldOut(n, units, min(depth, len(whole.Values)))
	if singly {
		err = held.downdate(ctx, spectrum, rounding(g))
	} else {
		err = held.refitFolds(ctx, g, whole, Leading, s)
	}
	if err != nil {
		return nil, err
	}
	if count == 0 {
		choose(held)
	}
	kept := whole.First(count)
	if s.Sanger {
		if kept, err = sanger(ctx, g, whole, count, s.Seed); err != nil {
			return nil, err
		}
	}
	result.setComponents(kept)
	result.HeldOutScores, result.HeldOutVariance = held.scores.View(0, n, 0, count).Clone(), held.variances(count)
	result.Gap, result.Scheme = leastGap(whole.Values, count)/gram.Scale(g), held.scheme
	advance(1)
	return result, nil
}

// decompose returns the first count components of g and, if it is wanted, the full spectrum.
func decompose(g *data.Matrix, count int, full bool) (Basis, *gram.Spectrum, error) {
	if !full {
		basis, err := Leading(g, g, count)
		return basis, nil, err
	}
	spectrum, err := gram.Decompose(g)
	if err != nil {
		return Basis{}, nil, err
	}
	count = min(count, spectrum.Rank)
	return exactBasis(spectrum.Values[:count], spectrum.Vectors.RowRange(0, count).Clone()), spectrum, nil
}

func (r *Result) setComponents(b Basis) {
	scores := b.Dual.Clone()
	r.Dual, r.Variance = b.Dual.Clone(), make([]float64, len(b.Values))
	for k, value := range b.Values {
		floats.Scale(value, scores.Row(k))
		r.Variance[k] = value / float64(scores.Cols-1)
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
