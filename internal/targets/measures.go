package targets

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
)

// Measure is a score by which two models can be ranked.
type Measure struct {
	Key           string // in a summary
	Task          data.Task
	LowerIsBetter bool
	ByProbability bool // rather than by the predicted class
	// Shrinkage is how much more the score owes to the luck of tuning, which shrinks predictions, than a rate does. It is set by simulation.
	Shrinkage float64
	In        func(*data.Scores) **float64 // finds it among the scores

	// A score is the mean of some rates if it is of classes, and else an estimate.
	rates    func(j jackknife, target Target, p Predictions) []rate
	estimate func(j jackknife, target Target, p Predictions) estimate
	ranksAs  func(j jackknife, target Target, p Predictions) estimate // another score that always ranks models alike, or nil
	class    func(classNames []string) int                            // whose samples alone count, or nil
}

// measures has the main one of each task first. The pooled r is not among them: the folds'
// training means pull it down, and most for the model that varies least.
var measures = []Measure{
	{Key: "balanced_accuracy", Task: data.Classify, In: func(s *data.Scores) **float64 { return &s.BalancedAccuracy }, rates: recalls},
	{Key: "accuracy", Task: data.Classify, In: func(s *data.Scores) **float64 { return &s.Accuracy }, rates: accuracy},
	{Key: "auc", Task: data.Classify, ByProbability: true, In: func(s *data.Scores) **float64 { return &s.AUC }, rates: areas},
	{Key: "sensitivity", Task: data.Classify, In: func(s *data.Scores) **float64 { return &s.Sensitivity }, rates: accuracy, class: Positive},
	{Key: "specificity", Task: data.Classify, In: func(s *data.Scores) **float64 { return &s.Specificity }, rates: accuracy, class: Control},
	{Key: "r2", Task: data.Regress, Shrinkage: 1, In: func(s *data.Scores) **float64 { return &s.R2 }, estimate: explained, ranksAs: rootMeanSquare},
	{Key: "rmse", Task: data.Regress, Shrinkage: 1, LowerIsBetter: true, In: func(s *data.Scores) **float64 { return &s.RMSE }, estimate: rootMeanSquare},
	{Key: "mae", Task: data.Regress, Shrinkage: 0.5, LowerIsBetter: true, In: func(s *data.Scores) **float64 { return &s.MAE }, estimate: meanAbsolute},
}

// MeasureNamed finds one by its key.
func MeasureNamed(key string) (_ Measure, found bool) {
	if k := slices.IndexFunc(measures, func(m Measure) bool { return m.Key == key }); k >= 0 {
		return measures[k], true
	}
	return Measure{}, false
}

// MeasureKeys lists those of a task's measures or, if it is empty, of all.
func MeasureKeys(task data.Task) (keys []string) {
	for _, m := range measures {
		if task == "" || m.Task == task {
			keys = append(keys, m.Key)
		}
	}
	return keys
}

// Row has the measure's name and format.
func (m Measure) Row() data.ScoreRow {
	var only data.Scores
	*m.In(&only) = new(0.0)
	return (&data.Scored{CV: only, Chance: only}).AllRows(false)[0]
}

func accuracy(j jackknife, target Target, p Predictions) []rate {
	all, _ := classes(target).rates(j, p)
	return []rate{all}
}

func recalls(j jackknife, target Target, p Predictions) []rate {
	_, each := classes(target).rates(j, p)
	return each
}

func areas(j jackknife, target Target, p Predictions) []rate { return classes(target).areas(j, p) }

func errorsOf(target Target, p Predictions) []float64 {
	errors := p.Outputs.Col(0)
	floats.Sub(errors, target.Values.Col(0))
	return errors
}

func meanSquare(j jackknife, target Target, p Predictions) estimate {
	errors := errorsOf(target, p)
	return j.mean(product(errors, errors))
}

func explained(j jackknife, target Target, p Predictions) estimate {
	y := target.Values.Col(0)
	return meanSquare(j, target, p).with(j.covariance(y, y), func(missed, spread float64) float64 { return 1 - missed/spread })
}

func rootMeanSquare(j jackknife, target Target, p Predictions) estimate {
	return meanSquare(j, target, p).through(math.Sqrt)
}

func meanAbsolute(j jackknife, target Target, p Predictions) estimate {
	sizes := errorsOf(target, p)
	for i, e := range sizes {
		sizes[i] = math.Abs(e)
	}
	return j.mean(sizes)
}
