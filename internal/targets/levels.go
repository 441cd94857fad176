package targets

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
)

// Levels divides the samples by a column, such as their site.
type Levels struct {
	Column string   // empty if none was asked for
	Names  []string // an empty one stands for the samples without a value
	Of     []int    // each sample's level
}

// ScoreBy scores the predictions at each level that has any, with intervals. The target, which
// has one column, and the nesting are those of all samples. It returns nil without a column.
func ScoreBy(levels Levels, target Target, p Predictions, nesting folds.Nesting) *data.ByLevel {
	if levels.Column == "" {
		return nil
	}
	by, baseline := &data.ByLevel{Column: levels.Column}, trainingMeans(target.Kind().Numbers(), p)
	for _, rows := range folds.Members(len(p.Samples), data.Pick(levels.Of, p.Samples)) {
		own, nesting := p.Pick(rows), nesting
		units := func(of []int) int { return len(folds.Members(len(rows), data.Pick(of, own.Samples))) }
		level := data.LevelScores{Level: levels.Names[levels.Of[own.Samples[0]]], Samples: len(rows), Units: units(nesting.Groups)}
		if nesting.Blocks != nil && units(nesting.Blocks) > 1 {
			level.Units = units(nesting.Blocks)
		} else { // the score of one site speaks for that site, and rests on its groups
			nesting.Blocks = nil
		}
		level.Interval = nestedIntervals(target, own, data.Pick(baseline, rows), nesting)
		target.Kind().scoreLevel(&level, own)
		by.Levels = append(by.Levels, level)
	}
	return by
}

func (c classes) scoreLevel(level *data.LevelScores, p Predictions) {
	level.Scores, level.Chance = c.Score(p)
	level.Classes = map[string]int{}
	for _, label := range data.Pick(c.Labels, p.Samples) {
		level.Classes[c.ClassNames[label]]++
	}
	if len(level.Classes) == 1 { // there is nothing to balance
		level.Scores.BalancedAccuracy, level.Chance.BalancedAccuracy, level.Interval.BalancedAccuracy = nil, nil, nil
	}
}

func (c continuous) scoreLevel(level *data.LevelScores, p Predictions) {
	observed := data.Pick(c.Numbers(), p.Samples)
	level.Scores = scoreValues(observed, p.Outputs.Col(0))
	level.Chance = chanceOf(observed, slices.Repeat([]float64{stat.Mean(observed, nil)}, len(observed)))
	median := slices.Sorted(slices.Values(observed))[len(observed)/2]
	level.Chance.MAE = scoreValues(observed, slices.Repeat([]float64{median}, len(observed))).MAE
	if level.Chance.R2 != nil {
		level.Chance.R2 = new(0.0) // without the rounding
	}
}
