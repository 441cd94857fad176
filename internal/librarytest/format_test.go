package librarytest

import (
	"bytes"
	"encoding/csv"
	"os"
	"strconv"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/internal/oracle"
)

// The models in testdata/format-1 are of simulated data, and are never written
// again: every release must give their predictions.
func TestModelsOfFormat1StillPredictTheSame(t *testing.T) {
	const dir = "testdata/format-1/"
	genes := sigspace.Input{Data: []string{"testdata/simulated-genes.csv"}, Samples: "testdata/simulated-biopsies.csv"}
	for name, in := range map[string]sigspace.Input{
		"ridge": genes, "net": genes, "ssm": genes,
		"auto":     {Data: []string{"testdata/simulated-spectra.csv"}, Samples: "testdata/simulated-meats.csv"},
		"subspace": {Data: []string{dir + "points.csv"}},
		"image":    {Data: []string{dir + "scans.nii"}},
	} {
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
