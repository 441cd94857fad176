package librarytest

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace"
	"example.org/sigspace/internal/oracle"
)

// corner is tall data whose class depends on the first two features alone.
func corner(seed, samples int) *study {
	s := simulate(seed, samples, 8, 0)
	for i, row := range s.x {
		s.y[i], s.class[i] = row[0]*row[0]+row[1], "out"
		if row[0] < 0.5 && row[1] < 0.5 {
			s.class[i] = "in"
		}
		floats.AddConst(100, row)
	}
	return s
}

func (s *study) subspace(t *testing.T, options sigspace.SubspaceOptions) *sigspace.Result {
	options.Group = cmp.Or(options.Group, "none")
	return oracle.Must(sigspace.Subspace(t.Context(), s.set(), options))
}

func TestATallSubspaceIsFoundSavedAndUsed(t *testing.T) {
	s, fresh := corner(1, 3000), corner(2, 1000)
	for _, c := range []struct {
		options sigspace.SubspaceOptions
		least   float64
	}{
		{sigspace.SubspaceOptions{Study: sigspace.Study{Target: "class"}}, 0.98},
		{sigspace.SubspaceOptions{Study: sigspace.Study{Target: "class"}, Method: sigspace.Moments}, 0.93},
		{sigspace.SubspaceOptions{Study: sigspace.Study{Target: "class"}, Method: sigspace.Slices}, 0.9},
		{sigspace.SubspaceOptions{Study: sigspace.Study{Target: "y"}}, 0.9},
	} {
		c.options.Folds = "fold"
		result := s.subspace(t, c.options)
		summary, basis := result.Summary, result.Maps["basis"].Values
		if summary.Dimension != 2 || headline(summary.CV) < c.least {
			t.Fatalf("%+v: dimension %d, score %.3f", c.options, summary.Dimension, headline(summary.CV))
		}
		for k := range 2 {
			if inPlane := math.Hypot(basis.At(k, 0), basis.At(k, 1)); inPlane < 0.98 {
				t.Errorf("%+v: direction %d is %v", c.options, k, basis.Row(k))
			}
		}

		// The saved model needs no training samples, even for its alarm.
		model := oracle.Must(sigspace.Load(save(t, result, false)))
		far := slices.Clone(s.x[0])
		far[7] += 8
		got := oracle.Must(predict(t, model, append([][]float64{s.x[5], far}, fresh.x...)))
		oracle.Near(t, "coordinates", got[0].Coordinates, []float64{result.Coordinates[0].Values[5], result.Coordinates[1].Values[5]}, 1e-9)
		alarms := 0
		for _, p := range got[2:] {
			if p.Novelty.Novel {
				alarms++
			}
		}
		if got[0].Value != result.TrainingFit[5].Predicted || !got[1].Novelty.Novel || alarms > 70 {
			t.Errorf("%+v: predicted %v, far sample %+v, %d false alarms in 1000", c.options, got[0].Value, got[1].Novelty, alarms)
		}
	}
}

func TestNoRelevantDirectionIsAnAnswer(t *testing.T) {
	for _, s := range []*study{simulate(3, 600, 8, 0), simulate(4, 40, 300, 0)} {
		result := s.subspace(t, sigspace.SubspaceOptions{Study: sigspace.Study{Target: "class", Group: "subject"}})
		if result.Summary.Dimension != 0 || len(result.Maps) != 0 {
			t.Fatalf("%d samples: dimension %d", len(s.x), result.Summary.Dimension)
		}
		got := oracle.Must(predict(t, oracle.Must(sigspace.Load(save(t, result, true))), s.x[:2]))
		if !slices.Equal(got[0].Probabilities, got[1].Probabilities) || math.Abs(got[0].Probabilities[0]-0.5) > 0.15 {
			t.Errorf("probabilities %v and %v, want the prior", got[0].Probabilities, got[1].Probabilities)
		}
	}
}

func TestAWideSubspaceOfRealData(t *testing.T) {
	for _, options := range []sigspace.SubspaceOptions{{Method: sigspace.Refined}, {Method: sigspace.Moments}} {
		options.Study = haxby.study
		set := haxby.open(t)
		result := oracle.Must(sigspace.Subspace(t.Context(), set, options))
		t.Logf("%s: accuracy %.3f", options.Method, *result.Summary.CV.Accuracy)
		got := oracle.Must(oracle.Must(sigspace.Load(save(t, result, false))).Predict(t.Context(), set, sigspace.PredictOptions{}))
		if *result.Summary.CV.Accuracy < 0.9 || got[3].Value != result.TrainingFit[3].Predicted {
			t.Errorf("%s: want an accuracy of 0.9, and %v from the saved model", options.Method, result.TrainingFit[3].Predicted)
		}
	}
}

func TestDuplicatesCannotLeakInTallData(t *testing.T) {
	s := simulate(5, 240, 20, 0)
	for i := range s.x {
		s.x[i], s.class[i] = s.x[i%60], s.class[i%60]
	}
	summary := s.subspace(t, sigspace.SubspaceOptions{Study: sigspace.Study{Target: "class", Prep: "scale"}}).Summary
	if *summary.CV.Accuracy > 0.7 || summary.Dimension != 0 || len(summary.Duplicates) != 60 {
		t.Errorf("accuracy %.2f, dimension %d, %d sets of duplicates", *summary.CV.Accuracy, summary.Dimension, len(summary.Duplicates))
	}
}
