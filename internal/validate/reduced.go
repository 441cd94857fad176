package validate

import (
	"context"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/prep"
)

// Reduced is samples after one fit of the learned steps, and with their gaps filled
// from the same training samples, in each view.
type Reduced struct {
	Prep    *prep.Fitted // nil without learned steps
	Grams   []*gram.Gram
	Sources []data.Source // nil where they were not worth keeping
	Shares  []float64     // of the variance, by block; nil without blocks

	samples   []int           // of the set, if a split with learned steps uses only some
	filled    bool            // whether the gaps take other means than in Plain
	offCentre bool            // whether the Gram matrix needs centring even if all its samples train
	rescaling *gram.Rescaling // if that is all that the steps do to features without gaps
}

// samplesOf lists those that a split uses.
func samplesOf(split folds.Split) []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(split.Train, split.Test))))
}

// places numbers samples of the set as the Gram matrices and sources do.
func (r *Reduced) places(samples []int) []int {
	if r.samples == nil {
		return samples
	}
	return folds.Places(r.samples, samples)
}

// setOf returns the listed samples of the set, or all for nil.
func (f *Folds) setOf(samples []int) *data.Set {
	if samples == nil {
		return f.Set
	}
	return &data.Set{Source: data.Choose(f.Set.Source, samples), Space: f.Set.Space, IDs: data.Pick(f.Set.IDs, samples)}
}

// newReduced has yet to be given its Gram matrices.
func (f *Folds) newReduced(fitted *prep.Fitted, split folds.Split) *Reduced {
	r := &Reduced{Prep: fitted}
	if fitted != nil && !f.Tall() && len(split.Train)+len(split.Test) < f.Len() {
		r.samples = samplesOf(split)
	}
	return r
}

// reduce fits the learned steps to a split's training samples, as far as a shared pass has not, and
// finds the Gram matrices in the cheapest way.
func (f *Folds) reduce(ctx context.Context, split folds.Split, own started) (_ *Reduced, err error) {
	if !f.OwnGrams() {
		return f.Plain, nil
	}
	var fitted *prep.Fitted
	if own.fit != nil && own.fit.TrainsOn(split.Train) {
		fitted, err = own.fit.Finish(ctx)
	} else {
		fitted, err = f.Prep.Fit(ctx, f.Set, split.Train, f.Target)
	}
	if err != nil {
		return nil, err
	}
	r := f.newReduced(fitted, split)
	if own.gram != nil {
		set, err := fitted.Apply(ctx, f.setOf(r.samples)) // a view
		if err != nil {
			return nil, err
		}
		own.gram.Mean = own.fit.Origin()
		r.Grams, r.Sources, r.rescaling = []*gram.Gram{own.gram}, []data.Source{set.Source}, &gram.Rescaling{Factor: own.fit.Factor}
		return r, nil
	}
	if f.msc != nil && f.msc.refit(r, split) {
		return r, nil
	}
	return f.reduceAfter(ctx, fitted, split)
}

// reduceAfter applies any learned steps to a split's samples, and fills their gaps from the training ones.
func (f *Folds) reduceAfter(ctx context.Context, fitted *prep.Fitted, split folds.Split) (*Reduced, error) {
	r := f.newReduced(fitted, split)
	train := r.places(split.Train)
	set, err := fitted.Apply(ctx, f.setOf(r.samples))
	if err != nil {
		return nil, err
	}
	if f.Tall() {
		mean, err := data.Means(ctx, set.Source, train, data.Enough(len(train)))
		return &Reduced{Prep: fitted, Grams: []*gram.Gram{{Mean: mean}}, Sources: []data.Source{data.Filled(set.Source, mean)}}, err
	}
	unfilled, compute := f.Plain, gram.Compute
	if f.scalesSamples() { // the other folds will be derived from this one
		compute = gram.ComputeDouble
	}
	if fitted != nil {
		g, err := compute(ctx, set.Source)
		if err != nil {
			return nil, err
		}
		if unfilled, err = f.withViews(ctx, fitted, set, g); err != nil {
			return nil, err
		}
		unfilled.samples = r.samples
	}
	if g := unfilled.Grams[0]; len(train) == g.G.Rows || g.Gappy == nil {
		return unfilled, nil
	}
	r.Grams, r.Sources, r.filled = make([]*gram.Gram, len(unfilled.Grams)), unfilled.Sources, true
	for v, g := range unfilled.Grams {
		if r.Grams[v], err = g.Fill(ctx, r.Sources[v], train, data.Enough(len(train))); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (f *Folds) withViews(ctx context.Context, fitted *prep.Fitted, set *data.Set, g *gram.Gram) (*Reduced, error) {
	r := &Reduced{Prep: fitted, Grams: []*gram.Gram{g}, Sources: []data.Source{set.Source}}
	for _, chain := range f.Views {
		view, err := chain.Fixed(ctx, set, gram.Usable(g.Mean))
		if err != nil {
			return nil, err
		}
		var own *gram.Gram
		if chain.String() == "snv" {
			own, err = g.SNV(ctx, set.Source, view.Source)
		} else {
			own, err = gram.Compute(ctx, view.Source)
		}
		if err != nil {
			return nil, err
		}
		r.Grams, r.Sources = append(r.Grams, own), append(r.Sources, view.Source)
	}
	return r, nil
}
