package predict

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/predictor"
)

// batch is new samples on their way through the predictors of one model.
type batch struct {
	model           *modelfile.Model
	fresh, training *data.Set
	// The confounds of the new samples and of the training ones, or nil.
	confounds, trainingConfounds *data.Matrix

	plain []gram.Fold // by view, of all training samples, for the predictors that share the main one's
}

func (j *Job) newBatch(ctx context.Context, set *data.Set, samples []int) (b *batch, err error) {
	b = &batch{model: j.Model, training: j.Training}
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
func (b *batch) linearScores(ctx context.Context, all []*predictor.Predictor) ([]*data.Matrix, error) {
	linear := make([]*data.Matrix, len(all))
	sharing := map[*predictor.Predictor][]int{} // by the one whose preparation and mean they have
	for k, p := range all {
		linear[k] = p.Shifts(len(b.fresh.IDs), b.confounds)
		if err := b.addBlended(ctx, linear[k], p); err != nil {
			return nil, err
		}
		if p.Weights != nil {
			sharing[b.ownerOf(p)] = append(sharing[b.ownerOf(p)], k)
		}
	}
	for _, p := range all {
		if sharing[p] == nil {
			continue
		}
		var weights data.Rows[float64]
		for _, k := range sharing[p] {
			weights = append(weights, data.MatrixRows(all[k].Weights)...)
		}
		fresh, err := p.Prep.Apply(ctx, b.fresh)
		if err != nil {
			return nil, err
		}
		products, err := gram.Apply(ctx, fresh.Source, p.Mean, weights)
		if err != nil {
			return nil, err
		}
		first := 0
		for _, k := range sharing[p] {
			floats.Add(linear[k].Data, products.Values.View(0, products.Values.Rows, first, first+all[k].Width()).Clone().Data)
			first += all[k].Width()
		}
	}
	return linear, nil
}

// ownerOf returns the predictor whose preparation and mean p has.
func (b *batch) ownerOf(p *predictor.Predictor) *predictor.Predictor {
	if p.Mean == nil {
		return b.model.Main
	}
	return p
}

// addBlended adds to linear what a predictor's terms and its weights in further views give.
func (b *batch) addBlended(ctx context.Context, linear *data.Matrix, p *predictor.Predictor) error {
	if len(p.Terms) > 0 {
		views, err := b.views(ctx, p, len(b.model.Views))
		if err != nil {
			return err
		}
		floats.Add(linear.Data, learn.SumTerms(p.Terms, views).Data)
	}
	for _, view := range p.Views {
		fresh, err := p.Prep.Apply(ctx, b.fresh)
		if err == nil {
			fresh, err = b.model.Views[view.View-1].Fixed(ctx, fresh, gram.Usable(b.model.Main.Mean))
		}
		if err != nil {
			return err
		}
		products, err := gram.Apply(ctx, fresh.Source, view.Mean, data.MatrixRows(view.Weights))
		if err != nil {
			return err
		}
		floats.Add(linear.Data, products.Values.Data)
	}
	return nil
}

// views returns the first view and so many further ones, as the predictor saw
// them in training, with the new samples as the test ones.
func (b *batch) views(ctx context.Context, p *predictor.Predictor, further int) (views []gram.Fold, err error) {
	train := folds.HoldOut("", b.model.Gram.Rows, p.HeldOut).Train
	shared := p == b.model.Main || p.Mean == nil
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
	sets := [2]*data.Set{b.training, b.fresh}
	if err := transform(&sets, func(set *data.Set) (*data.Set, error) { return p.Prep.Apply(ctx, set) }); err != nil {
		return nil, err
	}
	first := &gram.Gram{G: b.model.Gram, Mean: b.model.Main.Mean}
	if shared {
		train = data.Indices(b.model.Gram.Rows)
	} else if first, err = gram.Compute(ctx, sets[0].Source); err != nil {
		return nil, err
	}
	view, err := cross(ctx, sets, first, train)
	if err != nil {
		return nil, err
	}
	views = append(views, view)
	for _, chain := range b.model.Views[:further] {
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
