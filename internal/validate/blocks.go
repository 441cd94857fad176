package validate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/weigh"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/targets"
)

// block is one block of features, with the folds that it would have by itself. A fold of
// several blocks is the weighted sum of theirs, which costs nothing per feature.
type block struct {
	name string
	*Folds
}

// describeBlocks returns the folds of each block of the set, still to be built.
func (f Folds) describeBlocks() (blocks []block) {
	for b, set := range f.Set.Split() {
		own, name := f, f.Set.Space.Blocks[b].Name
		own.Set, own.Prep = set, f.Prep.Block(name)
		blocks = append(blocks, block{name, &own})
	}
	return blocks
}

// blockCopies is the number of Gram matrices that the blocks hold, beside those of their sum.
func (f Folds) blockCopies(gappy bool) (copies int) {
	samples, _ := f.Set.Source.Dims()
	for _, block := range f.describeBlocks() {
		copies += block.copies(gappy) + 1 + (weigh.Values(samples)+samples*samples-1)/(samples*samples)
	}
	return copies
}

// buildBlocks takes the Gram matrix of each block.
func (f *Folds) buildBlocks(ctx context.Context, grams []*gram.Gram) (err error) {
	blocks := f.describeBlocks()
	for b, own := range blocks {
		if blocks[b].Folds, err = own.Build(ctx, grams[b]); err != nil {
			return data.InBlock(own.name, err)
		}
		blocks[b].ahead = f.ahead / int64(len(blocks))
	}
	f.blocks = blocks
	return nil
}

// weighedFold is Fold for a queue of blocks.
func (q *Queue) weighedFold(ctx context.Context, s int) (*Fold, error) {
	f, parts := q.folds, make([]*Fold, len(q.blocks))
	for b, own := range q.blocks {
		var err error
		if parts[b], err = own.Fold(ctx, s); err != nil {
			return nil, data.InBlock(f.blocks[b].name, err)
		}
	}
	return f.weigh(ctx, parts, q.splits[s], f.Target)
}

// weigh learns the blocks' weights from the training samples of their folds, and sums those.
func (f *Folds) weigh(ctx context.Context, parts []*Fold, split folds.Split, target targets.Target) (*Fold, error) {
	const rounding = 1e-12 // what confounds may leave of a block that they explain
	problems, scales := make([]learn.Problem, len(parts)), make([]float64, len(parts))
	for b, part := range parts {
		problems[b], scales[b] = part.Problem, max(gram.Scale(part.Problem.Gram), rounding*gram.Scale(part.Reduced.Grams[0].G))
	}
	shares, err := f.Weighing.Shares(ctx, problems, scales)
	if err != nil {
		return nil, err
	}
	fitted, factors := &prep.Fitted{}, make([]float64, len(parts))
	for b, part := range parts {
		features := f.blocks[b].Set.Space.Features
		factors[b], fitted.Features = math.Sqrt(shares[b]/scales[b]), fitted.Features+features
		fitted.Blocks = append(fitted.Blocks, prep.FittedBlock{Features: features, Prep: part.Reduced.Prep, Factor: factors[b]})
	}
	r := f.newReduced(fitted, split)
	if err := f.sumBlocks(ctx, r, parts, factors); err != nil {
		return nil, err
	}
	r.Shares = shares
	fold, err := f.foldOf(r, split, target)
	if err == nil && slices.ContainsFunc(problems, func(p learn.Problem) bool { return p.Reselect != nil }) {
		fold.Problem.Reselect = reselectBlocks(problems, factors)
	}
	return fold, err
}

// sumBlocks gives r its Gram matrix and its source. Its maps can wait if those of every block could.
func (f *Folds) sumBlocks(ctx context.Context, r *Reduced, parts []*Fold, factors []float64) error {
	grams, sources, waits := make([]*gram.Gram, len(parts)), make([]data.Source, len(parts)), true
	var rescaled []float64
	for b, part := range parts {
		own, g := part.Reduced, *part.Reduced.Grams[0]
		features, err := part.Problem.Features(ctx, 0)
		if err != nil {
			return err
		}
		if grams[b], sources[b] = &g, features.Source; r.samples != nil && own.samples == nil {
			g.G, sources[b], r.offCentre = g.G.Pick(r.samples, r.samples), data.Choose(features.Source, r.samples), true
		}
		r.offCentre = r.offCentre || own.offCentre
		first := len(rescaled)
		rescaled = append(rescaled, slices.Repeat(factors[b:b+1], len(g.Mean))...)
		if waits = waits && (own.Prep == nil || own.rescaling != nil && own.rescaling.Gain == nil); waits && own.Prep != nil && own.rescaling.Factor != nil {
			floats.Mul(rescaled[first:], own.rescaling.Factor)
		}
	}
	if r.Grams, r.Sources = []*gram.Gram{gram.Beside(grams, factors)}, []data.Source{r.Prep.Weighed(sources)}; waits {
		r.rescaling = &gram.Rescaling{Factor: rescaled}
	}
	return nil
}

// reselectBlocks returns the Reselect of blocks of which some choose their features.
func reselectBlocks(problems []learn.Problem, factors []float64) func(folds.Split) ([]gram.Fold, error) {
	return func(inner folds.Split) ([]gram.Fold, error) {
		sum := gram.Fold{Gram: linalg.New(len(inner.Train), len(inner.Train)), Products: linalg.New(len(inner.Test), len(inner.Train)), Norms: make([]float64, len(inner.Test))}
		for b, problem := range problems {
			_, views, err := problem.Split(inner)
			if err != nil {
				return nil, err
			}
			square := factors[b] * factors[b]
			floats.AddScaled(sum.Gram.Data, square, views[0].Gram.Data)
			floats.AddScaled(sum.Products.Data, square, views[0].Products.Data)
			floats.AddScaled(sum.Norms, square, views[0].Norms)
		}
		return []gram.Fold{sum}, nil
	}
}

// selectInBlocks is selectMany for blocks.
func (f *Folds) selectInBlocks(ctx context.Context, split folds.Split, labelings []targets.Target) (func(labeling int) (*Fold, error), error) {
	makers := make([]func(int) (*Fold, error), len(f.blocks))
	for b, own := range f.blocks {
		var err error
		if makers[b], err = own.selectMany(ctx, split, labelings); err != nil {
			return nil, data.InBlock(own.name, err)
		}
	}
	return func(n int) (_ *Fold, err error) {
		parts := make([]*Fold, len(makers))
		for b, maker := range makers {
			if parts[b], err = maker(n); err != nil {
				return nil, err
			}
		}
		return f.weigh(ctx, parts, split, labelings[n])
	}, nil
}

// blockTrials returns the trials whose best gain tests a learner on blocks: that of each block alone,
// and of all at equal weights. No labeling, true or shuffled, has a say in those weights, so
// the labelings can share each fold's Gram matrix.
func (f *Folds) blockTrials(learner learn.Learner) (trials []*trial, err error) {
	var all []*Folds
	if equal := *f; len(f.blocks) > 1 {
		equal.Weighing = weigh.Equally
		all = append(all, &equal)
	}
	for _, own := range f.blocks {
		all = append(all, own.Folds)
	}
	trials = make([]*trial, len(all))
	for k := 0; k < len(all) && err == nil; k++ {
		if trials[k], err = all[k].newTrial(learner); f.Prep.Supervised() {
			trials[k].many = nil // so that all have the same statistic
		}
	}
	return trials, err
}
