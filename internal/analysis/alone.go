package analysis

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/explain"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/words"
)

const (
	triedAlone    = 8    // features, those with the largest share of the output
	mostAsGood    = 3    // of them; more are a band of a spectrum, or a signature
	leastForAlone = 10   // features; among fewer, one may well do all the work
	asGood        = 0.02 // how far below the model's score a feature's may be
	aboveChance   = 0.05 // how far above chance the model's must be
)

// loneFeatures names, for each target, a column of a table that predicts it as well as the model does.
func (f Fitted) loneFeatures(set *data.Set, learned data.Learned, maps map[string]data.Maps) (notes words.Notes, err error) {
	if f.Evidence == nil || set.Space.Names == nil && set.Space.Blocks == nil || set.Space.Features < leastForAlone {
		return nil, nil
	}
	weights, pattern, all := maps[explain.Weights].Values, maps[explain.Pattern].Values, learned.Each()
	for t, scored := range all {
		target, rival := f.Design.Target.Column(t), "the model"
		name, model := headline(scored.CV)
		_, chance := headline(scored.Chance)
		featureless := chance
		if c := scored.Confounds; c != nil { // from which a feature alone may gain too
			_, model = headline(c.WithFeatures)
			_, featureless = headline(c.Alone)
			rival = "the model with the confounds"
		}
		if !(model > max(chance, featureless)+aboveChance) {
			continue
		}
		own := data.Share(t, weights.Rows, len(all))
		features := largestShares(weights.RowRange(own.Lo, own.Hi), pattern.RowRange(own.Lo, own.Hi))
		alone, err := f.scoreAlone(set.Source, features, target)
		if err != nil {
			return nil, err
		}
		samples := len(f.Validation.HeldOut.Samples)
		if best := standsOut(alone, model, samples); best >= 0 && beyondLuck(alone[best], chance, target, samples, set.Space.Features) {
			block, own := set.Space.Locate(features[best])
			if block.Space.Kind != data.Table || block.Space.Names == nil {
				continue
			}
			feature, remedy := block.Space.Names[own], words.Shell("--exclude", block.Space.Names[own])
			if block.Name != "" {
				feature, remedy = block.Name+":"+feature, words.Shell("--block", block.Name+":exclude="+feature)
			}
			notes = notes.WithGrave(words.Doubt, "feature "+data.Quote(feature)+" alone predicts "+scored.Target+" as well",
				"Feature %s alone predicts %s as well as %s does: its held-out %s is %.3f, against %.3f. It may be a copy of the target or another reference value; if so, leave it out with %s.",
				data.Quote(feature), scored.Target, rival, name, alone[best], model, remedy)
		}
	}
	return notes, nil
}

// largestShares lists, in their own order, the features that add most to the variance of the linear scores.
func largestShares(weights, pattern *data.Matrix) (features []int) {
	shares := make([]float64, weights.Cols)
	for k := range weights.Rows {
		slopes := pattern.Row(k)
		for j, weight := range weights.Row(k) {
			shares[j] += weight * slopes[j]
		}
	}
	for range triedAlone {
		if j := floats.MaxIdx(shares); shares[j] > 0 {
			features, shares[j] = append(features, j), 0
		}
	}
	slices.Sort(features)
	return features
}

// scoreAlone returns each feature's headline score in the outer folds.
func (f Fitted) scoreAlone(src data.Source, features []int, target targets.Target) (scores []float64, err error) {
	samples, _ := src.Dims()
	splits, values := f.Design.Plan.Splits, linalg.New(samples, 1)
	outputs := make([]*data.Matrix, len(splits))
	var block data.Block
	for _, j := range features {
		if err := src.Read(&block, data.Span{Hi: samples}, data.Span{Lo: j, Hi: j + 1}); err != nil {
			return nil, err
		}
		for i := range samples {
			block.Row(values.Row(i), i)
		}
		for s, split := range splits {
			train := slices.DeleteFunc(slices.Clone(split.Train), func(i int) bool { return !data.Finite(values.Data[i]) })
			outputs[s] = predictAlone(data.Pick(values.Data, train), target.Pick(train), data.Pick(values.Data, split.Test))
		}
		scores = append(scores, target.Kind().Headline(targets.Gather(splits, outputs).Without(f.Design.Unscored)))
	}
	return scores, nil
}

// predictAlone goes by a straight line, or by the nearest class mean. A gap takes the training mean.
func predictAlone(train []float64, target targets.Target, test []float64) *data.Matrix {
	outputs, mean := linalg.New(len(test), target.Outputs()), stat.Mean(train, nil)
	for i, x := range test {
		if !data.Finite(x) {
			test[i] = mean
		}
	}
	if !target.IsClass() {
		intercept, slope := stat.LinearRegression(train, target.Kind().Numbers(), nil, false)
		for i, x := range test {
			outputs.Set(i, 0, intercept+slope*x)
		}
		return outputs
	}
	sums := make([]float64, target.Classes)
	for i, label := range target.Labels {
		sums[label] += train[i]
	}
	for class, count := range targets.ClassCounts(target.Labels, target.Classes) {
		for i, x := range test {
			outputs.Set(i, class, -math.Abs(x-sums[class]/count))
		}
	}
	return outputs
}

// standsOut returns the best of some scores if it matches the model's and few others come near, or else -1.
func standsOut(scores []float64, model float64, samples int) int {
	if len(scores) == 0 {
		return -1
	}
	best := floats.MaxIdx(scores)
	n := float64(samples)
	near := min(model-asGood, scores[best]-2*math.Sqrt((1-scores[best]+1/n)/n)) // about two standard errors
	if scores[best] >= model-asGood && floats.Count(func(score float64) bool { return score >= near }, scores) <= mostAsGood {
		return best
	}
	return -1
}

// beyondLuck allows for the feature's having been picked with all samples in view. The likelihood
// ratio of the best of many features of noise is about 2 log(features), and 10 more is rare.
func beyondLuck(score, chance float64, target targets.Target, samples, features int) bool {
	explained := score
	if target.IsClass() { // the gain over chance is about a correlation
		gain := (score - chance) / (1 - chance)
		explained = gain * gain
	}
	return -float64(samples)*math.Log1p(-min(explained, 1)) > 2*math.Log(float64(features))+10
}
