package librarytest

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
)

// writeConnectomes saves matrices whose edge n2–n5 carries the target, each with its nodes in another order, and returns their sheet.
func writeConnectomes(t *testing.T, dir string, first, samples int) string {
	const nodes = 8
	random, sheet := rand.New(rand.NewPCG(uint64(first), 1)), "file,y\n"
	for i := first; i < first+samples; i++ {
		var cells [nodes][nodes]float64
		for a := range nodes {
			for b := range a {
				cells[a][b] = random.NormFloat64()
			}
		}
		cells[5][2] *= 4
		order, text := random.Perm(nodes), ""
		if i == 0 {
			order = data.Indices(nodes)
		}
		for _, a := range order {
			text += fmt.Sprint("n", a)
			for _, b := range order {
				text += fmt.Sprint("\t", cells[max(a, b)][min(a, b)])
			}
			text += "\n"
		}
		sheet += fmt.Sprintf("s%d.tsv,%g\n", i, cells[5][2])
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("s%d.tsv", i)), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join(dir, fmt.Sprintf("from%d.csv", first))
	if err := os.WriteFile(path, []byte(sheet), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAModelOfEdgesIsSavedAppliedAndExtended(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	set := oracle.Must(sigspace.Open(ctx, sigspace.Input{Samples: writeConnectomes(t, dir, 0, 40), Edges: true}))
	result := oracle.Must(sigspace.Fit(ctx, set, sigspace.FitOptions{Study: sigspace.Study{Target: "y"}, Model: sigspace.Sparse, Brief: true}))
	out := filepath.Join(dir, "result")
	if err := result.Save(ctx, out, sigspace.SaveOptions{}); err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]string{"selected.csv": "stability\nn2–n5,", "ranked_features.csv": "\n1,n2–n5,", "weights.csv": "node,n0,n1,"} {
		if text := string(oracle.Must(os.ReadFile(filepath.Join(out, file)))); !strings.Contains(text, want) {
			t.Errorf("%s has %.200q", file, text)
		}
	}
	if bytes.Contains(oracle.Must(os.ReadFile(filepath.Join(out, "model.safetensors"))), []byte("n2–n5")) {
		t.Error("the model saves the names of its edges")
	}
	model, in := oracle.Must(sigspace.Load(out)), sigspace.Input{Samples: writeConnectomes(t, dir, 40, 5)}
	fresh := oracle.Must(model.Open(ctx, in))
	for i, p := range oracle.Must(model.Predict(ctx, fresh, sigspace.PredictOptions{})) {
		if y := oracle.Must(strconv.ParseFloat(fresh.Sheet.Cell(i, 1), 64)); math.Abs(p.Number-y) > 0.5 || p.Novelty == nil {
			t.Errorf("%g was predicted as %+v", y, p)
		}
	}
	all := oracle.Must(model.Refit(ctx, oracle.Must(model.OpenWith(ctx, in, "")), true))
	if all.Summary.Samples != 45 || !slices.Equal(all.Space.Names, set.Space.Names) {
		t.Errorf("adding gave %d samples of %v", all.Summary.Samples, all.Space.Names)
	}
}

// scikit-learn's tuned ridge has an R² of 0.06 on these folds.
func TestRealConnectomes(t *testing.T) {
	dir := oracle.RealData(t, "connectomes-pain")
	sheet := filepath.Join(dir, "participants.tsv")
	for _, in := range []sigspace.Input{
		{Samples: sheet, Edges: true, Pattern: filepath.Join(dir, "matrices", "{participant_id}_relmat.tsv")},
		{Samples: sheet, Edges: true, Data: oracle.Must(filepath.Glob(filepath.Join(dir, "matrices", "*.tsv")))},
	} {
		set := oracle.Must(sigspace.Open(t.Context(), in))
		set.Sheet.Columns = append(set.Sheet.Columns, "fold")
		for i := range set.Sheet.Rows {
			set.Sheet.Rows[i] = append(set.Sheet.Rows[i], strconv.Itoa(i%5))
		}
		result := oracle.Must(sigspace.Fit(t.Context(), set, sigspace.FitOptions{Study: sigspace.Study{Target: "pain", Folds: "fold"}, Brief: true}))
		if r2 := headline(result.Summary.CV); len(set.IDs) != 91 || len(set.Space.Nodes) != 123 || math.Abs(r2-0.06) > 0.02 {
			t.Errorf("%d samples of %d nodes have an R² of %.3f", len(set.IDs), len(set.Space.Nodes), r2)
		} else {
			t.Logf("R² %.3f", r2)
		}
	}
}
