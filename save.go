package sigspace

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"

	"example.org/sigspace/format/npy"
	"example.org/sigspace/format/table"
	"example.org/sigspace/internal/input"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/store"
)

// The names of files in a result.
const (
	summaryFile     = "summary.json"
	predictionsFile = "predictions.csv"
	trainingFitFile = "training_fit.csv"
	scoresFile      = "scores.csv"
	modelFile       = "model.safetensors"
	embeddedFile    = "training.npy"
)

// SaveOptions says how a result is written.
type SaveOptions struct {
	Force bool // replace an earlier result
	// Embed stores the training samples too, so that the alarm needs no other
	// files, and makes the result readable by its owner alone.
	Embed bool
}

// Save writes the result to a new folder, which appears whole or not at all.
func (r *Result) Save(ctx context.Context, dir string, options SaveOptions) error {
	if err := store.CheckFolder(dir, options.Force, r.files...); err != nil {
		return err
	}
	return store.Publish(ctx, dir, options.Force, func(folder *store.Folder) error {
		return r.writeTo(ctx, folder, options.Embed)
	})
}

func (r *Result) writeTo(ctx context.Context, folder *store.Folder, embed bool) error {
	m := r.Model
	var files []file
	for _, stem := range slices.Sorted(maps.Keys(r.Maps)) {
		files = append(files, file{stem + input.MapExtension(m.saved.Space), func(w io.Writer) error {
			return input.WriteMaps(w, m.saved.Space, r.Maps[stem].Names, r.Maps[stem].Values)
		}})
	}
	files = append(files, file{summaryFile, func(w io.Writer) error { return writeJSON(w, r.Summary) }})
	if r.HeldOut != nil {
		files = append(files,
			file{predictionsFile, func(w io.Writer) error { return writeOutcomes(w, r.HeldOut) }},
			file{trainingFitFile, func(w io.Writer) error { return writeOutcomes(w, r.TrainingFit) }})
	}
	if r.Coordinates != nil {
		files = append(files, file{scoresFile, func(w io.Writer) error { return writeCoordinates(w, r.ids, r.Coordinates) }})
	}
	return m.writeTo(ctx, folder, embed, files)
}

type file struct {
	name  string
	write func(io.Writer) error
}

// writeTo writes the model and the other files of its result.
func (m *Model) writeTo(ctx context.Context, folder *store.Folder, embed bool, files []file) error {
	embed = embed && m.saved.Ellipsoid == nil // whose alarm needs no samples
	// Components with their scores give the samples away, as do maps that span signal space.
	if embed || m.saved.PCA != nil || m.saved.gram != nil && m.saved.weights.Rows >= m.saved.gram.Rows-1 {
		if err := folder.Restrict(); err != nil {
			return err
		}
	}
	archived := m.saved
	archived.Embedded = embed
	files = append(files, file{modelFile, func(w io.Writer) error { return store.WriteArchive(w, &archived) }})
	if embed {
		training, release, err := m.trainingSamples(ctx, "")
		if err != nil {
			return err
		}
		defer release()
		files = append(files, file{embeddedFile, func(w io.Writer) error { return npy.WriteAsStored(ctx, w, training.Source) }})
	}
	return parallel.For(ctx, len(files), func(_, i int) error { return folder.Write(files[i].name, files[i].write) })
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func writeOutcomes(w io.Writer, outcomes []Outcome) error {
	csv, heldOut := table.NewWriter(w), outcomes[0].Fold != ""
	csv.Text("id", "observed", "predicted")
	if heldOut {
		csv.Text("fold")
	}
	csv.EndRow()
	for _, outcome := range outcomes {
		csv.Text(outcome.ID)
		outcome.Observed.write(csv)
		outcome.Predicted.write(csv)
		if heldOut {
			csv.Text(outcome.Fold)
		}
		csv.EndRow()
	}
	return csv.Flush()
}

func writeCoordinates(w io.Writer, ids []string, coordinates []Coordinate) error {
	csv := table.NewWriter(w)
	csv.Text("id")
	for _, c := range coordinates {
		csv.Text(c.Name)
	}
	csv.EndRow()
	for i, id := range ids {
		csv.Text(id)
		for _, c := range coordinates {
			csv.Number(c.Values[i])
		}
		csv.EndRow()
	}
	return csv.Flush()
}

func (v Value) write(csv *table.Writer) {
	if v.Class != "" {
		csv.Text(v.Class)
	} else {
		csv.Number(v.Number)
	}
}
