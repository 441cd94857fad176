// Package export restates a predictor, and the preparation before it, as an ONNX graph.
//
// The graph follows predict: it computes in float64, and a gap is a NaN that no
// statistic counts. A graph cannot stop with an error, so a sample that predict
// would refuse or flag gets NaN for every number, and no class.
package export

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"

	"example.org/sigspace/internal/format/onnx"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/store"
	"example.org/sigspace/internal/version"
)

// File writes a model as ONNX. It replaces a file only with force.
func File(ctx context.Context, m *modelfile.Model, path string, force bool) error {
	graph, err := newGraph(m)
	if err != nil {
		if m.Dir != "" {
			err = fmt.Errorf("%s: %w", m.Dir, err)
		}
		return err
	}
	metadata, err := names(m)
	if err != nil {
		return err
	}
	if err := store.CheckFile(path, force, m.Files()...); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if m.Revealing() {
		mode = 0o600
	}
	return store.PublishFile(ctx, path, force, mode, func(w io.Writer) error {
		return graph.Write(w, onnx.Header{Producer: "sigspace", Version: version.String(), Metadata: metadata})
	})
}

// names says, in JSON, what the columns of the inputs and outputs are.
func names(m *modelfile.Model) (map[string]string, error) {
	metadata := map[string]string{}
	for key, value := range map[string]any{
		"features": m.Space.Names, "grid": m.Space.Grid, "confounds": m.Confounds,
		"targets": m.Targets, "classes": m.Classes, "scores": m.ScoreNames[:m.Coordinates],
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
