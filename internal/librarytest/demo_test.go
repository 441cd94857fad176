package librarytest

import (
	"math"
	"path/filepath"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/internal/oracle"
)

func TestDemoRepeatsThePaper(t *testing.T) {
	for seed := range uint64(3) {
		demo := oracle.Must(sigspace.Demo(t.Context(), filepath.Join(t.TempDir(), "demo"), seed, sigspace.SaveOptions{}))
		s := demo.Summary
		if s.Samples != 28 || s.Features != 65*87*26 || len(s.Maps["weights"]) != 3 || math.Abs(*s.EffectiveParameters-10) > 0.1 {
			t.Errorf("seed %d: %d × %d, maps %v, %g effective parameters", seed, s.Samples, s.Features, s.Maps, *s.EffectiveParameters)
		}
		if math.Abs(demo.Correlation) < 0.6 {
			t.Errorf("seed %d: the best map correlates at %.2f", seed, demo.Correlation)
		}
		second := demo.Saccades
		if r2 := *second.Summary.CV.R2; r2 < 0.8 || second.RidgeR2 > 0.1 {
			t.Errorf("seed %d: the second study has R² %.2f, and %.2f by ridge", seed, r2, second.RidgeR2)
		}
		area := 0.0 // that two units' maps span in the planted plane
		for j := range second.Light {
			for k := range j {
				area = max(area, math.Abs(second.Light[j]*second.Gaze[k]-second.Light[k]*second.Gaze[j]))
			}
		}
		if area < 0.8 {
			t.Errorf("seed %d: the units' cosines are %.2f and %.2f", seed, second.Light, second.Gaze)
		}
		if normal, corrupted := demo.NewScans[0].Novelty, demo.NewScans[1].Novelty; normal.Novel || !corrupted.Novel {
			t.Errorf("seed %d: normal %+v, corrupted %+v", seed, normal, corrupted)
		}
	}
}
