package sigspace

import (
	"context"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

const leastSamples = 3

// study is a prepared set and its design: what is learned, if anything, and how
// it is validated.
type study struct {
	*prepared
	asked     request
	groups    *design.Groups
	confounds []design.Confound
	target    targets.Target // nil without one, as is plan
	folds     design.Folds
	plan      *design.Plan
	inferred  bool  // the groups follow from the folds, and were not asked for
	unscored  []int // samples that lack too much to be predicted
}

// readStudy prepares a set, and finds what is wrong with its sheet before the costly work starts.
func readStudy(ctx context.Context, raw *Set, asked request) (s *study, err error) {
	options := asked.study()
	s = &study{asked: asked}
	if s.prepared, err = prepare(ctx, raw, options.Prep); err != nil {
		return nil, err
	}
	if samples := len(s.set.IDs); samples < leastSamples {
		return nil, fmt.Errorf("validation needs at least %d samples, and there are %d; add samples, or widen --where", leastSamples, samples)
	}
	s.folds, _ = design.ParseFolds(options.Folds, options.Seed)
	if options.Target != "" {
		if s.target, err = targets.Read(s.set.Sheet, list(options.Target), options.Task); err != nil {
			return nil, err
		}
	}
	if err := s.readGroups(options); err != nil {
		return nil, err
	}
	if s.confounds, err = design.ReadConfounds(s.set.Sheet, list(options.Confounds), s.groups); err != nil || s.target.Names == nil {
		return s, err
	}
	return s, s.makePlan()
}

func (s *study) makePlan() (err error) {
	if s.plan, err = design.NewPlan(s.set.Sheet, s.target, s.groups, s.folds); err != nil {
		return err
	}
	return design.Stratify(&s.plan.Nesting, s.set.Sheet, s.confounds)
}

// newResult starts the result of a study whose features have the given means.
func (s *study) newResult(mean []float64) *Result {
	options, features := s.asked.study(), countUsable(mean)
	r := &Result{
		Summary: Summary{
			Samples: len(s.set.IDs), Features: features, FeaturesLeftOut: len(mean) - features,
			Prep: options.Prep, Confounds: s.confounds, Seed: options.Seed, Precision: "float64", Maps: map[string][]string{},
		},
		Model: &Model{training: s.raw, saved: saved{
			request: s.asked, Space: s.raw.Space, Features: len(mean), Confounds: s.confounds, unusable: s.unusable,
		}},
		Maps: map[string]Maps{}, Space: s.set.Space, IDs: s.set.IDs, sheet: s.set.Sheet, mean: s.underlay(mean), files: data.Files(s.raw.Origins),
	}
	r.Summary.Notes = append(r.Summary.Notes, s.raw.Omissions...)
	s.describeGroups(&r.Summary)
	if tell := r.Summary.note; r.Summary.FeaturesLeftOut > 0 {
		if 10*r.Summary.FeaturesLeftOut > len(mean) {
			tell = r.Summary.worry
		}
		tell("Left out %d of %d features that too few samples have a value for; their weights are 0.", r.Summary.FeaturesLeftOut, len(mean))
	}
	return r
}

// underlay returns what maps are shown with: the mean, but for images that
// preparation may have robbed of their anatomy, the mean of a few raw ones.
func (p *prepared) underlay(mean []float64) []float64 {
	if p.chain.Empty() || p.set.Space.Grid == nil {
		return mean
	}
	var block data.Block
	samples := spreadOut(len(p.raw.IDs), 8)
	if data.Choose(p.raw.Source, samples).Read(&block, data.Span{Hi: len(samples)}, data.Span{Hi: len(mean)}) != nil {
		return mean // the analysis will meet the same error, and report it
	}
	rows := linalg.New(len(samples), len(mean))
	for i := range samples {
		block.Row(rows.Row(i), i)
	}
	return rows.ColMeans()
}

// keepTogether names sets of identical samples, and makes each one group. Our own
// folds are made again; folds that the user chose are left as they are.
func (s *study) keepTogether(summary *Summary, duplicates [][]int) (err error) {
	if duplicates == nil {
		return nil
	}
	const named = 3
	for i, copies := range duplicates {
		summary.Duplicates = append(summary.Duplicates, data.Pick(s.set.IDs, copies))
		if i < named {
			summary.worry("Samples %s are identical: duplicates count as one group.", s.list(copies))
		}
	}
	if more := len(duplicates) - named; more > 0 {
		summary.note("The summary lists %d more sets of duplicates.", more)
	}
	switch s.groups = s.groups.Join(duplicates); {
	case len(s.groups.Names) < 2:
		return fmt.Errorf("samples %s are identical, and such copies link all the groups, so none can be held out; remove the copies", s.list(duplicates[0]))
	case s.plan == nil:
	case s.folds.Column == "" || !slices.ContainsFunc(duplicates, s.plan.Cuts):
		err = s.makePlan()
	default:
		summary.Warnings = append(summary.Warnings, fmt.Sprintf(
			"The score is optimistic: column %s puts the identical samples %s in different folds. Drop a copy, or leave out --folds.",
			s.folds.Column, s.list(duplicates[slices.IndexFunc(duplicates, s.plan.Cuts)])))
	}
	return err
}

// list names samples for a message.
func (s *study) list(samples []int) string { return data.List(data.Pick(s.set.IDs, samples)) }
