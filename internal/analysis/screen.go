package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/provenance"
	"example.org/sigspace/internal/words"
)

// screen returns the design in the light of the samples' values: their gaps and their
// duplicates. It fails if nothing can be learned from them.
func (s Planned) screen(ctx context.Context, g *gram.Gram) (d design.Design, err error) {
	d, features := s.Design, gram.CountUsable(g.Mean)
	if features == 0 {
		return d, prep.ErrNoFeatureLeft
	}
	if leftOut, gravity := len(g.Mean)-features, words.Remark; leftOut > 0 {
		if 10*leftOut > len(g.Mean) {
			gravity = words.Worry
		}
		d.Notes = d.Notes.With(gravity, "Left out %d of %d features that too few samples have a value for%s.", leftOut, len(g.Mean),
			words.If(s.Request.Analysis.Searches(), "", "; their weights are 0"))
	}
	if !s.Counts { // a blend takes their logarithms itself
		counts, err := s.Request.Chain.CountNotes(ctx, s.Raw)
		if err != nil {
			return d, err
		}
		for _, note := range counts {
			d.Notes = d.Notes.With(words.Worry, "%s", note)
		}
	}
	gaps, gappy, err := s.countGaps(ctx, g, gram.Usable(g.Mean))
	if err != nil {
		return d, err
	}
	if gappy > 0 {
		d = s.withGaps(d, gaps, gappy, features)
	}
	if s.tall() {
		duplicates, err := provenance.Duplicates(ctx, s.Set.Source)
		if err != nil {
			return d, err
		}
		return d.WithDuplicates(s.Set, duplicates, "")
	}
	if err := cmp.Or(s.checkValues(ctx, g, gaps), s.checkMemory(ctx, g.Gappy != nil)); err != nil { // only now are the gaps known
		return d, err
	}
	if d, err = d.WithDuplicates(s.Set, gram.Duplicates(g.G), ""); err != nil || g.Blocks == nil {
		return d, err
	}
	return s.withDuplicatesInBlocks(d, g.Blocks)
}

// checkValues reports samples that nothing can be learned from, given their Gram matrix and each one's gaps.
func (s Planned) checkValues(ctx context.Context, g *gram.Gram, gaps []int) error {
	features := gram.CountUsable(g.Mean)
	switch swamping, blank := gram.Swamping(g.G), slices.Index(gaps, features); {
	case g.G.Trace() <= 0: // or their differences vanish when squared
		extent, err := data.Survey(ctx, s.Set.Source)
		return cmp.Or(err, checkSpread(extent.Max-extent.Min), errors.New("all samples are identical, so there is nothing to learn from; check the files and the mask"))
	case swamping >= 0:
		return fmt.Errorf("sample %s is over 100,000 times farther from the others than they are from each other, which drowns them in rounding; look for a fill value or a wrong unit in it, or drop it with --where", data.Quote(s.Set.IDs[swamping]))
	case blank >= 0:
		return fmt.Errorf("sample %s has no finite value for any of the %d features, or too few for --prep; mend it, or drop it with --where", data.Quote(s.Set.IDs[blank]), features)
	}
	return checkSpread(math.Sqrt(gram.Scale(g.G)) / math.Sqrt(float64(features)))
}

// widestScale bounds the spread of the values, and its inverse. Within it, the fourth powers that
// learners take stay far inside float64, and coordinates and maps inside float32.
const widestScale = 1e30

// checkSpread refuses values whose unit could change a score.
func checkSpread(spread float64) error {
	if spread > widestScale || spread > 0 && spread < 1/widestScale {
		return fmt.Errorf("the values vary by about %.0e, and only a scale from %g to %g is safe to compute with; change their unit by a power of ten, and write missing values as NaN",
			spread, 1/widestScale, widestScale)
	}
	return nil
}

// countGaps counts each sample's gaps in the features that are used, and those features that have any.
func (s Planned) countGaps(ctx context.Context, g *gram.Gram, used []bool) (gaps []int, features int, err error) {
	gappy := slices.DeleteFunc(slices.Clone(g.Gappy), func(j int) bool { return !used[j] })
	extent, err := data.Survey(ctx, data.Columns(s.Set.Source, gappy))
	return extent.Gaps, len(gappy), err
}

// withGaps says how much is filled in, and names the samples that lack far more than the others. If
// they are a few accidents, a model answers for none like them, and so they are no part of its score.
func (s Planned) withGaps(d design.Design, gaps []int, gappy, features int) design.Design {
	total, fill := 0, "the mean of each fold's training samples"
	for _, count := range gaps {
		total += count
	}
	if d.Filled = total; s.Request.Chain.Imputes() {
		fill = "--prep impute, from each fold's training samples"
	}
	d.Notes = d.Notes.With(words.Remark, "Filled %s (%.2g%%) in %s by %s. The samples that lack most: %s.", words.Count(total, "missing value"),
		100*float64(total)/float64(len(gaps)*features), words.Count(gappy, "feature"), fill, words.Largest(s.Set.IDs, gaps))

	// A sample stands out if it lacks a tenth of the features more than twice what a typical one does.
	sorted := slices.Sorted(slices.Values(gaps))
	usual := 2*sorted[len(gaps)/2] + max(2, features/10)
	worst := slices.DeleteFunc(data.Indices(len(gaps)), func(i int) bool { return gaps[i] <= usual })
	if len(worst) == 0 {
		return d
	}
	fate, others := "They are learned from and scored as filled in, which can lower the score", len(gaps)-len(worst)
	if d.Plan != nil && len(worst) <= max(1, len(gaps)/20) && sorted[others] > modelfile.GapLimit(sorted[others-1], features) {
		d.Unscored = worst
		fate = "They are learned from as filled in, but not scored, since predict gives no answer for a sample that lacks so much"
	}
	d.Notes = d.Notes.With(words.Worry, "Far more is missing in %s than in the other samples: up to %d of the %d features. %s; mend them, or drop them with --where.",
		data.List(data.Pick(s.Set.IDs, worst)), slices.Max(gaps), features, fate)
	return d
}
