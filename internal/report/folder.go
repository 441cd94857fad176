// Package report writes a result as files, and as a page to read.
package report

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/explain"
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
	diagnosticsFile = "diagnostics.csv"
	scoresFile      = "scores.csv"
	rankingStem     = "ranked_features"
	selectedFile    = "selected.csv"
	reportFile      = "report.html"
)

// Options has the fields of the root package's SaveOptions, which documents them.
type Options struct {
	Force, Embed, NoReport bool
	Command                string
	Colour, Meshes         []string
}

// Meshed returns the space that a page draws, with the meshes on it. It fails if they do not fit.
func (o Options) Meshed(space *data.Space) (*data.Space, error) {
	if o.NoReport && len(o.Meshes) > 0 {
		return nil, errors.New("--mesh is for the report, which --no-report skips; leave one of them out")
	}
	return geometry.WithMeshes(space, o.Meshes)
}

// CheckFor reports, before any work is done, what does not fit a set.
func (o Options) CheckFor(set *data.Set) error {
	_, err := o.Meshed(set.Space)
	return cmp.Or(o.Check(set.Sheet), err)
}

// result is one with the methods that write it.
type result struct {
	*analysis.Result
	colour []string // the further columns that its page may show
}

// Save writes a result to a new folder, which appears whole or not at all.
func Save(ctx context.Context, r *analysis.Result, dir string, options Options) error {
	if err := store.CheckFolder(dir, options.Force, slices.Concat(r.Files, options.Meshes)...); err != nil {
		return err
	}
	return store.Publish(ctx, dir, options.Force, func(folder *store.Folder) error { return Write(ctx, r, folder, options) })
}

// Write writes a result's files into a folder.
func Write(ctx context.Context, r *analysis.Result, folder *store.Folder, options Options) error {
	if err := options.Check(r.Sheet); err != nil {
		return err
	}
	space, err := options.Meshed(r.Space)
	if err != nil {
		return err
	}
	drawn := *r
	drawn.Space = space
	m, files := r.Model, result{&drawn, options.Colour}.files(options)
	embed := m != nil && options.Embed && m.Ellipsoid == nil // whose alarm needs no samples
	if embed || m != nil && m.Revealing() {
		if err := folder.Restrict(); err != nil {
			return err
		}
	}
	if m != nil {
		files = append(files, file{modelfile.Name, func(w io.Writer) error { return m.Write(w, folder.Target, embed) }})
	}
	if embed {
		training, err := m.OpenTraining(ctx, "")
		if err != nil {
			return err
		}
		defer training.Close()
		files = append(files, file{modelfile.EmbeddedName, func(w io.Writer) error { return npy.WriteAsStored(ctx, w, training.Source) }})
	}
	return parallel.For(ctx, len(files), func(_, i int) error { return folder.Write(files[i].name, files[i].write) })
}

type file struct {
	name  string
	write func(io.Writer) error
}

// files lists all but the model's.
func (r result) files(options Options) (files []file) {
	if !options.NoReport {
		files = append(files, file{reportFile, func(w io.Writer) error { return WritePage(w, r.Result, options) }})
	}
	for _, stem := range slices.Sorted(maps.Keys(r.Maps)) {
		for _, f := range geometry.Of(r.Space).MapFiles() {
			files = append(files, file{stem + f.Extension, func(w io.Writer) error { return f.Write(w, r.Maps[stem]) }})
		}
	}
	files = append(files, file{summaryFile, func(w io.Writer) error { return writeJSON(w, r.Summary) }})
	if r.Summary.Search != nil {
		return append(files, file{r.placesFile(), r.writePlaces})
	}
	if r.HeldOut != nil {
		files = append(files,
			file{predictionsFile, func(w io.Writer) error { return writeOutcomes(w, r.HeldOut, r.Summary.Classes) }},
			file{trainingFitFile, func(w io.Writer) error { return writeOutcomes(w, r.TrainingFit, r.Summary.Classes) }})
	}
	if r.Diagnostics != nil {
		files = append(files, file{diagnosticsFile, r.writeDiagnostics})
	}
	if r.Coordinates != nil {
		files = append(files, file{scoresFile, r.writeCoordinates})
	}
	for _, span := range r.Space.Spans() {
		if block, _ := r.Space.Locate(span.Lo); r.Model.Request.Analysis == request.Fit && block.Space.Names != nil {
			name := strings.TrimSuffix(rankingStem+"."+block.Name, ".") + ".csv"
			files = append(files, file{name, func(w io.Writer) error { return r.writeRanking(w, span, block.Space.Names) }})
		}
	}
	if r.Maps[explain.Stability].Values != nil {
		files = append(files, file{selectedFile, r.writeSelected})
	}
	return append(files, r.atlasFiles()...)
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
