package gram

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

const (
	leadingComponents = 64 // more would save fewer steps of a descent than they cost
	strip             = 96 // rows or columns that are multiplied at a time, without the triangle's zeros
)

// choleskyCoordinates costs a small part of an eigendecomposition. It takes the pivoted Cholesky
// factor R of g, whose rows fall off much as the spectrum does. All of them share in the
// leading components, though, so it rotates those onto the first axes.
func choleskyCoordinates(ctx context.Context, g *data.Matrix) (*Coordinates, error) {
	r, order, err := linalg.PivotedCholesky(ctx, g, g.Rows)
	if err != nil {
		return nil, err
	}
	z := rotated{triangle: triangle{r, order}}
	leading, err := z.leadingAxes(min(leadingComponents, r.Rows))
	if err != nil {
		return nil, err
	}
	z.y, z.w = reflections(leading)

	c, along := &Coordinates{Factor: z, Order: order}, linalg.New(leading.Rows, r.Cols)
	z.triangle.Scores(along, z.y)
	rowsOfZ := func(rows *data.Matrix, top int) *data.Matrix {
		for k := range rows.Rows {
			copy(rows.Row(k), r.Row(top+k))
		}
		linalg.AddProduct(rows, -1, z.w.View(0, z.w.Rows, top, top+rows.Rows), linalg.Transpose, along, linalg.AsIs)
		return rows
	}
	c.Components = rowsOfZ(linalg.New(leading.Rows, r.Cols), 0)
	for top, buffer := 0, linalg.New(strip, r.Cols); top < r.Rows; top += strip {
		rows := rowsOfZ(buffer.RowRange(0, min(strip, r.Rows-top)), top)
		for k := range rows.Rows {
			c.Energy = append(c.Energy, floats.Dot(rows.Row(k), rows.Row(k)))
		}
	}
	return c, nil
}

// triangle is the factor R, whose row j is 0 before column j. That halves the work of a product.
type triangle struct {
	r     *data.Matrix
	order []int
}

// leadingAxes returns weights that give about the first principal components, by one step of
// subspace iteration from the first pivots.
func (t triangle) leadingAxes(count int) (*data.Matrix, error) {
	axes, scores := linalg.New(count, t.r.Rows), linalg.New(count, t.r.Cols)
	if count == 0 {
		return axes, nil
	}
	t.Slopes(axes, t.r.RowRange(0, count))
	t.Scores(scores, axes.Orthonormalise())
	_, rotation, err := linalg.EigenSym(linalg.Gram(scores))
	if err != nil {
		return nil, err
	}
	return linalg.Mul(rotation, axes), nil
}

func (t triangle) Scores(scores, weights *data.Matrix) {
	height := strip
	if weights.Rows <= 16 { // which read R where it is, and the hardware foresees that for only a few rows
		height = 16
	}
	inStrips(scores.Zero().Cols, 8*strip, func(first, end int) {
		rows := min(end, t.r.Rows)
		for top := 0; top < rows; top += height {
			bottom, from := min(top+height, rows), max(first, top)
			linalg.AddProduct(scores.View(0, scores.Rows, from, end), 1,
				weights.View(0, weights.Rows, top, bottom), linalg.AsIs, t.r.View(top, bottom, from, end), linalg.AsIs)
		}
	})
}

func (t triangle) Slopes(byWeight, byScore *data.Matrix) {
	bySample := byScore.Transposed() // so that R is the left factor, which needs no packing
	inStrips(t.r.Rows, strip, func(top, bottom int) {
		part := linalg.Mul(t.r.View(top, bottom, top, t.r.Cols), bySample.RowRange(top, t.r.Cols))
		for j := range part.Rows {
			for k, v := range part.Row(j) {
				byWeight.Set(k, top+j, v)
			}
		}
	})
}

func inStrips(length, width int, add func(first, end int)) {
	parallel.Each(pieces(length, width), func(_, s int) { add(s*width, min((s+1)*width, length)) })
}

// Dual gives coefficients to the pivot samples alone, which span the others.
func (t triangle) Dual(weights *data.Matrix) *data.Matrix {
	solved, pivots := weights.Clone(), t.r.Rows
	for j := pivots - 1; j >= 0; j-- {
		row := t.r.Row(j)[j:pivots]
		for k := range solved.Rows {
			x := solved.Row(k)[j:]
			x[0] = (x[0] - floats.Dot(row[1:], x[1:])) / row[0]
		}
	}
	return solved.Spread(t.order[:pivots], t.r.Cols)
}

// rotated is Z = (I − wᵀy)·R. The rotation is applied to the weights, so that R stays a triangle.
type rotated struct {
	triangle
	y, w *data.Matrix
}

// reflections returns y and w for which I − wᵀy is orthogonal, and starts with the orthonormal
// rows or their negatives. It is a product of Householder reflections, and overwrites rows.
func reflections(rows *data.Matrix) (y, w *data.Matrix) {
	for j := range rows.Rows {
		normal := rows.Row(j)
		clear(normal[:j])
		normal[j] += math.Copysign(floats.Norm(normal, 2), normal[j])
		floats.Scale(1/floats.Norm(normal, 2), normal)
		for k := j + 1; k < rows.Rows; k++ {
			floats.AddScaled(rows.Row(k), -2*floats.Dot(rows.Row(k), normal), normal)
		}
	}
	w = rows.Clone()
	for j := rows.Rows - 1; j >= 0; j-- {
		for k := j + 1; k < rows.Rows; k++ {
			floats.AddScaled(w.Row(j), -floats.Dot(rows.Row(j), rows.Row(k)), w.Row(k))
		}
		floats.Scale(2, w.Row(j))
	}
	return rows, w
}

// ofTriangle returns the weights on the rows of R.
func (z rotated) ofTriangle(weights *data.Matrix) *data.Matrix {
	plain := weights.Clone()
	linalg.AddProduct(plain, -1, linalg.MulT(weights, z.w), linalg.AsIs, z.y, linalg.AsIs)
	return plain
}

func (z rotated) Scores(scores, weights *data.Matrix) {
	z.triangle.Scores(scores, z.ofTriangle(weights))
}

func (z rotated) Slopes(byWeight, byScore *data.Matrix) {
	z.triangle.Slopes(byWeight, byScore)
	linalg.AddProduct(byWeight, -1, linalg.MulT(byWeight, z.y), linalg.AsIs, z.w, linalg.AsIs)
}

func (z rotated) Dual(weights *data.Matrix) *data.Matrix {
	return z.triangle.Dual(z.ofTriangle(weights))
}
