package sigspace

import (
	"context"
	"io"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/export"
	"example.org/sigspace/internal/input"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/predict"
	"example.org/sigspace/internal/report"
	"example.org/sigspace/internal/store"
)

// Model predicts new samples. It never changes once made, so several goroutines
// may use it at a time.
type Model struct{ saved *modelfile.Model }

// Load reads the model of a saved result.
func Load(dir string) (*Model, error) {
	saved, err := modelfile.Load(dir)
	if err != nil {
		return nil, err
	}
	return &Model{saved}, nil
}

// Classes returns the classes in the order of a prediction's probabilities, or
// nil if the target is a number.
func (m *Model) Classes() []string { return slices.Clone(m.saved.Classes) }

// Coordinates names the values of a prediction's Coordinates, such as "pc1".
func (m *Model) Coordinates() []string { return slices.Clone(m.saved.ScoreNames[:m.saved.Coordinates]) }

// Embedded reports whether the result that the model came from holds its training samples.
func (m *Model) Embedded() bool { return m.saved.Embedded }

// Files lists the files that the model depends on, which no output may replace.
func (m *Model) Files() []string { return m.saved.Files() }

// AlarmNotes says what limits the alarm's promise of at most 5% false alarms.
func (m *Model) AlarmNotes() []string { return m.saved.Alarm.Notes() }

// PredictOptions says how to find the training samples, which the alarm and kernel models need.
type PredictOptions struct {
	NoAlarm      bool
	TrainingData string // the folder that the training files have moved to

	Report  string   // if not empty, the new file for a page about the samples
	Force   bool     // replace that file
	Command string   // to quote in it
	Meshes  []string // to draw on in it, as in [SaveOptions]
}

// Features names those that are enough to predict from: what a sparse model selected from a
// table, or top kept. It is nil if all features are needed.
func (m *Model) Features() []string { return predict.OwnNames(m.saved) }

// Open reads new samples and lines their features up with the model's. A table may hold only its [Model.Features].
func (m *Model) Open(ctx context.Context, in Input) (_ *Set, err error) {
	defer parallel.CatchFault()(&err)
	return predict.Read(ctx, m.saved, input.Spec(in))
}

// Predict answers for each sample of a set from [Model.Open], [FromRows] or [NewSet],
// target after target. Unless samples are prepared within levels, a sample's numbers
// do not depend on what else is in the set. A set may have only the [Model.Features],
// in any order, if its Space names them.
func (m *Model) Predict(ctx context.Context, set *Set, options PredictOptions) (_ []Prediction, err error) {
	defer parallel.CatchFault()(&err)
	if options.Report != "" && set != nil {
		if err := store.CheckFile(options.Report, options.Force, slices.Concat(data.Files(set.Origins), m.saved.Files(), options.Meshes)...); err != nil {
			return nil, err
		}
	}
	job, err := predict.Open(ctx, m.saved, set, !options.NoAlarm, options.TrainingData)
	if err != nil {
		return nil, err
	}
	defer job.Close()
	page, fresh := report.Options{Force: options.Force, Command: options.Command, Meshes: options.Meshes}, *job.Fresh
	if fresh.Space, err = page.Meshed(fresh.Space); err != nil {
		return nil, err
	}
	predictions, err := job.Run(ctx)
	if err == nil && options.Report != "" {
		drawn := *job
		drawn.Fresh = &fresh
		err = report.SavePredictions(ctx, &drawn, predictions, options.Report, page)
	}
	return predictions, err
}

// WritePredictions writes what [Model.Predict] returned as CSV.
func (m *Model) WritePredictions(w io.Writer, p []Prediction) error {
	return report.WritePredictions(w, m.saved, p)
}

// FlagNotes names the samples that [Model.Predict] flagged, or that have a caveat or a level
// which training never saw, in a note for each reason.
func FlagNotes(predictions []Prediction) []string { return predict.FlagNotes(predictions) }

// Export writes the model and its preparation as an ONNX file, which docs/export.md
// describes. The file holds no samples, ids or paths, and so has no intervals and
// no alarm. It replaces a file only with force.
func (m *Model) Export(ctx context.Context, path string, force bool) error {
	return export.File(ctx, m.saved, path, force)
}

// OpenWith reads the model's training samples and, after them, the new ones that
// in names, whose sheet must have the columns that the model was fitted with.
// TrainingData is the folder that the training files have moved to, if they have.
func (m *Model) OpenWith(ctx context.Context, in Input, trainingData string) (_ *Set, err error) {
	defer parallel.CatchFault()(&err)
	return analysis.OpenWith(ctx, m.saved, input.Spec(in), trainingData)
}

// Refit repeats the model's analysis, validation included, on a set such as
// [Model.OpenWith] returns; brief is as in [FitOptions]. If the set starts with the
// model's training samples, their products with each other are not computed again,
// unless the new samples change how they are prepared or filled.
func (m *Model) Refit(ctx context.Context, set *Set, brief bool) (_ *Result, err error) {
	defer parallel.CatchFault()(&err)
	return newResult(analysis.Refit(ctx, m.saved, set, brief))
}
