package predictor

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/subspace"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/validate"
)

// New returns the predictor of a fit in a fold. Its weights still lack the
// projections that come with it, which [Predictor.With] adds once they are done.
func New(ctx context.Context, fold *validate.Fold, fit *learn.Fit) (p *Predictor, projections []gram.Projection, err error) {
	g := fold.Reduced.Grams[0]
	p = &Predictor{Prep: fold.Reduced.Prep, Head: fit.Head}
	if found, ok := fit.Rule.(*subspace.Subspace); ok {
		p.Rule = &found.Rule
	}
	if fit.Weights != nil {
		p.Mean, p.Weights, p.Offset = fit.Mean, fit.Weights, make([]float64, fit.Weights.Rows)
		return p, nil, nil
	}
	if p.HeldOut = fold.Test; p.Prep != nil || fold.Test == nil || g.Gappy != nil {
		p.Mean = g.Mean
	}
	p.Sparse = fit.Sparse()
	var linear []learn.Term
	for _, term := range fit.AsTerms() {
		if term.Width > 0 {
			p.Terms = append(p.Terms, term)
		} else {
			linear = append(linear, term)
		}
	}
	if linear == nil {
		return p, nil, nil
	}
	trained := linalg.New(len(linear[0].Offset), len(fold.Train))
	for _, term := range linear {
		scores, err := trainingScores(ctx, fold, term)
		if err != nil {
			return nil, nil, err
		}
		floats.Add(trained.Data, scores.Data)
		if !term.Primal() {
			projection, err := fold.Project(ctx, term.View, term.Dual, false)
			if err != nil {
				return nil, nil, err
			}
			projections = append(projections, projection)
		}
		if own := fold.Reduced.Grams[term.View].Mean; term.View > 0 && !slices.ContainsFunc(p.Views, func(v View) bool { return v.View == term.View }) {
			p.Views = append(p.Views, View{term.View, own, fit.PrimalWeights(term.View, len(own))})
		}
	}
	p.Weights = fit.PrimalWeights(0, len(g.Mean))
	return p, projections, p.centre(trained, fold.Problem.Confounds)
}

// trainingScores returns linear scores × training samples: a linear term's weights times x − mean.
func trainingScores(ctx context.Context, fold *validate.Fold, term learn.Term) (all *data.Matrix, err error) {
	if term.Primal() {
		if all, err = fold.Products(ctx, term); err == nil {
			all = all.Transposed()
		}
	} else if all, err = fold.Lift(term.Dual); err == nil {
		all = linalg.Mul(all, fold.Reduced.Grams[term.View].G)
	}
	if err != nil {
		return nil, err
	}
	return all.Pick(data.Indices(all.Rows), fold.Rows()), nil
}

// centre sets the offset and the effect such that the training samples' scores are centred, and free of the confounds.
func (p *Predictor) centre(trained, confounds *data.Matrix) error {
	p.Offset = trained.Transposed().ColMeans()
	floats.Scale(-1, p.Offset)
	confounding, err := gram.NewConfounding(confounds)
	if confounding != nil {
		p.Effect = confounding.Effect(trained)
		for k := range p.Offset {
			p.Offset[k] += floats.Dot(p.Effect.Row(k), confounding.Mean)
		}
	}
	return err
}

// With returns a copy of the predictor whose weights include its projections, which it takes over.
func (p *Predictor) With(projections []gram.Projection) *Predictor {
	whole := *p
	whole.Views = slices.Clone(p.Views)
	for _, projection := range projections {
		weights := &whole.Weights
		if v := slices.IndexFunc(p.Views, func(v View) bool { return v.View == projection.View }); v >= 0 {
			weights = &whole.Views[v].Weights
		}
		if *weights != nil {
			floats.Add(projection.Done.Data, (*weights).Data)
		}
		*weights = projection.Done
	}
	return &whole
}
