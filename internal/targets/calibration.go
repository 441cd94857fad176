package targets

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/numeric/linalg"
)

// Calibrate measures how far predictions of a target with one column can be taken at face value.
func Calibrate(target Target, p Predictions) data.Calibration {
	if target = target.Pick(p.Samples); target.IsClass() {
		return classes(target).calibrate(p.Probabilities())
	}
	if predicted := p.Outputs.Col(0); len(predicted) > 2 && spreadOf(predicted) > 0 {
		intercept, slope := stat.LinearRegression(predicted, target.Values.Col(0), nil, false)
		return data.Calibration{Slope: data.Defined(slope), Intercept: data.Defined(intercept)}
	}
	return data.Calibration{}
}

func (c classes) calibrate(probabilities *data.Matrix) data.Calibration {
	shares := ClassCounts(c.Labels, c.Classes)
	floats.Scale(1/float64(len(c.Labels)), shares)
	calibration := data.Calibration{Reliability: c.reliability(probabilities)}
	calibration.Brier, calibration.LogLoss = c.losses(probabilities.Row)
	calibration.BrierChance, calibration.LogLossChance = c.losses(func(int) []float64 { return shares })
	return calibration
}

// losses follows scikit-learn, in which no probability is less than the rounding of 1.
func (c classes) losses(probabilities func(sample int) []float64) (brier, logLoss *float64) {
	var squares, logs float64
	for i, label := range c.Labels {
		own := probabilities(i)
		squares += floats.Dot(own, own) - own[label]*own[label] + (1-own[label])*(1-own[label])
		logs -= math.Log(max(own[label], 0x1p-52))
	}
	if c.Classes == 2 {
		squares /= 2
	}
	return new(squares / float64(len(c.Labels))), new(logs / float64(len(c.Labels)))
}

// reliability sorts the samples into bins of about one size, and keeps equal probabilities together.
func (c classes) reliability(probabilities *data.Matrix) (bins []data.ReliabilityBin) {
	const mostBins, leastSize = 10, 10
	n := len(c.Labels)
	stated, right := make([]float64, n), make([]float64, n)
	for i, label := range c.Labels {
		class := floats.MaxIdx(probabilities.Row(i))
		if c.Classes == 2 {
			class = Positive(c.ClassNames)
		}
		if stated[i] = probabilities.At(i, class); label == class {
			right[i] = 1
		}
	}
	order := slices.SortedStableFunc(slices.Values(data.Indices(n)), func(a, b int) int { return cmp.Compare(stated[a], stated[b]) })
	count := min(mostBins, max(2, n/leastSize))
	for b, lo := 1, 0; b <= count; b++ {
		hi := max(lo, b*n/count)
		for hi > 0 && hi < n && stated[order[hi]] == stated[order[hi-1]] {
			hi++
		}
		if own := order[lo:hi]; len(own) > 0 {
			bins = append(bins, data.ReliabilityBin{Samples: len(own), Predicted: stat.Mean(data.Pick(stated, own), nil), Observed: stat.Mean(data.Pick(right, own), nil)})
		}
		lo = hi
	}
	return bins
}

// Share returns the share of samples that succeed, with its 95% interval: that of an accuracy.
func Share(successes []bool, nesting folds.Nesting) (*float64, *data.Interval) {
	target, outputs := Target{Labels: make([]int, len(successes)), Classes: 2, ClassNames: []string{"success", "failure"}}, linalg.New(len(successes), 2)
	for i, success := range successes {
		if !success {
			outputs.Set(i, 1, 1)
		}
	}
	return new(float64(data.Count(successes)) / float64(len(successes))), Intervals(target, OnAll(outputs), nesting).Accuracy
}
