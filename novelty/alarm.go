package novelty

import (
	"math"
	"slices"
	"sort"
)

const (
	// Level is the share of normal samples that may raise the alarm.
	Level = 0.05
	// EnoughGroups is the number of training groups from which the level holds.
	EnoughGroups = 20
)

// Alarm judges samples against the left-out positions of the training samples.
type Alarm struct {
	distance, leverage spread
	scores             []float64 // of the left-out samples, ascending
	siblings           int       // that a typical sample has in its group
}

// NewAlarm calibrates an alarm on positions such as [LeaveOut] gives for the groups.
func NewAlarm(leftOut []Position, groups [][]int) *Alarm {
	distances, leverages := make([]float64, len(leftOut)), make([]float64, len(leftOut))
	for i, p := range leftOut {
		distances[i], leverages[i] = p.Distance, p.Leverage
	}
	a := &Alarm{distance: spreadOf(distances), leverage: spreadOf(leverages)}
	for _, p := range leftOut {
		a.scores = append(a.scores, a.Score(p))
	}
	slices.Sort(a.scores)
	pairs := 0
	for _, group := range groups {
		pairs += len(group) * (len(group) - 1)
	}
	a.siblings = (pairs + len(leftOut) - 1) / len(leftOut)
	return a
}

// Score is the larger of the robust z-scores of log distance and log leverage.
// Distance alone is blind to extrapolation inside the span.
func (a *Alarm) Score(p Position) float64 {
	return max(a.distance.z(p.Distance), a.leverage.z(p.Leverage))
}

// Judge returns the rank p-value of a sample's score among the left-out ones,
// and whether it is novel: p is at most Level or, where the samples are too few
// for so small a p, the score exceeds them all.
func (a *Alarm) Judge(p Position) (pValue float64, novel bool) {
	score, atLeast := a.Score(p), 0
	if !math.IsNaN(score) {
		atLeast = len(a.scores) - sort.SearchFloat64s(a.scores, score)
	}
	// A group's samples tend to be strange together, so a new sample that is not
	// above them all is ranked with the siblings that it would have had. Without
	// them, 20 groups of 6 gave 8.5% false alarms.
	if atLeast > 0 {
		atLeast = min(atLeast+a.siblings, len(a.scores))
	}
	pValue = float64(1+atLeast) / float64(1+len(a.scores))
	return pValue, pValue <= Level || atLeast == 0
}

// spread is the median and robust standard deviation of logarithms.
type spread struct{ centre, width float64 }

func spreadOf(values []float64) spread {
	const madToDeviation, rounding = 1.4826, 1e-9
	logs := make([]float64, len(values))
	for i, v := range values {
		logs[i] = finiteLog(v)
	}
	centre := median(logs)
	for i, v := range logs {
		logs[i] = math.Abs(v - centre)
	}
	return spread{centre, max(madToDeviation*median(logs), rounding)}
}

func (s spread) z(v float64) float64 { return (finiteLog(v) - s.centre) / s.width }

func finiteLog(v float64) float64 { return math.Log(max(v, 1e-300)) }

// median reorders values.
func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
