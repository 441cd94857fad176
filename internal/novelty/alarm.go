package novelty

import (
	"fmt"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/numeric/linalg"
)

const (
	// Level is the share of normal samples that may raise the alarm.
	Level = 0.05
	// enoughGroups is the number of training groups from which the level holds.
	enoughGroups = 20

	// An outlier's left-out distance passes both of these: a robust z-score,
	// and a multiple of the median. Wide samples' distances vary so little that
	// the z-score alone would call a few percent extreme.
	outlierZ     = 5
	outlierRatio = 1.5
)

// Alarm judges samples against the left-out positions of the training samples.
type Alarm struct {
	// Outliers lists the calibration's samples that lie far from all the others. They
	// take no part in the calibration, where one would let all nearer samples pass.
	Outliers []int

	distance, leverage spread
	nearest            float64     // the least left-out distance
	shrink             float64     // brings a leverage among all samples to the left-out ones' scale
	scores             [][]float64 // of the left-out samples, by group
}

// Calibration holds the positions of training samples, each relative to samples
// outside its group, such as [LeaveOut] gives.
type Calibration struct {
	LeftOut []data.Position `json:"left_out"`
	Groups  []int           `json:"groups"` // of each
	// Growth is the number of training samples over the number that a left-out
	// sample was placed among. Up to 1, it has no effect.
	Growth float64 `json:"growth"`
}

// Add appends positions, and their samples' groups.
func (c *Calibration) Add(positions []data.Position, groups []int) {
	c.LeftOut, c.Groups = append(c.LeftOut, positions...), append(c.Groups, groups...)
}

// members lists the positions of each group.
func (c Calibration) members() [][]int { return folds.Members(len(c.Groups), c.Groups) }

// NewAlarm calibrates an alarm.
func NewAlarm(calibration Calibration) *Alarm {
	leftOut := calibration.LeftOut
	distances, leverages := make([]float64, len(leftOut)), make([]float64, len(leftOut))
	for i, p := range leftOut {
		distances[i], leverages[i] = p.Distance, p.Leverage
	}
	a := &Alarm{distance: spreadOf(distances), leverage: spreadOf(leverages), nearest: slices.Min(distances)}
	// Leverage from noise is γ/(1 − γ) for γ samples per effective feature, so it is
	// larger among more samples, and without bound as they come to span the features.
	typical, growth := math.Exp(a.leverage.centre), max(calibration.Growth, 1)
	a.shrink = max(0, (1+typical)/growth-typical)
	for _, group := range calibration.members() {
		var scores []float64
		for _, i := range group {
			if d := distances[i]; a.distance.z(d) > outlierZ && d > outlierRatio*math.Exp(a.distance.centre) {
				a.Outliers = append(a.Outliers, i)
			} else {
				scores = append(scores, a.score(d, leverages[i]))
			}
		}
		a.scores = append(a.scores, scores)
	}
	slices.Sort(a.Outliers)
	return a
}

// score is the larger of the robust z-scores of log distance and log leverage.
// Distance alone is blind to extrapolation inside the span.
func (a *Alarm) score(distance, leverage float64) float64 {
	return max(a.distance.z(distance), a.leverage.z(leverage))
}

// Judge returns the rank p-value of a sample's score among the left-out ones,
// and whether it is novel: p is at most Level or, where the samples are too few
// for so small a p, the score exceeds them all.
func (a *Alarm) Judge(p data.Position) (pValue float64, novel bool) {
	// Resembling training samples gives a leverage of up to 1 that is no
	// extrapolation. It shows as a mixture drawn from one group, or as a distance
	// shorter than any stranger's.
	resemblance := p.Kinship
	if p.Distance < a.nearest {
		resemblance = max(resemblance, 1-(p.Distance/a.nearest)*(p.Distance/a.nearest))
	}
	score := a.score(p.Distance, a.shrink*(p.Leverage-min(resemblance, 1)))

	total, atLeast, groups := 0, 0, 0
	for _, scores := range a.scores {
		before := atLeast
		for _, other := range scores {
			if other >= score {
				atLeast++
			}
		}
		total, groups = total+len(scores), groups+min(1, atLeast-before)
	}
	// A group's samples tend to be strange together, so the new sample counts
	// for as many as each group that outranks it has. Counted once, it gave 8.5%
	// false alarms with 20 groups of 6.
	own := 1
	if groups > 0 {
		own = (atLeast + groups - 1) / groups
	}
	pValue = min(1, float64(own+atLeast)/float64(1+total))
	return pValue, pValue <= Level || atLeast == 0
}

// DistanceLimit is the distance beyond which any sample is novel.
func (a *Alarm) DistanceLimit() float64 {
	low, high := a.distance.centre-50, a.distance.centre+50
	for range 50 {
		middle := (low + high) / 2
		if _, novel := a.Judge(data.Position{Distance: math.Exp(middle)}); novel {
			high = middle
		} else {
			low = middle
		}
	}
	return math.Exp(high)
}

// spread is the median and robust standard deviation of logarithms.
type spread struct{ centre, width float64 }

func spreadOf(values []float64) spread {
	const madToDeviation, rounding = 1.4826, 1e-9
	logs := make([]float64, len(values))
	for i, v := range values {
		logs[i] = finiteLog(v)
	}
	centre := linalg.Median(logs)
	for i, v := range logs {
		logs[i] = math.Abs(v - centre)
	}
	return spread{centre, max(madToDeviation*linalg.Median(logs), rounding)}
}

func (s spread) z(v float64) float64 { return (finiteLog(v) - s.centre) / s.width }

func finiteLog(v float64) float64 { return math.Log(max(v, 1e-300)) }

// Notes says what limits the alarm's promise of at most 5% false alarms.
func (c Calibration) Notes() []string {
	groups := len(c.members())
	if groups >= enoughGroups {
		return nil
	}
	unit := "samples"
	if groups < len(c.Groups) {
		unit = "groups"
	}
	return []string{fmt.Sprintf("The alarm rests on only %d %s; with fewer than %d, more than 5%% of normal samples may raise it.", groups, unit, enoughGroups)}
}
