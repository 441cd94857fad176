package weigh

import (
	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
)

const (
	// mostTrained bounds the samples that an inner fold learns from. A gain is a ratio of
	// variances, which does not depend on their number. All samples are still predicted.
	mostTrained = 500
	// rbfWidth is in multiples of a block's scale.
	rbfWidth = 2
)

// Values is the number that weighing holds for each block of so many samples.
func Values(samples int) int {
	trained := min(samples, mostTrained)
	return trained * (learn.ReselectedFolds*trained + samples)
}

// validation predicts the samples of a problem in its inner folds, for any gains.
type validation struct {
	folds   []innerFold
	samples int
	units   [][]int // the samples of each
	least   float64 // far below any sum of errors that means something
}

// innerFold has the target's contrasts × samples, less what the training mean and the confounds predict.
type innerFold struct {
	kernels         []gram.Fold // by block, at scale 1
	trained, tested *data.Matrix
	test            []int
}

func newValidation(blocks []learn.Problem, scales []float64, curved bool) (*validation, error) {
	p := blocks[0]
	y := linalg.CentreRows(p.Target.Kind().Contrasts().Transposed())
	for k := 0; k < y.Rows && !p.Target.IsClass(); k++ { // so that several targets count alike
		if length := floats.Norm(y.Row(k), 2); length > 0 {
			floats.Scale(1/length, y.Row(k))
		}
	}
	v := &validation{samples: y.Cols, units: folds.Units(y.Cols, p.Groups), least: 1e-20 * floats.Dot(y.Data, y.Data)}
	for _, split := range p.InnerSplits(learn.ReselectedFolds) {
		confounding, err := gram.NewConfounding(p.Confounds.PickRows(split.Train))
		if err != nil {
			return nil, err
		}
		rows, kept := data.Indices(y.Rows), data.SpreadOut(len(split.Train), mostTrained)
		fold := innerFold{
			trained: linalg.CentreRows(confounding.RegressOut(y.Pick(rows, split.Train)).Pick(rows, kept)),
			tested:  y.Pick(rows, split.Test), test: split.Test,
		}
		_, baseline := confounding.Predict(y, split.Train, p.Confounds.PickRows(split.Test), len(split.Test))
		floats.Sub(fold.tested.Data, baseline.Data)
		for b, block := range blocks {
			_, views, err := block.Split(split)
			if err != nil {
				return nil, err
			}
			fold.kernels = append(fold.kernels, kernelOf(views[0].Keep(kept), scales[b], curved))
		}
		v.folds = append(v.folds, fold)
	}
	return v, nil
}

func kernelOf(view gram.Fold, scale float64, curved bool) gram.Fold {
	k := gram.Fold{Gram: linalg.New(view.Gram.Rows, view.Gram.Cols), Products: linalg.New(view.Products.Rows, view.Products.Cols), Norms: make([]float64, len(view.Norms))}
	if rbf := (learn.Term{Width: rbfWidth * scale}); curved {
		k.Gram, k.Products = rbf.Kernel(gram.Whole(view.Gram)), rbf.Kernel(view)
		k = k.Centred()
	}
	floats.AddScaled(k.Gram.Data, 1/scale, view.Gram.Data)
	floats.AddScaled(k.Products.Data, 1/scale, view.Products.Data)
	return k
}

// residuals returns the held-out ones, samples × contrasts, or nil if a fit fails. It overwrites
// gradient, if not nil, with that of their squares in the logarithms of the gains.
func (v *validation) residuals(gains, gradient []float64) *data.Matrix {
	all := linalg.New(v.samples, v.folds[0].tested.Rows)
	clear(gradient)
	for _, fold := range v.folds {
		if !fold.predict(all, gains, gradient) {
			return nil
		}
	}
	return all
}

// predict sets its rows of all residuals. It fails where the gains are so large that rounding outweighs the decay.
func (f innerFold) predict(all *data.Matrix, gains, gradient []float64) bool {
	factor, products := linalg.Identity(f.trained.Cols), linalg.New(f.tested.Cols, f.trained.Cols)
	for b, gain := range gains {
		if gain > 0 {
			floats.AddScaled(factor.Data, gain, f.kernels[b].Gram.Data)
			floats.AddScaled(products.Data, gain, f.kernels[b].Products.Data)
		}
	}
	if linalg.Cholesky(factor) != nil {
		return false
	}
	dual, residuals := f.trained.Transposed(), f.tested.Transposed()
	linalg.CholeskySolve(factor, dual)
	linalg.AddProduct(residuals, -1, products, linalg.AsIs, dual, linalg.AsIs)
	for row, i := range f.test {
		copy(all.Row(i), residuals.Row(row))
	}
	if gradient == nil {
		return true
	}
	// A gain acts on the products directly, and on the dual coefficients through the inverse.
	adjoint := linalg.TMul(products, residuals)
	linalg.CholeskySolve(factor, adjoint)
	for b, gain := range gains {
		if k := f.kernels[b]; gain > 0 {
			gradient[b] += 2 * gain * (floats.Dot(adjoint.Data, linalg.Mul(k.Gram, dual).Data) - floats.Dot(residuals.Data, linalg.Mul(k.Products, dual).Data))
		}
	}
	return true
}
