package sigspace

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/gram"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/memory"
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
	recipe, err := study.recipe(ctx, views)
	if err != nil {
		return nil, err
	}
	g, err := reduce(ctx, study.set, earlier)
	if err != nil {
		return nil, err
	}
	s := &signalSpace{study: study, result: study.newResult(g.Mean)}
	if err := s.keepTogether(&s.result.Summary, gram.Duplicates(g.G)); err != nil {
		return nil, err
	}
	s.result.Model.saved.Views = views
	if s.samples, err = validate.NewSamples(ctx, s.set, g, recipe, s.groups.Of, s.asked.study().Seed); err != nil {
		return nil, err
	}
	s.easel = validate.NewEasel(s.samples.Plain)
	return s, nil
}

// recipe returns what is done to the samples in each fold, unless the memory budget cannot hold that.
func (s *study) recipe(ctx context.Context, views []string) (recipe validate.Recipe, err error) {
	recipe.Prep = s.chain
	if recipe.Confounds, err = design.Encode(s.set.Sheet, s.confounds); err != nil {
		return recipe, err
	}
	if recipe.Views, err = parseViews(views); err != nil || len(s.set.IDs) > data.MaxSamples { // which no budget would mend
		return recipe, err
	}
	return recipe, s.size(recipe).Check(ctx)
}

// size adds to a recipe's size what the study keeps.
func (s *study) size(recipe validate.Recipe) memory.Job {
	size := recipe.Size(s.set)
	if s.target != nil {
		each := 3 // weights, pattern and reproducibility
		if !s.target.IsClass() {
			each += len(s.plan.Splits) // each fold's weights, for intervals
		}
		size.Maps = each * len(s.target.OutputNames())
	}
	if fit := s.asked.Fit; fit != nil {
		size.Batch = validate.PermutationBytes(fit.permutations(), size.Samples, len(s.target.OutputNames()))
		if model := fit.model(); model == Kernel || model == Auto {
			size.Extra++ // the kernel's own matrix
		}
	}
	if pca := s.asked.PCA; pca != nil {
		size.Extra += 2 // the whole spectrum and the held-out scores, beside a fold's
		size.Maps += pca.Components
	}
	return size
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
	if err := checkGaps(ctx, set, g.Mean); err != nil {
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

// checkGaps refuses a set in which one broken sample costs most of the features.
func checkGaps(ctx context.Context, set *Set, mean []float64) error {
	used := countUsable(mean)
	if 2*used >= len(mean) {
		return nil
	}
	extent, err := data.Survey(ctx, set.Source)
	if err != nil {
		return err
	}
	worst, typical := slices.Max(extent.Gaps), slices.Sorted(slices.Values(extent.Gaps))[len(extent.Gaps)/2]
	if 2*(len(mean)-worst) >= len(mean)-typical {
		return nil
	}
	return fmt.Errorf("sample %s has no finite value for %d of the %d features, which would leave only %d for all samples; mend it, or drop it with --where",
		data.Quote(set.IDs[slices.Index(extent.Gaps, worst)]), worst, len(mean), used)
}

func countUsable(mean []float64) int { return data.Count(gram.Usable(mean)) }
