package validate

import (
	"context"
	"fmt"
	"slices"

	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/learn"
)

// tie is how near two statistics, which are shares of variance, count as equal.
const tie = 1e-9

// Permutation is the outcome of a permutation test of one target.
type Permutation struct {
	P          float64   `json:"p"`
	Count      int       `json:"count"` // of labelings other than the true one
	Exhaustive bool      `json:"exhaustive"`
	Scheme     string    `json:"scheme"`    // in words
	Statistic  string    `json:"statistic"` // in words; higher is better
	Observed   float64   `json:"observed"`
	Null       []float64 `json:"-"` // the statistic of each other labeling
	Notes      []string  `json:"-"`
}

// Permute repeats the whole validation, tuning included, on up to count other
// labelings. It returns a test for each numeric target, or one for classes.
// Stratified says that the folds were made from the true labels.
func (j Job) Permute(ctx context.Context, count int, stratified bool) ([]Permutation, error) {
	all, err := j.exchanges(count, stratified)
	if err != nil {
		return nil, err
	}
	trial := j.newTrial(all)
	statistics, err := trial.run(ctx)
	if err != nil {
		return nil, err
	}
	tests := make([]Permutation, len(all))
	for t, e := range all {
		own := statistics.Col(t)
		tests[t] = e.judge(own[0], own[1:e.count+1])
		tests[t].Scheme, tests[t].Statistic = e.scheme(j.Confounds != nil), trial.statistic()
	}
	return tests, nil
}

// NullTargets returns the labelings that Permute tries, without the true one.
func (j Job) NullTargets(count int, stratified bool) ([]learn.Target, error) {
	all, err := j.exchanges(count, stratified)
	if err != nil {
		return nil, err
	}
	targets := make([]learn.Target, all.count())
	parallel.Each(len(targets), func(_, b int) { targets[b] = all.target(b + 1) })
	return targets, nil
}

func (e *exchange) judge(observed float64, null []float64) Permutation {
	asGood := 0
	for _, statistic := range null {
		if better := observed > statistic+tie; !better { // so a NaN counts against too
			asGood++
		}
	}
	total := len(null) + 1
	test := Permutation{P: float64(asGood+1) / float64(total), Count: len(null), Exhaustive: e.exhaustive, Observed: observed, Null: null}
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

func (e *exchange) scheme(confounded bool) string {
	words := "labels"
	if confounded && !e.target.IsClass() {
		words = "residuals from the confounds"
	}
	whole := slices.ContainsFunc(e.slots, func(s slot) bool { return s.whole })
	mixed := slices.ContainsFunc(e.slots, func(s slot) bool { return !s.whole })
	switch {
	case !whole:
		words += " permuted within groups"
	case mixed:
		words += " permuted within groups that have several, and among the other groups"
	case slices.ContainsFunc(e.slots, func(s slot) bool { return len(s.samples) > 1 }):
		words += " permuted among whole groups"
	default:
		words += " permuted among samples"
	}
	if e.withinFolds {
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
