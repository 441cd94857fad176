package sigspace_test

import (
	"cmp"
	"path/filepath"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/internal/oracle"
)

// published is a public data set, with the way that it is read and validated.
type published struct {
	folder, data, mask string
	where              []string
	options            sigspace.FitOptions
}

var (
	haxby      = published{folder: "haxby-slice", mask: "mask.nii.gz", where: []string{"label=face,house"}, options: sigspace.FitOptions{Study: sigspace.Study{Target: "label", Group: "run"}}}
	gasoline   = published{folder: "gasoline", data: "spectra.csv", options: sigspace.FitOptions{Study: sigspace.Study{Target: "octane", Folds: "fold10"}}}
	riboflavin = published{folder: "riboflavin", data: "expression.csv", options: sigspace.FitOptions{Study: sigspace.Study{Target: "log_rate", Group: "batch", Folds: "fold5_by_batch"}}}
)

func (p published) open(t *testing.T, where ...string) *sigspace.Set {
	dir := oracle.RealData(t, p.folder)
	in := sigspace.Input{Samples: filepath.Join(dir, "samples.csv"), Where: append(where, p.where...)}
	if p.data != "" {
		in.Data = []string{filepath.Join(dir, p.data)}
	}
	if p.mask != "" {
		in.Mask = filepath.Join(dir, p.mask)
	}
	set := oracle.Must(sigspace.Open(t.Context(), p.options.Claim(in)))
	t.Cleanup(func() { _ = set.Close() })
	return set
}

func headline(scores sigspace.Scores) float64 { return *cmp.Or(scores.R2, scores.Accuracy) }

func TestScoresOnRealData(t *testing.T) {
	for _, c := range []struct {
		published
		model string
		least float64
	}{
		{haxby, sigspace.Ridge, 0.96},
		{gasoline, sigspace.Ridge, 0.975},
		{gasoline, sigspace.Network, 0.96},
		{riboflavin, sigspace.Ridge, 0.70},
		{riboflavin, sigspace.Network, 0.65},
	} {
		t.Run(c.folder+"/"+c.model, func(t *testing.T) {
			c.options.Model = c.model
			score := headline(oracle.Must(sigspace.Fit(t.Context(), c.open(t), c.options)).Summary.CV)
			t.Logf("score %.3f", score)
			if score < c.least {
				t.Errorf("want at least %g", c.least)
			}
		})
	}
}

func TestANewRunOfRealScansRarelyAlarms(t *testing.T) {
	alarms, total := 0, 0
	for _, run := range []string{"1", "4", "7", "10"} {
		model := oracle.Must(sigspace.Fit(t.Context(), haxby.open(t, "run!="+run), haxby.options)).Model
		for _, p := range oracle.Must(model.Predict(t.Context(), haxby.open(t, "run="+run), sigspace.PredictOptions{})) {
			total++
			if p.Novelty.Novel {
				alarms++
			}
		}
	}
	if 20*alarms > total {
		t.Errorf("%d of %d volumes alarm", alarms, total)
	}
}
