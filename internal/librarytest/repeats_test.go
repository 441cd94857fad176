package librarytest

import (
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"example.org/sigspace"
	"example.org/sigspace/internal/oracle"
)

func TestRepeatsEqualFitsAtOtherSeeds(t *testing.T) {
	c := design(twoConditions{subjects: 15, trials: 2, continuous: true}.design).draw(1, 0.2)
	for _, options := range []sigspace.FitOptions{{}, {Model: sigspace.PLS, Components: 2}, {Decay: new(30.0), Study: sigspace.Study{Prep: "top=20"}}} {
		options.Folds, options.Seed, options.Repeats, options.Permutations = "5", 7, 12, new(0)
		s := c.fit(t, options).Summary
		var got, want []float64
		for repeat, scores := range s.Repeats.Each {
			options.Seed, options.Repeats = 7+uint64(repeat), 0
			got, want = append(got, *scores.R2), append(want, *c.fit(t, options).Summary.CV.R2)
		}
		mean, sd := stat.MeanStdDev(want, nil)
		if oracle.Near(t, "each R²", got, want, 1e-6); len(got) != 12 || sd == 0 {
			t.Fatalf("%d repeats that vary by %g", len(got), sd)
		}
		oracle.Near(t, "first, mean and spread", []float64{*s.CV.R2, *s.Repeats.Mean.R2, *s.Repeats.SD.R2}, []float64{want[0], mean, sd}, 1e-6)
	}
}

func TestRepeatsNeedFoldsThatCanDiffer(t *testing.T) {
	options := sigspace.FitOptions{Repeats: 2}
	set := design(crossDesigns["only subjects"].design).draw(1, 1).set(&options.Study)
	if _, err := sigspace.Fit(t.Context(), set, options); err == nil || !strings.Contains(err.Error(), "--folds K") {
		t.Errorf("leaving one group out was repeated: %v", err)
	}
}
