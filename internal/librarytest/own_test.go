package librarytest

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
)

func geneNames(count int) (names []string) {
	for j := range count {
		names = append(names, fmt.Sprint("g", j))
	}
	return names
}

// fitNamed fits a study as a table with the given names, and loads the saved model.
func (s *study) fitNamed(t testing.TB, names []string, options sigspace.FitOptions) *sigspace.Model {
	set := s.set()
	set.Space = &data.Space{Kind: data.Table, Features: len(names), Names: names}
	options.Group, options.Folds, options.Brief = "none", "fold", true
	return oracle.Must(sigspace.Load(save(t, oracle.Must(sigspace.Fit(t.Context(), set, options)), true)))
}

// predictColumns predicts from a file with the wanted ones of the named columns.
func predictColumns(t *testing.T, model *sigspace.Model, rows [][]float64, names, wanted []string) ([]sigspace.Prediction, error) {
	text := "id,age," + strings.Join(wanted, ",")
	for i, row := range rows {
		text += fmt.Sprintf("\ns%d,%d", i, 45+i)
		for _, name := range wanted {
			text += fmt.Sprint(",", row[slices.Index(names, name)])
		}
	}
	path := filepath.Join(t.TempDir(), "new.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	set, err := model.Open(t.Context(), sigspace.Input{Data: []string{path}})
	if err != nil {
		return nil, err
	}
	return model.Predict(t.Context(), set, sigspace.PredictOptions{Report: path + ".html"})
}

func selecting(model, chain, target string, confounds ...string) sigspace.FitOptions {
	return sigspace.FitOptions{Model: model, Permutations: new(0), Study: sigspace.Study{Target: target, Prep: chain, Confounds: strings.Join(confounds, ",")}}
}

func TestAModelsOwnFeaturesPredictAsTheWholeTableDoes(t *testing.T) {
	s, fresh, names := simulate(1, 30, 60, 3), simulate(2, 4, 60, 3).x, geneNames(60)
	fresh[0][1] += 100 // for the alarm
	for _, options := range []sigspace.FitOptions{
		selecting("sparse", "", "y"), selecting("sparse", "range=2:50,clip=-9:,impute=min,scale", "class"), selecting("sparse", "top=20", "y", "age"),
		selecting("ridge", "top=1", "y"), selecting("ridge", "top=6,snv", "y"), selecting("kernel", "scale,top=5", "class"), selecting("auto", "top=8", "y"),
	} {
		t.Run(options.Model+" "+options.Prep, func(t *testing.T) {
			model := s.fitNamed(t, names, options)
			own := model.Features()
			slices.Reverse(own)
			whole := oracle.Must(predictColumns(t, model, fresh, names, names))
			for i, got := range oracle.Must(predictColumns(t, model, fresh, names, own)) {
				want := whole[i]
				if want.Caveat != "" || want.Novelty == nil || options.Model == "sparse" != strings.Contains(got.Caveat, "no alarm") && options.Model != "auto" {
					t.Errorf("sample %d: the caveats are %q and %q", i, want.Caveat, got.Caveat)
				}
				if got.Class == "" && (got.Upper <= got.Number || math.Abs(got.Lower+got.Upper-2*got.Number) > 1e-9) {
					t.Errorf("sample %d: %g is not amid %g and %g", i, got.Number, got.Lower, got.Upper)
				}
				if want.Lower, want.Upper, want.Caveat = got.Lower, got.Upper, got.Caveat; strings.Contains(got.Caveat, "no alarm") {
					want.Novelty = nil
				}
				if !reflect.DeepEqual(got, want) {
					t.Errorf("sample %d: %+v, want %+v", i, got, want)
				}
			}
			lacking := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == own[0] })
			if _, err := predictColumns(t, model, fresh, names, lacking); err == nil || !strings.Contains(err.Error(), data.Quote(own[0])) {
				t.Errorf("without %s: %v", own[0], err)
			}
		})
	}
}

// blanked returns a copy of a row that has only the wanted ones of the named features.
func blanked(row []float64, names, wanted []string) []float64 {
	row = slices.Clone(row)
	for j, name := range names {
		if !slices.Contains(wanted, name) {
			row[j] = math.NaN()
		}
	}
	return row
}

func TestOnlyGapsInTheSelectedFeaturesCount(t *testing.T) {
	s, row, names := simulate(1, 30, 60, 3), simulate(2, 1, 60, 3).x[0], geneNames(60)
	model := s.fitNamed(t, names, selecting("sparse", "", "y"))
	own := model.Features()
	rows := [][]float64{row, blanked(row, names, own), blanked(row, names, own[1:])}
	got := oracle.Must(predictColumns(t, model, rows, names, names))
	narrow := oracle.Must(predictColumns(t, model, rows, names, own))[1]
	if p := got[1]; p.Number != got[0].Number || p.Missing != 0 || p.Upper != narrow.Upper || p.Caveat != narrow.Caveat || !math.IsNaN(p.Novelty.P) || got[0].Caveat != "" {
		t.Errorf("with the others blank: %+v, but without them %+v", p, narrow)
	}
	if got[2].Flag == "" || got[2].Missing != 1 {
		t.Errorf("without a selected feature: %+v", got[2])
	}
	if refused := startONNX(t).agrees(t, model, rows); refused != 1 {
		t.Errorf("%d samples are refused", refused)
	}
}

func TestAStepThatMixesFeaturesNeedsThemAll(t *testing.T) {
	s, row, names := simulate(1, 30, 60, 3), simulate(2, 1, 60, 3).x[0], geneNames(60)
	for step, options := range map[string]sigspace.FitOptions{"snv": selecting("sparse", "snv", "y"), "msc": selecting("ridge", "msc,top=2", "y")} {
		t.Run(step, func(t *testing.T) {
			model := s.fitNamed(t, names, options)
			if _, err := predictColumns(t, model, [][]float64{row}, names, names[:59]); model.Features() != nil || err == nil || !strings.Contains(err.Error(), "step "+step) {
				t.Errorf("features %v, error %v", model.Features(), err)
			}
			rows := [][]float64{slices.Clone(row), blanked(row, names, names[:50])}
			if got := oracle.Must(predictColumns(t, model, rows, names, names)); got[0].Flag != "" || got[1].Flag == "" {
				t.Errorf("flags %q and %q", got[0].Flag, got[1].Flag)
			}
			if refused := startONNX(t).agrees(t, model, rows); refused != 1 {
				t.Errorf("%d samples are refused", refused)
			}
		})
	}
}

func TestASelectedFeatureComesWithItsNamesakes(t *testing.T) {
	names := geneNames(60)
	copy(names[55:], names[:5])
	if own := simulate(1, 30, 60, 3).fitNamed(t, names, selecting("ridge", "top=1", "y")).Features(); len(own) != 2 || own[0] != own[1] {
		t.Errorf("features %v", own)
	}
}

// BenchmarkOwnIntervals measures how often intervals hold new targets, and their width, from
// all features and from the model's own.
func BenchmarkOwnIntervals(b *testing.B) {
	const features, tests = 500, 200
	names := geneNames(features)
	for _, options := range []sigspace.FitOptions{selecting("sparse", "", "y"), selecting("ridge", "top=10", "y")} {
		for _, samples := range []int{30, 100} {
			for _, signal := range []float64{0, 0.5, 2} {
				b.Run(fmt.Sprintf("%s/n=%d/signal=%g", options.Model, samples, signal), func(b *testing.B) {
					var held, width [2]float64
					seed := 0
					for ; b.Loop(); seed++ {
						set, fresh := simulate(2*seed, samples, features, signal).set(), simulate(2*seed+1, tests, features, signal)
						set.Space = &data.Space{Kind: data.Table, Features: features, Names: names}
						options.Group, options.Brief = "none", true
						model := oracle.Must(sigspace.Fit(b.Context(), set, options)).Model
						for k := range held {
							for i, p := range oracle.Must(model.Predict(b.Context(), fresh.set(), sigspace.PredictOptions{NoAlarm: true})) {
								if width[k] += p.Upper - p.Lower; p.Lower <= fresh.y[i] && fresh.y[i] <= p.Upper {
									held[k]++
								}
								fresh.x[i] = blanked(fresh.x[i], names, model.Features())
							}
						}
					}
					for k, from := range []string{"all", "own"} {
						b.ReportMetric(100*held[k]/float64(seed*tests), "%held-"+from)
						b.ReportMetric(width[k]/float64(seed*tests), "width-"+from)
					}
				})
			}
		}
	}
}
