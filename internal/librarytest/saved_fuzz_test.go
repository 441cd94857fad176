package librarytest

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/nlpodyssey/safetensors"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/oracle"
)

// rewritten is a model file with another description, and a checksum to match.
type rewritten struct {
	description json.RawMessage
	tensors     map[string]any
}

func (r rewritten) MarshalJSON() ([]byte, error) { return r.description, nil }
func (r rewritten) Tensors() map[string]any      { return r.tensors }

var jsonValue = regexp.MustCompile(`[:\[](-?\d+\b|\[[^\[\]{}]*\]|\{[^\[\]{}]*\}|"[a-z=,:\d]*")[,}]`)

// mutants returns the description with each of its small values in turn made wrong.
func mutants(description []byte) (all [][]byte) {
	for _, at := range jsonValue.FindAllSubmatchIndex(description, -1) {
		for _, wrong := range []string{"null", "-1", "99", "[]", "[99]", `""`} {
			all = append(all, slices.Concat(description[:at[2]], []byte(wrong), description[at[3]:]))
		}
	}
	return all
}

// FuzzLoad gives Load damaged files, and sound files whose description is wrong,
// which no checksum catches. Whatever loads must predict or refuse, never panic.
func FuzzLoad(f *testing.F) {
	s := simulate(1, 12, 20, 3)
	var files [][]byte
	for i, options := range []sigspace.FitOptions{
		{Study: sigspace.Study{Target: "y", Folds: "fold", Prep: "scale,top=9", Confounds: "age"}, Model: sigspace.Network},
		{Study: sigspace.Study{Target: "class", Prep: "range=2:19"}, Model: sigspace.Kernel},
	} {
		content := oracle.Must(os.ReadFile(filepath.Join(save(f, s.fit(f, options), true), "model.safetensors")))
		description, _ := oracle.Must(safetensors.Deserialize(content)).Tensor("description")
		files = append(files, content)
		for _, mutant := range mutants(description.Data()) {
			f.Add(uint8(i), mutant)
		}
		f.Add(uint8(i), content)
	}
	dir := save(f, s.fit(f, sigspace.FitOptions{Study: sigspace.Study{Target: "y"}}), true)
	f.Fuzz(func(t *testing.T, base uint8, content []byte) {
		if json.Valid(content) {
			model := rewritten{content, map[string]any{}}
			for _, tensor := range oracle.Must(safetensors.Deserialize(files[int(base)%len(files)])).Tensors() {
				if model.tensors[tensor.Name] = new([]int32); tensor.TensorView.DType() == safetensors.F64 {
					model.tensors[tensor.Name] = map[int]any{1: new([]float64), 2: new(*data.Matrix)}[len(tensor.TensorView.Shape())]
				}
			}
			delete(model.tensors, "description")
			var file bytes.Buffer
			if modelfile.ReadArchive(files[int(base)%len(files)], &model) != nil || modelfile.WriteArchive(&file, model) != nil {
				t.Fatal("the model could not be rewritten")
			}
			content = file.Bytes()
		}
		if err := os.WriteFile(filepath.Join(dir, "model.safetensors"), content, 0o600); err != nil {
			t.Fatal(err)
		}
		if model, err := sigspace.Load(dir); err == nil {
			if got, err := model.Predict(t.Context(), s.set(), sigspace.PredictOptions{}); err == nil && model.WritePredictions(new(bytes.Buffer), got) != nil {
				t.Error("the predictions could not be written")
			}
		}
	})
}
