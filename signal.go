package sigspace

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/folds"
	"example.org/sigspace/gram"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/provenance"
	"example.org/sigspace/novelty"
	"example.org/sigspace/prep"
)

const leastSamples = 3

var errNoFiniteFeature = errors.New("no feature has a finite value in every sample; `sigspace inspect` names the samples that lack most, which --where can drop")

// signalSpace is a set reduced to its Gram matrix: the start of every analysis.
type signalSpace struct {
	*gram.Gram
	set        *Set
	values     data.Source    // the set's, prepared
	groups     *design.Groups // with duplicates joined
	duplicates [][]int
	summary    Summary // of what was read
}

// checkSize refuses a set that signal space cannot hold, before any work.
func checkSize(set *Set) error {
	if set.Source == nil {
		return errClosed
	}
	switch samples, _ := set.Source.Dims(); {
	case samples < leastSamples:
		return fmt.Errorf("validation needs at least %d samples, and there are %d; add samples, or widen --where", leastSamples, samples)
	case samples > data.MaxSamples:
		return fmt.Errorf("there are %d samples, and signal space holds at most %d; keep fewer with --where", samples, data.MaxSamples)
	}
	return nil
}

// newSignalSpace reduces a set. Earlier, if not nil, is the Gram matrix of its
// leading samples, which need not be multiplied again.
func newSignalSpace(ctx context.Context, set *Set, groups *design.Groups, ssm bool, earlier *gram.Gram) (s *signalSpace, err error) {
	s = &signalSpace{set: set, values: set.Source}
	if ssm {
		extent, err := data.Survey(ctx, set.Source)
		if err != nil {
			return nil, err
		}
		if s.values, err = prep.Subprofiles(ctx, set, extent.Finite); err != nil {
			return nil, err
		}
	}
	if earlier != nil {
		s.Gram, err = gram.Extend(ctx, earlier, s.values)
	} else {
		s.Gram, err = gram.Compute(ctx, s.values)
	}
	if err != nil {
		return nil, err
	}
	if err := s.checkValues(); err != nil {
		return nil, err
	}
	s.duplicates = gram.Duplicates(s.G)
	if s.groups = groups.Join(s.duplicates); len(s.groups.Names) < 2 {
		return nil, fmt.Errorf("samples %s are identical, and such copies link all the groups, so none can be held out; remove the copies", s.list(s.duplicates[0]))
	}
	s.summary = describeSet(set, groups, s.Mean)
	s.noteDuplicates()
	return s, nil
}

func (s *signalSpace) checkValues() error {
	switch swamping := gram.Swamping(s.G); {
	case !slices.Contains(usable(s.Mean), true):
		return errNoFiniteFeature
	case s.G.Trace() <= 0:
		return errors.New("all samples are identical, so there is nothing to learn from; check the files and the mask")
	case swamping >= 0:
		return fmt.Errorf("sample %s is over 100,000 times farther from the others than they are from each other, which drowns them in rounding; look for a fill value or a wrong unit in it, or drop it with --where", s.list([]int{swamping}))
	}
	return nil
}

// usable says which features a Gram matrix with this mean is made from.
func usable(mean []float64) []bool {
	flags := make([]bool, len(mean))
	for j, v := range mean {
		flags[j] = !math.IsNaN(v)
	}
	return flags
}

// describeSet starts the summary of an analysis whose feature means are mean.
func describeSet(set *Set, groups *design.Groups, mean []float64) Summary {
	features := data.Count(usable(mean))
	summary := Summary{
		Samples: len(set.IDs), Features: features, FeaturesLeftOut: len(mean) - features,
		Precision: "float64", Maps: map[string][]string{}, Notes: slices.Clone(set.Omissions),
	}
	if groups.Column != "" {
		summary.Groups = len(groups.Names)
	}
	if summary.FeaturesLeftOut > 0 {
		summary.note("Left out %d of %d features that are not finite in every sample; their weights are 0.", summary.FeaturesLeftOut, len(mean))
	}
	return summary
}

func (s *signalSpace) noteDuplicates() {
	const named = 3
	for i, copies := range s.duplicates {
		s.summary.Duplicates = append(s.summary.Duplicates, data.Pick(s.set.IDs, copies))
		if i < named {
			s.summary.note("Samples %s are identical: duplicates count as one group.", s.list(copies))
		}
	}
	if more := len(s.duplicates) - named; more > 0 {
		s.summary.note("The summary lists %d more sets of duplicates.", more)
	}
}

// list names samples for a message.
func (s *signalSpace) list(samples []int) string { return data.List(data.Pick(s.set.IDs, samples)) }

// newResult draws the dual coefficients back into weights and calibrates the
// alarm. What is particular to the analysis is left to the caller.
func (s *signalSpace) newResult(ctx context.Context, asked request, dual *data.Matrix) (*Result, error) {
	weights, err := gram.Back(ctx, s.values, s.Gram, dual)
	if err != nil {
		return nil, err
	}
	leftOut, err := novelty.LeaveOut(ctx, s.G, folds.Members(s.G.Rows, s.groups.Of))
	if err != nil {
		return nil, err
	}
	record, err := provenance.Of(ctx, s.set, asked.columns())
	if err != nil {
		return nil, err
	}
	r := &Result{Summary: s.summary, Model: &Model{training: s.set, saved: saved{
		request: asked, Space: s.set.Space, Training: record, Groups: s.groups.Of, Alarm: novelty.Calibration{LeftOut: leftOut, Groups: s.groups.Of}, Rounding: s.Rounding,
		mean: s.Mean, weights: weights, gram: s.G,
	}}, ids: s.set.IDs, files: data.Files(s.set.Origins)}
	r.Summary.Seed = asked.study().Seed
	if s.Single() {
		r.Summary.Precision = "float32"
	}
	if outliers := novelty.NewAlarm(r.Model.saved.Alarm).Outliers; outliers != nil {
		r.Summary.Outliers = data.Pick(s.set.IDs, outliers)
		r.Summary.note("Outliers, far from all other training samples: %s. They are learned from, so check them.", s.list(outliers))
	}
	r.Summary.Notes = append(r.Summary.Notes, r.Model.AlarmNotes()...)
	return r, nil
}
