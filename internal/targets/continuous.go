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
	return scoreValues(observed, p.Outputs.Col(0)), chanceOf(observed, trainingMeans(all, p))
}

func (c continuous) Headline(p Predictions) float64 {
	return stat.RSquaredFrom(p.Outputs.Col(0), data.Pick(c.Numbers(), p.Samples), nil)
}

func scoreValues(observed, predicted []float64) data.Scores {
	n, errors := float64(len(observed)), floats.SubTo(make([]float64, len(observed)), predicted, observed)
	// Each is the root of summed squares, which floats.Norm takes without overflow.
	missed, scatter, spread := floats.Norm(errors, 2), spreadOf(errors), spreadOf(observed)
	scores := data.Scores{
		R2: data.Defined(1 - (missed/spread)*(missed/spread)), RMSE: data.Defined(missed / math.Sqrt(n)), MAE: data.Defined(floats.Norm(errors, 1) / n),
		Bias: data.Defined(stat.Mean(errors, nil)), SEP: data.Defined(scatter / math.Sqrt(n-1)),
	}
	if spread > 0 {
		scores.RPD = data.Defined(spread / scatter)
	}
	if r := floats.Dot(centred(observed), centred(predicted)) / spread / spreadOf(predicted); n > 2 && data.Finite(r) { // two points always lie on a line
		scores.R = new(max(-1, min(1, r)))
	}
	return scores
}

// spreadOf is the root of the summed squares about the mean, and exactly 0 for equal values.
func spreadOf(values []float64) float64 {
	if slices.Min(values) == slices.Max(values) {
		return 0
	}
	return floats.Norm(centred(values), 2)
}

// chanceOf scores answers that know nothing of the samples. The r of the folds' training means is
// as low as −1, and a model that beat only that would have learned nothing, so chance is 0.
func chanceOf(observed, guessed []float64) data.Scores {
	chance := scoreValues(observed, guessed)
	chance.R, chance.Bias = new(0.0), nil
	return chance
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
