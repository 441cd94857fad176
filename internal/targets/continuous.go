package targets

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/numeric/linalg"
)

// continuous is a target of numbers. A model's outputs are those numbers.
type continuous Target

func readContinuous(sheet *data.Sheet, column string, cells []string) (Target, error) {
	values, err := sheet.Numbers(column)
	if err != nil {
		return Target{}, err
	}
	if spread := slices.Max(values) - slices.Min(values); spread == 0 {
		err = sheet.ColumnError(column, "every sample has the value %s, so there is nothing to learn; choose another target", cells[0])
	} else if spread > 1e100 || spread < 1e-100 {
		err = sheet.ColumnError(column, "the values span %.3g, which is too extreme to square; change their unit", spread)
	}
	return Target{Values: linalg.Wrap(len(values), 1, values)}, err
}

func (continuous) Task() data.Task                            { return data.Regress }
func (c continuous) OutputNames() []string                    { return c.Names }
func (c continuous) Numbers() []float64                       { return c.Values.Col(0) }
func (c continuous) Code() *data.Matrix                       { return c.Values }
func (c continuous) Contrasts() *data.Matrix                  { return c.Values }
func (continuous) Expected(outputs *data.Matrix) *data.Matrix { return outputs }
func (c continuous) Observed(sample, column int) data.Value {
	return c.Decide(c.Values.Row(sample), column)
}
func (continuous) Decide(outputs []float64, column int) data.Value {
	return data.Value{Number: outputs[column]}
}

func (c continuous) Teaches(Target) bool {
	return !slices.ContainsFunc(data.MatrixRows(c.Values.Transposed()), func(v []float64) bool { return slices.Min(v) == slices.Max(v) })
}

// Score takes each fold's training mean for chance.
func (c continuous) Score(p Predictions) (scores, chance data.Scores) {
	all := c.Numbers()
	observed := data.Pick(all, p.Samples)
	return scoreValues(observed, p.Outputs.Col(0)), scoreValues(observed, trainingMeans(all, p))
}

func (c continuous) Headline(p Predictions) float64 {
	return stat.RSquaredFrom(p.Outputs.Col(0), data.Pick(c.Numbers(), p.Samples), nil)
}

func scoreValues(observed, predicted []float64) data.Scores {
	rmse := floats.Distance(observed, predicted, 2) / math.Sqrt(float64(len(observed)))
	deviation := 0.0
	if slices.Min(observed) < slices.Max(observed) {
		deviation = stat.PopStdDev(observed, nil)
	}
	return data.Scores{R2: data.Defined(1 - (rmse/deviation)*(rmse/deviation)), RMSE: data.Defined(rmse)}
}

// trainingMeans returns, for each predicted sample, the mean of all values outside
// its fold, or of all if the fold is everyone.
func trainingMeans(all []float64, p Predictions) []float64 {
	means, total := make([]float64, len(p.Samples)), floats.Sum(all)
	for _, fold := range folds.Members(len(p.Folds), p.Folds) {
		mean := total / float64(len(all))
		if rest := len(all) - len(fold); rest > 0 {
			mean = (total - floats.Sum(data.Pick(all, data.Pick(p.Samples, fold)))) / float64(rest)
		}
		for _, row := range fold {
			means[row] = mean
		}
	}
	return means
}

// overlap gives squared errors more room on their better side, since few samples make
// each fold's model clearly worse than the final one.
func (continuous) overlap(samples int) (worse, better float64) {
	return 2, min(5, 2+120/float64(samples))
}

// intervals works on the logarithms of the squared errors, which are nearer to normal.
func (c continuous) intervals(j jackknife, p Predictions) data.ScoreIntervals {
	y, predicted := c.Numbers(), p.Outputs.Col(0)
	groups, mean, n := len(j.members), stat.Mean(y, nil), float64(len(y))
	missed, sums, squares := make([]float64, groups), make([]float64, groups), make([]float64, groups)
	for g, members := range j.members {
		for _, i := range members {
			missed[g] += (y[i] - predicted[i]) * (y[i] - predicted[i])
			sums[g] += y[i] - mean
			squares[g] += (y[i] - mean) * (y[i] - mean)
		}
	}
	allMissed, spread := floats.Sum(missed), floats.Sum(squares)
	logError, logShare := make([]float64, groups), make([]float64, groups)
	for g, members := range j.members {
		rest := n - float64(len(members))
		logError[g] = math.Log((allMissed - missed[g]) / rest)
		logShare[g] = math.Log((allMissed - missed[g]) / (spread - squares[g] - sums[g]*sums[g]/rest))
	}
	// Few groups may agree by luck, so the variance is no less than normal errors would give.
	share := allMissed / spread
	low, high := j.bounds(allMissed/n, max(j.variance(logError), 2/n))
	intervals := data.ScoreIntervals{RMSE: finite(math.Sqrt(low), math.Sqrt(high))}
	if slices.Min(y) < slices.Max(y) {
		low, high = j.bounds(share, max(j.variance(logShare), 4*max(1-share, 1/n)/n))
		intervals.R2 = finite(1-high, 1-low)
	}
	return intervals
}

// bounds returns those of a squared error, given the variance of its logarithm.
func (j jackknife) bounds(squared, variance float64) (low, high float64) {
	return squared / math.Exp(j.quantile*math.Sqrt(j.upwards*variance)), squared * math.Exp(j.quantile*math.Sqrt(j.widening*variance))
}
