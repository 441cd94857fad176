// Package explain says what a validated model has learned: which features it
// rests on, how sure that is, and whether more samples would help.
//
// A map has one value for each feature of the set. Features that were left
// out get 0, or a p-value of 1.
package explain

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/validate"
)

// The names of projections, which but for the last are those of their maps.
const (
	Weights         = "weights"
	Pattern         = "pattern"
	Sensitivity     = "sensitivity"
	Importance      = "vip"
	Loadings        = "loadings"
	Reproducibility = "reproducibility"
	differences     = "differences"
)

const (
	// From this many samples on further fits are costly, so the learning curve takes smaller
	// subsets, and the halves are not tuned again.
	manySamples = 1000
	// If they are in this many groups, one subset is much like another, and the folds share theirs.
	manyGroups = 200
)

// Explanation is what turns a model's projections into its maps. It is plain data.
type Explanation struct {
	Note     string      // on what the weights are, if the model has none of its own
	Usable   int         // the number of features that the model saw
	Blocks   []data.Span // of the features; one if they have none
	Halvings int         // that could be fitted
	Lengths  []float64   // of each map, summed over the halves: 1 each, or 0 for an empty map
}

// Explain starts the maps of a learner's fit to all samples. Halves asks for those that take further fits.
func Explain(ctx context.Context, f *validate.Folds, learner learn.Learner, whole validate.Trained, halves bool) (e Explanation, all gram.Projections, err error) {
	e.Usable, all = gram.CountUsable(whole.Fold.Reduced.Grams[0].Mean), gram.Projections{}
	e.Blocks = f.Set.Space.Spans()
	wanted := map[string][]coefficients{Pattern: pattern(whole), Importance: importance(whole.Fit), Loadings: loadings(whole.Fit)}
	if whole.Fit.Terms != nil && !whole.Fit.Sparse() {
		wanted[Weights], e.Note = gradient(whole)
	}
	if wanted[Sensitivity], err = sensitivity(ctx, whole); err != nil {
		return e, nil, err
	}
	for name, some := range wanted {
		for _, c := range some {
			p, err := c.project(ctx, whole.Fold, name == Sensitivity || name == Importance)
			if err != nil {
				return e, nil, err
			}
			all[name] = append(all[name], p)
		}
	}
	if !halves {
		return e, all, nil
	}
	a, err := reproduce(ctx, f, learner, whole)
	if e.Halvings, e.Lengths = a.halvings, a.lengths; a.halvings > 0 {
		all[Reproducibility], all[differences] = a.sums, a.squares
	}
	return e, all, err
}

// Maps finishes the maps that the model has, by name, from projections that are done, which
// it overwrites. Correlation is that of the halves' maps.
func (e Explanation) Maps(done gram.Projections) (maps map[string]*data.Matrix, correlation []float64) {
	maps = map[string]*data.Matrix{Pattern: done.Maps(Pattern)[0]}
	for _, name := range []string{Weights, Loadings} {
		if parts := done.Maps(name); parts != nil {
			maps[name] = linalg.Stack(parts...)
		}
	}
	if squares := done.Maps(Sensitivity); squares != nil {
		maps[Sensitivity] = roots(sum(squares))
	}
	if squares := done.Maps(Importance); squares != nil {
		for _, one := range squares {
			divide(one.Data, floats.Sum(one.Data)/float64(e.Usable))
		}
		maps[Importance] = roots(linalg.Stack(squares...))
	}
	if e.Halvings > 0 {
		maps[Reproducibility], correlation = e.zScores(sum(done.Maps(Reproducibility)), sum(done.Maps(differences)))
	}
	return maps, correlation
}

// coefficients are dual ones of a fold's training samples in a view, and any weights to add to their maps.
type coefficients struct {
	view         int
	dual, primal *data.Matrix
}

// project gives the maps a value for every feature, also those that the fold has dropped.
func (c coefficients) project(ctx context.Context, fold *validate.Fold, squared bool) (p gram.Projection, err error) {
	if c.primal == nil {
		p, err = fold.Project(ctx, c.view, c.dual, squared)
	} else {
		p, err = c.projectNow(ctx, fold, squared)
	}
	p.Done = fold.Reduced.Prep.Expand(p.Done)
	return p, err
}

func (c coefficients) projectNow(ctx context.Context, fold *validate.Fold, squared bool) (p gram.Projection, err error) {
	maps := c.primal.Clone()
	if floats.Norm(c.dual.Data, 1) > 0 {
		projected, err := fold.Back(ctx, c.view, c.dual)
		if err != nil {
			return p, err
		}
		floats.Add(maps.Data, projected.Data)
	}
	if squared {
		floats.Mul(maps.Data, maps.Data)
		maps = linalg.Mul(linalg.Wrap(1, maps.Rows, slices.Repeat([]float64{1}, maps.Rows)), maps)
	}
	return gram.Projection{View: c.view, Maps: maps.Rows, Squared: squared, Done: maps}, nil
}

// pattern is Haufe's, for each linear score.
func pattern(whole validate.Trained) []coefficients {
	return []coefficients{featureSlopes(whole.Linear.Transposed())}
}

// loadings are those of the fit's Scores, if it has any, for each target that was fitted apart.
func loadings(fit *learn.Fit) (all []coefficients) {
	for _, part := range fit.PerTarget() {
		if part.Scores != nil {
			all = append(all, featureSlopes(part.Scores.Clone()))
		}
	}
	return all
}

// featureSlopes turns rows of values, in place, into what gives the slope of every feature on each.
// One that does not vary gets zeros.
func featureSlopes(dual *data.Matrix) coefficients {
	for k := range dual.Rows {
		values := dual.Row(k)
		floats.AddConst(-stat.Mean(values, nil), values)
		divide(values, floats.Dot(values, values))
	}
	return coefficients{dual: dual}
}

// importance returns the fit's Importance, if it has one, for each target that was fitted apart.
func importance(fit *learn.Fit) (all []coefficients) {
	for _, part := range fit.PerTarget() {
		if part.Importance == nil {
			return nil
		}
		all = append(all, coefficients{dual: part.Importance})
	}
	return all
}

// sum adds the others to the first of some matrices.
func sum(all []*data.Matrix) *data.Matrix {
	for _, other := range all[1:] {
		floats.Add(all[0].Data, other.Data)
	}
	return all[0]
}

// roots takes square roots in place.
func roots(squares *data.Matrix) *data.Matrix {
	for j, v := range squares.Data {
		squares.Data[j] = math.Sqrt(v)
	}
	return squares
}

// divide clears the values unless the divisor is positive.
func divide(values []float64, divisor float64) {
	if divisor > 0 {
		floats.Scale(1/divisor, values)
	} else {
		clear(values)
	}
}
