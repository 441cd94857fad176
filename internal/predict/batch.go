package predict

import (
	"context"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/predictor"
)

// batch is new samples on their way through the predictors of one model.
type batch struct {
	job   *Job
	fresh *data.Set
	// The confounds of the new samples and of the training ones, or nil.
	confounds, trainingConfounds *data.Matrix

	plain []gram.Fold // by view, of all training samples, for the predictors that share the main one's
}

func (j *Job) newBatch(ctx context.Context, set *data.Set, samples []int) (b *batch, err error) {
	b = &batch{job: j}
	if b.fresh, err = held(ctx, set, samples); err != nil {
		return nil, err
	}
	if b.confounds, err = design.Encode(b.fresh.Sheet, j.Model.Confounds); err != nil || j.Training == nil {
		return b, err
	}
	b.trainingConfounds, err = design.Encode(j.Training.Sheet, j.Model.Confounds)
	return b, err
}

// linearScores returns new samples × linear scores for the main predictor and those after it.
// All that take the samples as it does share one product.
func (b *batch) linearScores(ctx context.Context, all []*predictor.Predictor) (linear []*data.Matrix, err error) {
	linear = make([]*data.Matrix, len(all))
	for k, p := range all {
		if linear[k] != nil {
			continue
		}
		if len(p.Terms) > 0 {
			views, err := b.views(ctx, p, len(b.job.Model.Views))
			if err != nil {
				return nil, err
			}
			linear[k] = learn.SumTerms(p.Terms, views)
			continue
		}
		sharing := slices.DeleteFunc(data.Indices(len(all)), func(other int) bool {
			return other != k && (other < k || k > 0 && p.Mean != nil || all[other].Mean != nil || len(all[other].Terms) > 0)
		})
		var weights data.Rows[float64]
		for _, other := range sharing {
			weights = append(weights, data.MatrixRows(all[other].Weights)...)
		}
		products, err := b.apply(ctx, p, weights)
		if err != nil {
			return nil, err
		}
		for _, other := range sharing {
			width := all[other].Width()
			linear[other], products = all[other].LinearScores(products.View(0, products.Rows, 0, width), b.confounds), products.View(0, products.Rows, width, products.Cols)
		}
	}
	return linear, nil
}

func (b *batch) apply(ctx context.Context, p *predictor.Predictor, weights data.Source) (*data.Matrix, error) {
	fresh, err := p.Prep.Apply(ctx, b.fresh)
	if err != nil {
		return nil, err
	}
	if p.Mean == nil {
		p = b.job.Model.Main
	}
	products, err := gram.Apply(ctx, fresh.Source, p.Mean, weights)
	if err != nil {
		return nil, err
	}
	return products.Values, nil
}

// views returns the first view and so many further ones, as the predictor saw
// them in training, with the new samples as the test ones.
func (b *batch) views(ctx context.Context, p *predictor.Predictor, further int) (views []gram.Fold, err error) {
	train := folds.HoldOut("", b.job.Model.Gram.Rows, p.HeldOut).Train
	shared := p == b.job.Model.Main || p.Mean == nil
	if shared && len(b.plain) > further {
		views = b.plain[:1+further]
	} else if views, err = b.multiply(ctx, p, further, shared, train); err != nil {
		return nil, err
	} else if shared {
		b.plain = views
	}
	confounding, err := gram.NewConfounding(b.trainingConfounds.PickRows(train))
	if err != nil {
		return nil, err
	}
	own := make([]gram.Fold, len(views))
	for v, view := range views {
		own[v] = confounding.Remove(view.Keep(train), b.confounds)
	}
	return own, nil
}

// multiply returns the views of all training samples. Shared says that the predictor has
// the main one's; else it has learned steps, or fills gaps, from the samples in train.
func (b *batch) multiply(ctx context.Context, p *predictor.Predictor, further int, shared bool, train []int) (views []gram.Fold, err error) {
	sets := [2]*data.Set{b.job.Training, b.fresh}
	if err := transform(&sets, func(set *data.Set) (*data.Set, error) { return p.Prep.Apply(ctx, set) }); err != nil {
		return nil, err
	}
	first := &gram.Gram{G: b.job.Model.Gram, Mean: b.job.Model.Main.Mean}
	if shared {
		train = data.Indices(b.job.Model.Gram.Rows)
	} else if first, err = gram.Compute(ctx, sets[0].Source); err != nil {
		return nil, err
	}
	view, err := cross(ctx, sets, first, train)
	if err != nil {
		return nil, err
	}
	views = append(views, view)
	for _, chain := range b.job.Model.Views[:further] {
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
