package sigspace

import (
	"context"

	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/targets"
)

// Fit learns the target from all samples of the set, and cross-validates the
// whole procedure, preparation and tuning included. Unless a step of preparation
// is learned, it reads the values a few times and all else costs nothing per
// feature. The model's alarm uses the set while it is open.
func Fit(ctx context.Context, set *Set, options FitOptions) (*Result, error) {
	r, err := options.request()
	if err != nil {
		return nil, err
	}
	return fit(ctx, set, r, nil)
}

func fit(ctx context.Context, set *Set, options request.Request, earlier *gram.Gram) (*Result, error) {
	study, err := readStudy(ctx, set, options)
	if err != nil {
		return nil, err
	}
	views, err := study.views(ctx, options.Kind())
	if err != nil {
		return nil, err
	}
	space, err := newSignalSpace(ctx, study, views, earlier)
	if err != nil {
		return nil, err
	}
	learner := options.Kind().New(learn.Settings{Decay: options.Decay, EffectiveParameters: options.EffectiveParameters, Hidden: options.Hidden, Components: options.Components, Views: views})
	if len(study.Target.Names) > 1 {
		learner = learn.Each{Learner: learner, Names: study.Target.Names}
	}
	job := space.job(learner)
	validated, err := space.validate(ctx, job, options.Kind().Name, nil)
	if err != nil {
		return nil, err
	}
	space.result.Model.saved.ScoreNames = formNames(study.Target, validated.Model)
	evidence := evidence{space, options, job, validated}
	for _, step := range []func(context.Context) error{evidence.weighConfounds, evidence.permute, evidence.testFeatures, evidence.drawModel, evidence.drawImportance, evidence.refit} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return space.result, nil
}

// views returns the further preparations among which a model chooses.
func (s *study) views(ctx context.Context, kind learn.Kind) ([]prep.Chain, error) {
	if kind.Views == nil || s.chain.Supervised() {
		return nil, nil
	}
	return kind.Views(ctx, s.set, s.Confounds != nil)
}

func formNames(target targets.Target, model *learn.Fit) []string {
	switch {
	case model.HiddenUnits != nil:
		return model.HiddenUnits
	case target.Kind().Task() == Regress:
		return target.Names
	}
	// Two classes share one map, which points to the second.
	return target.ClassNames[target.Classes-model.Head.Weights.Cols:]
}
