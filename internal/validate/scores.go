package validate

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/learn"
)

// Scores are pooled over the predicted samples. One that does not apply to the
// task, or that the samples leave undefined, is nil.
type Scores struct {
	R2               *float64 `json:"r2,omitempty"`
	RMSE             *float64 `json:"rmse,omitempty"`
	Accuracy         *float64 `json:"accuracy,omitempty"`
	BalancedAccuracy *float64 `json:"balanced_accuracy,omitempty"`
	// AUC compares pairs within a fold, since the outputs of different folds'
	// models are offset. With several classes it is the mean of each against the rest.
	AUC *float64 `json:"auc,omitempty"`
}

// Defined returns a pointer to v, or nil if v is not finite.
func Defined(v float64) *float64 {
	if !data.Finite(v) {
		return nil
	}
	return &v
}

// Score compares predictions with the target, which is that of all samples. It
// also returns chance: for an amount, the scores of each fold's training mean, and for
// classes, the best scores open to one answer for every sample.
func Score(target learn.Target, p Predictions) (scores, chance Scores) {
	if target.IsClass() {
		return scoreClasses(target.Pick(p.Samples), p)
	}
	all := target.Values.Col(0)
	observed := data.Pick(all, p.Samples)
	return scoreAmounts(observed, p.Outputs.Col(0)), scoreAmounts(observed, trainingMeans(all, p))
}

func scoreAmounts(observed, predicted []float64) Scores {
	rmse := floats.Distance(observed, predicted, 2) / math.Sqrt(float64(len(observed)))
	deviation := 0.0
	if slices.Min(observed) < slices.Max(observed) {
		deviation = stat.PopStdDev(observed, nil)
	}
	return Scores{R2: Defined(1 - (rmse/deviation)*(rmse/deviation)), RMSE: Defined(rmse)}
}

// trainingMeans returns, for each predicted sample, the mean of all amounts outside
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

// Less returns how far each score is above another's, where both are defined.
func (s Scores) Less(other Scores) Scores {
	less := func(a, b *float64) *float64 {
		if a == nil || b == nil {
			return nil
		}
		return new(*a - *b)
	}
	return Scores{less(s.R2, other.R2), less(s.RMSE, other.RMSE), less(s.Accuracy, other.Accuracy), less(s.BalancedAccuracy, other.BalancedAccuracy), less(s.AUC, other.AUC)}
}

func scoreClasses(target learn.Target, p Predictions) (scores, chance Scores) {
	counts, hits := make([]float64, target.Classes), make([]float64, target.Classes)
	for i, label := range target.Labels {
		counts[label]++
		if floats.MaxIdx(p.Outputs.Row(i)) == label {
			hits[label]++
		}
	}
	var recalls, areas []float64
	byFold := folds.Members(len(p.Folds), p.Folds)
	for class, count := range counts {
		if count > 0 {
			recalls = append(recalls, hits[class]/count)
		}
		if area := areaUnderCurve(p.Outputs, target.Labels, class, byFold); !math.IsNaN(area) {
			areas = append(areas, area)
		}
	}
	total := floats.Sum(counts)
	scores = Scores{
		Accuracy:         new(floats.Sum(hits) / total),
		BalancedAccuracy: new(stat.Mean(recalls, nil)),
		AUC:              Defined(stat.Mean(areas, nil)),
	}
	return scores, Scores{Accuracy: new(slices.Max(counts) / total), BalancedAccuracy: new(1 / float64(len(recalls))), AUC: new(0.5)}
}

// areaUnderCurve is the share of pairs within a fold, one sample of the class
// and one not, in which the first has the higher odds of the class. Ties count
// half. It is NaN if there is no such pair.
func areaUnderCurve(outputs *data.Matrix, labels []int, class int, byFold [][]int) float64 {
	odds, allWins, allPairs := classOdds(outputs, class), 0.0, 0.0
	for _, fold := range byFold {
		wins, pairs := comparePairs(odds, labels, class, fold, nil)
		allWins, allPairs = allWins+wins, allPairs+pairs
	}
	return allWins / allPairs
}

// classOdds returns each sample's log odds of a class against the rest.
func classOdds(outputs *data.Matrix, class int) []float64 {
	odds := make([]float64, outputs.Rows)
	var rest []float64
	for i := range odds {
		row := outputs.Row(i)
		rest = append(append(rest[:0], row[:class]...), row[class+1:]...)
		odds[i] = row[class] - floats.LogSumExp(rest)
	}
	return odds
}

// comparePairs counts the pairs among some samples, one of the class and one not,
// and those that the first wins. Visit, if not nil, is told each sample's own counts.
func comparePairs(odds []float64, labels []int, class int, samples []int, visit func(i int, wins, pairs float64)) (wins, pairs float64) {
	var inside, outside []float64
	for _, i := range samples {
		if labels[i] == class {
			inside = append(inside, odds[i])
		} else {
			outside = append(outside, odds[i])
		}
	}
	slices.Sort(inside)
	slices.Sort(outside)
	for _, own := range inside {
		wins += countBelow(outside, own)
	}
	if visit != nil {
		for _, i := range samples {
			if labels[i] == class {
				visit(i, countBelow(outside, odds[i]), float64(len(outside)))
			} else {
				visit(i, float64(len(inside))-countBelow(inside, odds[i]), float64(len(inside)))
			}
		}
	}
	return wins, float64(len(inside) * len(outside))
}

// countBelow counts the sorted values below v, and half of those equal to it.
func countBelow(sorted []float64, v float64) float64 {
	return float64(sort.SearchFloat64s(sorted, v)+sort.SearchFloat64s(sorted, math.Nextafter(v, math.Inf(1)))) / 2
}

// Column returns the predictions of one of several numeric targets.
func (p Predictions) Column(t int) Predictions {
	p.Outputs = p.Outputs.View(0, p.Outputs.Rows, t, t+1).Clone()
	return p
}
