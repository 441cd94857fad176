package targets

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
)

// overlap gives squared errors more room on their better side, since few samples make
// each fold's model clearly worse than the final one.
func (continuous) overlap(samples int) (worse, better float64) {
	return 2, min(5, 2+120/float64(samples))
}

// intervals works on the logarithms of the squared errors, which are nearer to normal. Few groups
// may agree by luck, so no variance is less than independent normal errors would give.
func (c continuous) intervals(j jackknife, p Predictions) (intervals data.ScoreIntervals) {
	y, predicted, n := c.Numbers(), p.Outputs.Col(0), float64(len(p.Samples))
	errors := errorsOf(Target(c), p)
	// Squared errors correlate as the square of the errors' correlation.
	j.intraclass = math.Pow(intraclass(centred(errors), j.members), 2)
	j = j.weighted(func(g int) float64 { return float64(len(j.members[g])) })
	missed, absolute, scatter := meanSquare(j, Target(c), p), meanAbsolute(j, Target(c), p), j.covariance(errors, errors)
	low, high := j.bounds(missed, 2/n)
	intervals.RMSE = finite(math.Sqrt(low), math.Sqrt(high))
	low, high = j.bounds(absolute.with(absolute, times), (2*math.Pi-4)/n)
	intervals.MAE = finite(math.Sqrt(low), math.Sqrt(high))
	low, high = j.bounds(scatter, 2/(n-1))
	intervals.SEP = finite(math.Sqrt(low*n/(n-1)), math.Sqrt(high*n/(n-1)))
	bias := j.mean(errors) // which overlapping folds pull towards 0, so that it needs less widening
	half := j.quantile * math.Sqrt(math.Sqrt(j.widening)*max(j.variance(bias.without), j.designEffect*scatter.all/(n-1)))
	intervals.Bias = finite(bias.all-half, bias.all+half)
	if slices.Min(y) == slices.Max(y) {
		return intervals
	}
	unexplained := func(squared estimate) (low, high float64) {
		share := squared.with(j.covariance(y, y), func(a, b float64) float64 { return a / b })
		return j.bounds(share, 4*max(1-share.all, 1/n)/n)
	}
	low, high = unexplained(missed)
	intervals.R2 = finite(1-high, 1-low)
	low, high = unexplained(scatter)
	intervals.RPD = finite(1/math.Sqrt(high), 1/math.Sqrt(low))
	// A fold's training mean is low where its own samples are high, which pulls the pooled r
	// below that of new samples. So the interval also spans the r of what is added to that mean.
	intervals.R = j.correlation(y, predicted)
	switch added := floats.SubTo(make([]float64, len(y)), predicted, j.baseline); {
	case spreadOf(j.baseline) == 0:
	case spreadOf(added) < 1e-9*spreadOf(y): // only rounding is added
		intervals.R = intervals.R.Hull(&data.Interval{})
	default:
		intervals.R = intervals.R.Hull(j.correlation(y, added))
	}
	return intervals
}

// bounds returns those of a squared error, given the least variance of its logarithm.
func (j jackknife) bounds(squared estimate, least float64) (low, high float64) {
	variance := max(j.variance(squared.through(math.Log).without), least*j.designEffect)
	return squared.all / math.Exp(j.quantile*math.Sqrt(j.upwards*variance)), squared.all * math.Exp(j.quantile*math.Sqrt(j.widening*variance))
}

// correlation is the interval of Pearson's r, on Fisher's scale.
func (j jackknife) correlation(a, b []float64) *data.Interval {
	if len(a) < 4 || slices.Min(b) == slices.Max(b) {
		return nil
	}
	over := func(value, variance float64) float64 { return value / math.Sqrt(variance) }
	z := j.covariance(a, b).with(j.covariance(a, a), over).with(j.covariance(b, b), over).through(math.Atanh)
	variance := max(j.variance(z.without), j.designEffect/float64(len(a)-3))
	return finite(math.Tanh(z.all-j.quantile*math.Sqrt(j.widening*variance)), math.Tanh(z.all+j.quantile*math.Sqrt(j.upwards*variance)))
}
