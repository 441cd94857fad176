package data_test

import (
	"slices"
	"testing"

	"example.org/sigspace/data"
)

func TestLevelsAreInNaturalOrder(t *testing.T) {
	for _, want := range [][]string{{"-2", "-1", "0.25", "0.5", "10"}, {"s", "s01", "s1", "s2", "s2b", "s10", "été"}} {
		names := slices.Concat(want, want)
		slices.Reverse(names)
		levels, indices := data.Levels(names)
		if !slices.Equal(levels, want) || !slices.Equal(data.Pick(levels, indices), names) {
			t.Errorf("levels %q and indices %v, want %q", levels, indices, want)
		}
	}
}
