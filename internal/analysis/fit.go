package analysis

import (
	"context"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/diagnose"
	"example.org/sigspace/internal/explain"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/validate"
	"example.org/sigspace/internal/words"
)

// mostSelectedSamples bounds the default permutation test where each shuffle
// chooses its own features, and so needs its own decompositions.
const mostSelectedSamples = 150

// Evidence is what a fit shows beyond its scores.
type Evidence struct {
	// The held-out predictions of the confounds alone, and with the features.
	Confounds, WithFeatures targets.Predictions
	Permutations            []data.Permutation // by target
	FeatureP                *data.Matrix
	Candidates              targets.Predictions // of a blend, as [validate.Trained.CandidateOutputs] sets them side by side
	Stability               []float64           // of a sparse model's features
	Blocks                  []validate.BlockEvidence
	Repeats                 []targets.Predictions // of each further deal of the folds
	Curve                   []explain.Point
	Diagnostics             []diagnose.Finding
	PLS                     []PLSComponent
	Explanation             explain.Explanation
	Notes                   words.Notes
}

func (s Planned) settings() learn.Settings {
	r := s.Request
	return learn.Settings{
		Decay: r.Decay, EffectiveParameters: r.EffectiveParameters, Hidden: r.Hidden, Components: r.Components,
		L1Ratio: r.L1Ratio, MaxFeatures: r.MaxFeatures, Standardise: r.Standardise, Surveyed: s.Surveyed,
	}
}

func fitModel(ctx context.Context, s Planned, f *validate.Folds) (l learned, err error) {
	r, kind := s.Request, s.Request.Kind()
	learner := kind.New(s.settings())
	if f.Target.Columns() > 1 {
		learner = learn.Each{Learner: learner, Names: f.Target.Names}
	}
	var selections explain.Selections
	l, err = crossValidate(ctx, f, learner, func(ctx context.Context, t validate.Trained) (*data.Matrix, error) {
		selections.Add(t)
		return t.CandidateOutputs(ctx)
	})
	if err != nil {
		return l, err
	}
	v := l.validated
	e, err := test(ctx, r, f, v)
	if err != nil {
		return l, err
	}
	if l.measures[0] != nil {
		e.Candidates = f.Scored(l.measures)
	}
	if e.Repeats, err = f.Repeat(ctx, learner, s.Design.Plan.Repeats); err != nil {
		return l, err
	}
	if e.Blocks, err = f.CompareBlocks(ctx, learner); err != nil {
		return l, err
	}
	if kind.Selects {
		e.Stability = selections.Shares()
	}
	if e.Explanation, l.own.Projections, err = explain.Explain(ctx, f, learner, v.Whole, !r.Brief); err == nil && !r.Brief {
		e.Curve, err = explain.LearningCurve(ctx, f, learner, v.HeldOut)
	}
	e.PLS = plsComponents(v.Whole)
	l.model, l.title, l.description, l.own.Evidence = kind.Name, kind.Title, kind.Describe(s.settings(), f.Target.IsClass()), &e
	return l, err
}

// test sets the score against the confounds and against chance, and tests the features if that is asked for.
func test(ctx context.Context, r request.Request, f *validate.Folds, validated validate.Result) (e Evidence, err error) {
	if f.Confounds != nil {
		if e.Confounds, e.WithFeatures, err = f.WithConfounds(f.Splits, validated.HeldOut); err != nil {
			return e, err
		}
	}
	switch {
	case r.Shuffles() == 0:
	case r.Permutations == nil && r.Chain.Supervised() && f.Len() > mostSelectedSamples:
		e.Notes = e.Notes.With(words.Remark, "With top and over %d samples each permutation costs a whole validation, so none were run; ask for them with --permutations.", mostSelectedSamples)
	default:
		e.Permutations, err = validated.Permute(ctx)
	}
	for _, test := range e.Permutations {
		e.Notes = append(e.Notes, words.Remarks(test.Notes...)...)
	}
	if err != nil || !r.MapP {
		return e, err
	}
	tests, err := explain.FamilyWise(ctx, f, mapDraws(r))
	e.FeatureP, e.Notes = tests.P, e.Notes.With(words.Worry, "%s", tests.Note)
	return e, err
}

// FeatureP is the stem of the maps of corrected p-values.
const FeatureP = "p_corrected"

func findMaps(o projectedFit) findings {
	e, target := o.fitted.Evidence, o.fitted.Design.Target
	maps, correlations := e.Explanation.Maps(o.projections)
	if maps[explain.Weights] == nil {
		maps[explain.Weights] = o.main.Prep.Expand(o.main.Weights.Clone())
	}
	// Two classes share one map, which points to the second.
	outputs := func(maps int) []string { return target.Kind().OutputNames()[target.Outputs()-maps:] }
	found := findings{main: o.main, scoreNames: o.fitted.Validation.Fit.HiddenUnits, maps: map[string]data.Maps{}}
	if found.scoreNames == nil {
		found.scoreNames = outputs(o.main.Width())
	}
	names := map[string][]string{explain.Weights: found.scoreNames, explain.Pattern: found.scoreNames, explain.Sensitivity: {"sensitivity"}, explain.Importance: target.Names}
	names[explain.Loadings], found.coordinates = plsScores(e.PLS)
	for stem, values := range maps {
		if names[stem] == nil {
			names[stem] = outputs(values.Rows)
		}
		found.maps[stem] = data.Maps{Names: names[stem], Values: values}
	}
	if e.FeatureP != nil {
		found.maps[FeatureP] = data.Maps{Names: outputs(e.FeatureP.Rows), Values: e.FeatureP, Background: 1}
	}
	if e.Stability != nil {
		found.maps[explain.Stability] = data.Maps{Names: []string{explain.Stability}, Values: linalg.Wrap(1, len(e.Stability), e.Stability)}
	}
	for _, r := range correlations {
		found.splitHalf = append(found.splitHalf, data.Defined(r))
	}
	return found
}
