package sigspace

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/report"
	"example.org/sigspace/internal/simulate"
	"example.org/sigspace/internal/store"
)

const (
	saccadeFolder = "saccades"
	saccadeTrials = 12 // of each subject
)

// SaccadeStudy is the demo's second study. Its target is the product of a light's side and the
// gaze's side, each of which moves activity in a region of its own, so the hidden units must differ.
type SaccadeStudy struct {
	*Result
	Folder  string  // within the demo's
	RidgeR2 float64 // held out, for comparison
	// Light and Gaze are the cosines of each hidden unit's map with the two planted directions.
	Light, Gaze []float64
}

// demoSaccades simulates the second study in a folder of its own, and fits a network with default settings.
func demoSaccades(ctx context.Context, outer *store.Folder, study *simulate.Study, seed uint64, options SaveOptions) (*SaccadeStudy, error) {
	folder, err := outer.Within(saccadeFolder)
	if err != nil {
		return nil, err
	}
	light, gaze := study.Sides()
	volumes := map[string]func() []float32{
		"scans/planted_light.nii": func() []float32 { return light },
		"scans/planted_gaze.nii":  func() []float32 { return gaze },
	}
	sheet := []byte("file,subject,light,gaze,agreement\n")
	for subject := range demoSubjects {
		for number, trial := range study.Saccades(subject, saccadeTrials) {
			name := demoScanName(subject, number)
			sheet = fmt.Appendf(sheet, "%s,%d,%.3f,%.3f,%.3f\n", name, subject+1, trial.Light, trial.Gaze, trial.Agreement())
			volumes["scans/"+name] = func() []float32 { return study.SaccadeScan(subject, number, trial, light, gaze) }
		}
	}
	set, err := writeAndOpenScans(ctx, folder, study, volumes, sheet)
	if err != nil {
		return nil, err
	}
	defer set.Close()
	design := Study{Target: "agreement", Group: "subject", Seed: seed}
	linear, err := Fit(ctx, set, FitOptions{Study: design, Permutations: new(0), Brief: true})
	if err != nil {
		return nil, err
	}
	result, err := fitSimulated(ctx, set, FitOptions{Study: design, Model: Network})
	if err != nil {
		return nil, err
	}
	options.Colour = []string{"light", "gaze"} // those that the caller named are of the first study's sheet
	saccades := &SaccadeStudy{Result: result, Folder: saccadeFolder, RidgeR2: *linear.Summary.CV.R2, Light: cosines(result, light), Gaze: cosines(result, gaze)}
	return saccades, report.Write(ctx, result.whole(), folder, report.Options(options))
}

// cosines returns that of each weight map with a planted volume, or 0 for an empty map.
func cosines(result *Result, planted []float32) []float64 {
	truth, weights := atVoxels(result, planted), result.Maps["weights"].Values
	cosines := linalg.MulT(linalg.Wrap(1, len(truth), truth), weights).Data
	for j := range cosines {
		cosines[j] /= max(floats.Norm(weights.Row(j), 2)*floats.Norm(truth, 2), math.SmallestNonzeroFloat64)
	}
	return cosines
}
