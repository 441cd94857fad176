package modelfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/request"
)

// The names of a model's files in a result.
const (
	Name         = "model.safetensors"
	EmbeddedName = "training.npy"
)

// description is a model with its options under the name of their analysis.
type description struct {
	Fit      *request.Options `json:"fit,omitempty"`
	PCA      *request.Options `json:"pca,omitempty"`
	Subspace *request.Options `json:"subspace,omitempty"`
	Model
}

func (d *description) options() map[request.Analysis]**request.Options {
	return map[request.Analysis]**request.Options{request.Fit: &d.Fit, request.PCA: &d.PCA, request.Subspace: &d.Subspace}
}

// Write writes the model's file, which will lie in dir. Embedded says that the training samples are written beside it.
func (m *Model) Write(w io.Writer, dir string, embedded bool) error {
	d := description{Model: *m}
	*d.options()[m.Request.Analysis], d.Embedded = &m.Request.Options, embedded
	d.Training, d.Space = m.Training.Portable(dir), m.Space.Clone()
	for _, space := range edgeSpaces(d.Space) {
		space.Names = nil
	}
	return WriteArchive(w, &d)
}

// Load reads the model in a result's folder.
func Load(dir string) (*Model, error) {
	path := filepath.Join(dir, Name)
	if filepath.Base(dir) == Name {
		dir, path = filepath.Dir(dir), dir
	}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrPermission) {
		return nil, fmt.Errorf("%w; a result that can give its samples away is readable by its owner alone", err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: holds no %s; name the --out folder of fit, pca or subspace", dir, Name)
	}
	d := description{Model: Model{Dir: dir}}
	if err = ReadArchive(content, &d); err == nil && (!d.parseRequest() || !d.consistent()) {
		err = errDamaged
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	d.Training = d.Training.At(dir)
	for _, space := range edgeSpaces(d.Space) {
		space.Names = data.NewEdgeSpace(space.Nodes).Names
	}
	return &d.Model, nil
}

// edgeSpaces lists the parts of a space whose many names are not saved, since they follow from the nodes.
func edgeSpaces(space *data.Space) (found []*data.Space) {
	for _, block := range space.Blocks {
		found = append(found, edgeSpaces(block.Space)...)
	}
	if space.Kind == data.Edges {
		found = append(found, space)
	}
	return found
}

// parseRequest reports whether there is just one, and it is sound.
func (d *description) parseRequest() (ok bool) {
	for analysis, options := range d.options() {
		if *options == nil {
			continue
		}
		parsed, err := request.New(analysis, **options)
		if err != nil || ok {
			return false
		}
		d.Request, ok = parsed, true
	}
	return ok
}

// Files lists what the model depends on, which no output may replace.
func (m *Model) Files() []string {
	files := data.Files(m.Training.Origins)
	if m.Dir != "" {
		files = append(files, filepath.Join(m.Dir, Name), filepath.Join(m.Dir, EmbeddedName))
	}
	return files
}

// OpenTraining returns the verified training samples from the nearest place: the set
// still open, the copy in the result, or the original files, which may have moved to
// another folder. The caller closes the set.
func (m *Model) OpenTraining(ctx context.Context, moved string) (*data.Set, error) {
	record, space := m.Training, m.Space
	if set, err := m.FittedOn.Checked(); err == nil {
		set.Kept = record.Kept // which cross-decoding has cut to one condition
		return set, record.Verify(ctx, set.Source)
	}
	if m.Embedded && moved == "" {
		record.Origins, space = make([]data.Origin, len(record.IDs)), &data.Space{Kind: data.Array, Features: space.Features}
		for i := range record.Origins {
			record.Origins[i] = data.Origin{File: filepath.Join(m.Dir, EmbeddedName), Index: i}
		}
	}
	return record.Reopen(ctx, space, moved)
}
