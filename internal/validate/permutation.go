package validate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/shuffle"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/words"
)

// tie is how near two statistics, which are shares of variance, count as equal.
const tie = 1e-9

// Significance is the largest p, corrected where there are several, that counts as significant.
const Significance = 0.05

// Exchanges says how the labels may be traded, in up to count other labelings.
func (f *Folds) Exchanges(count int, mayFlip bool) (shuffle.Exchanges, error) {
	splits := f.Splits
	if f.Trains != nil {
		splits = f.Dealt
	}
	return shuffle.New(shuffle.Design{Target: f.Target, Nesting: f.Nesting, Confounds: f.Confounds, Splits: splits, IDs: f.Set.IDs, Seed: f.Seed}, count, mayFlip)
}

// Permute repeats the whole validation, tuning included, on up to as many other labelings as its
// folds have Shuffles, which must be some. It returns a test for each numeric target, or one for classes.
func (r Result) Permute(ctx context.Context) ([]data.Permutation, error) {
	trial := r.trials[0]
	gains, err := bestGains(ctx, r.trials)
	if err != nil {
		return nil, err
	}
	tests, statistic := make([]data.Permutation, len(trial.exchanges)), trial.statistic()
	if len(r.trials) > 1 {
		statistic = "largest " + statistic
	}
	for k, own := range gains {
		t := k % len(tests)
		e := trial.exchanges[t]
		test := testGains(trial.Nesting, e, statistic, own, e.WithinUnits())
		if trial.Trains != nil {
			test.Scheme += crossings[k/len(tests)].words
		}
		if test.P > tests[t].P {
			tests[t] = test
		}
	}
	return tests, nil
}

// testGains takes the gain of each labeling, the true one first.
func testGains(nesting folds.Nesting, e *shuffle.Exchange, statistic string, gains []gain, studentise bool) data.Permutation {
	shares, studentised := make([]float64, e.Count+1), make([]float64, e.Count+1)
	for b := range shares {
		shares[b], studentised[b] = gains[b].share, gains[b].studentised
	}
	if !studentise {
		studentised = shares
	}
	return weakerTest(nesting, e, Statistic{statistic, shares}, Statistic{"studentised " + statistic, studentised})
}

// bestGains returns the largest gain that any of some trials has, for each target and labeling.
func bestGains(ctx context.Context, trials []*trial) ([][]gain, error) {
	best, err := trials[0].run(ctx)
	for k := 1; k < len(trials) && err == nil; k++ {
		var gains [][]gain
		gains, err = trials[k].run(ctx)
		for target := range gains {
			for b, g := range gains[target] {
				best[target][b] = gain{max(best[target][b].share, g.share), max(best[target][b].studentised, g.studentised)}
			}
		}
	}
	return best, err
}

// Statistic has a value for each labeling, the true one first.
type Statistic struct {
	Name   string
	Values []float64
}

// Test returns the one with the larger p of two. The second asks whether what the first shows
// holds from one unit to the next, and is the same where shuffles ask that already.
func (f *Folds) Test(e *shuffle.Exchange, plain, acrossUnits Statistic) data.Permutation {
	return weakerTest(f.Nesting, e, plain, acrossUnits)
}

func weakerTest(nesting folds.Nesting, e *shuffle.Exchange, plain, acrossUnits Statistic) data.Permutation {
	test, across := rank(e, plain.Values, plain.Name), rank(e, acrossUnits.Values, acrossUnits.Name)
	if test.P <= Significance && across.P > Significance {
		across.Notes = append(across.Notes, "The features predict the held-out samples better than shuffled ones, but the groups are too few, or too unlike in that, to say so of new groups.")
	}
	if across.P > test.P {
		test = across
	}
	if test.Scheme = e.Scheme(); e.FewLevels() && test.P <= Significance {
		test.Notes = append(test.Notes, fmt.Sprintf("p speaks for the levels of %s at hand. To speak for new ones it would take %d or more.", cmp.Or(nesting.Block, nesting.Group), folds.FewestUnits))
	}
	return test
}

// NullTargets returns up to count other labelings, as Permute would try them if it never
// flipped units. They are exact for exchangeable samples, whatever the distribution.
func (f *Folds) NullTargets(count int) ([]targets.Target, error) {
	all, err := f.Exchanges(count, false)
	if err != nil {
		return nil, err
	}
	targets := make([]targets.Target, all.Count())
	parallel.Each(len(targets), func(_, b int) { targets[b] = all.Target(b + 1) })
	return targets, nil
}

// rank places the first statistic, that of the true labels, among the others.
func rank(e *shuffle.Exchange, statistics []float64, name string) data.Permutation {
	observed, null, asGood := statistics[0], statistics[1:], 0
	for _, statistic := range null {
		if better := observed > statistic+tie; !better { // so a NaN counts against too
			asGood++
		}
	}
	total := len(null) + 1
	test := data.Permutation{P: float64(asGood+1) / float64(total), Count: len(null), Exhaustive: e.Exhaustive, Statistic: name, Observed: observed, Null: null}
	switch {
	case total == 1 && e.Exhaustive:
		test.Notes = []string{"The design allows no other labeling, so the permutation test says nothing."}
	case total < 20 && e.Exhaustive:
		test.Notes = []string{fmt.Sprintf("The design allows only %d labelings, so p cannot reach 0.05; that takes more groups.", total)}
	case total < 20:
		test.Notes = []string{fmt.Sprintf("With %s p cannot reach 0.05; raise --permutations.", words.Count(len(null), "permutation"))}
	case e.Exhaustive && test.P > Significance && slices.Max(null) < observed+1e-4:
		test.Notes = []string{fmt.Sprintf("No labeling did better than the true one, but the design allows only %d, and some tie with it, so p cannot reach 0.05; that takes more groups.", total)}
	case asGood == 0 && e.Exhaustive:
		test.Notes = []string{fmt.Sprintf("p is at its floor of 1/%d: the design allows no more labelings.", total)}
	case asGood == 0:
		test.Notes = []string{fmt.Sprintf("p is at its floor of 1/%d: no permutation did as well, and more of them might lower it.", total)}
	}
	return test
}
