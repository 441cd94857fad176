package librarytest

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
)

// suited returns simulated samples for which one kind of candidate is the right one.
func suited(kind string, seed, samples int) *study {
	s, random := simulate(seed, samples, 150, 0), oracle.Random(seed+100)
	for i, row := range s.x {
		z, depth := random.NormFloat64(), math.Exp(random.NormFloat64())
		for j := range row {
			switch noise := random.NormFloat64(); kind {
			case "sparse":
				row[j] = noise
			case "scaled":
				row[j] = (noise + z*float64(min(j%3, 1))/2) * []float64{300, 1, 0.01}[j%3]
			case "log":
				row[j] = math.Round(depth * math.Exp(float64(2+j%6)+noise/2+z*float64(j%3-1)/4))
			}
		}
		if kind == "sparse" {
			z = row[3] - row[8]
		}
		s.y[i], s.class[i] = z+0.2*random.NormFloat64(), map[bool]string{true: "a", false: "b"}[z > 0.3]
	}
	return s
}

func TestAutoLeansOnTheCandidateThatSuitsTheSamples(t *testing.T) {
	for _, kind := range []string{"sparse", "scaled", "log"} {
		s := suited(kind, 1, 60)
		auto, ridge := s.fit(t, briefly(sigspace.Auto, sigspace.Study{Target: "y"})).Summary, s.fit(t, briefly("", sigspace.Study{Target: "y"})).Summary
		if !strings.Contains(auto.Blend[0].Name, kind) || *auto.CV.R2 < max(0.8, *ridge.CV.R2) {
			t.Errorf("%s: %v scores %.2f, and ridge %.2f", kind, auto.Blend, *auto.CV.R2, *ridge.CV.R2)
		}
		oracle.Near(t, auto.Candidates[0].Name, []float64{*auto.Candidates[0].CV.R2}, []float64{*ridge.CV.R2}, 1e-6)
	}
}

func (s *study) pick(rows []int) *study {
	return &study{data.Pick(s.x, rows), data.Pick(s.y, rows), data.Pick(s.class, rows), data.Pick(s.subject, rows)}
}

// Validation scores a fold in signal space, and predict from the saved weights of each view.
func TestAFoldOfWeightsOnFeaturesEqualsAModelOfItsTrainingSamples(t *testing.T) {
	for _, c := range []struct{ kind, model, prep, confounds string }{
		{"sparse", sigspace.Sparse, "", "class"}, {"sparse", sigspace.Sparse, "msc", ""}, {"sparse", sigspace.Auto, "scale", "class"},
		{"scaled", sigspace.Auto, "", "class"}, {"log", sigspace.Auto, "", ""},
	} {
		s := suited(c.kind, 2, 48)
		s.x[3][8], s.x[7][8] = math.NaN(), math.NaN() // one is trained on, and one held out
		options := quickly(sigspace.Study{Target: "y", Folds: "fold", Prep: c.prep, Confounds: c.confounds})
		options.Model = c.model
		heldOut := s.fit(t, options).HeldOut
		train, test := s.split(0)
		options.Folds = "2"
		model := oracle.Must(sigspace.Load(save(t, s.pick(train).fit(t, options), true)))
		var got []float64
		for _, p := range oracle.Must(model.Predict(t.Context(), s.pick(test).set(), sigspace.PredictOptions{})) {
			got = append(got, p.Number)
		}
		oracle.Near(t, fmt.Sprint(c), got, predicted(data.Pick(heldOut, test)), 1e-6)
	}
}

func TestONNXTakesALinearBlend(t *testing.T) {
	r := startONNX(t)
	for _, kind := range []string{"sparse", "scaled", "log"} {
		for _, target := range []string{"y", "class"} {
			for seed := range 9 { // until no RBF member has weight
				result := suited(kind, seed, 40).fit(t, briefly(sigspace.Auto, sigspace.Study{Target: target}))
				if !slices.ContainsFunc(result.Summary.Blend, func(s data.BlendShare) bool { return strings.Contains(s.Name, "RBF") }) {
					r.agrees(t, oracle.Must(sigspace.Load(save(t, result, true))), suited(kind, 50, 6).x)
					break
				}
				if seed == 8 && target == "y" {
					t.Errorf("%s: no blend is linear", kind)
				}
			}
		}
	}
}

func TestSelectedListsTheFeaturesWithTheirStability(t *testing.T) {
	options := briefly(sigspace.Sparse, sigspace.Study{Target: "y", Prep: "top=40"})
	options.MaxFeatures = 2
	rows := oracle.Must(csv.NewReader(bytes.NewReader(oracle.Must(os.ReadFile(filepath.Join(save(t, suited("sparse", 3, 60).fit(t, options), false), "selected.csv"))))).ReadAll())
	var got []string
	for _, row := range rows {
		got = append(got, row[0]+" "+row[2])
	}
	if slices.Sort(got); !slices.Equal(got, []string{"4 1", "9 1", "feature stability"}) {
		t.Errorf("got %v", rows)
	}
}
