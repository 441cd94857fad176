package linalg

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.org/sigspace/internal/numeric/kernel"
)

// Rounding is the share of the largest eigenvalue or pivot of a matrix of order n up to which
// another may be nothing but rounding.
func Rounding(n int) float64 { return epsilon * (32 + 4*math.Sqrt(float64(n))) }

// PivotedCholesky returns an R with RᵀR = a, for a positive semidefinite a, and only as many rows
// as its rank. Column j of R belongs to row order[j] of a, and row j is 0 before that column.
// It takes at most n³/3 operations. R is nil if the rank is above most.
func PivotedCholesky(ctx context.Context, a *Matrix, most int) (r *Matrix, order []int, err error) {
	n, rows := a.Rows, min(a.Rows, most+1)
	f := pivoting{a: a, r: newPadded(rows, n).View(0, rows, 0, n), left: a.Diagonal(), order: make([]int, n)}
	f.rounding = Rounding(n) * slices.Max(f.left)
	for j := range f.order {
		f.order[j] = j
	}
	buffer := newPadded(choleskyPanel, n)
	for f.rank < rows && slices.Max(f.left[f.rank:]) > max(f.rounding, 0) {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		f.addPanel(buffer.View(0, min(choleskyPanel, rows-f.rank), 0, n-f.rank))
	}
	if !isPivot(1 + math.Abs(slices.Max(f.left))) {
		return nil, nil, errNotFinite
	}
	if f.rank > most {
		return nil, nil, nil
	}
	return f.r.RowRange(0, f.rank), f.order, nil
}

// pivoting is a factor on its way.
type pivoting struct {
	a, r     *Matrix
	rank     int       // the rows of r that are done
	order    []int     // by column
	left     []float64 // the diagonal of a − RᵀR, by column
	rounding float64
}

// addPanel offers the columns with the most left as pivots, all in one product. It takes each in
// turn unless those before it have explained so much of it that it would magnify rounding.
func (f *pivoting) addPanel(panel *Matrix) {
	const leastShare = 0.1 // of the largest pivot that there is
	first, n := f.rank, f.a.Rows
	offered := make([]int, n-first)
	for j := range offered {
		offered[j] = first + j
	}
	slices.SortFunc(offered, func(i, j int) int { return cmp.Or(cmp.Compare(f.left[j], f.left[i]), i-j) })
	offered = offered[:panel.Rows]
	for k, column := range offered {
		from, to := f.a.Row(f.order[column]), panel.Row(k)
		for j, i := range f.order[first:] {
			to[j] = from[i]
		}
	}
	above := New(first, len(offered))
	for i := range first {
		from, to := f.r.Row(i), above.Row(i)
		for k, column := range offered {
			to[k] = from[column]
		}
	}
	AddProduct(panel, -1, above, Transpose, f.r.View(0, first, first, n), AsIs)

	var taken []int
	for k, column := range offered {
		pivot := f.left[column]
		if pivot <= max(f.rounding, leastShare*slices.Max(f.left[first:])) {
			continue
		}
		row, earlier := f.r.Row(first + len(taken))[first:], f.r.Data[first*f.r.Stride+first:]
		copy(row, panel.Row(k))
		kernel.SubtractRows(row, len(taken), earlier[column-first:], f.r.Stride, earlier, f.r.Stride, 1/math.Sqrt(pivot))
		for _, before := range taken {
			row[before-first] = 0
		}
		row[column-first] = math.Sqrt(pivot)
		for j, v := range row {
			f.left[first+j] -= v * v
		}
		taken, f.left[column] = append(taken, column), 0
	}
	f.moveForward(taken)
}

// moveForward makes some columns the next pivots.
func (f *pivoting) moveForward(columns []int) {
	for k, column := range columns { // which becomes the partner of each swap
		if displaced := slices.Index(columns[k+1:], f.rank+k); displaced >= 0 {
			columns[k+1+displaced] = column
		}
	}
	swapForward(f.order, f.rank, columns)
	swapForward(f.left, f.rank, columns)
	for k := range f.rank + len(columns) {
		swapForward(f.r.Row(k), f.rank, columns)
	}
	f.rank += len(columns)
}

func swapForward[T any](values []T, first int, partners []int) {
	for k, partner := range partners {
		values[first+k], values[partner] = values[partner], values[first+k]
	}
}
