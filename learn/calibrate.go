package learn

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/linalg"
	"example.org/sigspace/internal/minimize"
)

const (
	leastSharpness = 1e-3 // for outputs that tell nothing; being positive, it keeps their ranking
	leastSpread    = 1e-7 // outputs that vary less differ by rounding
)

// Calibrate returns the sharpness t and the bias b, one per class, for which
// softmax(t·outputs + b) has the least log loss on labels. The outputs must be
// held-out ones. The bias is 0 unless the classes are clearly unbalanced.
//
// Leaving a sample out turns a model slightly against its class, which a negative
// t would exploit. So t is positive, and outputs that tell nothing give the prior.
func Calibrate(outputs *data.Matrix, labels []int) (sharpness float64, bias []float64) {
	return calibrate(outputs, labels, unbalanced(classCounts(labels, outputs.Cols)))
}

// Sharpness is [Calibrate] without a bias, so it never changes which class wins.
func Sharpness(outputs *data.Matrix, labels []int) float64 {
	sharpness, _ := calibrate(outputs, labels, false)
	return sharpness
}

// Calibrated returns a copy of h whose outputs are sharpness·outputs + bias.
// A nil bias stands for zeros.
func (h Head) Calibrated(sharpness float64, bias []float64) Head {
	h = Head{HiddenBias: slices.Clone(h.HiddenBias), Weights: h.Weights.Clone(), Intercept: slices.Clone(h.Intercept)}
	floats.Scale(sharpness, h.Weights.Data)
	floats.Scale(sharpness, h.Intercept)
	floats.Add(h.Intercept[:len(bias)], bias)
	return h
}

// Handicap returns what to add to the outputs so that the largest is the class
// whose probability has risen most above its share of the labels. It is nil unless
// the classes are unbalanced, when the most probable one is nearly always the commonest.
func Handicap(target Target) []float64 {
	if !target.IsClass() {
		return nil
	}
	counts := classCounts(target.Labels, target.Classes)
	if !unbalanced(counts) {
		return nil
	}
	for class, count := range counts {
		counts[class] = -math.Log(max(count, 1))
	}
	return counts
}

func classCounts(labels []int, classes int) []float64 {
	counts := make([]float64, classes)
	for _, label := range labels {
		counts[label]++
	}
	return counts
}

// unbalanced reports that one class has half as many samples again as another,
// and more than holding out a sample or two would explain.
func unbalanced(counts []float64) bool {
	most := floats.Max(counts)
	return slices.ContainsFunc(counts, func(count float64) bool { return count > 0 && most >= 1.5*count && most > count+2 })
}

func calibrate(outputs *data.Matrix, labels []int, biased bool) (sharpness float64, bias []float64) {
	bias = make([]float64, outputs.Cols)
	if len(labels) == 0 {
		return 1, bias
	}
	c := newCalibration(outputs, labels, biased)
	x := make([]float64, 1+outputs.Cols)
	if biased {
		for k, prior := range c.targets.ColMeans() {
			x[1+k] = math.Log(prior)
		}
	}
	// The loss is convex and x is the best answer without sharpness, so the slope
	// here says whether the best sharpness is positive.
	gradient := make([]float64, len(x))
	if c.loss(x, gradient); gradient[0] < 0 && c.spread > leastSpread {
		// Its only error is that of the context.
		_, _ = minimize.LBFGS(context.Background(), c.loss, x, minimize.Settings{Tolerance: 1e-18, MaxSteps: 200})
	}
	sharpness = max(x[0]/c.spread, leastSharpness/max(1, c.spread))
	return sharpness, floats.AddScaledTo(bias, x[1:], -sharpness, c.centre)
}

// calibration is the regression of labels on outputs, in well-conditioned units.
type calibration struct {
	scores  *data.Matrix // the outputs less centre and each row's mean, over spread
	centre  []float64    // 0 unless biased
	spread  float64
	targets *data.Matrix // the probabilities to aim for
	biased  bool
}

func newCalibration(outputs *data.Matrix, labels []int, biased bool) calibration {
	c := calibration{scores: outputs.Clone(), centre: make([]float64, outputs.Cols), targets: doubted(labels, outputs.Cols), biased: biased}
	if biased {
		c.centre = outputs.ColMeans()
	}
	for i := range labels {
		row := c.scores.Row(i)
		floats.Sub(row, c.centre)
		floats.AddConst(-stat.Mean(row, nil), row)
	}
	c.spread = max(leastSpread, floats.Norm(c.scores.Data, 2)/math.Sqrt(float64(len(c.scores.Data))))
	floats.Scale(1/c.spread, c.scores.Data)
	return c
}

// doubted doubts each label by the rule of succession, as Platt's method does.
// That keeps the sharpness finite when no sample is wrong.
func doubted(labels []int, classes int) *data.Matrix {
	counts, targets := classCounts(labels, classes), linalg.New(len(labels), classes)
	for i, label := range labels {
		doubt := 1 / (counts[label] + 2)
		floats.AddConst(doubt/float64(classes-1), targets.Row(i))
		targets.Set(i, label, 1-doubt)
	}
	return targets
}

// loss is the mean log loss at x, which holds the sharpness and then the biases.
func (c calibration) loss(x, gradient []float64) (sum float64) {
	clear(gradient)
	p := make([]float64, c.scores.Cols)
	for i := range c.scores.Rows {
		floats.AddScaledTo(p, x[1:], x[0], c.scores.Row(i))
		sum -= floats.Dot(p, c.targets.Row(i))
		sum += Softmax(p)
		floats.Sub(p, c.targets.Row(i))
		gradient[0] += floats.Dot(p, c.scores.Row(i))
		if c.biased {
			floats.Add(gradient[1:], p)
		}
	}
	floats.Scale(1/float64(c.scores.Rows), gradient)
	return sum / float64(c.scores.Rows)
}
