package analysis

import (
	"context"
	"fmt"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/validate"
)

const (
	// With fewer samples per feature, second moments are mostly noise.
	tallSamplesPerFeature = 6
	mostTallFeatures      = 3000
)

// Planned is prepared samples with what is asked of them, and the design that their sheet gives.
type Planned struct {
	Prepared
	Request request.Request
	Design  design.Design
	learn.Surveyed
}

// Plan finds what is wrong with the sheet or the size of a job, before the costly work starts.
func Plan(ctx context.Context, p Prepared, r request.Request) (s Planned, err error) {
	s = Planned{Prepared: p, Request: r}
	if s.Design, err = design.New(p.Set, r.Design); err != nil {
		return s, err
	}
	switch chain, samples := r.Chain, len(p.Set.IDs); {
	case s.tall() && chain.Learned() && (!chain.Imputes() || chain.Supervised()):
		return s, fmt.Errorf("--prep %s: with this many samples per feature the search streams them and weighs every feature itself; leave out the steps that are learned", r.Prep)
	case s.tall():
		return s, nil
	case samples > data.MaxSamples:
		return s, fmt.Errorf("there are %d samples, and signal space holds at most %d; keep fewer with --where", samples, data.MaxSamples)
	case r.Analysis == request.PCA && s.Design.Plan != nil:
		_, err = referenceClass(s.Design.Target, r.Reference)
	case r.Kind().Survey != nil:
		s.Surveyed, err = r.Kind().Survey(ctx, p.Set, chain, s.Design.Confounds != nil)
	}
	if err != nil {
		return s, err
	}
	return s, s.checkMemory(ctx, false)
}

// isTall reports whether the samples are streamed, and form no Gram matrix.
func isTall(set *data.Set, r request.Request) bool {
	samples, features := set.Source.Dims()
	return r.Analysis == request.Subspace && samples >= tallSamplesPerFeature*features && features <= mostTallFeatures && set.Space.Blocks == nil
}

func (s Planned) tall() bool { return isTall(s.Set, s.Request) }

// folds describes those of a design.
func (s Planned) folds(d design.Design) (f validate.Folds, err error) {
	f = validate.Folds{
		Set: s.Set, Prep: s.Request.Chain, Views: s.Views, Target: d.Target, Groups: d.Groups.Of,
		Unscored: d.Unscored, Seed: s.Request.Seed, Shuffles: s.Request.Shuffles(), Weighing: weighing(s.Request),
	}
	if d.Plan != nil {
		f.Splits, f.Nesting, f.Trains, f.Dealt = d.Plan.Splits, d.Plan.Nesting, d.Spec.Folds.Trains, d.Plan.Dealt
	}
	if s.Request.Analysis == request.Fit {
		kind, samples := s.Request.Kind(), len(s.Set.IDs)
		if f.Working = kind.Working(s.settings(), samples, max(1, d.Target.Classes)); kind.PerFold != nil && samples > learn.FewSamples {
			f.Working += kind.PerFold(s.settings()) * len(f.Splits) * samples * d.Target.Outputs()
		}
	}
	f.Confounds, err = design.Encode(s.Set.Sheet, d.Confounds)
	return f, err
}

// checkMemory adds what the result keeps to what the folds take. Gappy says that each fills gaps.
func (s Planned) checkMemory(ctx context.Context, gappy bool) error {
	f, err := s.folds(s.Design)
	if err != nil {
		return err
	}
	size, outputs := f.Size(gappy), len(f.Target.Kind().OutputNames())
	each := 4 // the model's weights and the result's, the pattern and the reproducibility
	if !f.Target.IsClass() {
		each += len(f.Splits) // each fold's weights, for intervals
		if gappy {
			each += len(f.Splits) // and its means
		}
		if s.Set.Space.Blocks != nil {
			each += 2 * len(f.Splits) // and its weighed means and factors
		}
	}
	maps := outputs
	if count := s.Request.Kind().Maps; count != nil {
		maps = f.Target.Columns() * count(s.settings(), max(1, f.Target.Classes))
	}
	size.Maps, size.Batch = each*maps, validate.PermutationBytes(s.Request.Shuffles(), size.Samples, outputs)
	if count := s.Request.Kind().Loadings; count != nil {
		size.Maps += f.Target.Columns() * min(count(s.settings()), size.Samples)
	}
	if s.Request.Analysis == request.PCA {
		size.Extra += 2 // the whole spectrum and the held-out scores, beside a fold's
		size.Maps += s.Request.Components
	}
	return size.Check(ctx)
}

// reduce returns the Gram matrix of the samples or, of tall ones, only their mean and gaps.
func (s Planned) reduce(ctx context.Context, earlier *gram.Gram) (*gram.Gram, error) {
	switch {
	case s.Set.Space.Blocks != nil:
		return s.reduceBlocks(ctx)
	case earlier != nil:
		return gram.Extend(ctx, earlier, s.Set.Source)
	case !s.tall():
		return gram.Compute(ctx, s.Set.Source)
	}
	extent, err := data.Survey(ctx, s.Set.Source)
	if err == nil {
		err = checkSpread(extent.Max - extent.Min)
	}
	if err != nil {
		return nil, err
	}
	// Without gaps, one sample is within the spread of the mean, which is all that precision asks.
	g, samples := &gram.Gram{Gappy: extent.Gappy()}, []int{0}
	if g.Gappy != nil {
		samples = data.Indices(len(s.Set.IDs))
	}
	g.Mean, err = data.Means(ctx, s.Set.Source, samples, s.Request.Chain.LeastPresent(len(samples)))
	return g, err
}
