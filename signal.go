package sigspace

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/gram"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/prep"
	"example.org/sigspace/validate"
)

var errNoFiniteFeature = errors.New("no feature has a finite value in every sample; `sigspace inspect` names the samples that lack most, which --where can drop")

// signalSpace is a study reduced to its Gram matrix, with the result that grows from it.
type signalSpace struct {
	*study
	samples *validate.Samples
	result  *Result
	easel   *validate.Easel
	heldOut []heldOutFold // by split of the plan
}

// newSignalSpace reduces a study's samples, also after each chain of views.
// Earlier, if not nil, is the Gram matrix of the leading samples, which need not
// be multiplied again.
func newSignalSpace(ctx context.Context, study *study, views []string, earlier *gram.Gram) (*signalSpace, error) {
	g, err := reduce(ctx, study.set, earlier)
	if err != nil {
		return nil, err
	}
	s := &signalSpace{study: study, result: study.newResult(g.Mean)}
	if err := s.keepTogether(gram.Duplicates(g.G)); err != nil {
		return nil, err
	}
	recipe := validate.Recipe{Prep: s.chain}
	if recipe.Confounds, err = design.Encode(s.set.Sheet, s.confounds); err != nil {
		return nil, err
	}
	if recipe.Views, err = parseViews(views); err != nil {
		return nil, err
	}
	s.result.Model.saved.Views = views
	if s.samples, err = validate.NewSamples(ctx, s.set, g, recipe, s.groups.Of, s.asked.study().Seed); err != nil {
		return nil, err
	}
	s.easel = validate.NewEasel(s.samples.Plain)
	return s, nil
}

func parseViews(views []string) (chains []prep.Chain, err error) {
	chains = make([]prep.Chain, len(views))
	for v, steps := range views {
		if chains[v], err = prep.Parse(steps); err != nil {
			return nil, err
		}
	}
	return chains, nil
}

// reduce returns the Gram matrix of a set, unless nothing can be learned from it.
func reduce(ctx context.Context, set *Set, earlier *gram.Gram) (g *gram.Gram, err error) {
	switch samples := len(set.IDs); {
	case samples > data.MaxSamples:
		err = fmt.Errorf("there are %d samples, and signal space holds at most %d; keep fewer with --where", samples, data.MaxSamples)
	case earlier != nil:
		g, err = gram.Extend(ctx, earlier, set.Source)
	default:
		g, err = gram.Compute(ctx, set.Source)
	}
	if err != nil {
		return nil, err
	}
	switch swamping := gram.Swamping(g.G); {
	case countUsable(g.Mean) == 0:
		return nil, errNoFiniteFeature
	case g.G.Trace() <= 0:
		return nil, errors.New("all samples are identical, so there is nothing to learn from; check the files and the mask")
	case swamping >= 0:
		return nil, fmt.Errorf("sample %s is over 100,000 times farther from the others than they are from each other, which drowns them in rounding; look for a fill value or a wrong unit in it, or drop it with --where", data.Quote(set.IDs[swamping]))
	}
	return g, nil
}

func countUsable(mean []float64) int { return data.Count(gram.Usable(mean)) }

// keepTogether names sets of identical samples, and makes each one group. Our own
// folds are made again; folds that the user chose are left as they are.
func (s *signalSpace) keepTogether(duplicates [][]int) (err error) {
	if duplicates == nil {
		return nil
	}
	const named = 3
	summary := &s.result.Summary
	for i, copies := range duplicates {
		summary.Duplicates = append(summary.Duplicates, data.Pick(s.set.IDs, copies))
		if i < named {
			summary.note("Samples %s are identical: duplicates count as one group.", s.list(copies))
		}
	}
	if more := len(duplicates) - named; more > 0 {
		summary.note("The summary lists %d more sets of duplicates.", more)
	}
	switch s.groups = s.groups.Join(duplicates); {
	case len(s.groups.Names) < 2:
		return fmt.Errorf("samples %s are identical, and such copies link all the groups, so none can be held out; remove the copies", s.list(duplicates[0]))
	case s.plan == nil:
	case s.folds.Column == "":
		s.plan, err = design.NewPlan(s.set.Sheet, s.target, s.groups, s.folds)
	default:
		if cut := slices.IndexFunc(duplicates, s.plan.Cuts); cut >= 0 {
			summary.Warnings = append(summary.Warnings, fmt.Sprintf(
				"The score is optimistic: column %s puts the identical samples %s in different folds. Drop a copy, or leave out --folds.", s.folds.Column, s.list(duplicates[cut])))
		}
	}
	return err
}

// list names samples for a message.
func (s *signalSpace) list(samples []int) string { return data.List(data.Pick(s.set.IDs, samples)) }
