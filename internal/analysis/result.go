package analysis

import (
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/predictor"
	"example.org/sigspace/internal/provenance"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/words"
)

// Result is a model with the evidence about it. The model shares no memory with the fields
// that the root package shows to its callers.
type Result struct {
	Summary              data.Summary
	Model                *modelfile.Model
	IDs                  []string
	Space                *data.Space // of the maps
	Maps                 map[string]data.Maps
	HeldOut, TrainingFit []data.Outcome
	Coordinates          []data.Coordinate
	Diagnostics          []data.Diagnostic
	Regions              []data.RegionPattern

	Atlas *data.Atlas // nil unless one was given
	Mean  []float64   // of the prepared features; NaN for one that was left out
	// A search has Places, and no Model. Statistics has its test's for each feature, or NaN if that has no score.
	Places     []data.Place
	Peaks      []int // the feature at each of a searchlight's places
	Statistics []float64

	// Across is set by cross-decoding. It has the samples, design and validation behind HeldOut and the scores,
	// while those here are of the condition that the model learned from.
	Across *Result

	Sheet      *data.Sheet
	Named      []string // its columns that the user named, the targets first
	Design     design.Design
	Validation *Validation // nil without a target
	Underlay   []float64   // what maps are shown with
	Calibrated []int       // the sample at each position of the alarm's calibration
	Files      []string    // that the samples came from

	notes words.Notes // of the summary, but for those that follow from its scores
}

// projectedFit is what an analysis draws its findings from.
type projectedFit struct {
	request     request.Request
	fitted      Fitted
	projections gram.Projections // all done
	main        *predictor.Predictor
	scored      *data.Scored
}

// findings are the parts of a result in which the analyses differ.
type findings struct {
	main          *predictor.Predictor
	scoreNames    []string // of its linear scores, which are reported if they are the coordinates
	coordinates   []data.Coordinate
	maps          map[string]data.Maps
	splitHalf     []*float64
	decomposition data.Decomposition
	relevance     data.Relevance
	notes         words.Notes
}

// Result is the last stage. It takes over what [Fitted.Project] gave for all features, and
// takes the checksums of the raw samples.
func (f Fitted) Result(p Prepared, r request.Request, projected *data.Matrix, checksums []string) (*Result, error) {
	named := slices.Concat(r.Design.Targets, []string{r.Design.GroupColumn()}, r.Columns(), p.Raw.Reading.Columns()) // before a group that was only inferred
	r = r.WithGroup(f.Design.Spec.Group)
	projections, learned := f.Projections.With(0, projected), f.learned(p.Set.Sheet)
	predictors := make([]*predictor.Predictor, len(f.Predictors))
	for k, own := range f.Predictors {
		predictors[k] = own.With(projections[weightsOf(k)])
	}
	found := verbs[r.Analysis].find(projectedFit{r, f, projections, predictors[0], &learned.Scored})
	inBlockUnits(found.maps, found.main, p.Set.Space)
	model, err := f.model(p, r, found, predictors[1:], checksums)
	if err != nil {
		return nil, err
	}
	lone, err := f.loneFeatures(p.Set, learned, found.maps)
	if err != nil {
		return nil, err
	}
	found.notes = append(found.notes, lone...)
	summary, notes := f.summary(p, r, learned, found)
	underlay, err := Underlay(p.Raw, r.Chain, p.Set.Space, f.Mean)
	result := &Result{
		Summary: summary, Model: model, IDs: p.Set.IDs, Space: p.Set.Space, Sheet: p.Set.Sheet, Maps: found.maps, Coordinates: found.coordinates,
		Named: named, Design: f.Design, Validation: f.Validation, Mean: f.Mean, Underlay: underlay,
		Diagnostics: f.diagnostics(p.Set.IDs), Calibrated: f.Alarm.Samples, Files: data.Files(p.Raw.Origins),
	}
	result.setNotes(notes)
	model.Evidence = inWords(&result.Summary)
	if v := f.Validation; v != nil {
		result.HeldOut, result.TrainingFit = heldOutOutcomes(p.Set.IDs, f.Design, v.HeldOut), outcomes(p.Set.IDs, f.Design.Target, v.Training)
	}
	return result, err
}

func (f Fitted) model(p Prepared, r request.Request, found findings, folds []*predictor.Predictor, checksums []string) (m *modelfile.Model, err error) {
	target := f.Design.Target
	m = &modelfile.Model{
		Request: r, Space: p.Raw.Space.Clone(), Unusable: p.Unusable, Features: len(f.Mean), Confounds: f.Design.Confounds, Views: f.Views,
		Targets: slices.Clone(target.Names), Classes: slices.Clone(target.ClassNames),
		ScoreNames: slices.Clone(found.scoreNames), Main: found.main, Folds: folds, MostMissing: f.MostMissing, Blocks: f.Blocks,
		Gram: f.Alarm.Gram, Rounding: f.Alarm.Rounding, Alarm: f.Alarm.Calibration, Ellipsoid: f.Alarm.Ellipsoid, FittedOn: p.Given,
	}
	if m.Selects() {
		m.Candidates = modelfile.NewCandidates(f.Mean, f.MostMissingOfAll)
	}
	if found.coordinates != nil && r.Analysis != request.Fit {
		m.Coordinates = len(found.scoreNames)
	}
	if f.Validation != nil {
		m.Task, m.PriorOffset = target.Kind().Task(), f.Validation.Fit.PriorOffset
	}
	if m.Ellipsoid == nil {
		m.Groups = f.Design.Groups.Of
		m.Training, err = provenance.Of(p.Raw, checksums, r.Columns())
	}
	return m, err
}
