package learn

import (
	"context"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/numeric/minimize"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/targets"
)

// Descents keeps a fit on [Inputs] in each inner fold, for a learner that starts each setting
// from the last. Folds of many samples borrow the problem's coordinates, so that one pass over
// those serves a step of each. Their descents stay apart: no fold's labels steer another's.
type Descents[T any] struct {
	Splits []folds.Split
	Fits   []T
	batch  *batch // nil if the folds have coordinates of their own
}

// mostBatchedScores is the most linear scores for which a fold's own products would wait for
// memory. With more, a decomposition of its own pays for itself in shorter products.
const mostBatchedScores = 8

func borrows(samples, scores int) bool {
	return samples > gram.MostDecomposed && scores <= mostBatchedScores
}

// DescentsWorking is the number of values that [Descents] hold, for [Kind.Working].
func DescentsWorking(k, samples, scores int) int {
	descending := parallel.Workers(k)
	if borrows(samples, scores) {
		descending = k
	}
	// A fold keeps its coordinates and its test samples' products, and a few vectors per score.
	return k*samples*(samples+5*scores) + descending*minimize.Vectors*samples*scores
}

// NewDescents starts a fit of so many linear scores in each of up to k inner folds of a problem, whose inputs are given.
func NewDescents[T any](ctx context.Context, p Problem, inputs *Inputs, k, scores int, start func(*Inputs, targets.Target) T) (Descents[T], error) {
	splits := p.InnerSplits(k)
	d := Descents[T]{Splits: splits, Fits: make([]T, len(splits))}
	if p.Reselect == nil && borrows(p.Gram.Rows, scores) {
		d.batch = &batch{multiply: inputs.multiply, requests: make([]*request, len(splits)), pause: make([]func(), len(splits))}
	}
	return d, d.each(ctx, func(f int) error {
		part, err := d.inputsOf(ctx, p, inputs, f)
		if err == nil {
			d.Fits[f] = start(part, p.Target.Pick(splits[f].Train))
		}
		return err
	})
}

func (d Descents[T]) inputsOf(ctx context.Context, p Problem, whole *Inputs, fold int) (*Inputs, error) {
	if d.batch != nil {
		inputs, err := whole.lend(p, d.Splits[fold])
		if err == nil {
			inputs.multiply = d.batch.multiplierOf(fold)
		}
		return inputs, err
	}
	part, views, err := p.Split(d.Splits[fold])
	if err != nil {
		return nil, err
	}
	inputs, err := NewInputs(ctx, part.Gram)
	if err == nil {
		inputs.products = views[0].Products
	}
	return inputs, err
}

// HeldOut is [Problem.HeldOut] for the kept fits, which predict may train further. Only
// there, and in start, may a fit multiply its inputs.
func (d Descents[T]) HeldOut(ctx context.Context, predict func(fit T) ([]*data.Matrix, error)) ([]*data.Matrix, error) {
	bySplit := make([][]*data.Matrix, len(d.Splits))
	err := d.each(ctx, func(f int) (err error) {
		bySplit[f], err = predict(d.Fits[f])
		return err
	})
	if err != nil {
		return nil, err
	}
	return inSampleOrder(d.Splits, bySplit), nil
}

func (d Descents[T]) each(ctx context.Context, job func(fold int) error) error {
	if d.batch == nil {
		return parallel.For(ctx, len(d.Splits), func(_, f int) error { return job(f) })
	}
	return parallel.Lockstep(len(d.Splits), func(f int, pause func()) error {
		d.batch.pause[f] = pause
		return job(f)
	}, d.batch.serve)
}

// batch makes one product of those that the folds wait for.
type batch struct {
	multiply func(way direction, product, factor *data.Matrix)
	requests []*request // by fold; nil once served
	pause    []func()
	last     direction
	space    []float64
}

type request struct {
	way             direction
	product, factor *data.Matrix
}

func (b *batch) multiplierOf(fold int) func(direction, *data.Matrix, *data.Matrix) {
	return func(way direction, product, factor *data.Matrix) {
		for b.requests[fold] = (&request{way, product, factor}); b.requests[fold] != nil; {
			b.pause[fold]()
		}
	}
}

// serve takes the two directions in turn, which keeps the folds in step.
func (b *batch) serve() {
	b.last = !b.last
	var served []*request
	rows := 0
	for f, r := range b.requests {
		if r != nil && r.way == b.last {
			served, rows, b.requests[f] = append(served, r), rows+r.factor.Rows, nil
		}
	}
	if served == nil {
		return
	}
	depth, cols := served[0].factor.Cols, served[0].product.Cols
	if len(b.space) < rows*(depth+cols) {
		b.space = make([]float64, rows*(depth+cols))
	}
	factors, products := linalg.Wrap(rows, depth, b.space), linalg.Wrap(rows, cols, b.space[rows*depth:])
	eachRow := func(do func(r *request, own, stacked int)) {
		stacked := 0
		for _, r := range served {
			for own := range r.factor.Rows {
				do(r, own, stacked)
				stacked++
			}
		}
	}
	eachRow(func(r *request, own, stacked int) { copy(factors.Row(stacked), r.factor.Row(own)) })
	b.multiply(b.last, products, factors)
	eachRow(func(r *request, own, stacked int) { copy(r.product.Row(own), products.Row(stacked)) })
}
