package predictor

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/folds"
	"example.org/sigspace/gram"
	"example.org/sigspace/internal/linalg"
	"example.org/sigspace/learn"
	"example.org/sigspace/prep"
)

// Samples are a set after the fixed preparation, and its confounds or nil.
type Samples struct {
	Set       *data.Set
	Confounds *data.Matrix
}

// Batch is new samples on their way through the predictors of one model.
type Batch struct {
	Fresh    Samples
	Training Samples // needed only for terms and for Folds
	Main     *Predictor
	Gram     *data.Matrix // the main predictor's, before confounds are removed
	Views    []prep.Chain

	plain []gram.Fold // by view, of all training samples, where nothing is learned
}

// Forms returns the new samples × forms of a predictor.
func (b *Batch) Forms(ctx context.Context, p *Predictor) (*data.Matrix, error) {
	if len(p.Terms) > 0 {
		views, err := b.Folds(ctx, p, len(b.Views))
		if err != nil {
			return nil, err
		}
		return learn.SumTerms(p.Terms, views), nil
	}
	products, err := b.apply(ctx, p, p.Weights)
	if err != nil {
		return nil, err
	}
	forms := products.Values
	if p.Effect != nil {
		linalg.AddProduct(forms, -1, b.Fresh.Confounds, linalg.AsIs, p.Effect, linalg.Transpose)
	}
	for i := range forms.Rows {
		floats.Add(forms.Row(i), p.Offset)
	}
	return forms, nil
}

// Missing counts the features of the main predictor that each new sample lacks.
func (b *Batch) Missing(ctx context.Context) ([]int, error) {
	products, err := b.apply(ctx, b.Main, linalg.New(0, len(b.Main.Mean)))
	if err != nil {
		return nil, err
	}
	return products.Missing, nil
}

func (b *Batch) apply(ctx context.Context, p *Predictor, weights *data.Matrix) (*gram.Products, error) {
	fresh, err := p.Prep.Apply(ctx, b.Fresh.Set)
	if err != nil {
		return nil, err
	}
	if p.Mean == nil {
		p = b.Main
	}
	return gram.Apply(ctx, fresh.Source, p.Mean, weights)
}

// Folds returns the first view and so many further ones, as the predictor saw
// them in training, with the new samples as the test ones.
func (b *Batch) Folds(ctx context.Context, p *Predictor, further int) (views []gram.Fold, err error) {
	if p.Prep == nil && len(b.plain) > further {
		views = b.plain[:1+further]
	} else if views, err = b.multiply(ctx, p, further); err != nil {
		return nil, err
	} else if p.Prep == nil {
		b.plain = views
	}
	train := folds.HoldOut("", b.Gram.Rows, p.HeldOut).Train
	confounding, err := gram.NewConfounding(b.Training.Confounds.PickRows(train))
	if err != nil {
		return nil, err
	}
	own := make([]gram.Fold, len(views))
	for v, view := range views {
		own[v] = confounding.Remove(view.Keep(train), b.Fresh.Confounds)
	}
	return own, nil
}

func (b *Batch) multiply(ctx context.Context, p *Predictor, further int) ([]gram.Fold, error) {
	sets := [2]*data.Set{b.Training.Set, b.Fresh.Set}
	if err := transform(&sets, func(set *data.Set) (*data.Set, error) { return p.Prep.Apply(ctx, set) }); err != nil {
		return nil, err
	}
	var first *gram.Gram
	if p == b.Main {
		first = &gram.Gram{G: b.Gram, Mean: p.Mean}
	}
	view, first, err := cross(ctx, sets, first)
	views := []gram.Fold{view}
	for _, chain := range b.Views[:further] {
		if err != nil {
			break
		}
		viewed := sets
		if err = transform(&viewed, func(set *data.Set) (*data.Set, error) { return chain.Fixed(ctx, set, gram.Usable(first.Mean)) }); err == nil {
			view, _, err = cross(ctx, viewed, nil)
			views = append(views, view)
		}
	}
	return views, err
}

func transform(sets *[2]*data.Set, step func(*data.Set) (*data.Set, error)) (err error) {
	for i, set := range sets {
		if sets[i], err = step(set); err != nil {
			return err
		}
	}
	return nil
}

// cross returns the fold of training and new samples, and the former's Gram
// matrix, which it computes unless it is known.
func cross(ctx context.Context, sets [2]*data.Set, known *gram.Gram) (fold gram.Fold, g *gram.Gram, err error) {
	if g = known; g == nil {
		if g, err = gram.Compute(ctx, sets[0].Source); err != nil {
			return fold, nil, err
		}
	}
	products, err := gram.Cross(ctx, sets[1].Source, sets[0].Source, g.Mean)
	if err != nil {
		return fold, nil, err
	}
	return gram.Fold{Gram: g.G, Products: products.Values, Norms: products.Norms}, g, nil
}
