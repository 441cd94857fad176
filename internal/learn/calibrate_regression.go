package learn

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/numeric/minimize"
	"example.org/sigspace/internal/targets"
)

const (
	leastSharpness = 1e-3 // for outputs that tell nothing; being positive, it keeps their ranking
	leastSpread    = 1e-7 // outputs that vary less differ by rounding
)

// thresholds returns the outputs at which no class is favoured, were all equally common.
// They are the mean of the classes' mean outputs, moved as far as a regression in which
// every class weighs alike bears out, against a unit normal prior on each bias.
func thresholds(outputs *data.Matrix, labels []int) []float64 {
	counts, midway := targets.ClassCounts(labels, outputs.Cols), make([]float64, outputs.Cols)
	present := slices.DeleteFunc(slices.Clone(counts), func(count float64) bool { return count == 0 })
	weights := make([]float64, len(labels))
	for i, label := range labels {
		weights[i] = 1 / counts[label] / float64(len(present))
		floats.AddScaled(midway, weights[i], outputs.Row(i))
	}
	if len(present) < len(counts) { // the regression would rule a class out for want of samples
		return midway
	}
	c, typical := newCalibration(outputs, midway, labels), stat.HarmonicMean(counts, nil)
	c.weights, c.targets = weights, smoothedLabels(labels, slices.Repeat([]float64{typical}, len(counts)))
	x := c.minimise(make([]float64, 1+len(counts)), func(x, gradient []float64) float64 {
		loss, decay := c.loss(x[0], x[1:], gradient), 1/typical/float64(len(counts))
		floats.AddScaled(gradient[1:], decay, x[1:])
		return loss + decay*floats.Dot(x[1:], x[1:])/2
	})
	floats.AddScaled(midway, -c.spread/max(x[0], leastSharpness), x[1:])
	return midway
}

// calibration is the regression of labels on outputs, in well-conditioned units.
type calibration struct {
	scores  *data.Matrix // the outputs less an origin and each row's mean, over spread
	spread  float64
	targets *data.Matrix // the probabilities to aim for
	weights []float64    // of the samples, which sum to 1
}

func newCalibration(outputs *data.Matrix, origin []float64, labels []int) calibration {
	c := calibration{scores: outputs.Clone(), targets: smoothedLabels(labels, targets.ClassCounts(labels, outputs.Cols))}
	for i := range labels {
		row := c.scores.Row(i)
		floats.Sub(row, origin)
		floats.AddConst(-stat.Mean(row, nil), row)
		c.weights = append(c.weights, 1/float64(len(labels)))
	}
	c.spread = max(leastSpread, floats.Norm(c.scores.Data, 2)/math.Sqrt(float64(len(c.scores.Data))))
	floats.Scale(1/c.spread, c.scores.Data)
	return c
}

// smoothedLabels softens each label by the rule of succession, as Platt's method does.
// That keeps the sharpness finite when no sample is wrong.
func smoothedLabels(labels []int, counts []float64) *data.Matrix {
	targets := linalg.New(len(labels), len(counts))
	for i, label := range labels {
		doubt := 1 / (counts[label] + 2)
		floats.AddConst(doubt/float64(len(counts)-1), targets.Row(i))
		targets.Set(i, label, 1-doubt)
	}
	return targets
}

// sharpness returns the t for which softmax(t·outputs + bias) has the least log loss.
// Leaving a sample out turns a fit slightly against its class, which a negative t
// would exploit. So t is positive, and outputs that tell nothing leave only the bias.
func (c calibration) sharpness(bias []float64) float64 {
	if len(c.weights) == 0 {
		return 1
	}
	slopes := make([]float64, 1+len(bias))
	t := c.minimise([]float64{0}, func(t, gradient []float64) float64 {
		loss := c.loss(t[0], bias, slopes)
		gradient[0] = slopes[0]
		return loss
	})[0]
	return max(t/c.spread, leastSharpness/max(1, c.spread))
}

// minimise moves x, whose first value is a sharpness of 0, unless the best sharpness
// is negative. The loss is convex, so its slope at the start says which it is.
func (c calibration) minimise(x []float64, loss minimize.Objective) []float64 {
	gradient := make([]float64, len(x))
	if loss(x, gradient); gradient[0] < 0 && c.spread > leastSpread {
		// Its only error is that of the context.
		_, _ = minimize.LBFGS(context.Background(), loss, x, minimize.Settings{Tolerance: 1e-18, MaxSteps: 200})
	}
	return x
}

// loss is the mean log loss. It sets its slopes by the sharpness and then by each bias.
func (c calibration) loss(t float64, bias, slopes []float64) (sum float64) {
	clear(slopes)
	p := make([]float64, len(bias))
	for i, weight := range c.weights {
		floats.AddScaledTo(p, bias, t, c.scores.Row(i))
		sum -= weight * floats.Dot(p, c.targets.Row(i))
		sum += weight * linalg.Softmax(p)
		floats.Sub(p, c.targets.Row(i))
		slopes[0] += weight * floats.Dot(p, c.scores.Row(i))
		floats.AddScaled(slopes[1:], weight, p)
	}
	return sum
}
