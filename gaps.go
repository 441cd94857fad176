package sigspace

import (
	"context"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/words"
)

// sampleGaps counts each sample's gaps in those of the gappy features that are used.
// It also returns how many those are.
func sampleGaps(ctx context.Context, set *Set, gappy []int, used []bool) (gaps []int, features int, err error) {
	gappy = slices.DeleteFunc(slices.Clone(gappy), func(j int) bool { return !used[j] })
	extent, err := data.Survey(ctx, data.Columns(set.Source, gappy))
	return extent.Gaps, len(gappy), err
}

// reportGaps says how much of the used features is filled in, and names the samples
// that lack most. It returns each sample's number of gaps.
func (s *study) reportGaps(ctx context.Context, summary *Summary, gappy []int, used []bool) ([]int, error) {
	gaps, features, err := sampleGaps(ctx, s.set, gappy, used)
	if err != nil || features == 0 {
		return gaps, err
	}
	total, fill := 0, "the mean of each fold's training samples"
	for _, count := range gaps {
		total += count
	}
	if s.chain.Imputes() {
		fill = "--prep impute, from each fold's training samples"
	}
	summary.note("Filled %s (%.2g%%) in %s by %s. The samples that lack most: %s.", words.Count(total, "missing value"),
		100*float64(total)/float64(len(gaps)*summary.Features), words.Count(features, "feature"), fill, words.Largest(s.set.IDs, gaps))

	// A sample stands out if it lacks a tenth of the features more than twice what a typical one does.
	usual := 2*slices.Sorted(slices.Values(gaps))[len(gaps)/2] + max(2, summary.Features/10)
	if worst := slices.DeleteFunc(data.Indices(len(gaps)), func(i int) bool { return gaps[i] <= usual }); len(worst) > 0 {
		summary.worry("Far more is missing in %s than in the other samples: up to %d of the %d features. They are learned from and scored as filled in, which can lower the score; mend them, or drop them with --where.",
			s.list(worst), slices.Max(gaps), summary.Features)
	}
	return gaps, nil
}

// recordGaps keeps in a model, which has its main predictor, the most of that
// predictor's features that a sample of its training set lacks.
func (s *saved) recordGaps(ctx context.Context, set *Set, gappy []int) error {
	gaps, _, err := sampleGaps(ctx, set, gappy, s.Main.Used())
	s.MostMissing = slices.Max(gaps)
	return err
}

// gapLimit is the most of the model's features that a new sample may lack: half as
// many again as in training, where the score was measured, but 1% at least, and at
// most halfway from there to all.
func (s *saved) gapLimit() int {
	used := countUsable(s.Main.Mean)
	return max(used/100, min(3*s.MostMissing/2, (s.MostMissing+used)/2))
}
