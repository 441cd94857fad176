package sigspace

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/validate"
)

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
func newSignalSpace(ctx context.Context, study *study, views []prep.Chain, earlier *gram.Gram) (*signalSpace, error) {
	recipe, err := study.recipe(ctx, views)
	if err != nil {
		return nil, err
	}
	g, err := study.reduce(ctx, earlier)
	if err != nil {
		return nil, err
	}
	if err := study.size(recipe, g.Gappy != nil).Check(ctx); err != nil { // only now are the gaps known
		return nil, err
	}
	s := &signalSpace{study: study, result: study.newResult(g.Mean)}
	gaps, err := study.reportGaps(ctx, &s.result.Summary, g.Gappy, gram.Usable(g.Mean))
	if err != nil {
		return nil, err
	}
	if blank := slices.Index(gaps, s.result.Summary.Features); blank >= 0 {
		return nil, fmt.Errorf("sample %s has no finite value for any of the %d features, or too few for --prep; mend it, or drop it with --where", data.Quote(s.set.IDs[blank]), gaps[blank])
	}
	if err := s.keepTogether(&s.result.Summary, gram.Duplicates(g.G)); err != nil {
		return nil, err
	}
	s.result.Model.saved.Views = views
	if s.samples, err = validate.NewSamples(ctx, s.set, g, recipe, s.Groups.Of, s.asked.Seed); err != nil {
		return nil, err
	}
	s.easel = validate.NewEasel(s.samples.Plain)
	return s, nil
}

// recipe returns what is done to the samples in each fold, unless the memory budget cannot hold that.
func (s *study) recipe(ctx context.Context, views []prep.Chain) (recipe validate.Recipe, err error) {
	recipe.Prep = s.chain
	if recipe.Confounds, err = design.Encode(s.set.Sheet, s.Confounds); err != nil {
		return recipe, err
	}
	if recipe.Views = views; len(s.set.IDs) > data.MaxSamples { // which no budget would mend
		return recipe, err
	}
	return recipe, s.size(recipe, false).Check(ctx)
}

// size adds to a recipe's size what the study keeps.
func (s *study) size(recipe validate.Recipe, gappy bool) memory.Job {
	size := recipe.Size(s.set, gappy)
	if s.Target.Names != nil {
		each := 3 // weights, pattern and reproducibility
		if !s.Target.IsClass() {
			each += len(s.Plan.Splits) // each fold's weights, for intervals
			if gappy {
				each += len(s.Plan.Splits) // and its means
			}
		}
		size.Maps = each * len(s.Target.Kind().OutputNames())
	}
	if fit := s.asked; fit.Analysis == request.Fit {
		size.Batch = validate.PermutationBytes(fit.Shuffles(), size.Samples, len(s.Target.Kind().OutputNames()))
		size.Extra += fit.Kind().ExtraGrams
	}
	if pca := s.asked; pca.Analysis == request.PCA {
		size.Extra += 2 // the whole spectrum and the held-out scores, beside a fold's
		size.Maps += pca.Components
	}
	return size
}

// reduce returns the Gram matrix of the samples, unless nothing can be learned from it.
func (s *study) reduce(ctx context.Context, earlier *gram.Gram) (g *gram.Gram, err error) {
	set, samples := s.set, len(s.set.IDs)
	switch {
	case samples > data.MaxSamples:
		err = fmt.Errorf("there are %d samples, and signal space holds at most %d; keep fewer with --where", samples, data.MaxSamples)
	case earlier != nil:
		g, err = gram.Extend(ctx, earlier, set.Source)
	default:
		g, err = gram.Compute(ctx, set.Source)
	}
	if least := s.chain.LeastPresent(samples); err == nil && least != data.Enough(samples) {
		g, err = g.Fill(ctx, set.Source, data.Indices(samples), least)
	}
	if err != nil {
		return nil, err
	}
	switch swamping := gram.Swamping(g.G); {
	case gram.CountUsable(g.Mean) == 0:
		return nil, prep.ErrNoFeatureLeft
	case g.G.Trace() <= 0:
		return nil, errors.New("all samples are identical, so there is nothing to learn from; check the files and the mask")
	case swamping >= 0:
		return nil, fmt.Errorf("sample %s is over 100,000 times farther from the others than they are from each other, which drowns them in rounding; look for a fill value or a wrong unit in it, or drop it with --where", data.Quote(set.IDs[swamping]))
	}
	return g, nil
}
