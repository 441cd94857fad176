package prep

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
)

// stage is what progress calls every pass.
const stage = "Preparing"

// work is a set on its way through steps.
type work struct {
	data.Set
	usable []bool // nil if all features are
	// leastPresent is how many samples must have a feature for a learned step to use it.
	leastPresent int
	own          data.Rows[float64] // the values behind Source, if steps may overwrite them
	arena        *memory.Arena
}

func newWork(set *data.Set, usable []bool) *work {
	return &work{usable: usable, arena: new(memory.Arena), Set: data.Set{
		Source: set.Source, Space: set.Space, IDs: set.IDs, Sheet: set.Sheet,
		Corner: set.Corner, Notes: slices.Clip(set.Notes), Omissions: slices.Clip(set.Omissions),
	}}
}

// warn adds a note that a fit passes on.
func (w *work) warn(format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	w.Notes, w.Omissions = append(w.Notes, note), append(w.Omissions, note)
}

// keep drops all but the listed samples.
func (w *work) keep(samples []int) {
	w.IDs, w.Sheet, w.own = data.Pick(w.IDs, samples), w.Sheet.Pick(samples), data.Pick(w.own, samples)
	if w.own != nil {
		w.adopt(w.own)
	} else {
		w.Source = data.Choose(w.Source, samples)
	}
}

// run applies steps, of which the learned ones are fitted.
func (w *work) run(ctx context.Context, steps []step) (err error) {
	for len(steps) > 0 && err == nil {
		s := steps[0]
		fused, _ := before(steps, func(s step) bool { return s.perSample() == nil })
		switch {
		case len(fused) > 0:
			err = w.eachSample(ctx, fused)
		case s.wholeLevels():
			err = w.withinLevels(ctx, s)
		case s.name == "average":
			err = w.average(ctx, s)
		case s.scales():
			w.Source = scaled{w.Source, s.learnt.Mean, s.learnt.Factor}
		case s.name == "impute":
			w.Source = data.Filled(w.Source, s.learnt.Fill)
		default:
			err = w.gather(ctx, s.learnt.Picked)
		}
		steps = steps[max(1, len(fused)):]
	}
	return err
}

// room returns rows for the next step's result: those of the last, if they fit.
func (w *work) room(ctx context.Context, features int) (data.Rows[float64], error) {
	if _, width := w.own.Dims(); width == features {
		return w.own, nil
	}
	samples, _ := w.Source.Dims()
	return w.newRows(ctx, samples, features)
}

func (w *work) newRows(ctx context.Context, samples, features int) (data.Rows[float64], error) {
	return memory.Rows[float64](memory.Into(ctx, w.arena), samples, features)
}

// adopt makes rows from the work's arena its values.
func (w *work) adopt(rows data.Rows[float64]) { w.Source, w.own = data.Owned(rows, w.arena), rows }

// A rowFunc changes one sample in place. If it drops features, it moves the others to the front.
type rowFunc func(row []float64) error

// A binder suits a step to the features of w, whose Space it replaces if it
// drops some. It returns a maker of rowFuncs, since each worker needs its own scratch memory.
type binder func(w *work) (func() rowFunc, error)

// plain binds a function that needs neither the space nor memory.
func plain(f rowFunc) binder {
	return func(*work) (func() rowFunc, error) { return func() rowFunc { return f }, nil }
}

// eachSample takes each sample through all the steps while it is in the cache.
func (w *work) eachSample(ctx context.Context, steps []step) (err error) {
	samples, features := w.Source.Dims()
	readers := w.readers(samples)
	makers, widths := make([]func() rowFunc, len(steps)), make([]int, len(steps))
	for k, s := range steps {
		widths[k] = w.Space.Features
		if makers[k], err = s.perSample()(w); err != nil {
			return fmt.Errorf("--prep %s: %w", s.text, err)
		}
	}
	out, err := w.room(ctx, w.Space.Features)
	if err != nil {
		return err
	}
	funcs, advance := make([][]rowFunc, len(readers)), progress.Start(ctx, stage, samples)
	err = parallel.For(ctx, samples, func(worker, i int) error {
		defer advance(1)
		for _, maker := range makers[len(funcs[worker]):] {
			funcs[worker] = append(funcs[worker], maker())
		}
		row := out[i]
		if len(row) < features {
			row = readers[worker].scratch()
		}
		if err := readers[worker].read(row, i); err != nil {
			return err
		}
		for k, f := range funcs[worker] {
			if err := f(row[:widths[k]]); errors.Is(err, errTooFew) {
				floats.AddConst(math.NaN(), row)
			} else if err != nil {
				return folds.Unsuitedf("sample %s: %w", data.Quote(w.IDs[i]), err)
			}
		}
		copy(out[i], row)
		return nil
	})
	w.adopt(out)
	return err
}

// rowReader reads whole samples, with NaN for every gap.
type rowReader struct {
	src      data.Source
	unusable []int
	block    data.Block
	spare    []float64
}

// readers returns a rowReader for each worker on so many jobs.
func (w *work) readers(jobs int) []rowReader {
	reader := rowReader{src: w.Source}
	for j, ok := range w.usable {
		if !ok {
			reader.unusable = append(reader.unusable, j)
		}
	}
	return slices.Repeat([]rowReader{reader}, parallel.Workers(jobs))
}

func (r *rowReader) scratch() []float64 {
	if r.spare == nil {
		_, features := r.src.Dims()
		r.spare = make([]float64, features)
	}
	return r.spare
}

func (r *rowReader) read(row []float64, i int) error {
	if err := r.src.Read(&r.block, data.Span{Lo: i, Hi: i + 1}, data.Span{Hi: len(row)}); err != nil {
		return err
	}
	if len(r.block.F32) > 0 {
		markGaps(row, r.block.F32[0])
	} else {
		markGaps(row, r.block.F64[0])
	}
	for _, j := range r.unusable {
		row[j] = math.NaN()
	}
	return nil
}

func markGaps[T data.Float](out []float64, row []T) {
	for j, v := range row[:len(out)] {
		out[j] = float64(v + 0*v) // an infinity becomes NaN
	}
}
