// Package compare tests whether results on the same samples and folds differ in a held-out score.
package compare

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/validate"
	"example.org/sigspace/internal/words"
)

// CheckScore reports a score that no results can be compared by. The empty one asks for the main score.
func CheckScore(key string) error {
	if _, found := targets.MeasureNamed(key); !found && key != "" {
		return fmt.Errorf("--score %s: choose among %s", words.Shell(key), strings.Join(targets.MeasureKeys(""), ", "))
	}
	return nil
}

// Run compares every pair of the results, on each of their targets.
func Run(results []Result, score string) (*data.Comparison, error) {
	if err := cmp.Or(CheckScore(score), checkResults(results)); err != nil {
		return nil, err
	}
	first := results[0].Summary
	measure, _ := targets.MeasureNamed(cmp.Or(score, targets.MeasureKeys(first.Task)[0]))
	if measure.Task != first.Task {
		return nil, fmt.Errorf("--score %s does not apply to %s; choose among %s", score, data.Quote(first.Target), strings.Join(targets.MeasureKeys(first.Task), ", "))
	}
	c := &data.Comparison{Validation: first.Validation, Unit: cmp.Or(first.Unit, first.Group), Fixed: true}
	var tests []targets.Difference
	for _, scored := range first.Each() {
		whole, common, err := paired(results, scored.Target)
		if err != nil {
			return nil, err
		}
		pairs, own, err := differences(whole, common, measure)
		if err != nil {
			return nil, err
		}
		c.Pairs, tests, c.Warnings = append(c.Pairs, pairs...), append(tests, own...), append(c.Warnings, omitted(whole)...)
		c.Samples, c.Folds, c.Units = max(c.Samples, len(common[0].rows)), slices.Max(common[0].folds)+1, max(c.Units, slices.Max(common[0].units)+1)
	}
	correct(c, tests, measure)
	c.Warnings = slices.Compact(c.Warnings)
	if c.Units < folds.FewestUnits {
		c.Warnings = append(c.Warnings, fmt.Sprintf("Only %d independent units were scored. So few can hide even a large difference, and cannot speak for a population.", c.Units))
	}
	for _, r := range results {
		c.Results, c.Fixed, c.Warnings = append(c.Results, r.Name), c.Fixed && r.fixed, append(c.Warnings, unlike(results[0], r)...)
		for _, warning := range r.Summary.Warnings {
			c.Warnings = append(c.Warnings, r.Name+": "+warning)
		}
	}
	return c, nil
}

// checkResults refuses what their summaries show to have no pairs.
func checkResults(results []Result) error {
	if len(results) < 2 {
		return errors.New("a comparison needs two results or more")
	}
	for k, r := range results {
		switch {
		case r.Summary.Search != nil:
			return fmt.Errorf("%s: a searchlight, or regions, keeps no held-out predictions to compare; run fit with each place as its --mask, and compare those", r.Name)
		case !r.scored():
			return fmt.Errorf("%s: has no target, and so no held-out predictions to compare; make it again with --target", r.Name)
		case !consistent(r.Summary.Learned):
			return fmt.Errorf("%s: its summary is damaged; %s", r.Name, restore)
		}
		for _, earlier := range results[:k] {
			if earlier.Name == r.Name || r.folder != nil && earlier.folder != nil && os.SameFile(r.folder, earlier.folder) {
				return fmt.Errorf("%s and %s are the same result; name each one once", earlier.Name, r.Name)
			}
		}
		if err := sameTargets(results[0], r); err != nil {
			return err
		}
	}
	return nil
}

func consistent(l data.Learned) bool {
	return l.Task == data.Regress && l.Classes == nil && len(l.Each()) > 0 || l.Task == data.Classify && len(l.Classes) > 1 && l.Targets == nil
}

// differences tests every pair by itself, on the samples that all have in common.
func differences(whole, common []predictions, measure targets.Measure) (pairs []data.Pair, tests []targets.Difference, err error) {
	leftOut, scores := make([]targets.LeftOut, len(whole)), make([]float64, len(whole))
	for k, own := range whole {
		if scores[k], err = own.checkedScore(measure); err != nil {
			return nil, nil, err
		}
		if leftOut[k] = common[k].leaveOut(measure); len(common[k].rows) < len(own.rows) {
			scores[k] = leftOut[k].Score()
		}
	}
	for k, a := range whole {
		for other := k + 1; other < len(whole); other++ {
			b := whole[other]
			test, ok := leftOut[k].Less(leftOut[other], max(a.widening(measure), b.widening(measure)))
			if !ok {
				return nil, nil, fmt.Errorf("%s and %s: too few independent samples or groups were scored to tell how far a difference in %s varies; hold out more of them", a.Name, b.Name, measure.Row().Name)
			}
			tests, pairs = append(tests, test), append(pairs, data.Pair{
				A: a.Name, B: b.Name, Target: a.scored.Target, Score: measure.Key,
				ScoreA: scores[k], ScoreB: scores[other], Difference: scores[k] - scores[other], PUncorrected: test.P(), Repeats: overRepeats(a, b, measure),
			})
		}
	}
	return pairs, tests, nil
}

// overRepeats returns the difference in each deal of the folds that both results made, if there are several.
func overRepeats(a, b predictions, measure targets.Measure) (each []float64) {
	ours, theirs := a.scored.Repeats, b.scored.Repeats
	if ours == nil || theirs == nil || a.Summary.Seed != b.Summary.Seed || !slices.Equal(a.leftOut, b.leftOut) {
		return nil
	}
	for deal := range min(len(ours.Each), len(theirs.Each)) {
		own, other := *measure.In(&ours.Each[deal]), *measure.In(&theirs.Each[deal])
		if own == nil || other == nil {
			return nil
		}
		each = append(each, *own-*other)
	}
	return each
}

// correct sets each pair's p by Holm's method, and its verdict. The intervals are at the level
// where that method stops, so that they leave out 0 for just the pairs that are called different.
func correct(c *data.Comparison, tests []targets.Difference, measure targets.Measure) {
	order := data.Indices(len(tests))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(c.Pairs[a].PUncorrected, c.Pairs[b].PUncorrected) })
	p, undecided := 0.0, 0
	for rank, k := range order {
		pair := &c.Pairs[k]
		p = max(p, min(1, float64(len(tests)-rank)*pair.PUncorrected))
		switch pair.P = p; {
		case p > validate.Significance:
			undecided++
		case pair.Difference < 0 == measure.LowerIsBetter:
			pair.Better = pair.A
		default:
			pair.Better = pair.B
		}
	}
	c.Confidence = 1 - validate.Significance/float64(max(1, undecided))
	for k, test := range tests {
		c.Pairs[k].Interval = test.Interval(c.Confidence)
	}
}
