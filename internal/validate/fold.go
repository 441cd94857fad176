package validate

import (
	"context"
	"sync"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/targets"
)

// Fold is one split of the samples, ready to learn from.
type Fold struct {
	folds.Split
	Reduced *Reduced      // shared with other folds unless they have their own Gram matrices
	Problem learn.Problem // of the training samples
	Views   []gram.Fold   // with the confounds removed; nil for tall data

	plain     *gram.Gram   // of all samples, before any learned step
	confounds *data.Matrix // of the test samples
}

// Fold prepares a split for learning. With learned steps it costs passes over the
// data, which the folds of a [Queue] share, and else nothing per feature.
func (f *Folds) Fold(ctx context.Context, split folds.Split) (*Fold, error) {
	return f.Queue([]folds.Split{split}).Fold(ctx, 0)
}

func (f *Folds) foldOf(r *Reduced, split folds.Split, target targets.Target) (fold *Fold, err error) {
	fold = &Fold{Split: split, Reduced: r, plain: f.Plain.Grams[0], confounds: f.Confounds.PickRows(split.Test)}
	fold.Problem, fold.Views, err = learn.Problem{Target: target, Groups: f.Groups, Confounds: f.Confounds, Seed: f.Seed}.Within(split, r.split(split))
	fold.Problem.Features = func(ctx context.Context, view int) (learn.Features, error) {
		features := learn.Features{Rows: r.places(split.Train), Origin: r.Grams[view].Mean}
		if r.Sources != nil {
			features.Source = r.Sources[view]
			return features, nil
		}
		set, err := r.Prep.Apply(ctx, f.setOf(r.samples))
		if err == nil {
			features.Source = set.Source
		}
		return features, err
	}
	return fold, err
}

func (r *Reduced) split(split folds.Split) (views []gram.Fold) {
	for _, g := range r.Grams {
		switch {
		case g.G == nil:
		case len(split.Train) == g.G.Rows && !r.offCentre: // so no copy is needed
			views = append(views, gram.Fold{Gram: g.G, Products: g.G.PickRows(nil)})
		default:
			views = append(views, gram.Split(g.G, r.places(split.Train), r.places(split.Test)))
		}
	}
	return views
}

// reselect returns the Reselect of a fold's problem. An inner split that is not among the fits costs a pass.
func (f *Folds) reselect(ctx context.Context, train []int, fits map[string]*prep.Partial) func(folds.Split) ([]gram.Fold, error) {
	var mu sync.Mutex // since each may hold a copy of the data
	known := map[string][]gram.Fold{}
	return func(inner folds.Split) ([]gram.Fold, error) {
		mu.Lock()
		defer mu.Unlock()
		if known[inner.Name] == nil {
			split := folds.Split{Train: data.Pick(train, inner.Train), Test: data.Pick(train, inner.Test)}
			reduced, err := f.reduce(ctx, split, started{fit: fits[inner.Name]})
			if err != nil {
				return nil, err
			}
			known[inner.Name] = reduced.split(split)
			delete(fits, inner.Name)
		}
		return known[inner.Name], nil
	}
}

// Rows lists the training samples as the fold's Gram matrices and sources number them.
func (f *Fold) Rows() []int { return f.Reduced.places(f.Train) }

// Lift turns dual coefficients of the fold's training samples, centred and rid of
// confounds, into coefficients of all samples in its Gram matrices.
func (f *Fold) Lift(dual *data.Matrix) (*data.Matrix, error) {
	confounding, err := gram.NewConfounding(f.Problem.Confounds)
	if err != nil {
		return nil, err
	}
	return confounding.RegressOut(dual.Clone()).Spread(f.Rows(), f.Reduced.Grams[0].G.Rows), nil
}

// Project starts the maps of dual coefficients in a view or, if squared is set, the one map of their
// summed squares. It does at once the features that the fold fills, or does more to than rescale.
func (f *Fold) Project(ctx context.Context, view int, dual *data.Matrix, squared bool) (p gram.Projection, err error) {
	p = gram.Projection{View: view, Maps: dual.Rows, Squared: squared}
	if squared {
		p.Maps = 1
	}
	if p.Dual, err = f.Lift(dual); err != nil {
		return p, err
	}
	switch r, g := f.Reduced, f.Reduced.Grams[view]; {
	case r.rescaling != nil:
		if f.plain.Gappy != nil {
			p, err = p.Now(ctx, r.Sources[view], g.Mean, f.plain.Gappy)
		}
		if r.samples != nil {
			p.Dual = p.Dual.Spread(r.samples, f.plain.G.Rows)
		}
		return p.Before(*r.rescaling), err
	case r.Prep != nil:
		return p.Now(ctx, r.Sources[view], g.Mean, nil)
	case r.filled && g.Gappy != nil:
		return p.Now(ctx, r.Sources[view], g.Mean, g.Gappy)
	}
	return p, nil
}

// Back returns the maps of dual coefficients in a view at once, from a pass of their own.
func (f *Fold) Back(ctx context.Context, view int, dual *data.Matrix) (*data.Matrix, error) {
	features, err := f.Problem.Features(ctx, view)
	if err == nil {
		dual, err = f.Lift(dual)
	}
	if err != nil {
		return nil, err
	}
	return gram.Back(progress.With(ctx, nil), features.Source, features.Origin, dual)
}

// Summable returns the projections of several folds so that they can be added. Where the folds
// have rescaled the samples, that takes one pass for all.
func (f *Folds) Summable(ctx context.Context, all []gram.Projection) ([]gram.Projection, error) {
	if !f.Learns() {
		return all, nil
	}
	some := gram.Projections{"": all}
	projected, err := some.Project(progress.With(ctx, nil), 0, f.Set.Source, f.Plain.Grams[0].Mean)
	if err != nil {
		return nil, err
	}
	return some.With(0, projected)[""], nil
}
