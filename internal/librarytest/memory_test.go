package librarytest

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
	"example.org/sigspace/internal/format/npy"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/request"
)

// storeInEachFormat saves samples of 400 features, and returns the inputs that name them.
func storeInEachFormat(t *testing.T, s *study) map[string]sigspace.Input {
	t.Helper()
	dir := t.TempDir()
	save := func(name string, content *bytes.Buffer) string {
		oracle.Must(0, os.WriteFile(filepath.Join(dir, name), content.Bytes(), 0o600))
		content.Reset()
		return filepath.Join(dir, name)
	}
	var content, sheet bytes.Buffer
	var volumes [][]float32
	var pictures []string
	sheet.WriteString("id,y\n")
	for i, row := range s.x {
		volume, picture := make([]float32, len(row)), image.NewGray(image.Rect(0, 0, 20, 20))
		for j, v := range row[:390] { // the rest is background
			volume[j], picture.Pix[j] = float32(v), uint8(100+5*v)
		}
		oracle.Must(0, png.Encode(&content, picture))
		volumes, pictures = append(volumes, volume), append(pictures, save(fmt.Sprint(i, ".png"), &content))
		fmt.Fprintf(&sheet, "%d,%g\n", i, s.y[i])
	}
	inputs, samples := map[string]sigspace.Input{}, save("sheet.csv", &sheet)
	add := func(kind string, files ...string) { inputs[kind] = sigspace.Input{Data: files, Samples: samples} }
	add("pictures", pictures...)
	oracle.Must(0, nifti.Write(&content, data.NewGrid([3]int{10, 10, 4}, [3][4]float64{{2}, {0, 2}, {0, 0, 2}}), volumes...))
	add("images", save("scans.nii.gz", &content))
	oracle.Must(0, npy.Write(t.Context(), &content, data.Rows[float64](s.x)))
	add("array", save("x.npy", &content))
	packed := gzip.NewWriter(&content)
	for _, row := range s.x {
		fmt.Fprintln(packed, strings.Trim(fmt.Sprint(row), "[]"))
	}
	oracle.Must(0, packed.Close())
	add("table", save("x.txt.gz", &content))
	return inputs
}

func TestTightBudgetChangesNoBit(t *testing.T) {
	inputs, scratch := storeInEachFormat(t, simulate(1, 40, 400, 2)), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	permutations := 20
	for kind, in := range inputs {
		for _, steps := range []string{"", "snv,scale,top=300"} {
			run := func(ctx context.Context, onDisk bool) string {
				set := oracle.Must(sigspace.Open(ctx, in))
				defer set.Close()
				if spilled := !strings.HasPrefix(fmt.Sprintf("%T", set.Source), "data.Rows"); spilled != onDisk {
					t.Errorf("%s: on disk: %v", kind, spilled)
				}
				options := sigspace.FitOptions{Study: sigspace.Study{Target: "y", Prep: steps, Folds: "3"}, Permutations: new(0), Brief: true}
				if kind == "array" && steps == "" {
					options.Permutations = &permutations
				}
				result := oracle.Must(sigspace.Fit(ctx, set, options))
				whole := string(oracle.Must(json.Marshal(result.Summary)))
				if test := result.Summary.Each()[0].Permutation; test != nil {
					whole += fmt.Sprint(test.Null)
				}
				return whole + fmt.Sprint(result.Maps["weights"].Values, result.Maps["pattern"].Values)
			}
			if run(t.Context(), false) != run(sigspace.WithMemory(t.Context(), 32.34e6), true) {
				t.Errorf("%s, prepared by %q: the results differ", kind, steps)
			}
		}
	}
	if left := oracle.Must(os.ReadDir(scratch)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestSmallBudgetIsRefusedBeforeTheWork(t *testing.T) {
	s := simulate(1, 40, 400, 2)
	ctx := sigspace.WithProgress(sigspace.WithMemory(t.Context(), 1e6), func(stage string, _, _ int) { t.Errorf("%s began", stage) })
	check := func(kind string, err error) {
		if err == nil || !strings.Contains(err.Error(), "need at least 33 MB") {
			t.Errorf("%s: got %v", kind, err)
		}
	}
	for kind, in := range storeInEachFormat(t, s) {
		in.Learns = true
		_, err := sigspace.Open(ctx, in)
		check(kind, err)
	}
	_, err := sigspace.Fit(ctx, s.set(), sigspace.FitOptions{Study: sigspace.Study{Target: "y", Group: "none"}, Permutations: new(0)})
	check("rows", err)
}

func TestManyClassesCountAgainstTheBudget(t *testing.T) {
	s := simulate(1, 600, 20, 2)
	for i := range s.class {
		s.class[i] = fmt.Sprint("c", i%200)
	}
	ctx := sigspace.WithProgress(sigspace.WithMemory(t.Context(), 70e6), func(stage string, _, _ int) { t.Fatalf("%s began", stage) })
	for _, model := range request.Models() {
		options := quickly(sigspace.Study{Target: "class", Group: "none"})
		options.Model = model
		if _, err := sigspace.Fit(ctx, s.set(), options); !strings.Contains(fmt.Sprint(err), "200 classes or targets need at least") {
			t.Errorf("%s: got %v", model, err)
		}
	}
}

func TestPredictionsCountAgainstTheBudget(t *testing.T) {
	model := simulate(1, 20, 10, 2).fit(t, quickly(sigspace.Study{Target: "y"})).Model
	_, err := model.Predict(sigspace.WithMemory(t.Context(), 1e6), simulate(2, 5000, 10, 2).set(), sigspace.PredictOptions{})
	if !strings.Contains(fmt.Sprint(err), "the predictions of 5000 samples need at least 8 MB") {
		t.Errorf("got %v", err)
	}
}
