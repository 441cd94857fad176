package sigspace

import (
	"context"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/modelfile"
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

	s.judgeGappiest(summary, gaps)
	return gaps, nil
}

// judgeGappiest names the samples that lack far more than the others. If they are a few
// accidents, a model answers for none like them, and so they are no part of its score.
func (s *study) judgeGappiest(summary *Summary, gaps []int) {
	// A sample stands out if it lacks a tenth of the features more than twice what a typical one does.
	sorted := slices.Sorted(slices.Values(gaps))
	usual := 2*sorted[len(gaps)/2] + max(2, summary.Features/10)
	worst := slices.DeleteFunc(data.Indices(len(gaps)), func(i int) bool { return gaps[i] <= usual })
	if len(worst) == 0 {
		return
	}
	fate, others := "They are learned from and scored as filled in, which can lower the score", len(gaps)-len(worst)
	if s.Target.Names != nil && len(worst) <= max(1, len(gaps)/20) && sorted[others] > modelfile.GapLimit(sorted[others-1], summary.Features) {
		s.Unscored, summary.Unscored = worst, data.Pick(s.set.IDs, worst)
		fate = "They are learned from as filled in, but not scored, since predict gives no answer for a sample that lacks so much"
	}
	summary.worry("Far more is missing in %s than in the other samples: up to %d of the %d features. %s; mend them, or drop them with --where.",
		s.list(worst), slices.Max(gaps), summary.Features, fate)
}

// recordGaps keeps in a model, which has its main predictor, the most of that
// predictor's features that a scored sample lacks.
func (s *study) recordGaps(ctx context.Context, model *modelfile.Model, gappy []int) error {
	gaps, _, err := sampleGaps(ctx, s.set, gappy, model.Main.Used())
	if err != nil {
		return err
	}
	for _, i := range s.Unscored {
		gaps[i] = 0
	}
	model.MostMissing = slices.Max(gaps)
	return nil
}
