package searchlight

import (
	"errors"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// errGaps says that rounds cannot share the features that they have read.
var errGaps = errors.New("the features have gaps")

// features is some features as a pass sees them: with their gaps filled, less their fit to its design.
type features struct {
	values  data.Matrix // samples × features
	squares []float64   // of each one, summed over the samples, less its fit to all confounds

	block          data.Block
	along, scratch data.Matrix
}

// read takes the listed features, which ascend.
func (f *features) read(p *pass, listed []int) error {
	if err := data.Columns(p.source, listed).Read(&f.block, data.Span{Hi: len(p.order)}, data.Span{Hi: len(listed)}); err != nil {
		return err
	}
	// Measured from one of its values, a constant feature is exactly 0.
	values, origin := f.values.Reshape(len(p.order), len(listed)), f.block.F64[p.order[0]]
	for row, i := range p.order {
		floats.SubTo(values.Row(row), f.block.F64[i], origin)
	}
	before := columnSquares(values)
	for j := range listed {
		if data.Finite(before[j]) {
			continue
		}
		if !p.separate {
			return errGaps
		}
		before[j] = f.fill(p, j)
	}
	rest := f.regressOut(values, p.design)
	if p.whole != nil {
		rest = f.scratch.Reshape(values.Rows, values.Cols)
		copy(rest.Data, values.Data)
		f.regressOut(rest, p.whole)
	}
	f.squares = columnSquares(rest)
	for j, left := range f.squares {
		if left <= 1e-16*before[j] { // the decay follows the scale, and would take rounding for a signal
			for i := range values.Rows {
				values.Set(i, j, 0)
			}
			f.squares[j] = 0
		}
	}
	return nil
}

// fill centres a feature on the mean of its training samples, and has its gaps at that mean. It leaves out one
// that too few of them have. It returns the sum of squares.
func (f *features) fill(p *pass, j int) (squares float64) {
	var first, sum float64
	present := 0
	for _, i := range p.order[:p.untested] {
		if v := f.block.F64[i][j]; data.Finite(v) {
			if present++; present == 1 {
				first = v
			}
			sum += v - first
		}
	}
	for row, i := range p.order {
		centred := f.block.F64[i][j] - first - sum/float64(present)
		if !data.Finite(centred) || present < data.Enough(p.untested) {
			centred = 0
		}
		f.values.Set(row, j, centred)
		squares += centred * centred
	}
	return squares
}

// regressOut takes from values their fit to an orthonormal design, and returns them.
func (f *features) regressOut(values, design *data.Matrix) *data.Matrix {
	along := f.along.Reshape(design.Cols, values.Cols).Zero()
	linalg.AddSmallProduct(along, 1, design, linalg.Transpose, values)
	linalg.AddSmallProduct(values, -1, design, linalg.AsIs, along)
	return values
}

func columnSquares(m *data.Matrix) []float64 {
	squares := make([]float64, m.Cols)
	for i := range m.Rows {
		linalg.AddProducts(squares, m.Row(i), m.Row(i))
	}
	return squares
}

// inverseDecay returns 1 over the decay of a set with such a sum of squares, or 0 if nothing in it varies.
func inverseDecay(squares float64, samples int) float64 {
	if squares == 0 {
		return 0
	}
	return float64(samples) / (Decay * squares)
}

// sumOfSquares is that of some of the features.
func (f *features) sumOfSquares(some []int) (sum float64) {
	for _, j := range some {
		sum += f.squares[j]
	}
	return sum
}
