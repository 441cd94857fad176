package predictor

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/prep"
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

	plain []gram.Fold // by view, of all training samples, for the predictors that share the main one's
}

// Forms returns the new samples × linear scores of a predictor.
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
	linear := products.Values
	if p.Effect != nil {
		linalg.AddProduct(linear, -1, b.Fresh.Confounds, linalg.AsIs, p.Effect, linalg.Transpose)
	}
	for i := range linear.Rows {
		floats.Add(linear.Row(i), p.Offset)
	}
	return linear, nil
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
	train := folds.HoldOut("", b.Gram.Rows, p.HeldOut).Train
	shared := p == b.Main || p.Mean == nil
	if shared && len(b.plain) > further {
		views = b.plain[:1+further]
	} else if views, err = b.multiply(ctx, p, further, shared, train); err != nil {
		return nil, err
	} else if shared {
		b.plain = views
	}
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

// multiply returns the views of all training samples. Shared says that the predictor has
// the main one's; else it has learned steps, or fills gaps, from the samples in train.
func (b *Batch) multiply(ctx context.Context, p *Predictor, further int, shared bool, train []int) (views []gram.Fold, err error) {
	sets := [2]*data.Set{b.Training.Set, b.Fresh.Set}
	if err := transform(&sets, func(set *data.Set) (*data.Set, error) { return p.Prep.Apply(ctx, set) }); err != nil {
		return nil, err
	}
	first := &gram.Gram{G: b.Gram, Mean: b.Main.Mean}
	if shared {
		train = data.Indices(b.Gram.Rows)
	} else if first, err = gram.Compute(ctx, sets[0].Source); err != nil {
		return nil, err
	}
	view, err := cross(ctx, sets, first, train)
	if err != nil {
		return nil, err
	}
	views = append(views, view)
	for _, chain := range b.Views[:further] {
		viewed := sets
		if err := transform(&viewed, func(set *data.Set) (*data.Set, error) { return chain.Fixed(ctx, set, gram.Usable(first.Mean)) }); err != nil {
			return nil, err
		}
		g, err := gram.Compute(ctx, viewed[0].Source)
		if err != nil {
			return nil, err
		}
		if view, err = cross(ctx, viewed, g, train); err != nil {
			return nil, err
		}
		views = append(views, view)
	}
	return views, nil
}

func transform(sets *[2]*data.Set, step func(*data.Set) (*data.Set, error)) (err error) {
	for i, set := range sets {
		if sets[i], err = step(set); err != nil {
			return err
		}
	}
	return nil
}

// cross returns the fold of the training samples, whose Gram matrix is g, and the
// new ones. Gaps take the mean of the samples in train.
func cross(ctx context.Context, sets [2]*data.Set, g *gram.Gram, train []int) (gram.Fold, error) {
	g, err := g.Fill(ctx, sets[0].Source, train, data.Enough(len(train)))
	if err != nil {
		return gram.Fold{}, err
	}
	products, err := gram.Cross(ctx, sets[1].Source, sets[0].Source, g.Mean)
	if err != nil {
		return gram.Fold{}, err
	}
	return gram.Fold{Gram: g.G, Products: products.Values, Norms: products.Norms}, nil
}
