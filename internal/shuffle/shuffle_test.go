package shuffle_test

import (
	"slices"
	"testing"

	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/shuffle"
	"example.org/sigspace/internal/targets"
)

const samples = 48

func each[T any](value func(sample int) T) []T {
	values := make([]T, samples)
	for i := range values {
		values[i] = value(i)
	}
	return values
}

func TestGroupsStayWholeAndLabelsInTheirBlock(t *testing.T) {
	nesting := folds.Nesting{Groups: each(func(i int) int { return i / 3 }), Blocks: each(func(i int) int { return i / 24 })}
	for name, target := range map[string]targets.Target{
		"classes":    {Labels: each(func(i int) int { return i/24 + i/3%2 }), Classes: 3},
		"continuous": {Values: linalg.Wrap(samples, 1, each(func(i int) float64 { return float64(i / 3) }))},
	} {
		all, truth := oracle.Must(shuffle.New(shuffle.Design{Target: target, Nesting: nesting, Seed: 1}, 20, true)), target.Kind().Numbers()
		for labeling := range 1 + all.Count() {
			labels := all.Target(labeling).Kind().Numbers()
			if slices.Equal(labels, truth) != (labeling == 0) {
				t.Errorf("%s: labeling %d is %v", name, labeling, labels)
			}
			for _, members := range folds.Members(samples, nesting.Groups) {
				if !folds.Uniform(members, labels) {
					t.Errorf("%s: labeling %d splits the group %v", name, labeling, members)
				}
			}
			slices.Sort(labels[:24])
			slices.Sort(labels[24:])
			oracle.Near(t, name, labels, slices.Sorted(slices.Values(truth)), 1e-9)
		}
	}
}

func TestStreamTradesUniformGroupsAndShufflesWithinMixedOnes(t *testing.T) {
	groups := each(func(i int) int { return i / 4 })
	truth := each(func(i int) int { return max(groups[i], i*(i/24)) }) // six groups are uniform
	next := shuffle.Stream(truth, groups, 1)
	for range 20 {
		labels := slices.Clone(next())
		if slices.Equal(labels[:24], truth[:24]) || slices.Equal(labels[24:], truth[24:]) {
			t.Errorf("%v is not shuffled throughout", labels)
		}
		for g, members := range folds.Members(samples, groups) {
			if slices.Sort(labels[4*g:][:4]); folds.Uniform(members, labels) != (g < 6) {
				t.Errorf("group %d is changed in %v", g, labels)
			}
		}
		if slices.Sort(labels[:24]); !slices.Equal(labels, truth) {
			t.Errorf("labels have left their sets: %v", labels)
		}
	}
}
