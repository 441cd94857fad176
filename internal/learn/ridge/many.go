package ridge

import (
	"context"
	"math"
	"slices"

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
	err = eachChunk(ctx, y, data.Indices(y.Rows), func(first int, rows, scratch *data.Matrix) {
		for t := range rows.Rows {
			mean := floats.Sum(rows.Row(t)) / float64(rows.Cols)
			floats.AddConst(-mean, rows.Row(t))
			floats.AddConst(mean, predicted.Row(first+t))
		}
		linalg.AddProduct(scratch.View(0, rows.Rows, 0, projected.Cols), 1, rows, linalg.AsIs, spectrum.Vectors, linalg.Transpose)
		for t := range rows.Rows {
			copy(projected.Row(first+t), scratch.Row(t))
		}
	}, newScratch(y.Rows, y.Cols))
	rank := spectrum.Rank
	if err != nil || rank == 0 {
		return predicted, err
	}
	chosen, err := tuneMany(ctx, problem, spectrum, decays, projected, width)
	if err != nil {
		return nil, err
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

// tuneMany returns the index of the best decay for each run of width rows of
// projected, which is targets × eigenvectors.
func tuneMany(ctx context.Context, problem learn.Problem, spectrum *gram.Spectrum, decays []float64, projected *data.Matrix, width int) ([]int, error) {
	units, err := unitsOf(problem)
	if err != nil {
		return nil, err
	}
	coordinates, all := spectrum.Vectors.Transposed(), projected.Rows/width
	operator, scratch := linalg.New(coordinates.Rows, coordinates.Cols), newScratch(projected.Rows, coordinates.Rows)
	tuned, single := &tuning{decays: decays, limit: math.Inf(1)}, new(singleImages)
	err = search(spectrum, []*tuning{tuned}, all, func(decay float64, runs []int) (*data.Matrix, error) {
		if err := fillOperator(ctx, operator, coordinates, gainsAt(spectrum, []float64{decay}), units); err != nil {
			return nil, err
		}
		rows := linalg.RowsOfRuns(runs, width)
		squares, err := single.squares(ctx, operator, projected, rows, width)
		if squares == nil && err == nil {
			squares, err = squaredImages(ctx, operator, projected, rows, scratch)
		}
		return linalg.Wrap(1, len(runs), sumRuns(squares, width)), err
	})
	return tuned.chosen, err
}

// sumRuns returns the sum of each run of width values.
func sumRuns(values []float64, width int) (sums []float64) {
	for run := range slices.Chunk(values, width) {
		sums = append(sums, floats.Sum(run))
	}
	return sums
}

// fillOperator makes operator the samples × eigenvectors matrix that turns a
// projected target into its left-out residuals, at the one decay of gains.
func fillOperator(ctx context.Context, operator, coordinates, gains *data.Matrix, groups []unit) error {
	scratch := make([][]float64, parallel.Workers(len(groups)))
	return parallel.For(ctx, len(groups), func(worker, g int) error {
		group, cols := groups[g].samples, operator.Cols
		scratch[worker] = slices.Grow(scratch[worker][:0], 2*len(group)*cols)
		both := linalg.Wrap(2*len(group), cols, scratch[worker][:2*len(group)*cols])
		own, weighted := both.RowRange(0, len(group)), both.RowRange(len(group), both.Rows)
		for n, i := range group {
			copy(own.Row(n), coordinates.Row(i))
			floats.MulTo(weighted.Row(n), own.Row(n), gains.Row(0))
		}
		groups[g].solve(linalg.MulT(weighted, own), weighted)
		for n, i := range group {
			copy(operator.Row(i), weighted.Row(n))
		}
		return nil
	})
}

// squaredImages returns |Mp|² for the operator M and each listed row p. For many
// rows that is pᵀ(MᵀM)p, which needs little more than one triangle.
func squaredImages(ctx context.Context, operator, all *data.Matrix, rows []int, scratch []*data.Matrix) ([]float64, error) {
	n, squares := operator.Cols, make([]float64, len(rows))
	panel := max(48, (n/8+23)/24*24) // a whole number of the kernels' tiles
	if len(rows) < 3*n || n < 2*panel {
		return squares, eachChunk(ctx, all, rows, func(first int, chunk, images *data.Matrix) {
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
	return squares, eachChunk(ctx, all, rows, func(first int, chunk, images *data.Matrix) {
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
		scratch[w] = linalg.New(2*min(rows, chunkRows), cols)
	}
	return scratch
}

// eachChunk visits copies of the listed rows, some at a time and side by side, each with as many rows of zeros.
func eachChunk(ctx context.Context, all *data.Matrix, rows []int, visit func(first int, chunk, zeros *data.Matrix), scratch []*data.Matrix) error {
	return parallel.Limit(ctx, len(scratch), (len(rows)+chunkRows-1)/chunkRows, func(worker, c int) error {
		some := rows[c*chunkRows : min((c+1)*chunkRows, len(rows))]
		chunk, zeros := scratch[worker].View(0, len(some), 0, all.Cols), scratch[worker].RowRange(len(some), 2*len(some))
		for t, row := range some {
			copy(chunk.Row(t), all.Row(row))
		}
		clear(zeros.Data)
		visit(c*chunkRows, chunk, zeros)
		return nil
	})
}
