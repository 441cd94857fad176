package sigspace

import (
	"cmp"
	"context"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/explain"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/validate"
)

// mostSelectedSamples bounds the default permutation test where each shuffle
// chooses its own features, and so needs its own decompositions.
const mostSelectedSamples = 150

// evidence adds to the result of a fit what goes beyond its scores.
type evidence struct {
	*signalSpace
	options   request.Request
	job       validate.Job
	validated *validate.Result
}

// weighConfounds scores the confounds alone, and with the features.
func (e evidence) weighConfounds(context.Context) error {
	if e.Confounds == nil {
		return nil
	}
	alone, both, err := e.job.WithConfounds(e.validated.HeldOut)
	if err != nil {
		return err
	}
	for t, scored := range e.result.Summary.Each() {
		score := func(p targets.Predictions) Scores {
			if !e.Target.IsClass() {
				p = p.Column(t)
			}
			scores, _ := e.Target.Column(t).Kind().Score(p)
			return scores
		}
		scored.Confounds = &ConfoundScores{Alone: score(alone), WithFeatures: score(both)}
		scored.Confounds.Added = scored.Confounds.WithFeatures.Less(scored.Confounds.Alone)
	}
	return nil
}

func (e evidence) permute(ctx context.Context) error {
	count := e.options.Shuffles()
	if e.options.Permutations == nil && count > 0 && e.chain.Supervised() && e.samples.Len() > mostSelectedSamples {
		e.result.Summary.note("With top and over %d samples each permutation costs a whole validation, so none were run; ask for them with --permutations.", mostSelectedSamples)
		return nil
	}
	if count == 0 {
		return nil
	}
	tests, err := e.job.Permute(ctx, count)
	if err != nil {
		return err
	}
	summary := &e.result.Summary
	for t, scored := range summary.Each() {
		test := &tests[t]
		scored.Permutation, scored.PermutationP, scored.Permutations, scored.PermutationScheme = test, data.Defined(test.P), test.Count, test.Scheme
		for _, note := range test.Notes {
			summary.note("%s", note)
		}
	}
	return nil
}

func (e evidence) testFeatures(ctx context.Context) error {
	if !e.options.MapP {
		return nil
	}
	tests, err := explain.FamilyWise(ctx, e.job, e.validated, cmp.Or(e.options.Shuffles(), DefaultPermutations))
	if err != nil {
		return err
	}
	if e.addOutputMaps("p_corrected", tests.P); tests.Note != "" {
		e.result.Summary.worry("%s", tests.Note)
	}
	return nil
}

// drawModel finishes the model, and draws its weights and pattern in the same pass.
func (e evidence) drawModel(ctx context.Context) error {
	fold, model := e.validated.Fold, e.validated.Model
	var weights, pattern *data.Matrix
	if err := explain.Pattern(ctx, e.easel, e.validated, func(maps *data.Matrix) { pattern = maps }); err != nil {
		return err
	}
	if model.Terms != nil {
		note, err := explain.Gradient(ctx, e.easel, e.validated, func(maps *data.Matrix) { weights = maps })
		if err != nil {
			return err
		}
		e.result.Summary.Notes = append(e.result.Summary.Notes, note)
	}
	if err := e.finish(ctx, fold, model); err != nil {
		return err
	}
	if model.Terms == nil {
		weights = fold.Form.Prep.Expand(e.result.Model.saved.Main.Weights)
	}
	e.addFormMaps("weights", weights)
	e.addFormMaps("pattern", pattern)
	return nil
}

func (e evidence) addFormMaps(stem string, maps *data.Matrix) {
	e.result.addMaps(stem, e.result.Model.saved.ScoreNames, maps)
}

// addOutputMaps adds a map per output, if any; two classes share the second's.
func (e evidence) addOutputMaps(stem string, maps *data.Matrix) {
	if names := e.Target.Kind().OutputNames(); maps != nil {
		e.result.addMaps(stem, names[len(names)-maps.Rows:], maps)
	}
}

func (e evidence) drawImportance(ctx context.Context) error {
	sensitivity, err := explain.Sensitivity(ctx, e.validated)
	if err != nil {
		return err
	}
	e.result.addMaps("sensitivity", []string{"sensitivity"}, sensitivity)
	vip, err := explain.Importance(ctx, e.validated)
	e.result.addMaps("vip", e.Target.Names, vip)
	return err
}

// refit adds what takes further fits, on parts of the samples.
func (e evidence) refit(ctx context.Context) error {
	if e.options.Brief {
		return nil
	}
	z, correlation, err := explain.Reproducibility(ctx, e.job, e.validated)
	if err != nil {
		return err
	}
	e.addOutputMaps("reproducibility", z)
	for _, r := range correlation {
		e.result.Summary.SplitHalf = append(e.result.Summary.SplitHalf, data.Defined(r))
	}
	e.result.Summary.Each()[0].LearningCurve, err = explain.LearningCurve(ctx, e.job, e.validated)
	return err
}
