package predictor

import (
	"context"
	"runtime"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/novelty"
	"example.org/sigspace/internal/numeric/linalg"
)

// Residuals returns the component of each listed new sample that is orthogonal to
// the training samples. Where there are none to hand, as after tall data, which
// span every feature, it returns the difference from their mean.
func (b *Batch) Residuals(ctx context.Context, samples []int) (*data.Matrix, error) {
	fresh, err := b.Main.Prep.Apply(ctx, b.Fresh.Set)
	if err != nil {
		return nil, err
	}
	var block data.Block
	residuals := linalg.New(len(samples), len(b.Main.Mean))
	if err := data.Choose(fresh.Source, samples).Read(&block, data.Span{Hi: residuals.Rows}, data.Span{Hi: residuals.Cols}); err != nil {
		return nil, err
	}
	for i := range samples {
		row := residuals.Row(i)
		block.Row(row, i)
		for j, mean := range b.Main.Mean {
			if row[j] -= mean; !data.Finite(row[j]) {
				row[j] = 0
			}
		}
	}
	runtime.KeepAlive(fresh) // whose scratch file the block may point into
	if b.Training.Set != nil {
		nearest, err := b.nearest(ctx, samples)
		if err != nil {
			return nil, err
		}
		floats.Sub(residuals.Data, nearest.Data)
	}
	return b.Main.Prep.Expand(residuals), nil
}

// nearest returns the mixture of centred training samples that is nearest to each listed new one.
func (b *Batch) nearest(ctx context.Context, samples []int) (*data.Matrix, error) {
	views, err := b.Folds(ctx, b.Main, 0)
	if err != nil {
		return nil, err
	}
	dual, err := novelty.Mixtures(views[0].Gram, views[0].Products.PickRows(samples))
	if err != nil {
		return nil, err
	}
	confounding, err := gram.NewConfounding(b.Training.Confounds)
	if err != nil {
		return nil, err
	}
	if dual = confounding.Residual(dual); confounding != nil {
		floats.Add(dual.Data, confounding.Explained(b.Fresh.Confounds.PickRows(samples)).Data)
	}
	training, err := b.Main.Prep.Apply(ctx, b.Training.Set)
	if err != nil {
		return nil, err
	}
	return gram.Back(ctx, training.Source, &gram.Gram{Mean: b.Main.Mean}, dual)
}
