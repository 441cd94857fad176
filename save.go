package sigspace

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"

	"example.org/sigspace/internal/format/npy"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/store"
)

// The names of files in a result.
const (
	summaryFile     = "summary.json"
	predictionsFile = "predictions.csv"
	trainingFitFile = "training_fit.csv"
	scoresFile      = "scores.csv"
	rankingFile     = "ranked_features.csv"
	reportFile      = "report.html"
)

// SaveOptions says how a result is written.
type SaveOptions struct {
	Force bool // replace an earlier result
	// Embed stores the training samples too, so that the alarm needs no other
	// files, and makes the result readable by its owner alone.
	Embed    bool
	NoReport bool   // leave out report.html
	Command  string // to quote in it
}

// Save writes the result to a new folder, which appears whole or not at all.
func (r *Result) Save(ctx context.Context, dir string, options SaveOptions) error {
	if err := store.CheckFolder(dir, options.Force, r.files...); err != nil {
		return err
	}
	return store.Publish(ctx, dir, options.Force, func(folder *store.Folder) error {
		return r.writeTo(ctx, folder, options)
	})
}

func (r *Result) writeTo(ctx context.Context, folder *store.Folder, options SaveOptions) error {
	m := r.Model
	var files []file
	if !options.NoReport {
		files = append(files, file{reportFile, func(w io.Writer) error { return r.WriteReport(w, options.Command) }})
	}
	for _, stem := range slices.Sorted(maps.Keys(r.Maps)) {
		for _, f := range geometry.Of(r.Space).MapFiles() {
			files = append(files, file{stem + f.Extension, func(w io.Writer) error { return f.Write(w, r.Maps[stem]) }})
		}
	}
	files = append(files, file{summaryFile, func(w io.Writer) error { return writeJSON(w, r.Summary) }})
	if r.HeldOut != nil {
		files = append(files,
			file{predictionsFile, func(w io.Writer) error { return writeOutcomes(w, r.HeldOut) }},
			file{trainingFitFile, func(w io.Writer) error { return writeOutcomes(w, r.TrainingFit) }})
	}
	if r.Coordinates != nil {
		files = append(files, file{scoresFile, r.writeCoordinates})
	}
	if m.saved.Request.Analysis == request.Fit && r.Space.Names != nil {
		files = append(files, file{rankingFile, r.writeRanking})
	}
	return m.writeTo(ctx, folder, options.Embed, files)
}

type file struct {
	name  string
	write func(io.Writer) error
}

// writeTo writes the model and the other files of its result.
func (m *Model) writeTo(ctx context.Context, folder *store.Folder, embed bool, files []file) error {
	embed = embed && m.saved.Ellipsoid == nil // whose alarm needs no samples
	if embed || m.saved.Revealing() {
		if err := folder.Restrict(); err != nil {
			return err
		}
	}
	files = append(files, file{modelfile.Name, func(w io.Writer) error { return m.saved.Write(w, embed) }})
	if embed {
		training, err := m.saved.OpenTraining(ctx, "")
		if err != nil {
			return err
		}
		defer training.Close()
		files = append(files, file{modelfile.EmbeddedName, func(w io.Writer) error { return npy.WriteAsStored(ctx, w, training.Source) }})
	}
	return parallel.For(ctx, len(files), func(_, i int) error { return folder.Write(files[i].name, files[i].write) })
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
