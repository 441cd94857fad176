package validate

import (
	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/targets"
)

// WithConfounds takes the held-out predictions of some splits, which come from features that
// are rid of the confounds. It returns those of the confounds alone, by least squares
// in the same folds, and those of both: the sum of what each adds to the training
// mean, or to the log odds.
func (f *Folds) WithConfounds(splits []folds.Split, features targets.Predictions) (alone, both targets.Predictions, err error) {
	added, err := confoundScores(f.Target, f.Confounds, splits)
	if err != nil {
		return alone, both, err
	}
	own := make([]*data.Matrix, len(splits))
	for s, split := range splits {
		target := f.Target.Pick(split.Train)
		if !target.IsClass() {
			own[s] = learn.LinearHead(target, target.Values.ColMeans()).Apply(added[s])
			continue
		}
		fit, err := f.classifyByConfounds(split.Train)
		if err != nil {
			return alone, both, err
		}
		own[s] = fit.Decide(fit.Outputs(added[s]))
		added[s] = own[s]
	}
	both = targets.Gather(splits, added).Without(f.Unscored)
	floats.Add(both.Outputs.Data, features.Outputs.Data)
	return targets.Gather(splits, own).Without(f.Unscored), both, nil
}

// confoundScores returns each split's test samples × codes: what the confounds add to the training mean.
func confoundScores(target targets.Target, confounds *data.Matrix, splits []folds.Split) (scores []*data.Matrix, err error) {
	for _, split := range splits {
		confounding, err := gram.NewConfounding(confounds.PickRows(split.Train))
		if err != nil {
			return nil, err
		}
		scores = append(scores, confounding.Added(target.Pick(split.Train).Kind().Code().Transposed(), confounds.PickRows(split.Test)).Transposed())
	}
	return scores, nil
}

// classifyByConfounds returns the fit that turns confoundScores into classes.
func (f *Folds) classifyByConfounds(train []int) (*learn.Fit, error) {
	target, fit := f.Target.Pick(train), &learn.Fit{}
	inner := f.CalibrationSplits(train)
	scores, err := confoundScores(target, f.Confounds.PickRows(train), inner)
	if err == nil {
		fit.CalibrateCodes(target, targets.Gather(inner, scores).Outputs)
	}
	return fit, err
}
