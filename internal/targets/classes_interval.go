package targets

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
)

// unseen is the weight of what the margins say about how far groups succeed or fail
// as wholes. It decides the width where the errors are too few to say, as when all are right.
const unseen = 0.1

// rate is a share of successes, with what each group takes away when it is left out.
type rate struct {
	wins, trials     float64
	winsOf, trialsOf []float64
	samples, groups  float64 // the most and the fewest independent trials that it can be worth
}

func (j jackknife) newRate() rate {
	return rate{winsOf: make([]float64, len(j.members)), trialsOf: make([]float64, len(j.members))}
}

func (classes) overlap(int) (worse, better float64) { return 1.75, 1.75 }

func (c classes) intervals(j jackknife, p Predictions) data.ScoreIntervals {
	// Rare errors, which are margins below 0, correlate about as the square of the margins' correlation.
	j.intraclass = math.Pow(intraclass(c.margins(p.Outputs), j.members), 2)
	all, recalls := c.rates(j, p)
	areas := c.areas(j, p)
	for class, recall := range recalls {
		// As for a balanced accuracy of the class against the rest, unless the folds leave fewer pairs.
		areas[class].samples = min(8/(1/recall.samples+1/(all.samples-recall.samples)), areas[class].trials)
		areas[class].groups = min(all.groups, 2*recall.groups, areas[class].trials)
	}
	intervals := data.ScoreIntervals{Accuracy: j.wilson([]rate{all}, false), BalancedAccuracy: j.wilson(recalls, true), AUC: j.meanArea(areas)}
	if c.Classes == 2 {
		positive := Positive(c.ClassNames)
		intervals.Sensitivity, intervals.Specificity = j.recall(recalls[positive]), j.recall(recalls[1-positive])
	}
	return intervals
}

// meanArea is the interval of the AUC, which rests only on the groups that have a part in some pair. Those
// may be few among a level's samples. If one is in every pair, nothing shows how groups differ.
func (j jackknife) meanArea(areas []rate) *data.Interval {
	for g := range j.members {
		if !slices.ContainsFunc(areas, func(r rate) bool { return r.trialsOf[g] < r.trials }) {
			return nil
		}
	}
	return j.wilson(areas, false)
}

// rates counts the samples that are predicted right: of all, and of each class.
func (c classes) rates(j jackknife, p Predictions) (all rate, recalls []rate) {
	all, recalls = j.newRate(), make([]rate, c.Classes)
	for class := range recalls {
		recalls[class] = j.newRate()
	}
	for g, members := range j.members {
		for _, i := range members {
			right := floats.MaxIdx(p.Outputs.Row(i)) == c.Labels[i]
			all.count(g, right)
			recalls[c.Labels[i]].count(g, right)
		}
	}
	return all, recalls
}

// areas has each class's AUC.
func (c classes) areas(j jackknife, p Predictions) []rate {
	areas, logProbabilities, byFold := make([]rate, c.Classes), p.logProbabilities(), folds.Members(len(p.Folds), p.Folds)
	for class := range areas {
		areas[class] = j.area(classOdds(logProbabilities, class), c.Labels, class, byFold)
	}
	return areas
}

// recall is the interval of one class's, which rests only on the groups that have the class.
func (j jackknife) recall(r rate) *data.Interval {
	if r.groups < 2 {
		return nil
	}
	return j.wilson([]rate{r}, false)
}

// margins returns how far each sample's output for its own class lies above the
// highest other, less the mean of that in its class.
func (c classes) margins(outputs *data.Matrix) []float64 {
	margins := make([]float64, outputs.Rows)
	for i, label := range c.Labels {
		margins[i] = outputs.At(i, label) - floats.Max(slices.Delete(slices.Clone(outputs.Row(i)), label, label+1))
	}
	for _, class := range folds.Members(len(margins), c.Labels) {
		mean := stat.Mean(data.Pick(margins, class), nil)
		for _, i := range class {
			margins[i] -= mean
		}
	}
	return margins
}

// intraclass is the correlation of centred values within groups, from 0 to 1. It is 1
// if the values cannot tell.
func intraclass(values []float64, members [][]int) float64 {
	within, total := 0.0, floats.Dot(values, values)/float64(len(values)-1)
	for _, group := range members {
		within += stat.PopVariance(data.Pick(values, group), nil) * float64(len(group))
	}
	if within == 0 {
		return 1
	}
	return max(0, 1-within/float64(len(values)-len(members))/total)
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

// tried leaves out the rates that have no trials.
func tried(rates []rate) []rate {
	return slices.DeleteFunc(slices.Clone(rates), func(r rate) bool { return r.trials == 0 })
}

// meanRate is the mean of the rates that have trials. One keeps its value without a group that has all of its trials.
func (j jackknife) meanRate(rates []rate) estimate {
	rates = tried(rates)
	mean, k := estimate{without: make([]float64, len(j.members))}, float64(len(rates))
	for _, r := range rates {
		mean.all += r.wins / r.trials / k
		for g := range mean.without {
			if rest := r.trials - r.trialsOf[g]; rest > 0 {
				mean.without[g] += (r.wins - r.winsOf[g]) / rest / k
			} else {
				mean.without[g] += r.wins / r.trials / k
			}
		}
	}
	return mean
}

// wilson is Wilson's interval for the mean of some rates, at the number of
// independent trials that would vary as much. Apart says that they share no sample.
func (j jackknife) wilson(rates []rate, apart bool) *data.Interval {
	if rates = tried(rates); len(rates) == 0 {
		return nil
	}
	j = j.weighted(func(g int) (share float64) {
		for _, r := range rates {
			share += r.trialsOf[g] / r.trials
		}
		return share
	})
	var perSample, perGroup float64
	mean, k := j.meanRate(rates), float64(len(rates))
	score, without := mean.all, mean.without
	for _, r := range rates {
		perSample, perGroup = perSample+1/r.samples/k, perGroup+1/r.groups/k
	}
	if apart {
		perSample, perGroup = perSample/k, max(perGroup/k, 1/float64(len(j.members)))
	}
	spread, expected := max(0, score*(1-score)), perSample+j.intraclass*(perGroup-perSample)
	perTrial := max(perSample, (j.variance(without)+unseen*perGroup*expected)/(spread+unseen*perGroup))
	doubt := j.quantile * j.quantile * j.widening * perTrial
	centre, half := (score+doubt/2)/(1+doubt), math.Sqrt(doubt*spread+doubt*doubt/4)/(1+doubt)
	return finite(max(0, min(score, centre-half)), min(1, max(score, centre+half)))
}
