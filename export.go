package sigspace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/export"
	"example.org/sigspace/internal/format/onnx"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/store"
)

// Export writes the model and its preparation as an ONNX file, which docs/export.md
// describes. The file holds no samples, ids or paths, and so has no intervals and
// no alarm. It replaces a file only with force.
func (m *Model) Export(ctx context.Context, path string, force bool) error {
	graph, err := m.graph()
	if err != nil {
		if m.dir != "" {
			err = fmt.Errorf("%s: %w", m.dir, err)
		}
		return err
	}
	metadata, err := m.saved.exportedNames()
	if err != nil {
		return err
	}
	if err := store.CheckFile(path, force, m.files()...); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if m.saved.revealing() {
		mode = 0o600
	}
	return store.PublishFile(ctx, path, force, mode, func(w io.Writer) error {
		return graph.Write(w, onnx.Header{Producer: "sigspace", Version: Version(), Metadata: metadata})
	})
}

// files lists what the model depends on, which no output may replace.
func (m *Model) files() []string {
	return append(data.Files(m.saved.Training.Origins), filepath.Join(m.dir, modelFile), filepath.Join(m.dir, embeddedFile))
}

func (m *Model) graph() (*onnx.Graph, error) {
	s := &m.saved
	switch {
	case s.Subspace != nil || s.Main.Rule != nil:
		return nil, errors.New("a subspace and its rule cannot be exported; use 'sigspace predict', or fit --model net")
	case s.Main.Terms != nil:
		return nil, errors.New("a kernel model, or a blend from --model auto, cannot be exported, since it predicts from its training samples; fit --model ridge, logistic, pls or net")
	}
	steps, err := m.chain().Operations(s.Space, s.Main.Prep)
	if err != nil {
		return nil, err
	}
	return export.Graph(export.Model{
		Space: s.Space, Usable: prep.UsableBut(s.unusable, s.Space.Features), Steps: steps, Predictor: s.Main, GapLimit: s.gapLimit(),
		Confounds: s.Confounds, Scores: s.Coordinates, Targets: len(s.Targets), Classes: s.Classes, PriorOffset: s.PriorOffset,
	})
}

// exportedNames says, in JSON, what the columns of the inputs and outputs are.
func (s *saved) exportedNames() (map[string]string, error) {
	metadata := map[string]string{}
	for key, value := range map[string]any{
		"features": s.Space.Names, "grid": s.Space.Grid, "confounds": s.Confounds,
		"targets": s.Targets, "classes": s.Classes, "scores": s.Forms[:s.Coordinates],
	} {
		encoded, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		if text := string(encoded); text != "null" && text != "[]" {
			metadata[key] = text
		}
	}
	return metadata, nil
}
