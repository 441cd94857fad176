package analysis

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/predictor"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/validate"
)

// Fitted is all that was learned in signal space, with the maps that are still to be
// projected. It is plain data, which a cluster saves between its steps.
type Fitted struct {
	Design design.Design
	Views  []prep.Chain
	Mean   []float64 // of the prepared features; NaN for one that is left out
	// Predictors has the main one and then each fold's, without the weights that are among the Projections.
	Predictors  []*predictor.Predictor
	Projections gram.Projections
	MostMissing int // of the main predictor's features, in any sample that is scored
	// MostMissingOfAll is the same for all features that were learned from.
	MostMissingOfAll int
	Alarm            Alarm
	Blocks           []modelfile.Block // nil without any

	Validation *Validation // nil without a target
	Evidence   *Evidence   // of a fit
	Components *Components // of PCA
}

// learned is what an analysis makes of the folds.
type learned struct {
	folds        *validate.Folds
	validated    validate.Result // zero without a target
	model, title string
	description  string         // of the learner and its tuning
	measures     []*data.Matrix // by outer fold
	held         []heldOutFold
	alarm        calibrator
	splitFit     *learn.Fit // see [Validation.SplitFit]
	splitWidth   int
	// calibrationSplits are those of held, where they are not the outer ones.
	calibrationSplits []folds.Split

	main  *learn.Fit // of the main predictor
	shift []float64  // to add to its linear scores, or nil
	own   Fitted     // its Evidence or Components, and Projections other than the predictors'
}

// verbs has the two stages in which the analyses differ.
var verbs = map[request.Analysis]struct {
	learn func(context.Context, Planned, *validate.Folds) (learned, error)
	find  func(projectedFit) findings
}{
	request.Fit:      {fitModel, findMaps},
	request.PCA:      {decompose, findComponents},
	request.Subspace: {searchSubspace, findDirections},
}

// Fit learns and validates, given the Gram matrix of the samples.
func (s Planned) Fit(ctx context.Context, g *gram.Gram) (Fitted, error) {
	s, l, err := s.learn(ctx, g)
	if err != nil {
		return Fitted{}, err
	}
	return s.gather(ctx, l)
}

// learn also returns the plan with its design as the samples' values have changed it.
func (s Planned) learn(ctx context.Context, g *gram.Gram) (_ Planned, l learned, err error) {
	if g, err = s.withRareFeatures(ctx, g); err != nil {
		return s, l, err
	}
	if s.Design, err = s.screen(ctx, g); err != nil {
		return s, l, err
	}
	described, err := s.folds(s.Design)
	if err != nil {
		return s, l, err
	}
	built, err := described.Build(ctx, g)
	if err == nil {
		l, err = verbs[s.Request.Analysis].learn(ctx, s, built)
	}
	return s, l, err
}

// withRareFeatures adds to a Gram matrix the features that few samples have, if the preparation uses them.
func (s Planned) withRareFeatures(ctx context.Context, g *gram.Gram) (*gram.Gram, error) {
	samples := len(s.Set.IDs)
	if least := s.Request.Chain.LeastPresent(samples); !s.tall() && g.Blocks == nil && least != data.Enough(samples) {
		return g.Fill(ctx, s.Set.Source, data.Indices(samples), least)
	}
	return g, nil
}

// gather calibrates the alarm, and keeps what is needed once the folds are gone.
func (s Planned) gather(ctx context.Context, l learned) (f Fitted, err error) {
	f, plain := l.own, l.folds.Plain
	f.Design, f.Views, f.Mean, f.Projections = s.Design, s.Views, plain.Grams[0].Mean, gram.Projections{}
	maps.Copy(f.Projections, l.own.Projections)
	f.Validation = l.validation()
	main, weights, err := predictor.New(ctx, l.folds.Whole, l.main)
	if err != nil {
		return f, err
	}
	floats.Add(main.Offset[:len(l.shift)], l.shift)
	f.Predictors, f.Projections[weightsOf(0)] = []*predictor.Predictor{main}, weights
	var placements []placement
	for _, held := range l.held {
		if placements = append(placements, held.placement); held.predictor != nil {
			f.Projections[weightsOf(len(f.Predictors))], f.Predictors = held.weights, append(f.Predictors, held.predictor)
		}
	}
	for view := 1; view < len(plain.Sources); view++ { // whose samples only the folds have
		projected, err := f.Projections.Project(ctx, view, plain.Sources[view], plain.Grams[view].Mean)
		if err != nil {
			return f, err
		}
		f.Projections = f.Projections.With(view, projected)
	}
	if f.MostMissing, err = s.mostMissing(ctx, plain.Grams[0], main.Used()); err != nil {
		return f, err
	}
	if f.MostMissingOfAll, err = s.mostMissing(ctx, plain.Grams[0], gram.Usable(f.Mean)); err != nil {
		return f, err
	}
	if f.Blocks, err = s.describeBlocks(ctx, l.folds); err != nil {
		return f, err
	}
	if f.Alarm, err = l.alarm.calibrate(ctx, placements); err == nil && f.Evidence != nil {
		f.Evidence.Diagnostics, err = f.diagnose(l)
	}
	return f, err
}

// mostMissing is the most of the used features that a scored sample lacks.
func (s Planned) mostMissing(ctx context.Context, g *gram.Gram, used []bool) (int, error) {
	gaps, _, err := s.countGaps(ctx, g, used)
	if err != nil {
		return 0, err
	}
	for _, i := range s.Design.Unscored {
		gaps[i] = 0
	}
	return slices.Max(gaps), nil
}

// weightsOf names the projection of a predictor.
func weightsOf(predictor int) string { return fmt.Sprint("predictor ", predictor) }

// Project returns the maps that are still to be projected, on the features of src: those of
// the prepared samples, or a stretch of them from first on.
func (f Fitted) Project(ctx context.Context, src data.Source, first int) (*data.Matrix, error) {
	_, features := src.Dims()
	return f.Projections.Project(ctx, 0, src, f.Mean[first:first+features])
}
