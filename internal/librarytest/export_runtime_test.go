package librarytest

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/internal/oracle"
)

// onnxRuntime is a Python process that checks and runs ONNX files.
type onnxRuntime struct {
	requests *json.Encoder
	replies  *json.Decoder
}

func startONNX(t *testing.T) onnxRuntime {
	python := os.Getenv("SIGSPACE_ONNX_PYTHON")
	if python == "" {
		t.Skip("SIGSPACE_ONNX_PYTHON does not name a Python with onnx and onnxruntime")
	}
	process := exec.CommandContext(t.Context(), python, "testdata/run_onnx.py")
	process.Stderr = t.Output()
	r := onnxRuntime{json.NewEncoder(oracle.Must(process.StdinPipe())), json.NewDecoder(oracle.Must(process.StdoutPipe()))}
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = process.Wait() }) // the context has killed it
	return r
}

type (
	onnxInputs map[string][][]float64
	onnxReply  struct {
		Outputs map[string][][]string
		Error   string
	}
)

func (r onnxRuntime) run(t *testing.T, model *sigspace.Model, inputs onnxInputs) (reply onnxReply) {
	path, texts := filepath.Join(t.TempDir(), "model.onnx"), map[string][][]string{}
	if err := model.Export(t.Context(), path, false); err != nil {
		t.Fatal(err)
	}
	for name, rows := range inputs {
		for _, row := range rows {
			cells := make([]string, len(row))
			for j, v := range row {
				cells[j] = fmt.Sprint(v)
			}
			texts[name] = append(texts[name], cells)
		}
	}
	if err := r.requests.Encode(map[string]any{"path": path, "inputs": texts}); err != nil {
		t.Fatal(err)
	}
	if err := r.replies.Decode(&reply); err != nil {
		t.Fatal(err)
	}
	return reply
}

// equals checks the answers for one sample against its predictions, one for each target.
func (r onnxReply) equals(t *testing.T, sample int, want ...sigspace.Prediction) {
	t.Helper()
	if r.Error != "" {
		t.Fatal(r.Error)
	}
	numbers := map[string][]float64{"scores": want[0].Coordinates, "probabilities": want[0].Probabilities}
	for _, p := range want {
		if p.Class == "" && p.Target != "" {
			numbers["predicted"] = append(numbers["predicted"], p.Number)
		} else if p.Class != "" && r.Outputs["predicted"][sample][0] != p.Class {
			t.Errorf("sample %d is %q, want %q", sample, r.Outputs["predicted"][sample], p.Class)
		}
	}
	for name, values := range numbers {
		var got []float64
		if rows := r.Outputs[name]; rows != nil {
			for _, cell := range rows[sample] {
				got = append(got, oracle.Must(strconv.ParseFloat(cell, 64)))
			}
		}
		oracle.Near(t, fmt.Sprintf("sample %d: %s", sample, name), got, values, 1e-5)
	}
}

// refuses checks that there is no answer for a sample.
func (r onnxReply) refuses(t *testing.T, sample int) {
	t.Helper()
	if r.Error != "" {
		t.Fatal(r.Error)
	}
	for name, rows := range r.Outputs {
		if slices.ContainsFunc(rows[sample], func(cell string) bool { return cell != "nan" && cell != "" }) {
			t.Errorf("sample %d has the %s %q, want none", sample, name, rows[sample])
		}
	}
}

// agrees runs a model both ways on rows, once rounded to the graph's input type.
// It returns how many of them both ways refuse.
func (r onnxRuntime) agrees(t *testing.T, model *sigspace.Model, rows [][]float64) (refused int) {
	t.Helper()
	for _, row := range rows {
		for j, v := range row {
			row[j] = float64(float32(v))
		}
	}
	reply := r.run(t, model, onnxInputs{"features": rows})
	for i := range rows {
		want, err := model.Predict(t.Context(), oracle.Must(sigspace.FromRows(rows[i:i+1])), sigspace.PredictOptions{NoAlarm: true})
		if err != nil || want[0].Flag != "" {
			refused++
			reply.refuses(t, i)
			continue
		}
		reply.equals(t, i, want...)
	}
	return refused
}

// lifted is simulated data far from 0, where float32 arithmetic would not do. No
// training sample has its first two features, or its last.
func lifted(seed, samples int) *study {
	s := simulate(seed, samples, 300, 3)
	for _, row := range s.x {
		for j := range row {
			row[j] += 5000
		}
		row[0], row[1], row[299] = math.NaN(), math.Inf(1), math.NaN()
	}
	return s
}
