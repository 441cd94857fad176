package sigspace

import (
	"context"
	"io"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/report"
)

// Result is a model with the evidence about it. Changing it does not change the model.
type Result struct {
	Summary Summary
	Model   *Model      // nil after a searchlight, and for regions
	IDs     []string    // of the samples, after any averaging
	Space   *data.Space // of the maps, after any cut to a range
	// Maps holds images in feature space by the stem of their file, such as "weights".
	Maps map[string]Maps
	// HeldOut has a row for each target and sample that a fold held out, in the set's order.
	HeldOut []Outcome
	// TrainingFit is the model on its own training samples. It shows whether the
	// model can express the target, and says nothing about new samples.
	TrainingFit []Outcome
	// Coordinates places the samples on the directions that were found, if any. After PLS they are its training scores.
	Coordinates []Coordinate
	// Diagnostics has, after [Fit], a row for each target and held-out sample, the most doubtful first.
	Diagnostics []Diagnostic
	// Regions ranks those of an atlas for each map of the pattern, after [Result.WithAtlas].
	Regions []RegionPattern
	// Places ranks a searchlight's peaks, or the regions that [Regions] scored.
	Places []Place

	rest *analysis.Result
}

// The parts of a result and of a prediction, whose fields package data describes.
//
//nolint:revive // one comment serves them all
type (
	Summary        = data.Summary
	Learned        = data.Learned
	Scored         = data.Scored
	Scores         = data.Scores
	ConfoundScores = data.ConfoundScores
	Decomposition  = data.Decomposition
	Relevance      = data.Relevance
	Maps           = data.Maps
	Outcome        = data.Outcome
	Coordinate     = data.Coordinate
	Diagnostic     = data.Diagnostic
	Prediction     = data.Prediction
	Value          = data.Value
	Novelty        = data.Novelty
)

func newResult(r *analysis.Result, err error) (*Result, error) {
	if err != nil {
		return nil, err
	}
	result := &Result{r.Summary, nil, r.IDs, r.Space, r.Maps, r.HeldOut, r.TrainingFit, r.Coordinates, r.Diagnostics, r.Regions, r.Places, r}
	if r.Model != nil {
		result.Model = &Model{r.Model}
	}
	return result, nil
}

// whole returns the result with any changes that the caller has made.
func (r *Result) whole() *analysis.Result {
	whole := *r.rest
	whole.Summary, whole.IDs, whole.Space, whole.Maps = r.Summary, r.IDs, r.Space, r.Maps
	whole.HeldOut, whole.TrainingFit, whole.Coordinates = r.HeldOut, r.TrainingFit, r.Coordinates
	whole.Diagnostics, whole.Regions, whole.Places = r.Diagnostics, r.Regions, r.Places
	if r.Model != nil {
		whole.Model = r.Model.saved
	}
	return &whole
}

// SaveOptions says how a result is written.
type SaveOptions struct {
	Force bool // replace an earlier result
	// Embed stores the training samples too, so that the alarm needs no other
	// files, and makes the result readable by its owner alone.
	Embed    bool
	NoReport bool   // leave out report.html
	Command  string // to quote in it
	// Colour names further columns of the sheet by which the report colours the samples. It
	// shows no others but those of the [Study] and of Where. List one that lies in a data
	// table in [Input.Columns] too.
	Colour []string
	// Meshes names the files of the meshes on which the report draws the maps of surfaces, one for each hemisphere.
	Meshes []string
}

// Check reports, before any work is done, a column of Colour that the set lacks, or a mesh that does not fit it.
func (o SaveOptions) Check(set *Set) error { return report.Options(o).CheckFor(set) }

// ColourNotes names those of some columns that cannot colour the report.
func (r *Result) ColourNotes(columns []string) []string { return report.ColourNotes(r.rest, columns) }

// Save writes the result to a new folder, which appears whole or not at all.
func (r *Result) Save(ctx context.Context, dir string, options SaveOptions) (err error) {
	defer parallel.CatchFault()(&err)
	return report.Save(ctx, r.whole(), dir, report.Options(options))
}

// WriteReport writes the result as one HTML page that works offline. Command, which
// may be empty, is quoted in its methods.
func (r *Result) WriteReport(w io.Writer, command string) error {
	return report.WritePage(w, r.whole(), report.Options{Command: command})
}
