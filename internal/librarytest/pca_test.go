package librarytest

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace"
	"example.org/sigspace/internal/oracle"
)

func (s *study) pca(t *testing.T, options sigspace.PCAOptions) *sigspace.Result {
	options.Group = cmp.Or(options.Group, "none")
	return oracle.Must(sigspace.PCA(t.Context(), s.set(), options))
}

// sameAsSVD checks components, signs, variances and scores against an SVD of x.
func sameAsSVD(t *testing.T, name string, result *sigspace.Result, x [][]float64, tolerance float64) {
	t.Helper()
	var svd mat.SVD
	var v mat.Dense
	centred := oracle.Less(x, oracle.Mean(x))
	svd.Factorize(centred, mat.SVDThinV)
	svd.VTo(&v)
	for k, variance := range result.Summary.Variance {
		want := mat.Col(nil, k, &v)
		if -floats.Min(want) > floats.Max(want) {
			floats.Scale(-1, want)
		}
		var scores mat.VecDense
		scores.MulVec(centred, mat.NewVecDense(len(want), want))
		oracle.Near(t, name+" component", result.Maps["components"].Values.Row(k), want, tolerance)
		oracle.Near(t, name+" scores", result.Coordinates[k].Values, scores.RawVector().Data, tolerance)
		oracle.Near(t, name+" variance", []float64{variance}, []float64{stat.Variance(scores.RawVector().Data, nil)}, tolerance)
	}
}

func TestComponentsEqualAnSVD(t *testing.T) {
	shapes := oracle.Shapes(oracle.Random(1))
	shapes["flat, and large enough for float32"] = oracle.Noise(oracle.Random(2), 130, 16_000)
	for name, x := range shapes {
		s := simulate(2, len(x), 5, 0)
		s.x = x
		sameAsSVD(t, name, s.pca(t, sigspace.PCAOptions{Components: 4}), x, 1e-6)
		sameAsSVD(t, name+" by Sanger", s.pca(t, sigspace.PCAOptions{Components: 4, Method: sigspace.Sanger}), x, 1e-5)
	}
}

func TestAllComponentsOfFewWideSamples(t *testing.T) {
	s := simulate(3, 5, 200_000, 1)
	result := s.pca(t, sigspace.PCAOptions{Components: 4})
	model := oracle.Must(sigspace.Load(save(t, result, true)))
	got := oracle.Must(predict(t, model, [][]float64{s.x[2], simulate(4, 1, 200_000, 1).x[0]}))
	for k := range 4 {
		oracle.Near(t, "a training sample's score", got[0].Coordinates[k:k+1], result.Coordinates[k].Values[2:3], 1e-9)
	}
	if sum := floats.Sum(got[1].Coordinates); math.IsNaN(sum) || got[1].Novelty.Elevation < 45 {
		t.Errorf("a new sample: %+v", got[1])
	}
	if _, err := sigspace.PCA(t.Context(), s.set(), sigspace.PCAOptions{Components: 5}); !strings.Contains(fmt.Sprint(err), "4") {
		t.Errorf("error %v, want the rank", err)
	}
}

// scans are positive, each at its own global level, with a pattern in the patients.
func scans(seed, samples int) *study {
	s, random := simulate(seed, samples, 300, 0), oracle.Random(seed+1)
	for i, row := range s.x {
		s.class[i] = []string{"disease", "healthy"}[i%2]
		floats.AddConst(2*float64(1-i%2), row[:30])
		level := random.NormFloat64()
		for j := range row {
			row[j] = math.Exp(level + 0.1*row[j])
		}
	}
	return s
}

func TestSubprofileModel(t *testing.T) {
	s := scans(5, 40)
	result := s.pca(t, sigspace.PCAOptions{Study: sigspace.Study{Target: "class"}, SSM: true, Components: 3})
	var profiles [][]float64
	for _, row := range s.x {
		logs := make([]float64, len(row))
		for j, v := range row {
			logs[j] = math.Log(v)
		}
		floats.AddConst(-stat.Mean(logs, nil), logs)
		profiles = append(profiles, logs)
	}
	sameAsSVD(t, "subprofiles", result, profiles, 1e-6)

	expression := result.Coordinates[6].Values
	var healthy, ill []float64
	for i := 0; i < 40; i += 2 {
		ill, healthy = append(ill, expression[i]), append(healthy, expression[i+1])
	}
	oracle.Near(t, "the reference's mean and deviation", []float64{stat.Mean(healthy, nil), stat.StdDev(healthy, nil)}, []float64{0, 1}, 1e-9)
	if summary := result.Summary; summary.Reference != "healthy" || slices.Min(ill) < 3 || *summary.CV.Accuracy < 0.95 || result.Maps["pattern"].Values.At(0, 0) <= 0 {
		t.Errorf("reference %s, least expression in disease %g, accuracy %g", summary.Reference, slices.Min(ill), *summary.CV.Accuracy)
	}

	// A scan's global level does not matter.
	floats.Scale(7, s.x[0])
	set := oracle.Must(sigspace.FromRows(s.x[:1]))
	got := oracle.Must(result.Model.Predict(t.Context(), set, sigspace.PredictOptions{NoAlarm: true}))[0]
	oracle.Near(t, "predicted expression", got.Coordinates[3:], expression[:1], 1e-9)
	if got.Class != "disease" {
		t.Errorf("predicted %s", got.Class)
	}

	s.x[4][17] = 0
	if _, err := sigspace.PCA(t.Context(), s.set(), sigspace.PCAOptions{SSM: true}); !strings.Contains(fmt.Sprint(err), `sample "4": feature 18 is 0`) {
		t.Errorf("error %v", err)
	}
}

// repeatedScans are of 4 subjects who differ more than a task changes their scans.
func repeatedScans(seed int, effect float64) *study {
	s := simulate(seed, 28, 1000, 0)
	subjects := oracle.Noise(oracle.Random(-1-seed), 4, 1000)
	for i, row := range s.x {
		s.subject[i] = i / 7
		floats.AddScaled(row, 2, subjects[i/7])
		floats.AddConst(effect*s.y[i], row[:100])
		for j := range row {
			row[j] = math.Exp(0.1 * row[j])
		}
	}
	return s
}

func TestPatternOfRepeatedScans(t *testing.T) {
	const seeds = 10
	options := sigspace.PCAOptions{Study: sigspace.Study{Target: "y", Group: "subject"}, SSM: true}
	noise := 0.0
	for seed := range seeds {
		if s := repeatedScans(seed, 1.5).pca(t, options).Summary; *s.CV.R2 < 0.75 || s.Warnings != nil {
			t.Errorf("seed %d: R² %.2f, warnings %q", seed, *s.CV.R2, s.Warnings)
		}
		noise += *repeatedScans(seed, 0).pca(t, options).Summary.CV.R2 / seeds
	}
	if noise > 0 {
		t.Errorf("noise has a mean R² of %.2f", noise)
	}
}

func TestTheNumbersOfComponentsAreExplained(t *testing.T) {
	s, options := repeatedScans(1, 1.5), sigspace.PCAOptions{Study: sigspace.Study{Target: "y", Group: "subject"}, SSM: true}
	tuned := s.pca(t, options).Summary
	want := fmt.Sprintf("takes %d (components_kept), a number chosen without the target. Predicting y takes %d ", len(tuned.Variance), tuned.Components)
	if !strings.Contains(fmt.Sprint(tuned.Notes), want) {
		t.Errorf("the notes %q lack %q", tuned.Notes, want)
	}
	// Three components reach the task in a fold of three subjects, but not among all four.
	for components, warnings := range map[int]int{3: 1, 4: 0} {
		options.Components = components
		if got := s.pca(t, options).Summary; len(got.Warnings) != warnings || got.ComponentsKept != components || got.Components != components {
			t.Errorf("--components %d: %d kept, %d in the pattern, warnings %q", components, got.ComponentsKept, got.Components, got.Warnings)
		}
	}
}

func TestOutliersAndDuplicatesAreNamed(t *testing.T) {
	s := simulate(6, 30, 500, 1)
	if summary := s.pca(t, sigspace.PCAOptions{}).Summary; summary.Outliers != nil || summary.Duplicates != nil {
		t.Errorf("in clean data: outliers %v, duplicates %v", summary.Outliers, summary.Duplicates)
	}
	floats.Scale(2, s.x[11])
	s.x[20] = s.x[3]
	if summary := s.pca(t, sigspace.PCAOptions{}).Summary; fmt.Sprint(summary.Outliers, summary.Duplicates) != "[11] [[3 20]]" {
		t.Errorf("outliers %v, duplicates %v", summary.Outliers, summary.Duplicates)
	}
}

func TestRealDataVariancesOfPETMaps(t *testing.T) {
	files := slices.DeleteFunc(oracle.Must(filepath.Glob(oracle.RealData(t, "pet-receptors", "*.nii"))),
		func(file string) bool { return strings.Contains(file, "carfentanil") }) // on another grid
	set := oracle.Must(sigspace.Open(t.Context(), sigspace.Input{Data: files}))
	defer set.Close()
	got := oracle.Must(sigspace.PCA(t.Context(), set, sigspace.PCAOptions{Components: 5})).Summary.Variance
	// From nibabel's get_fdata and NumPy's SVD.
	oracle.Near(t, "variance ratios", floats.DivTo(got, got, []float64{23349824.02, 4412434.341, 865590.3996, 716364.001, 357542.7009}), []float64{1, 1, 1, 1, 1}, 1e-6)
}
