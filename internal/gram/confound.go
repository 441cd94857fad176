package gram

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// Confounding is the regression of every feature on some confounds, fitted to
// training samples. Being linear, it is done exactly on their Gram matrix. A nil
// Confounding removes nothing.
type Confounding struct {
	Mean []float64 // of each confound
	// Basis is samples × rank, with orthonormal columns: the centred confounds times whitenerᵀ.
	Basis    *data.Matrix
	whitener *data.Matrix
}

// NewConfounding takes training samples × confounds, or nil. Confounds that are
// constant, or that repeat others, do no harm. A category is an indicator for each
// level, and a sample with none of the training levels takes their mean effect.
func NewConfounding(confounds *data.Matrix) (*Confounding, error) {
	if confounds == nil {
		return nil, nil
	}
	c := &Confounding{Mean: confounds.ColMeans()}
	columns, units := c.centred(confounds).Transposed(), make([]float64, confounds.Cols)
	for k := range units {
		if column := columns.Row(k); slices.Min(column) < slices.Max(column) {
			units[k] = 1 / floats.Norm(column, 2)
			if isIndicator(confounds.Col(k)) {
				// In this unit, the least-norm effects of the levels sum to 0 over the samples.
				units[k] *= math.Sqrt(1 - c.Mean[k])
			}
		}
		floats.Scale(units[k], columns.Row(k))
	}
	values, vectors, err := linalg.EigenSym(linalg.Gram(columns))
	if err != nil {
		return nil, err
	}
	rank := 0
	for ; rank < len(values) && values[rank] > 1e-10; rank++ {
		floats.Mul(vectors.Row(rank), units)
		floats.Scale(1/math.Sqrt(values[rank]), vectors.Row(rank))
	}
	c.whitener = vectors.RowRange(0, rank)
	c.Basis = linalg.MulT(c.centred(confounds), c.whitener)
	return c, nil
}

func isIndicator(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return v != 0 && v != 1 })
}

func (c *Confounding) centred(confounds *data.Matrix) *data.Matrix {
	return confounds.Clone().AddToRows(-1, c.Mean)
}

// Remove returns the fold of the residuals, given its test samples' confounds.
func (c *Confounding) Remove(fold Fold, confounds *data.Matrix) Fold {
	if c == nil {
		return fold
	}
	const strong = 100
	test := linalg.MulT(c.centred(confounds), c.whitener)
	residual := c.remove(fold, test)
	if fold.Gram.Trace() > strong*residual.Gram.Trace() {
		// Rounding leaves a faint copy of strong confounds, from which a weak decay could predict.
		return c.remove(residual, test)
	}
	return residual
}

// remove takes the test samples' rows of the Basis.
func (c *Confounding) remove(fold Fold, test *data.Matrix) Fold {
	// The regression's coefficients are Basisᵀ·X. These are their products with
	// the training samples, with themselves and with the test samples.
	withTraining := linalg.Mul(fold.Gram, c.Basis)
	withOwn, withTest := linalg.TMul(c.Basis, withTraining), linalg.Mul(fold.Products, c.Basis)
	residual := func(products, withRows, z *data.Matrix) (result, left *data.Matrix) {
		result, left = products.Clone(), withRows.Clone()
		linalg.AddProduct(left, -1, z, linalg.AsIs, withOwn, linalg.AsIs)
		linalg.AddProduct(result, -1, left, linalg.AsIs, c.Basis, linalg.Transpose)
		linalg.AddProduct(result, -1, z, linalg.AsIs, withTraining, linalg.Transpose)
		return result, left
	}
	g, _ := residual(fold.Gram, withTraining, c.Basis)
	g.MirrorLower()
	products, left := residual(fold.Products, withTest, test)
	norms := slices.Clone(fold.Norms)
	for i := range norms {
		norms[i] -= floats.Dot(test.Row(i), withTest.Row(i)) + floats.Dot(test.Row(i), left.Row(i))
	}
	return Fold{Gram: g, Products: products, Norms: norms}
}

// RegressOut takes from rows, each a value per training sample, their mean and their fit to the
// confounds, and returns them. It turns dual coefficients of the residuals into those of the samples.
func (c *Confounding) RegressOut(rows *data.Matrix) *data.Matrix {
	if linalg.CentreRows(rows); c != nil {
		linalg.AddProduct(rows, -1, linalg.Mul(rows, c.Basis), linalg.AsIs, c.Basis, linalg.Transpose)
	}
	return rows
}

// Explained returns new × training samples: the mixture of training samples that
// the regression subtracts from each new one, given its confounds.
func (c *Confounding) Explained(confounds *data.Matrix) *data.Matrix {
	return linalg.MulT(linalg.MulT(c.centred(confounds), c.whitener), c.Basis)
}

// Effect returns rows × confounds: the slope of each row, a value per training
// sample, on each confound.
func (c *Confounding) Effect(rows *data.Matrix) *data.Matrix {
	return linalg.Mul(linalg.Mul(rows, c.Basis), c.whitener)
}

// Added returns rows × new samples: what their confounds add to the mean of each
// row, a value per training sample.
func (c *Confounding) Added(rows, confounds *data.Matrix) *data.Matrix {
	return linalg.MulT(c.Effect(rows), c.centred(confounds))
}

// Predict is Added with the means, which it also returns. The rows may have values for further
// samples too: train lists the columns of c's own. A nil Confounding needs only the number of new samples.
func (c *Confounding) Predict(rows *data.Matrix, train []int, confounds *data.Matrix, samples int) (means []float64, predicted *data.Matrix) {
	along := linalg.MulT(rows, c.Design(len(train)).Transposed().Spread(train, rows.Cols))
	means, predicted = along.Col(0), linalg.New(rows.Rows, samples)
	if c != nil {
		predicted = linalg.MulT(linalg.Mul(along.View(0, along.Rows, 1, along.Cols), c.whitener), c.centred(confounds))
	}
	floats.Scale(1/math.Sqrt(float64(len(train))), means)
	for k, mean := range means {
		floats.AddConst(mean, predicted.Row(k))
	}
	return means, predicted
}

// Design returns samples × the ones vector and the confounds, with orthonormal columns.
func (c *Confounding) Design(samples int) *data.Matrix {
	ones := linalg.Wrap(1, samples, slices.Repeat([]float64{1 / math.Sqrt(float64(samples))}, samples))
	if c == nil {
		return ones.Transposed()
	}
	return linalg.Stack(ones, c.Basis.Transposed()).Transposed()
}

// terms is the number of the Design's columns.
func (c *Confounding) terms() int {
	if c == nil {
		return 1
	}
	return 1 + c.Basis.Cols
}

// ScaleWithin returns the [Scale] of the fold of g that trains on the listed samples, which
// are c's own, without making the fold.
func (c *Confounding) ScaleWithin(g *data.Matrix, train []int) float64 {
	design := c.Design(len(train)).Transposed().Spread(train, g.Rows)
	trace := floats.Sum(data.Pick(g.Diagonal(), train)) - floats.Dot(linalg.Mul(design, g).Data, design.Data)
	if trace <= 0 {
		return 1
	}
	return trace / float64(len(train))
}

// Unseen returns orthonormal rows, with a value for each of some samples, that span the directions
// in which they have at least the given leverage. At [FullLeverage] the regression fits those
// exactly, because no other sample bears on them. It is nil if there is no such direction.
func (c *Confounding) Unseen(samples []int, leverage float64) (*data.Matrix, error) {
	if c == nil {
		return nil, nil
	}
	design := linalg.New(len(samples), c.terms())
	for n, i := range samples {
		design.Set(n, 0, 1/math.Sqrt(float64(c.Basis.Rows)))
		copy(design.Row(n)[1:], c.Basis.Row(i))
	}
	if floats.Dot(design.Data, design.Data) < leverage {
		return nil, nil
	}
	leverages, directions, err := Leverages(design)
	count := floats.Count(func(h float64) bool { return h >= leverage }, leverages)
	if count == 0 {
		return nil, err
	}
	return directions.RowRange(0, count), nil
}

// FullLeverage is 1, less what rounding can take from it.
const FullLeverage = 1 - 1e-6

// Leverages takes some samples' rows of an orthonormal design, and returns the
// eigenvalues of their block of the hat matrix, largest first, with its eigenvectors
// as rows. It may omit those that are 0.
func Leverages(design *data.Matrix) (leverages []float64, directions *data.Matrix, err error) {
	if design.Rows <= design.Cols {
		return linalg.EigenSym(linalg.Gram(design))
	}
	leverages, vectors, err := linalg.EigenSym(linalg.Gram(design.Transposed()))
	if err != nil {
		return nil, nil, err
	}
	leverages = leverages[:floats.Count(func(h float64) bool { return h > 1e-10 }, leverages)]
	directions = linalg.MulT(vectors.RowRange(0, len(leverages)), design)
	for k, h := range leverages {
		floats.Scale(1/math.Sqrt(h), directions.Row(k))
	}
	return leverages, directions, nil
}
