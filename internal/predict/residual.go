package predict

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
func (j *Job) Residuals(ctx context.Context, samples []int) (*data.Matrix, error) {
	b, err := j.newBatch(ctx, j.Fresh, samples)
	if err != nil {
		return nil, err
	}
	fresh, err := j.Model.Main.Prep.Apply(ctx, b.fresh)
	if err != nil {
		return nil, err
	}
	var block data.Block
	residuals := linalg.New(len(samples), len(j.Model.Main.Mean))
	if err := fresh.Source.Read(&block, data.Span{Hi: residuals.Rows}, data.Span{Hi: residuals.Cols}); err != nil {
		return nil, err
	}
	for i := range samples {
		row := residuals.Row(i)
		block.Row(row, i)
		for j, mean := range j.Model.Main.Mean {
			if row[j] -= mean; !data.Finite(row[j]) {
				row[j] = 0
			}
		}
	}
	runtime.KeepAlive(fresh) // whose scratch file the block may point into
	if j.Training != nil {
		nearest, err := b.nearest(ctx)
		if err != nil {
			return nil, err
		}
		floats.Sub(residuals.Data, nearest.Data)
	}
	return j.Model.Main.Prep.Expand(residuals), nil
}

// nearest returns the mixture of centred training samples that is nearest to each new one.
func (b *batch) nearest(ctx context.Context) (*data.Matrix, error) {
	views, err := b.views(ctx, b.model.Main, 0)
	if err != nil {
		return nil, err
	}
	dual, err := novelty.Mixtures(views[0].Gram, views[0].Products)
	if err != nil {
		return nil, err
	}
	confounding, err := gram.NewConfounding(b.trainingConfounds)
	if err != nil {
		return nil, err
	}
	if confounding.RegressOut(dual); confounding != nil {
		floats.Add(dual.Data, confounding.Explained(b.confounds).Data)
	}
	training, err := b.model.Main.Prep.Apply(ctx, b.training)
	if err != nil {
		return nil, err
	}
	return gram.Back(ctx, training.Source, b.model.Main.Mean, dual)
}
