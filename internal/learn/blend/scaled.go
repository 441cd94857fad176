package blend

import (
	"cmp"
	"context"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/kernel"
	"example.org/sigspace/internal/learn/ridge"
	"example.org/sigspace/internal/progress"
)

// solveScaled is ridge on standardised features, for which each training set multiplies its own.
func solveScaled(ctx context.Context, all learn.Problem, trains [][]int, _ []float64, view int) (candidates []*kernel.Candidate, err error) {
	features, err := all.Features(ctx, view)
	if err != nil {
		return nil, err
	}
	ctx = progress.With(ctx, nil)
	for _, train := range trains {
		src, own := data.Choose(features.Source, data.Pick(features.Rows, train)), data.Indices(len(train))
		factors, err := gram.Standardise(ctx, src, features.Origin, all.Confounds.PickRows(train), [][]int{own})
		if err != nil {
			return nil, err
		}
		scaled := rescaled{data.Filled(src, features.Origin), factors.Data}
		if err := scaled.distrustHeavyTails(ctx); err != nil {
			return nil, err
		}
		candidate, err := solveRescaled(ctx, all, train, scaled)
		if err != nil {
			return nil, err
		}
		candidate.Term.View, candidates = view, append(candidates, candidate)
	}
	return candidates, nil
}

func solveRescaled(ctx context.Context, all learn.Problem, train []int, src rescaled) (*kernel.Candidate, error) {
	g, err := gram.Compute(ctx, src)
	if err != nil {
		return nil, err
	}
	part, _, err := all.Within(folds.Split{Train: train}, []gram.Fold{{Gram: g.G, Products: g.G.PickRows(nil)}})
	if err != nil {
		return nil, err
	}
	solution, err := ridge.Learner{}.Solve(ctx, part, part.Gram, nil, true)
	if err != nil {
		return nil, err
	}
	weights, err := gram.Back(ctx, src, g.Mean, solution.Dual)
	if err != nil {
		return nil, err
	}
	for k := range weights.Rows {
		floats.Mul(weights.Row(k), src.factors)
	}
	return &kernel.Candidate{Solution: solution, Term: learn.Term{Weights: weights, Features: data.Indices(weights.Cols), Offset: make([]float64, weights.Rows)}}, nil
}

// rescaled is a source that computes its rows, with each feature times a factor.
type rescaled struct {
	data.Source
	factors []float64
}

func (r rescaled) Read(block *data.Block, samples, features data.Span) error {
	err := r.Source.Read(block, samples, features)
	for _, row := range block.F64 {
		floats.Mul(row, r.factors[features.Lo:features.Hi])
	}
	return err
}

// distrustHeavyTails lowers the factors of features whose kurtosis passes a limit, in proportion. Their
// deviation rests on a few samples, so that a new one may lie hundreds of deviations out and swamp the rest.
func (r rescaled) distrustHeavyTails(ctx context.Context) error {
	const mostKurtosis = 5 // a Gaussian's is 3
	samples, features := r.Dims()
	means, err := data.Means(ctx, r, data.Indices(samples), 1)
	var block data.Block
	squares, fourths := make([]float64, features), make([]float64, features)
	for i := range samples {
		if err = cmp.Or(err, ctx.Err(), r.Read(&block, data.Span{Lo: i, Hi: i + 1}, data.Span{Hi: features})); err != nil {
			return err
		}
		for j, v := range block.F64[0] {
			square := (v - means[j]) * (v - means[j])
			squares[j], fourths[j] = squares[j]+square, fourths[j]+square*square
		}
	}
	for j, sum := range squares {
		if kurtosis := float64(samples) * fourths[j] / (sum * sum); kurtosis > mostKurtosis {
			r.factors[j] *= mostKurtosis / kurtosis
		}
	}
	return nil
}
