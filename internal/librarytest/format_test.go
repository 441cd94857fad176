package librarytest

import (
	"bytes"
	"encoding/csv"
	"os"
	"strconv"
	"strings"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/internal/oracle"
)

// The models in testdata/format-N are of simulated data, and are never written
// again: every release must give their predictions.
func TestModelsOfFormat1StillPredictTheSame(t *testing.T) {
	const dir = "testdata/format-1/"
	genes := sigspace.Input{Data: []string{"testdata/simulated-genes.csv"}, Samples: "testdata/simulated-biopsies.csv"}
	checkSavedPredictions(t, dir, map[string]sigspace.Input{
		"ridge": genes, "net": genes, "ssm": genes,
		"auto":     {Data: []string{"testdata/simulated-spectra.csv"}, Samples: "testdata/simulated-meats.csv"},
		"subspace": {Data: []string{dir + "points.csv"}},
		"image":    {Data: []string{dir + "scans.nii"}},
	})
}

// The last four samples of each file are new to these models.
func TestModelsOfFormat2StillPredictTheSame(t *testing.T) {
	const dir = "testdata/format-2/"
	file := func(name string) sigspace.Input {
		return sigspace.Input{Data: []string{dir + name}, Samples: dir + "samples.csv"}
	}
	genes, proteins := file("genes.csv"), file("proteins.csv")
	checkSavedPredictions(t, dir, map[string]sigspace.Input{
		"auto": genes, "kernel": genes, "net": genes, "pls": genes, "cross": genes, "ssm": genes, "subspace": genes,
		"gaps": proteins, "top": proteins, "sparse": proteins,
		"views": file("counts.csv"), "image": file("scans.nii"), "surface": file("cortex.dscalar.nii"), "edges": file("edges.npy"),
		"blocks": {Samples: genes.Samples, Blocks: []sigspace.BlockInput{{Name: "gene", Data: genes.Data}, {Name: "protein", Data: proteins.Data}}},
	})
}

// checkSavedPredictions applies each model in dir to its input, and compares the result with its predicted.csv.
func checkSavedPredictions(t *testing.T, dir string, inputs map[string]sigspace.Input) {
	for name, in := range inputs {
		t.Run(name, func(t *testing.T) {
			model := oracle.Must(sigspace.Load(dir + name))
			set := oracle.Must(model.Open(t.Context(), in))
			defer set.Close()
			var written bytes.Buffer
			if err := model.WritePredictions(&written, oracle.Must(model.Predict(t.Context(), set, sigspace.PredictOptions{}))); err != nil {
				t.Fatal(err)
			}
			got := oracle.Must(csv.NewReader(&written).ReadAll())
			want := oracle.Must(csv.NewReader(bytes.NewReader(oracle.Must(os.ReadFile(dir + name + "/predicted.csv")))).ReadAll())
			for i, row := range want {
				for j, cell := range row[1:] { // an image's id is its path
					if number, err := strconv.ParseFloat(cell, 64); err == nil {
						oracle.Near(t, row[0]+" "+want[0][j+1], []float64{oracle.Must(strconv.ParseFloat(got[i][j+1], 64))}, []float64{number}, 1e-6)
					} else if got[i][j+1] != cell {
						t.Errorf("row %d, %s: %s, want %s", i, want[0][j+1], got[i][j+1], cell)
					}
				}
			}
		})
	}
}

func TestAModelOfFormat1FindsMovedDataAndIsNotReplacedByItsRefit(t *testing.T) {
	dir := t.TempDir() + "/ridge"
	if err := os.CopyFS(dir, os.DirFS("testdata/format-1/ridge")); err != nil {
		t.Fatal(err)
	}
	model, genes := oracle.Must(sigspace.Load(dir)), sigspace.Input{Data: []string{"testdata/simulated-genes.csv"}, Samples: "testdata/simulated-biopsies.csv"}
	set := oracle.Must(model.Open(t.Context(), genes))
	defer set.Close()
	if _, err := model.Predict(t.Context(), set, sigspace.PredictOptions{TrainingData: "testdata"}); err != nil {
		t.Error(err)
	}
	if err := os.WriteFile(dir+"/.sigspace-files", []byte("model.safetensors\npredicted.csv\ntraining.npy\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := oracle.Must(model.Refit(t.Context(), set, true)).Save(t.Context(), dir, sigspace.SaveOptions{Force: true})
	if err == nil || !strings.Contains(err.Error(), "which this job reads") {
		t.Errorf("saving over the model gave %v", err)
	}
}
