package validate

import (
	"context"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/progress"
)

// Reduced is all samples after one fit of the learned steps, and with their gaps filled
// from the same training samples, in each view.
type Reduced struct {
	Prep    *prep.Fitted // nil without learned steps
	Grams   []*gram.Gram
	Sources []data.Source // nil where they were not worth keeping
	filled  bool          // whether the gaps take other means than in Plain
}

// reduce fits the learned steps to some training samples, and goes on as reduceAfter does.
func (f *Folds) reduce(ctx context.Context, train []int) (*Reduced, error) {
	if !f.OwnGrams() {
		return f.Plain, nil
	}
	ctx = progress.With(ctx, nil)
	fitted, err := f.Prep.Fit(ctx, f.Set, train, f.Target)
	if err != nil {
		return nil, err
	}
	return f.reduceAfter(ctx, fitted, train)
}

// reduceAfter applies any learned steps to all samples, and fills their gaps from the training ones.
func (f *Folds) reduceAfter(ctx context.Context, fitted *prep.Fitted, train []int) (*Reduced, error) {
	set, err := fitted.Apply(ctx, f.Set)
	if err != nil {
		return nil, err
	}
	if f.Tall() {
		mean, err := data.Means(ctx, set.Source, train, data.Enough(len(train)))
		return &Reduced{Prep: fitted, Grams: []*gram.Gram{{Mean: mean}}, Sources: []data.Source{data.Filled(set.Source, mean)}}, err
	}
	r := f.Plain
	if fitted != nil {
		g, err := gram.Compute(ctx, set.Source)
		if err != nil {
			return nil, err
		}
		if r, err = f.withViews(ctx, fitted, set, g); err != nil {
			return nil, err
		}
	}
	if len(train) == f.Len() || r.Grams[0].Gappy == nil {
		return r, nil
	}
	filled := &Reduced{Prep: fitted, Grams: make([]*gram.Gram, len(r.Grams)), Sources: r.Sources, filled: true}
	for v, g := range r.Grams {
		if filled.Grams[v], err = g.Fill(ctx, r.Sources[v], train, data.Enough(len(train))); err != nil {
			return nil, err
		}
	}
	return filled, nil
}

func (f *Folds) withViews(ctx context.Context, fitted *prep.Fitted, set *data.Set, g *gram.Gram) (*Reduced, error) {
	r := &Reduced{Prep: fitted, Grams: []*gram.Gram{g}, Sources: []data.Source{set.Source}}
	for _, chain := range f.Views {
		view, err := chain.Fixed(ctx, set, gram.Usable(g.Mean))
		if err != nil {
			return nil, err
		}
		own, err := gram.Compute(ctx, view.Source)
		if err != nil {
			return nil, err
		}
		r.Grams, r.Sources = append(r.Grams, own), append(r.Sources, view.Source)
	}
	return r, nil
}
