package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/targets"
)

// tieBreak is above the rounding of a log share, and below any evidence.
const tieBreak = 1e-12

// Calibrated is how far a classifier's outputs have been fitted to held-out ones.
type Calibrated int

// A given decay keeps its decisions, and for logistic regression its probabilities, as
// other tools would give them.
const (
	AsFitted   Calibrated = iota
	Sharpened             // by [Fit.Sharpen]
	Rebalanced            // by [Fit.Calibrate]
)

// Calibrate turns the outputs o of a classifier of target into the log probabilities
//
//	t·(o − mean − threshold) + log shares
//
// and has it decide without the last term, as if the classes were equally common. Mean
// is that of its training outputs. HeldOut has outputs for samples of the given labels,
// each from a fit that did not see the sample, and less that fit's own mean.
//
// A fit's mean follows the classes' shares in training, which holding out samples
// tips against those very samples. Measured from it, the outputs say only what the
// features do, so noise is decided at chance however the classes are spread.
func (f *Fit) Calibrate(target targets.Target, mean []float64, heldOut *data.Matrix, labels []int) {
	threshold, bias := thresholds(heldOut, labels), LogShares(target)
	t := newCalibration(heldOut, threshold, labels).sharpness(bias)
	f.HeldOut = heldOut.Clone().AddToRows(-1, threshold)
	floats.Scale(t, f.HeldOut.Data)
	floats.AddScaled(bias, -t, threshold)
	floats.AddScaled(bias, -t, mean)
	f.Head, f.PriorOffset, f.Calibrated = f.Head.Scaled(t), PriorOffset(target), Rebalanced
	floats.Add(f.Head.Intercept, bias)
}

// CalibrateOn is Calibrate for a fit, given its training outputs, that may be much
// weaker than those behind heldOut, as a network whose units have died is. Their
// threshold would give all its samples one class, so their outputs are first scaled
// down to vary no more than its own training outputs.
func (f *Fit) CalibrateOn(training *data.Matrix, target targets.Target, heldOut *data.Matrix, labels []int) {
	size := func(outputs *data.Matrix) float64 {
		return floats.Norm(outputs.Data, 2) / math.Sqrt(float64(outputs.Rows))
	}
	own, heldOut := training.Clone(), heldOut.Clone()
	mean := own.ColMeans()
	own.AddToRows(-1, mean)
	if ratio := size(own) / size(heldOut); ratio < 1 {
		floats.Scale(ratio, heldOut.Data)
	}
	f.Calibrate(target, mean, heldOut, labels)
}

// Sharpen scales the outputs by their [Sharpness].
func (f *Fit) Sharpen(heldOut *data.Matrix, labels []int) {
	t := Sharpness(heldOut, labels)
	f.Head, f.Calibrated, f.HeldOut = f.Head.Scaled(t), Sharpened, heldOut.Clone()
	floats.Scale(t, f.HeldOut.Data)
}

// Sharpness returns the t for which softmax(t·outputs) has the least log loss on
// labels. The outputs must be held-out ones. It never changes which class wins.
func Sharpness(outputs *data.Matrix, labels []int) float64 {
	zeros := make([]float64, outputs.Cols)
	return newCalibration(outputs, zeros, labels).sharpness(zeros)
}

// LogShares returns the log of each class's share of the samples. A class that has
// none counts for half a sample.
func LogShares(target targets.Target) []float64 {
	shares := targets.ClassCounts(target.Labels, target.Classes)
	for class, count := range shares {
		shares[class] = math.Log(max(count, 0.5) / float64(len(target.Labels)))
	}
	return shares
}

// PriorOffset returns what to add to log probabilities so that the largest is the class
// whose probability has risen most above its share, or the first of equals. It is
// nil for a continuous target, and for classes that are equally common.
func PriorOffset(target targets.Target) []float64 {
	if !target.IsClass() {
		return nil
	}
	priorOffset := LogShares(target)
	if floats.Min(priorOffset) == floats.Max(priorOffset) {
		return nil
	}
	for class, share := range priorOffset {
		priorOffset[class] = -share - tieBreak*float64(class)
	}
	return priorOffset
}

// CalibrateCodes makes the fit, a regression on the codes of target, a classifier.
// HeldOut is samples × codes: each sample's linear scores in a fit that did not see it.
func (f *Fit) CalibrateCodes(target targets.Target, heldOut *data.Matrix) {
	f.Head = LinearHead(target, make([]float64, heldOut.Cols))
	f.Calibrate(target, f.Head.Intercept, f.Head.Apply(heldOut), target.Labels)
}
