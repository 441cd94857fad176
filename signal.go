package sigspace

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/folds"
	"example.org/sigspace/gram"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/provenance"
	"example.org/sigspace/novelty"
)

const leastSamples = 3

// signalSpace is a set reduced to its Gram matrix: the start of every analysis.
type signalSpace struct {
	*gram.Gram
	set        *Set
	features   int            // that are finite in every sample
	groups     *design.Groups // with duplicates joined
	duplicates [][]int
	notes      []string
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

func newSignalSpace(ctx context.Context, set *Set, groups *design.Groups) (*signalSpace, error) {
	g, err := gram.Compute(ctx, set.Source)
	if err != nil {
		return nil, err
	}
	s := &signalSpace{Gram: g, set: set, features: countFinite(g.Mean), duplicates: gram.Duplicates(g.G), notes: slices.Clone(set.Omissions)}
	if err := s.checkValues(); err != nil {
		return nil, err
	}
	if s.groups = groups.Join(s.duplicates); len(s.groups.Names) < 2 {
		return nil, fmt.Errorf("samples %s are identical, and such copies link all the groups, so none can be held out; remove the copies", s.list(s.duplicates[0]))
	}
	s.noteDuplicates()
	return s, nil
}

func (s *signalSpace) checkValues() error {
	leftOut, swamping := len(s.Mean)-s.features, gram.Swamping(s.G)
	switch {
	case s.features == 0:
		return errors.New("no feature has a finite value in every sample; `sigspace inspect` names the samples that lack most, which --where can drop")
	case s.G.Trace() <= 0:
		return errors.New("all samples are identical, so there is nothing to learn from; check the files and the mask")
	case swamping >= 0:
		return fmt.Errorf("sample %s is over 100,000 times farther from the others than they are from each other, which drowns them in rounding; look for a fill value or a wrong unit in it, or drop it with --where", s.list([]int{swamping}))
	case leftOut > 0:
		s.notes = append(s.notes, fmt.Sprintf("Left out %d of %d features that are not finite in every sample; their weights are 0.", leftOut, len(s.Mean)))
	}
	return nil
}

func (s *signalSpace) noteDuplicates() {
	const named = 3
	for _, copies := range s.duplicates[:min(named, len(s.duplicates))] {
		s.notes = append(s.notes, fmt.Sprintf("Samples %s are identical, and count as one group.", s.list(copies)))
	}
	if more := len(s.duplicates) - named; more > 0 {
		s.notes = append(s.notes, fmt.Sprintf("So are %d more sets of samples.", more))
	}
}

// list names samples for a message.
func (s *signalSpace) list(samples []int) string { return data.List(data.Pick(s.set.IDs, samples)) }

// newModel draws the dual coefficients back into weights and calibrates the alarm.
func (s *signalSpace) newModel(ctx context.Context, dual *data.Matrix) (*Model, error) {
	weights, err := gram.Back(ctx, s.set.Source, s.Gram, dual)
	if err != nil {
		return nil, err
	}
	leftOut, err := novelty.LeaveOut(ctx, s.G, folds.Members(s.G.Rows, s.groups.Of))
	if err != nil {
		return nil, err
	}
	record, err := provenance.Of(ctx, s.set)
	if err != nil {
		return nil, err
	}
	return &Model{training: s.set, saved: saved{
		Space: s.set.Space, Training: record, Groups: s.groups.Of, LeftOut: leftOut,
		mean: s.Mean, weights: weights, gram: s.G,
	}}, nil
}
