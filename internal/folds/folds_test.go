package folds_test

import (
	"slices"
	"testing"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/oracle"
)

func foldOfEach(t *testing.T, samples int, splits []folds.Split) []int {
	t.Helper()
	foldOf := slices.Repeat([]int{-1}, samples)
	for fold, split := range splits {
		if all := slices.Sorted(slices.Values(slices.Concat(split.Train, split.Test))); len(split.Test) == 0 || !slices.Equal(all, data.Indices(samples)) {
			t.Fatalf("fold %d is no split of the samples: %v", fold, split)
		}
		for _, i := range split.Test {
			if foldOf[i] >= 0 {
				t.Fatalf("sample %d is held out twice", i)
			}
			foldOf[i] = fold
		}
	}
	if slices.Contains(foldOf, -1) {
		t.Fatal("a sample is never held out")
	}
	return foldOf
}

func TestStratifiedKeepsGroupsWholeAndClassesPresentInAnyOrder(t *testing.T) {
	for seed := range 200 {
		random := oracle.Random(seed)
		k, classes := 2+random.IntN(5), 2+random.IntN(3)
		var groups, labels []int
		for class := range classes {
			for group := range k + random.IntN(8) {
				for range 1 + random.IntN(6) {
					groups, labels = append(groups, 100*class+group), append(labels, class)
				}
			}
		}
		n := len(groups)
		splits := folds.Inner(n, groups, labels, k, uint64(seed))
		foldOf := foldOfEach(t, n, splits)
		for i := 1; i < n; i++ {
			if groups[i] == groups[i-1] && foldOf[i] != foldOf[i-1] {
				t.Fatalf("seed %d: group %d is cut", seed, groups[i])
			}
		}
		for _, split := range splits {
			if present := slices.Compact(data.Pick(labels, split.Test)); len(present) != classes {
				t.Fatalf("seed %d: fold %s has only classes %v", seed, split.Name, present)
			}
		}
		order := random.Perm(n)
		shuffled := foldOfEach(t, n, folds.Inner(n, data.Pick(groups, order), data.Pick(labels, order), k, uint64(seed)))
		if !slices.Equal(shuffled, data.Pick(foldOf, order)) {
			t.Fatalf("seed %d: the folds depend on the order of the samples", seed)
		}
	}
}

func TestASingleGroupIsTunedOnItsSamples(t *testing.T) {
	splits := folds.Inner(3, []int{7, 7, 7}, nil, 5, 0)
	if foldOfEach(t, 3, splits); len(splits) != 3 {
		t.Errorf("%d folds, want 3", len(splits))
	}
}
