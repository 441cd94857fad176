// Package linalg is dense algebra on the tuned kernels: blocked products and
// the decompositions built on them. No result depends on the thread count.
package linalg

import (
	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/numeric/kernel"
)

// Matrix is a row-major float64 matrix, or a view of part of one.
type Matrix struct {
	Rows, Cols int
	Stride     int // distance in Data between the starts of two rows
	Data       []float64
}

// New returns a zero matrix.
func New(rows, cols int) *Matrix { return Wrap(rows, cols, memory.Floats[float64](rows*cols)) }

// Wrap views values, row after row, as a matrix.
func Wrap(rows, cols int, values []float64) *Matrix {
	return &Matrix{Rows: rows, Cols: cols, Stride: cols, Data: values[:rows*cols]}
}

// Identity returns the identity matrix of order n.
func Identity(n int) *Matrix {
	m := New(n, n)
	m.AddDiagonal(1)
	return m
}

// At returns the element in row i and column j.
func (m *Matrix) At(i, j int) float64 { return m.Data[i*m.Stride+j] }

// Set stores v in row i and column j.
func (m *Matrix) Set(i, j int, v float64) { m.Data[i*m.Stride+j] = v }

// Row returns a view of row i.
func (m *Matrix) Row(i int) []float64 {
	if m.Cols == 0 {
		return nil
	}
	return m.Data[i*m.Stride:][:m.Cols:m.Cols]
}

// Col returns a copy of column j.
func (m *Matrix) Col(j int) []float64 {
	col := make([]float64, m.Rows)
	for i := range col {
		col[i] = m.At(i, j)
	}
	return col
}

// View returns rows [r0, r1) and columns [c0, c1), sharing memory with m.
func (m *Matrix) View(r0, r1, c0, c1 int) *Matrix {
	view := &Matrix{Rows: r1 - r0, Cols: c1 - c0, Stride: m.Stride}
	if r1 > r0 && c1 > c0 {
		view.Data = m.Data[r0*m.Stride+c0 : (r1-1)*m.Stride+c1]
	}
	return view
}

// RowRange returns rows [r0, r1), sharing memory with m.
func (m *Matrix) RowRange(r0, r1 int) *Matrix { return m.View(r0, r1, 0, m.Cols) }

// Clone returns a copy whose rows are contiguous.
func (m *Matrix) Clone() *Matrix { return Stack(m) }

// Stack returns a copy of the matrices, one below the other.
func Stack(parts ...*Matrix) *Matrix {
	rows := 0
	for _, part := range parts {
		rows += part.Rows
	}
	values := New(rows, parts[0].Cols).Data[:0]
	for _, part := range parts {
		for i := range part.Rows {
			values = append(values, part.Row(i)...)
		}
	}
	return Wrap(rows, parts[0].Cols, values)
}

// Transposed returns a transposed copy.
func (m *Matrix) Transposed() *Matrix {
	t := New(m.Cols, m.Rows)
	eachRange(m.Cols, m.Rows, func(lo, hi int) { transpose(t.RowRange(lo, hi), m.View(0, m.Rows, lo, hi)) })
	return t
}

// transpose sets to to the transpose of from, in squares that stay in the cache.
func transpose(to, from *Matrix) {
	const side = 64
	whole := from.Rows &^ 3
	for top := 0; top < whole; top += side {
		for left := 0; left < from.Cols; left += side {
			right := min(left+side, from.Cols)
			for i := top; i < min(top+side, whole); i += 4 {
				a, b, c, d := from.Row(i)[left:right], from.Row(i + 1)[left:right], from.Row(i + 2)[left:right], from.Row(i + 3)[left:right]
				for j := range a {
					four := (*[4]float64)(to.Data[(left+j)*to.Stride+i:])
					four[0], four[1], four[2], four[3] = a[j], b[j], c[j], d[j]
				}
			}
		}
	}
	for i := whole; i < from.Rows; i++ {
		for j, v := range from.Row(i) {
			to.Set(j, i, v)
		}
	}
}

// PickRows returns a copy of the listed rows, or nil if m is nil.
func (m *Matrix) PickRows(rows []int) *Matrix {
	if m == nil {
		return nil
	}
	picked := New(len(rows), m.Cols)
	for i, row := range rows {
		copy(picked.Row(i), m.Row(row))
	}
	return picked
}

// Pick returns a copy of the elements in the listed rows and columns.
func (m *Matrix) Pick(rows, cols []int) *Matrix {
	picked := New(len(rows), len(cols))
	eachRange(len(rows), len(cols), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			from, to := m.Row(rows[i]), picked.Row(i)
			for j, col := range cols {
				to[j] = from[col]
			}
		}
	})
	return picked
}

// Spread returns a copy with so many columns, of which the listed ones are m's and the others zero.
func (m *Matrix) Spread(places []int, cols int) *Matrix {
	spread := New(m.Rows, cols)
	for i := range m.Rows {
		to := spread.Row(i)
		for j, v := range m.Row(i) {
			to[places[j]] = v
		}
	}
	return spread
}

// HasShape reports whether m is not nil, and has so many rows and columns.
func (m *Matrix) HasShape(rows, cols int) bool { return m != nil && m.Rows == rows && m.Cols == cols }

// Diagonal returns a copy of the diagonal.
func (m *Matrix) Diagonal() []float64 {
	diagonal := make([]float64, m.Rows)
	for i := range diagonal {
		diagonal[i] = m.At(i, i)
	}
	return diagonal
}

// Trace returns the sum of the diagonal.
func (m *Matrix) Trace() float64 {
	sum := 0.0
	for i := range m.Rows {
		sum += m.At(i, i)
	}
	return sum
}

// AddDiagonal adds v to each diagonal element.
func (m *Matrix) AddDiagonal(v float64) {
	for i := range m.Rows {
		m.Data[i*m.Stride+i] += v
	}
}

// ColMeans returns the mean of each column.
func (m *Matrix) ColMeans() []float64 {
	means := make([]float64, m.Cols)
	for i := range m.Rows {
		floats.Add(means, m.Row(i))
	}
	for j := range means {
		means[j] /= float64(m.Rows)
	}
	return means
}

// AddToRows adds factor·v to each row, and returns m.
func (m *Matrix) AddToRows(factor float64, v []float64) *Matrix {
	for i := range m.Rows {
		floats.AddScaled(m.Row(i), factor, v)
	}
	return m
}

// CentreRows takes from each row of m its mean, and returns m.
func CentreRows(m *Matrix) *Matrix {
	for i := range m.Rows {
		floats.AddConst(-floats.Sum(m.Row(i))/float64(m.Cols), m.Row(i))
	}
	return m
}

// RowsOfRuns lists the rows in some runs of width rows.
func RowsOfRuns(runs []int, width int) []int {
	rows := make([]int, len(runs)*width)
	for n := range rows {
		rows[n] = runs[n/width]*width + n%width
	}
	return rows
}

// Orthonormalise replaces the independent rows of m by their Gram–Schmidt basis, and returns m.
func (m *Matrix) Orthonormalise() *Matrix {
	for i := range m.Rows {
		row := m.Row(i)
		for j := range i {
			floats.AddScaled(row, -floats.Dot(row, m.Row(j)), m.Row(j))
		}
		floats.Scale(1/floats.Norm(row, 2), row)
	}
	return m
}

// Reshape makes m a matrix of another shape, with arbitrary elements, in the same memory if it can.
// Its rows are spaced as those of newPadded are.
func (m *Matrix) Reshape(rows, cols int) *Matrix {
	m.Rows, m.Cols, m.Stride = rows, cols, wholeBands(cols)|kernel.Band
	if size := rows * m.Stride; cap(m.Data) < size {
		m.Data = kernel.Aligned[float64](size)
	}
	m.Data = m.Data[:rows*m.Stride]
	return m
}

// SetTransposed makes m the transpose of another, in the same memory if it can.
func (m *Matrix) SetTransposed(from *Matrix) { transpose(m.Reshape(from.Cols, from.Rows), from) }

// Zero sets every element to 0, and returns m.
func (m *Matrix) Zero() *Matrix {
	for i := range m.Rows {
		clear(m.Row(i))
	}
	return m
}
