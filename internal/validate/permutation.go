package validate

import (
	"cmp"
	"context"
	"fmt"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/targets"
)

// tie is how near two statistics, which are shares of variance, count as equal.
const tie = 1e-9

// level is the usual one for a claim, which notes refer to.
const level = 0.05

// Permute repeats the whole validation, tuning included, on up to count other
// labelings. It returns a test for each numeric target, or one for classes.
func (j Job) Permute(ctx context.Context, count int) ([]data.Permutation, error) {
	all, err := j.exchanges(count, true)
	if err != nil {
		return nil, err
	}
	trial := j.newTrial(all)
	gains, err := trial.run(ctx)
	if err != nil {
		return nil, err
	}
	tests := make([]data.Permutation, len(all))
	for t, e := range all {
		tests[t] = e.test(gains[t][:e.count+1], trial.statistic(), j.Nesting)
		tests[t].Scheme = e.scheme(j.Confounds != nil, j.Nesting)
		if few := e.groups < folds.FewestUnits && e.mixed() || j.Nesting.Blocks != nil && !j.Nesting.ByBlocks(); few && tests[t].P <= level {
			tests[t].Notes = append(tests[t].Notes, fmt.Sprintf("p speaks for the levels of %s at hand. To speak for new ones it would take %d or more.", cmp.Or(j.Nesting.Block, j.Nesting.Group), folds.FewestUnits))
		}
	}
	return tests, nil
}

// test takes the gain of each labeling. Where labels are shuffled within units, the
// gain must also hold from one unit to the next, and the larger p counts.
func (e *exchange) test(gains []gain, statistic string, nesting folds.Nesting) data.Permutation {
	shares, studentised := make([]float64, len(gains)), make([]float64, len(gains))
	for b, g := range gains {
		shares[b], studentised[b] = g.share, g.studentised
	}
	test := e.judge(shares, statistic)
	if e.flips != nil || !e.mixed() && !nesting.ByBlocks() {
		return test
	}
	across := e.judge(studentised, "studentised "+statistic)
	if across.P <= test.P {
		return test
	}
	if test.P <= level && across.P > level {
		across.Notes = append(across.Notes, "The features predict the held-out samples better than shuffled ones, but the groups are too few, or too unlike in that, to say so of new groups.")
	}
	return across
}

// NullTargets returns up to count other labelings, as Permute would try them if it never
// flipped units. They are exact for exchangeable samples, whatever the distribution.
func (j Job) NullTargets(count int) ([]targets.Target, error) {
	all, err := j.exchanges(count, false)
	if err != nil {
		return nil, err
	}
	targets := make([]targets.Target, all.count())
	parallel.Each(len(targets), func(_, b int) { targets[b] = all.target(b + 1) })
	return targets, nil
}

func (e *exchange) judge(statistics []float64, name string) data.Permutation {
	observed, null, asGood := statistics[0], statistics[1:], 0
	for _, statistic := range null {
		if better := observed > statistic+tie; !better { // so a NaN counts against too
			asGood++
		}
	}
	total := len(null) + 1
	test := data.Permutation{P: float64(asGood+1) / float64(total), Count: len(null), Exhaustive: e.exhaustive, Statistic: name, Observed: observed, Null: null}
	switch {
	case total == 1 && e.exhaustive:
		test.Notes = []string{"The design allows no other labeling, so the permutation test says nothing."}
	case total < 20 && e.exhaustive:
		test.Notes = []string{fmt.Sprintf("The design allows only %d labelings, so p cannot reach 0.05; that takes more groups.", total)}
	case total < 20:
		test.Notes = []string{fmt.Sprintf("With %d permutations p cannot reach 0.05; raise --permutations.", len(null))}
	case asGood == 0 && e.exhaustive:
		test.Notes = []string{fmt.Sprintf("p is at its floor of 1/%d: the design allows no more labelings.", total)}
	case asGood == 0:
		test.Notes = []string{fmt.Sprintf("p is at its floor of 1/%d: no permutation did as well, and more of them might lower it.", total)}
	}
	return test
}

func (e *exchange) scheme(confounded bool, nesting folds.Nesting) string {
	words := "labels"
	if confounded && !e.target.IsClass() {
		words = "residuals from the confounds"
	}
	if e.flips != nil {
		words += map[bool]string{true: " renamed", false: " mirrored about their mean"}[e.target.IsClass()]
		words += " in each " + map[bool]string{true: nesting.Block, false: "group"}[nesting.ByBlocks()] + " as a whole"
		if !e.groupsTrade() {
			return words
		}
		words += ", and the means"
	}
	switch {
	case e.flips != nil:
		words += " permuted among groups"
	case e.mixed() && !e.groupsTrade():
		words += " permuted within groups"
	case e.mixed():
		words += " permuted within groups and among whole groups"
	case len(e.target.Kind().Numbers()) > e.groups:
		words += " permuted among whole groups"
	default:
		words += " permuted among samples"
	}
	if e.withinStrata {
		words += " with like confounds"
	}
	if nesting.Blocks != nil {
		words += " within each " + nesting.Block
	}
	if e.withinFolds && (!e.mixed() || e.groupsTrade()) {
		words += " within each fold"
	}
	if e.movesFolds {
		words += ", with the folds made again for each labeling"
	}
	if e.hub != nil {
		words += ", in keeping with their odds given the confounds"
	}
	return words
}
