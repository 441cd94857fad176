package searchlight

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/validate"
)

// scorer turns the outputs for the true labeling into a score.
type scorer struct {
	target targets.Kind
	// Baseline is the outputs without any feature: the training mean or, for classes, a slight
	// preference for the first, which decides where the outputs are only rounding.
	baseline targets.Predictions
	decode   *data.Matrix // contrasts × outputs
}

func newScorer(f *validate.Folds) scorer {
	s, outputs := scorer{target: f.Target.Kind(), decode: linalg.Identity(1)}, make([]*data.Matrix, len(f.Splits))
	start := make([]float64, f.Target.Outputs())
	if classes := f.Target.Classes; classes > 0 {
		s.decode = targets.Target{Labels: data.Indices(classes), Classes: classes}.Kind().Contrasts().Transposed()
		for k := range start {
			start[k] = -1e-9 * float64(k)
		}
	}
	for k, split := range f.Splits {
		if !f.Target.IsClass() {
			start[0] = stat.Mean(data.Pick(f.Target.Values.Data, split.Train), nil)
		}
		outputs[k] = linalg.Wrap(len(split.Test), len(start), slices.Repeat(start, len(split.Test)))
	}
	s.baseline = f.Scored(outputs)
	return s
}

// score takes the contrasts that the features add, for one sample after another. A class wins by what they
// add, not by its share of the training samples, which holding out tips against the very samples that are scored.
func (s scorer) score(added []float64) float64 {
	p, width := s.baseline, s.decode.Rows
	p.Outputs = p.Outputs.Clone()
	linalg.AddSmallProduct(p.Outputs, 1, linalg.Wrap(len(added)/width, width, added).PickRows(p.Samples), linalg.AsIs, s.decode)
	return s.target.Headline(p)
}

func (s scorer) chance() data.Scores {
	_, chance := s.target.Score(s.baseline)
	return data.Scores{R2: chance.R2, BalancedAccuracy: chance.BalancedAccuracy}
}
