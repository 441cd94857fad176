package ridge

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

// chunkRows is the number of targets whose products stay in cache together.
const chunkRows = 256

// PredictMany implements [learn.ManyLearner], with one decomposition.
func (l Learner) PredictMany(ctx context.Context, problem learn.Problem, products, y *data.Matrix, width int) (*data.Matrix, error) {
	spectrum, err := problem.Spectrum(problem.Gram)
	if err != nil {
		return nil, err
	}
	decays, err := l.candidates(spectrum, gram.Scale(problem.Gram))
	if err != nil {
		return nil, err
	}
	predicted, projected := linalg.New(y.Rows, products.Rows), y.View(0, y.Rows, 0, len(spectrum.Values))
	err = eachChunk(ctx, projected, func(first int, chunk, scratch *data.Matrix) {
		rows := y.RowRange(first, first+chunk.Rows)
		for t := range rows.Rows {
			mean := floats.Sum(rows.Row(t)) / float64(rows.Cols)
			floats.AddConst(-mean, rows.Row(t))
			floats.AddConst(mean, predicted.Row(first+t))
		}
		linalg.AddProduct(scratch, 1, rows, linalg.AsIs, spectrum.Vectors, linalg.Transpose)
		for t := range rows.Rows {
			copy(chunk.Row(t), scratch.Row(t))
		}
	}, newScratch(y.Rows, projected.Cols))
	rank := spectrum.Rank
	if err != nil || rank == 0 {
		return predicted, err
	}
	chosen := make([]int, y.Rows/width)
	if len(decays) > 1 {
		units, err := newUnits(problem)
		if err != nil {
			return nil, err
		}
		if err := tuneMany(ctx, chosen, spectrum, units, decays, projected); err != nil {
			return nil, err
		}
	}
	gains := linalg.New(len(decays), rank)
	for d, decay := range decays {
		for k, s := range spectrum.Values[:rank] {
			gains.Set(d, k, 1/(s+decay))
		}
	}
	projected = projected.View(0, y.Rows, 0, rank)
	for t := range y.Rows {
		floats.Mul(projected.Row(t), gains.Row(chosen[t/width]))
	}
	linalg.AddProduct(predicted, 1, projected, linalg.AsIs, linalg.MulT(products, spectrum.Vectors.RowRange(0, rank)), linalg.Transpose)
	return predicted, nil
}

// tuneMany sets the index of the best decay for each run of rows of projected,
// which is targets × eigenvectors. It measures the left-out error at a few
// decays, from which that at the others follows.
func tuneMany(ctx context.Context, chosen []int, spectrum *gram.Spectrum, groups []unit, decays []float64, projected *data.Matrix) error {
	knots, weights := interpolation(spectrum, decays)
	gains, coordinates := gainsAt(spectrum, data.Pick(decays, knots)), spectrum.Vectors.Transposed()
	operator, scratch := linalg.New(coordinates.Rows, coordinates.Cols), newScratch(projected.Rows, coordinates.Rows)
	squares, measured, width := make([]float64, projected.Rows), linalg.New(len(chosen), len(knots)), projected.Rows/len(chosen)
	for k, knot := range knots {
		if err := fillOperator(ctx, operator, coordinates, gains.RowRange(k, k+1), groups); err != nil {
			return err
		}
		if err := squaredImages(ctx, squares, operator, projected, scratch); err != nil {
			return err
		}
		if floats.HasNaN(squares) { // rounding has made this decay, and so the weaker ones, useless
			if knot == 0 {
				return nil
			}
			return tuneMany(ctx, chosen, spectrum, groups, decays[:knot], projected)
		}
		for run := range chosen {
			measured.Set(run, k, floats.Sum(squares[run*width:][:width]))
		}
	}
	curves := linalg.MulT(measured, weights)
	for run := range chosen {
		chosen[run] = leastError(curves.Row(run))
	}
	return nil
}

// fillOperator makes operator the samples × eigenvectors matrix that turns a
// projected target into its left-out residuals, at the one decay of gains.
func fillOperator(ctx context.Context, operator, coordinates, gains *data.Matrix, groups []unit) error {
	return parallel.For(ctx, len(groups), func(_, g int) error {
		group := groups[g].samples
		for _, i := range group {
			floats.MulTo(operator.Row(i), coordinates.Row(i), gains.Row(0))
		}
		if i := group[0]; len(group) == 1 && groups[g].unseen == nil {
			floats.Scale(1/floats.Dot(operator.Row(i), coordinates.Row(i)), operator.Row(i))
			return nil
		}
		groups[g].solve(linalg.MulT(operator.PickRows(group), coordinates.PickRows(group)), operator, make([]float64, 0, len(group)*operator.Cols))
		return nil
	})
}

// squaredImages sets squares to |Mp|² for the operator M and each row p. For many
// rows that is pᵀ(MᵀM)p, which needs little more than one triangle.
func squaredImages(ctx context.Context, squares []float64, operator, rows *data.Matrix, scratch []*data.Matrix) error {
	n := operator.Cols
	panel := max(48, (n/8+23)/24*24) // a whole number of the kernels' tiles
	if rows.Rows < 3*n || n < 2*panel {
		return eachChunk(ctx, rows, func(first int, chunk, images *data.Matrix) {
			linalg.AddProduct(images, 1, chunk, linalg.AsIs, operator, linalg.Transpose)
			for t := range chunk.Rows {
				squares[first+t] = floats.Dot(images.Row(t), images.Row(t))
			}
		}, scratch)
	}
	quadratic := linalg.Gram(operator.Transposed())
	for i := range n {
		floats.Scale(2, quadratic.Row(i)[:i/panel*panel])
	}
	return eachChunk(ctx, rows, func(first int, chunk, images *data.Matrix) {
		for start := 0; start < n; start += panel {
			end := min(start+panel, n)
			linalg.AddProduct(images.View(0, chunk.Rows, start, end), 1, chunk.View(0, chunk.Rows, start, n), linalg.AsIs, quadratic.View(start, n, start, end), linalg.AsIs)
		}
		for t := range chunk.Rows {
			squares[first+t] = floats.Dot(images.Row(t)[:n], chunk.Row(t))
		}
	}, scratch)
}

// newScratch returns room for each worker of eachChunk.
func newScratch(rows, cols int) []*data.Matrix {
	scratch := make([]*data.Matrix, parallel.Workers((rows+chunkRows-1)/chunkRows))
	for w := range scratch {
		scratch[w] = linalg.New(min(rows, chunkRows), cols)
	}
	return scratch
}

// eachChunk visits runs of rows side by side, each with as many rows of zeros.
func eachChunk(ctx context.Context, rows *data.Matrix, visit func(first int, chunk, zeros *data.Matrix), scratch []*data.Matrix) error {
	return parallel.Limit(ctx, len(scratch), (rows.Rows+chunkRows-1)/chunkRows, func(worker, c int) error {
		chunk := rows.RowRange(c*chunkRows, min((c+1)*chunkRows, rows.Rows))
		clear(scratch[worker].Data)
		visit(c*chunkRows, chunk, scratch[worker].RowRange(0, chunk.Rows))
		return nil
	})
}

// knotTolerance bounds the error of interpolation, relative to the left-out error.
const knotTolerance = 1e-7

// interpolation returns the indices of a few decays, and the decays × knots
// weights that give any target's left-out error at every decay from that at those.
//
// A left-out residual is a constant plus multiples of s/(s+λ) over the eigenvalues
// s of the remaining samples, which interlace those of all. Such curves and their
// squares span few dimensions, and pivoted Gram–Schmidt picks decays that fix them.
func interpolation(spectrum *gram.Spectrum, decays []float64) (knots []int, weights *data.Matrix) {
	rest, expansion := typicalCurves(spectrum, decays), linalg.New(len(decays), len(decays))
	lengths := make([]float64, len(decays))
	for k := range decays {
		for d := range decays {
			lengths[d] = floats.Dot(rest.Row(d), rest.Row(d))
		}
		knot := floats.MaxIdx(lengths)
		if lengths[knot] < knotTolerance*knotTolerance*float64(rest.Cols) {
			break
		}
		// Each row of rest stays its curve less its row of expansion times the knots' curves.
		for d := range decays {
			if d != knot {
				share := floats.Dot(rest.Row(d), rest.Row(knot)) / lengths[knot]
				floats.AddScaled(rest.Row(d), -share, rest.Row(knot))
				floats.AddScaled(expansion.Row(d), -share, expansion.Row(knot))
				expansion.Set(d, k, share)
			}
		}
		clear(rest.Row(knot))
		clear(expansion.Row(knot))
		expansion.Set(knot, k, 1)
		knots = append(knots, knot)
	}
	return knots, expansion.View(0, len(decays), 0, len(knots))
}

// typicalCurves returns decays × curves: 1, s/(s+λ) and its square, for s across the spectrum.
func typicalCurves(spectrum *gram.Spectrum, decays []float64) *data.Matrix {
	least, largest := spectrum.Values[spectrum.Rank-1], spectrum.Values[0]
	if spectrum.Rank < len(spectrum.Values) { // leaving out samples can then shrink the least one
		least *= 1e-4
	}
	poles := floats.LogSpan(make([]float64, 16+int(6*math.Log10(largest/least))), least, largest)
	curves := linalg.New(len(decays), 1+2*len(poles))
	for d, decay := range decays {
		row := curves.Row(d)
		row[0] = 1
		for k, s := range poles {
			kept := s / (s + decay)
			row[1+2*k], row[2+2*k] = kept, kept*kept
		}
	}
	return curves
}
