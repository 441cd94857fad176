package librarytest

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
	"example.org/sigspace/internal/oracle"
)

func (s *study) first(n int) *study { return &study{s.x[:n], s.y[:n], s.class[:n], s.subject[:n]} }

func sameResult(t *testing.T, name string, got, want *sigspace.Result) {
	t.Helper()
	oracle.Near(t, name+": held out", predicted(got.HeldOut), predicted(want.HeldOut), 1e-6)
	for stem, maps := range want.Maps {
		oracle.Near(t, name+": "+stem, got.Maps[stem].Values.Clone().Data, maps.Values.Clone().Data, 1e-6)
	}
	for k, coordinate := range want.Coordinates {
		oracle.Near(t, name+": "+coordinate.Name, got.Coordinates[k].Values, coordinate.Values, 1e-6)
	}
}

func TestAddingEqualsFittingAfresh(t *testing.T) {
	for name, alter := range map[string]func(x [][]float64){
		"plain":      func([][]float64) {},
		"an old gap": func(x [][]float64) { x[1][40] = math.NaN() },
		"a new gap":  func(x [][]float64) { x[35][40] = math.NaN() },
		"a feature that comes into use": func(x [][]float64) {
			for _, row := range x[1:19] {
				row[40] = math.NaN()
			}
		},
		"a new duplicate":    func(x [][]float64) { x[35] = x[34] },
		"a shift in the new": func(x [][]float64) { floats.AddConst(3, x[36]) },
	} {
		s := scans(1, 40)
		alter(s.x)
		for i, row := range s.x {
			s.y[i] += 5 * math.Log(row[0])
		}
		study := sigspace.Study{Target: "y", Group: "subject"}
		for kind, analyse := range map[string]func(*sigspace.Set) (*sigspace.Result, error){
			"ridge": func(set *sigspace.Set) (*sigspace.Result, error) {
				return sigspace.Fit(t.Context(), set, sigspace.FitOptions{Study: study})
			},
			"net": func(set *sigspace.Set) (*sigspace.Result, error) {
				return sigspace.Fit(t.Context(), set, sigspace.FitOptions{Study: study, Model: sigspace.Network})
			},
			"ssm": func(set *sigspace.Set) (*sigspace.Result, error) {
				return sigspace.PCA(t.Context(), set, sigspace.PCAOptions{Study: study, SSM: true, Components: 3})
			},
		} {
			model := oracle.Must(analyse(s.first(32).set())).Model
			sameResult(t, name+", "+kind, oracle.Must(model.Refit(t.Context(), s.set(), false)), oracle.Must(analyse(s.set())))
		}
	}
}

func TestAddingMultipliesOnlyTheNewSamplesUnlessPrecisionAsks(t *testing.T) {
	s, options := simulate(2, 104, 30_000, 30), sigspace.FitOptions{Study: sigspace.Study{Target: "y"}}
	model := s.first(100).fit(t, options).Model
	for _, want := range []string{"float32 false", "float64 true"} {
		multiplied := false
		ctx := sigspace.WithProgress(t.Context(), func(stage string, _, _ int) { multiplied = multiplied || stage == "Multiplying" })
		result := oracle.Must(model.Refit(ctx, s.set(), false))
		if got := fmt.Sprint(result.Summary.Precision, " ", multiplied); got != want {
			t.Errorf("precision and a full product: %s, want %s", got, want)
		}
		sameResult(t, want, result, s.fit(t, options))
		s.x[103] = s.x[0]
	}
}

func TestASampleThatAlarmedNoLongerDoes(t *testing.T) {
	s := simulate(3, 31, 400, 3)
	s.x[30][9] += 100
	model := s.first(30).fit(t, sigspace.FitOptions{Study: sigspace.Study{Target: "y"}}).Model
	before := oracle.Must(predict(t, model, s.x[30:]))[0].Novelty
	after := oracle.Must(predict(t, oracle.Must(model.Refit(t.Context(), s.set(), false)).Model, s.x[30:]))[0].Novelty
	if !before.Novel || after.Novel {
		t.Errorf("before %+v, after %+v", before, after)
	}
}

func TestAddedScansMayReachIntoTheOldBackground(t *testing.T) {
	t.Chdir(t.TempDir())
	grid, sheet := data.NewGrid([3]int{4, 3, 2}, [3][4]float64{{2}, {0, 2}, {0, 0, 2}}), "file,y,part\n"
	for i, row := range oracle.Noise(oracle.Random(1), 12, 24) {
		volume, part := make([]float32, 24), []string{"old", "new"}[i/10]
		for v := range 16 + 4*(i/10) {
			volume[v] = float32(row[v])
		}
		var file bytes.Buffer
		if err := errors.Join(nifti.Write(&file, grid, volume), os.WriteFile(fmt.Sprint(i, ".nii"), file.Bytes(), 0o600)); err != nil {
			t.Fatal(err)
		}
		sheet += fmt.Sprintf("%d.nii,%g,%s\n", i, row[0], part)
	}
	oracle.Must(0, os.WriteFile("samples.csv", []byte(sheet), 0o600))
	fit := func(where ...string) *sigspace.Result {
		set := oracle.Must(sigspace.Open(t.Context(), sigspace.Input{Samples: "samples.csv", Where: where}))
		defer set.Close()
		return oracle.Must(sigspace.Fit(t.Context(), set, sigspace.FitOptions{Study: sigspace.Study{Target: "y"}}))
	}
	model := fit("part=old").Model
	all := oracle.Must(model.OpenWith(t.Context(), sigspace.Input{Samples: "samples.csv", Where: []string{"part=new"}}, ""))
	defer all.Close()
	sameResult(t, "added", oracle.Must(model.Refit(t.Context(), all, false)), fit())
}
