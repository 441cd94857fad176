package validate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.org/sigspace/data"
	"example.org/sigspace/folds"
	"example.org/sigspace/learn"
)

// unseen is the weight of the doubt that groups succeed or fail as wholes. It
// decides the width where the groups seen hardly differ, as when all are right.
const unseen = 0.1

// overlap multiplies the variance of a cross-validated score. Each fold's samples
// train the other folds' models, which ties their errors together in a way that
// resampling the predictions cannot see. Squared errors suffer more, and most where
// few samples make tuning unsteady. The figures are set by simulation.
func overlap(target learn.Target, samples int) float64 {
	if target.IsClass() {
		return 1.75
	}
	return min(5, 2+120/float64(samples))
}

// Interval is a low and a high bound.
type Interval [2]float64

// ScoreIntervals holds a 95% confidence interval for each of Scores, or nil.
type ScoreIntervals struct {
	R2               *Interval `json:"r2,omitempty"`
	RMSE             *Interval `json:"rmse,omitempty"`
	Accuracy         *Interval `json:"accuracy,omitempty"`
	BalancedAccuracy *Interval `json:"balanced_accuracy,omitempty"`
	AUC              *Interval `json:"auc,omitempty"`
}

// Intervals says how far the scores of held-out predictions can be trusted, by
// leaving out each group of them in turn. The target and groups are those of all
// samples. One group gives no interval.
func Intervals(target learn.Target, p Predictions, groups []int) ScoreIntervals {
	j := jackknife{members: folds.Members(len(p.Samples), data.Pick(groups, p.Samples)), widening: 1}
	if len(j.members) < 2 {
		return ScoreIntervals{}
	}
	if slices.Min(p.Folds) < slices.Max(p.Folds) {
		j.widening = overlap(target, len(p.Samples))
	}
	j.quantile = distuv.StudentsT{Sigma: 1, Nu: float64(len(j.members) - 1)}.Quantile(0.975)
	if target = target.Pick(p.Samples); target.IsClass() {
		return j.classes(target, p)
	}
	return j.amounts(target.Values.Col(0), p.Outputs.Col(0))
}

type jackknife struct {
	members            [][]int // of each group
	widening, quantile float64
}

// variance is that of a score, given its values without each group.
func (j jackknife) variance(without []float64) float64 {
	return float64(len(without)-1) * stat.PopVariance(without, nil)
}

// amounts works on the logarithms of the squared errors, which are nearer to normal.
func (j jackknife) amounts(y, predicted []float64) ScoreIntervals {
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
	onError := math.Exp(j.quantile * math.Sqrt(j.widening*max(j.variance(logError), 2/n)) / 2)
	share, rmse := allMissed/spread, math.Sqrt(allMissed/n)
	onShare := math.Exp(j.quantile * math.Sqrt(j.widening*max(j.variance(logShare), 4*max(1-share, 1/n)/n)))
	intervals := ScoreIntervals{RMSE: finite(rmse/onError, rmse*onError)}
	if slices.Min(y) < slices.Max(y) {
		intervals.R2 = finite(1-share*onShare, 1-share/onShare)
	}
	return intervals
}

func finite(low, high float64) *Interval {
	if Defined(low) == nil || Defined(high) == nil {
		return nil
	}
	return &Interval{low, high}
}

// rate is a share of successes, with what each group takes away when it is left out.
type rate struct {
	wins, trials     float64
	winsOf, trialsOf []float64
	samples, groups  float64 // the most and the fewest independent trials that it can be worth
}

func (j jackknife) newRate() rate {
	return rate{winsOf: make([]float64, len(j.members)), trialsOf: make([]float64, len(j.members))}
}

func (j jackknife) classes(target learn.Target, p Predictions) ScoreIntervals {
	all, recalls, areas := j.newRate(), make([]rate, target.Classes), make([]rate, target.Classes)
	byFold := folds.Members(len(p.Folds), p.Folds)
	for class := range recalls {
		recalls[class] = j.newRate()
	}
	for g, members := range j.members {
		for _, i := range members {
			right := floats.MaxIdx(p.Outputs.Row(i)) == target.Labels[i]
			all.count(g, right)
			recalls[target.Labels[i]].count(g, right)
		}
	}
	for class, recall := range recalls {
		areas[class] = j.area(classOdds(p.Outputs, class), target.Labels, class, byFold)
		// As for a balanced accuracy of the class against the rest.
		areas[class].samples = 8 / (1/recall.samples + 1/(all.samples-recall.samples))
		areas[class].groups = min(all.groups, 2*recall.groups)
	}
	return ScoreIntervals{Accuracy: j.wilson([]rate{all}, false), BalancedAccuracy: j.wilson(recalls, true), AUC: j.wilson(areas, false)}
}

func (r *rate) count(group int, right bool) {
	if r.trialsOf[group] == 0 {
		r.groups++
	}
	r.samples++
	r.trials++
	r.trialsOf[group]++
	if right {
		r.wins++
		r.winsOf[group]++
	}
}

// area is a class's AUC. A group takes away every pair that it has a part in.
func (j jackknife) area(odds []float64, labels []int, class int, byFold [][]int) rate {
	r, groupOf := j.newRate(), make([]int, len(labels))
	for g, members := range j.members {
		for _, i := range members {
			groupOf[i] = g
		}
		if len(members) > 1 { // a pair within the group is met from both of its sides below
			wins, pairs := comparePairs(odds, labels, class, members, nil)
			r.winsOf[g], r.trialsOf[g] = -wins, -pairs
		}
	}
	for _, fold := range byFold {
		wins, pairs := comparePairs(odds, labels, class, fold, func(i int, wins, pairs float64) {
			r.winsOf[groupOf[i]] += wins
			r.trialsOf[groupOf[i]] += pairs
		})
		r.wins, r.trials = r.wins+wins, r.trials+pairs
	}
	return r
}

// wilson is Wilson's interval for the mean of some rates, at the number of
// independent trials that would vary as much. Apart says that they share no sample.
func (j jackknife) wilson(rates []rate, apart bool) *Interval {
	rates = slices.DeleteFunc(rates, func(r rate) bool { return r.trials == 0 })
	if len(rates) == 0 {
		return nil
	}
	var score, perSample, perGroup float64
	without, k := make([]float64, len(j.members)), float64(len(rates))
	for _, r := range rates {
		score, perSample, perGroup = score+r.wins/r.trials/k, perSample+1/r.samples/k, perGroup+1/r.groups/k
		for g := range without {
			if rest := r.trials - r.trialsOf[g]; rest > 0 {
				without[g] += (r.wins - r.winsOf[g]) / rest / k
			} else {
				without[g] += r.wins / r.trials / k
			}
		}
	}
	if apart {
		perSample, perGroup = perSample/k, max(perGroup/k, 1/float64(len(j.members)))
	}
	spread := max(0, score*(1-score))
	perTrial := max(perSample, (j.variance(without)+unseen*perGroup*perGroup)/(spread+unseen*perGroup))
	doubt := j.quantile * j.quantile * j.widening * perTrial
	centre, half := (score+doubt/2)/(1+doubt), math.Sqrt(doubt*spread+doubt*doubt/4)/(1+doubt)
	return finite(max(0, min(score, centre-half)), min(1, max(score, centre+half)))
}
