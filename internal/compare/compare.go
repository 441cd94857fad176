// Package compare tests whether results on the same samples and folds differ in a held-out score.
package compare

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/words"
)

// significant is the largest corrected p at which one result is called the better.
const significant = 0.05

// Result is what a comparison takes from one.
type Result struct {
	Name    string
	Summary data.Summary
	HeldOut []data.Outcome
	folder  fs.FileInfo // nil if it is in memory
}

// scored reports whether the result is of a kind that predicts held-out samples.
func (r Result) scored() bool { return r.Summary.Target != "" && r.Summary.Search == nil }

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
	c := &data.Comparison{Validation: first.Validation, Unit: cmp.Or(first.Unit, first.Group)}
	for _, scored := range first.Each() {
		all, err := paired(results, scored.Target)
		if err != nil {
			return nil, err
		}
		pairs, err := differences(all, measure)
		if err != nil {
			return nil, err
		}
		c.Pairs = append(c.Pairs, pairs...)
		c.Samples, c.Folds, c.Units = len(all[0].rows), slices.Max(all[0].folds)+1, slices.Max(all[0].units)+1
	}
	correct(c.Pairs, measure)
	if c.Units < folds.FewestUnits {
		c.Warnings = append(c.Warnings, fmt.Sprintf("Only %d independent units were scored. So few can hide even a large difference, and cannot speak for a population.", c.Units))
	}
	for _, r := range results {
		c.Results = append(c.Results, r.Name)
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

// differences tests every pair by itself.
func differences(all []predictions, measure targets.Measure) (pairs []data.Pair, err error) {
	leftOut := make([]targets.LeftOut, len(all))
	for k, own := range all {
		if leftOut[k], err = own.leaveOut(measure); err != nil {
			return nil, err
		}
	}
	for k, a := range all {
		for other := k + 1; other < len(all); other++ {
			b := all[other]
			interval, p := leftOut[k].Less(leftOut[other])
			if interval == nil {
				return nil, fmt.Errorf("%s and %s: too few independent samples or groups were scored to tell how far a difference in %s varies; hold out more of them", a.name, b.name, measure.Row().Name)
			}
			scoreA, scoreB := **measure.In(&a.scored.CV), **measure.In(&b.scored.CV)
			pairs = append(pairs, data.Pair{
				A: a.name, B: b.name, Target: a.scored.Target, Score: measure.Key,
				ScoreA: scoreA, ScoreB: scoreB, Difference: scoreA - scoreB, Interval: *interval, PUncorrected: p,
			})
		}
	}
	return pairs, nil
}

// correct sets each pair's p by Holm's method, and its verdict.
func correct(pairs []data.Pair, measure targets.Measure) {
	order := data.Indices(len(pairs))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(pairs[a].PUncorrected, pairs[b].PUncorrected) })
	p := 0.0
	for rank, k := range order {
		pair := &pairs[k]
		p = max(p, min(1, float64(len(pairs)-rank)*pair.PUncorrected))
		switch pair.P = p; {
		case p > significant:
		case pair.Difference < 0 == measure.LowerIsBetter:
			pair.Better = pair.A
		default:
			pair.Better = pair.B
		}
	}
}
