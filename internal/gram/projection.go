package gram

import (
	"context"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/progress"
)

// Projection is some maps, dual·(X − mean), on their way from signal space to the
// features. As plain data it can wait for one pass that serves all projections, in this
// process or another. Only features that a fold fills, or does more to than rescale, cannot wait.
type Projection struct {
	View int // of the samples X
	Maps int
	// Squared makes map k the sum of the squares of those of rows k, k + Maps, … of Dual.
	Squared bool
	Dual    *data.Matrix // with a column for every sample; nil once no feature waits
	// Done is maps × the listed Features, or × all features if Dual is nil.
	Done     *data.Matrix
	Features []int
	// Shift, if not nil, has for each row of Dual the multiples of the mean and of 1 that its map adds.
	Shift *data.Matrix
	// Factor, if not nil, multiplies each feature that waits.
	Factor []float64
}

// Rescaling is what has been done to samples, if each value xᵢⱼ has become
// Gain[i]·(xᵢⱼ − Offset[i])·Factor[j] plus a constant of the feature.
type Rescaling struct {
	Gain, Offset []float64 // both nil if the samples are treated alike
	Factor       []float64 // nil if the features are
}

// Before turns a projection of rescaled samples, whose coefficients sum to 0, into one that waits for
// the samples as they were. It cannot be added to others until it is done.
func (p Projection) Before(r Rescaling) Projection {
	if p.Factor = r.Factor; r.Gain == nil {
		return p
	}
	p.Dual, p.Shift = p.Dual.Clone(), linalg.New(p.Dual.Rows, 2)
	for k := range p.Dual.Rows {
		row := p.Dual.Row(k)
		floats.Mul(row, r.Gain)
		copy(p.Shift.Row(k), []float64{floats.Sum(row), -floats.Dot(row, r.Offset)})
	}
	return p
}

// Now returns the projection with the listed features done, or all if none is listed.
func (p Projection) Now(ctx context.Context, src data.Source, mean []float64, features []int) (_ Projection, err error) {
	if features != nil {
		src, mean = data.Columns(src, features), data.Pick(mean, features)
	}
	p.Features = features
	if p.Done, err = project(progress.With(ctx, nil), src, mean, []*Projection{&p}); features == nil {
		p.Dual = nil
	}
	return p, err
}

// Add adds a multiple of maps that have the same features done. The zero Projection starts a sum.
func (p *Projection) Add(factor float64, q Projection) {
	p.View, p.Maps, p.Features = q.View, q.Maps, q.Features
	p.Dual, p.Done = addScaled(p.Dual, factor, q.Dual), addScaled(p.Done, factor, q.Done)
}

// AddSquares is Add for the squares of q's maps. It overwrites those that are done.
func (p *Projection) AddSquares(q Projection) {
	if q.Done != nil {
		floats.Mul(q.Done.Data, q.Done.Data)
	}
	if p.Dual != nil {
		q.Dual = linalg.Stack(p.Dual, q.Dual)
	}
	q.Squared, q.Done = true, addScaled(p.Done, 1, q.Done)
	*p = q
}

func addScaled(sum *data.Matrix, factor float64, m *data.Matrix) *data.Matrix {
	if m == nil {
		return nil
	}
	if sum == nil {
		sum = linalg.New(m.Rows, m.Cols)
	}
	floats.AddScaled(sum.Data, factor, m.Data)
	return sum
}

// project returns the maps of all the projections, one below the other, from one pass over src.
func project(ctx context.Context, src data.Source, mean []float64, all []*Projection) (*data.Matrix, error) {
	rows, duals := 0, make([]*data.Matrix, len(all))
	for i, p := range all {
		rows, duals[i] = rows+p.Maps, p.Dual
	}
	maps := linalg.New(rows, len(mean))
	if rows == 0 {
		return maps, nil
	}
	return maps, BackBlocks(ctx, src, mean, linalg.Stack(duals...), func(features data.Span, block *data.Matrix) {
		row, first := 0, 0
		for _, p := range all {
			for k := range p.Dual.Rows {
				values, out := block.Row(row+k), maps.Row(first + k%p.Maps)[features.Lo:features.Hi]
				if p.Shift != nil {
					addShift(values, mean[features.Lo:], p.Shift.At(k, 0), p.Shift.At(k, 1))
				}
				if p.Squared {
					floats.Mul(values, values)
				}
				if k < p.Maps { // reading new memory before writing it would fault each page twice
					copy(out, values)
				} else {
					floats.Add(out, values)
				}
			}
			row, first = row+p.Dual.Rows, first+p.Maps
		}
	})
}

func addShift(values, mean []float64, ofMean, constant float64) {
	for j := range values {
		if data.Finite(mean[j]) {
			values[j] += ofMean*mean[j] + constant
		}
	}
}

// Projections holds projections by name.
type Projections map[string][]Projection

// waiting lists those that wait for a view, always in the same order.
func (all Projections) waiting(view int) (waiting []*Projection) {
	for _, name := range slices.Sorted(maps.Keys(all)) {
		for i, p := range all[name] {
			if p.View == view && p.Dual != nil {
				waiting = append(waiting, &all[name][i])
			}
		}
	}
	return waiting
}

// Project returns all maps that wait for a view, given its samples and their mean, or
// any stretch of their features.
func (all Projections) Project(ctx context.Context, view int, src data.Source, mean []float64) (*data.Matrix, error) {
	return project(ctx, src, mean, all.waiting(view))
}

// With returns the projections with a view done. They take over what Project gave for all its
// features.
func (all Projections) With(view int, projected *data.Matrix) Projections {
	done, first := Projections{}, 0
	for name, some := range all {
		done[name] = slices.Clone(some)
	}
	for _, p := range done.waiting(view) {
		whole := projected.RowRange(first, first+p.Maps)
		whole.Data = slices.Clip(whole.Data) // so that appending to one map spares the next
		for k := range p.Maps {
			if p.Factor != nil {
				if floats.Mul(whole.Row(k), p.Factor); p.Squared {
					floats.Mul(whole.Row(k), p.Factor)
				}
			}
			for n, j := range p.Features {
				whole.Set(k, j, p.Done.At(k, n))
			}
		}
		*p, first = Projection{View: p.View, Maps: p.Maps, Squared: p.Squared, Done: whole}, first+p.Maps
	}
	return done
}

// Maps returns those of each projection of a name, once they are done.
func (all Projections) Maps(name string) (maps []*data.Matrix) {
	for _, p := range all[name] {
		maps = append(maps, p.Done)
	}
	return maps
}
