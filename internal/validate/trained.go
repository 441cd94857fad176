package validate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/progress"
)

// Trained is a fold, and what was learned from its training samples.
type Trained struct {
	Fold *Fold
	Fit  *learn.Fit
	// Linear has the linear scores of the test samples or, if there are none, of the training ones.
	Linear *data.Matrix
}

// Learn learns from the fold.
func (f *Fold) Learn(ctx context.Context, learner learn.Learner) (t Trained, err error) {
	if t.Fit, err = learner.Fit(ctx, f.Problem); err != nil {
		return t, err
	}
	t.Fold = f
	t.Linear, err = f.LinearScores(ctx, t.Fit, f.Test == nil)
	return t, err
}

// LinearScores returns those that a fit gives the fold's test samples, or its own training samples.
func (f *Fold) LinearScores(ctx context.Context, fit *learn.Fit, own bool) (*data.Matrix, error) {
	samples, views, confounds := f.Test, f.Views, f.confounds
	if own {
		samples, views, confounds = f.Train, learn.Own(views), f.Problem.Confounds
	}
	if fit.Weights != nil {
		features, err := f.Problem.Features(ctx, 0)
		if err != nil {
			return nil, err
		}
		return products(ctx, data.Choose(features.Source, f.Reduced.places(samples)), fit.Mean, fit.Weights)
	}
	linear := fit.LinearScores(views)
	for _, term := range fit.Terms {
		if !term.Primal() {
			continue
		}
		all, err := f.Products(ctx, term)
		if err != nil {
			return nil, err
		}
		confounding, err := gram.NewConfounding(f.Problem.Confounds)
		if err != nil {
			return nil, err
		}
		_, baseline := confounding.Predict(all.Transposed(), f.Rows(), confounds, len(samples))
		floats.Add(linear.Data, all.PickRows(f.Reduced.places(samples)).Data)
		floats.Sub(linear.Data, baseline.Transposed().Data)
	}
	return linear, nil
}

// Products returns a primal term's weights times x − mean, for all samples in the fold's Gram matrices.
func (f *Fold) Products(ctx context.Context, term learn.Term) (*data.Matrix, error) {
	if len(term.Features) == 0 {
		return linalg.New(f.Reduced.Grams[0].G.Rows, term.Weights.Rows), nil
	}
	features, err := f.Problem.Features(ctx, term.View)
	if err != nil {
		return nil, err
	}
	return products(ctx, data.Columns(features.Source, term.Features), data.Pick(features.Origin, term.Features), term.Weights)
}

func products(ctx context.Context, src data.Source, mean []float64, weights *data.Matrix) (*data.Matrix, error) {
	products, err := gram.Apply(progress.With(ctx, nil), src, mean, data.MatrixRows(weights))
	if err != nil {
		return nil, err
	}
	return products.Values, nil
}

// TrainingOutputs returns those of the training samples.
func (t Trained) TrainingOutputs(ctx context.Context) (*data.Matrix, error) {
	linear, err := t.Fold.LinearScores(ctx, t.Fit, true)
	if err != nil {
		return nil, err
	}
	return t.Fit.Outputs(linear), nil
}

// Outputs returns those of the samples in Linear.
func (t Trained) Outputs() *data.Matrix { return t.Fit.Outputs(t.Linear) }

// Decided returns the outputs as they are scored: the largest is the class that is decided on.
func (t Trained) Decided() *data.Matrix { return t.Fit.Decide(t.Outputs()) }

// CandidateOutputs returns Decided for each candidate of a blend, side by side and target after
// target. Those of one that was given up are NaN. It is nil for any other fit.
func (t Trained) CandidateOutputs(ctx context.Context) (*data.Matrix, error) {
	var rows []*data.Matrix
	for _, part := range t.Fit.PerTarget() {
		for _, candidate := range part.Candidates {
			outputs := linalg.New(len(t.Fold.Test), part.Head.Weights.Rows)
			if floats.AddConst(math.NaN(), outputs.Data); candidate.Fit != nil {
				linear, err := t.Fold.LinearScores(ctx, candidate.Fit, false)
				if err != nil {
					return nil, err
				}
				outputs = Trained{t.Fold, candidate.Fit, linear}.Decided()
			}
			rows = append(rows, outputs.Transposed())
		}
	}
	if rows == nil {
		return nil, nil
	}
	return linalg.Stack(rows...).Transposed(), nil
}
