package librarytest

import (
	"cmp"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/stat"

	"example.org/sigspace"
	"example.org/sigspace/internal/oracle"
)

// published is a public data set, with the way that it is read and validated.
type published struct {
	folder, mask string
	data, where  []string
	resample     bool
	study        sigspace.Study
}

var (
	haxby      = published{folder: "haxby-slice", mask: "mask.nii.gz", where: []string{"label=face,house"}, study: sigspace.Study{Target: "label", Group: "run"}}
	haxby8     = published{folder: "haxby-slice", mask: "mask.nii.gz", where: []string{"label!=rest"}, study: haxby.study}
	wordsFaces = published{folder: "words-faces", resample: true, study: sigspace.Study{Target: "label", Folds: "fold5"}}
	orlFaces   = published{folder: "orl-faces", study: sigspace.Study{Target: "person", Task: "classify", Folds: "split"}}
	gasoline   = published{folder: "gasoline", data: []string{"spectra.csv"}, study: sigspace.Study{Target: "octane", Folds: "fold10"}}
	peach      = published{folder: "peach-brix", data: []string{"peach_spectra_brix.csv"}, study: sigspace.Study{Target: "brix", Folds: "fold5"}}
	golub      = published{folder: "golub", data: []string{"data_set_ALL_AML_train.csv", "data_set_ALL_AML_independent.csv"}, study: sigspace.Study{Target: "cancer", Folds: "split"}}
	riboflavin = published{folder: "riboflavin", data: []string{"expression.csv"}, study: sigspace.Study{Target: "log_rate", Group: "batch", Folds: "fold5_by_batch"}}
	proteomics = published{folder: "proteomics-alzheimer", data: []string{"proteins.csv"}, where: []string{"primary_biochemical_AD_classification!="}, study: sigspace.Study{Target: "primary_biochemical_AD_classification", Folds: "fold5", Prep: "log2"}}
)

func (p published) after(prep string) published {
	p.study.Prep = prep
	return p
}

func (p published) open(t testing.TB, where ...string) *sigspace.Set {
	dir := oracle.RealData(t, p.folder)
	in := sigspace.Input{Samples: filepath.Join(dir, "samples.csv"), Where: append(where, p.where...), Resample: p.resample}
	for _, file := range p.data {
		in.Data = append(in.Data, filepath.Join(dir, file))
	}
	if p.mask != "" {
		in.Mask = filepath.Join(dir, p.mask)
	}
	set := oracle.Must(sigspace.Open(t.Context(), p.study.Claim(in)))
	t.Cleanup(func() { _ = set.Close() })
	return set
}

func headline(scores sigspace.Scores) float64 { return *cmp.Or(scores.R2, scores.Accuracy) }

// The least scores are those of scikit-learn, or of a NumPy blend, less 0.03; for
// the peaches, which are noisy, less 0.08. A 0 skips the model.
func TestScoresOnRealData(t *testing.T) {
	const runs = "detrend=run,zscore=run"
	for _, c := range []struct {
		published
		ridge, pls, logistic, auto, net float64
	}{
		{haxby, .96, .905, .942, .938, 0},
		{haxby.after(runs), .965, .961, .961, .965, 0},
		{haxby8.after(runs), .654, .637, .620, 0, 0},
		{haxby8.after(runs + ",average=run+label"), .824, .783, .762, .824, 0},
		{wordsFaces, .703, .77, .77, .937, 0},
		{wordsFaces.after("snv"), .937, .937, .937, .937, 0},
		{orlFaces, .84, .79, .88, .92, 0},
		{gasoline, .975, .943, 0, .948, .96},
		{peach, .121, .104, 0, .085, 0},
		{peach.after("savgol=17:2:2"), .329, .279, 0, .128, 0},
		{golub.after("clip=100:16000,log10"), .97, .941, .941, .941, 0},
		{riboflavin, .70, .712, 0, .661, .65},
	} {
		for model, least := range map[string]float64{sigspace.Ridge: c.ridge, sigspace.PLS: c.pls, sigspace.Logistic: c.logistic, sigspace.Auto: c.auto, sigspace.Network: c.net} {
			if least == 0 {
				continue
			}
			t.Run(c.folder+"/"+c.study.Prep+"/"+model, func(t *testing.T) {
				options := sigspace.FitOptions{Study: c.study, Model: model, Permutations: new(0), Brief: true}
				score := headline(oracle.Must(sigspace.Fit(t.Context(), c.open(t), options)).Summary.CV)
				if t.Logf("score %.3f", score); score < least {
					t.Errorf("want at least %g", least)
				}
			})
		}
	}
}

func TestLogCPMOfRealCounts(t *testing.T) {
	cervical := published{folder: "rnaseq-cervical", data: []string{"counts.txt"}, study: sigspace.Study{Target: "tissue", Folds: "fold5", Prep: "logcpm"}}
	summary := oracle.Must(sigspace.Fit(t.Context(), cervical.open(t), sigspace.FitOptions{Study: cervical.study, Permutations: new(0), Brief: true})).Summary
	if score := *summary.CV.BalancedAccuracy; score < 0.94 {
		t.Errorf("balanced accuracy %.3f, want at least 0.94", score)
	}
}

// A fifth of the values are missing. The complete proteins alone give 0.755.
func TestFillingGapsPaysOnRealProteins(t *testing.T) {
	summary := oracle.Must(sigspace.Fit(t.Context(), proteomics.open(t), sigspace.FitOptions{Study: proteomics.study, Permutations: new(0), Brief: true})).Summary
	if score := *summary.CV.BalancedAccuracy; score < 0.79 {
		t.Errorf("balanced accuracy %.3f on %d proteins, want at least 0.79", score, summary.Features)
	}
}

func TestANewRunOfRealScansRarelyAlarms(t *testing.T) {
	for _, scans := range []published{haxby, haxby.after("detrend=run,zscore=run")} {
		alarms, right, total := 0, 0, 0
		for _, run := range []string{"1", "4", "7", "10"} {
			result := oracle.Must(sigspace.Fit(t.Context(), scans.open(t, "run!="+run), sigspace.FitOptions{Study: scans.study, Permutations: new(0), Brief: true}))
			fresh := scans.open(t, "run="+run)
			labels := oracle.Must(oracle.Must(sigspace.Prepare(t.Context(), fresh, scans.study.Prep)).Sheet.Text("label"))
			for i, p := range oracle.Must(oracle.Must(sigspace.Load(save(t, result, false))).Predict(t.Context(), fresh, sigspace.PredictOptions{})) {
				total++
				if p.Novelty.Novel {
					alarms++
				}
				if p.Class == labels[i] {
					right++
				}
			}
		}
		if total != 72 || 20*alarms > total || right < 66 {
			t.Errorf("%q: of %d volumes, %d alarm and %d are right", scans.study.Prep, total, alarms, right)
		}
	}
}

func TestSSMNeedsNoMaskOverAZeroBackground(t *testing.T) {
	scans := haxby
	scans.mask = ""
	result := oracle.Must(sigspace.PCA(t.Context(), scans.open(t), sigspace.PCAOptions{SSM: true, Components: 2}))
	if result.Summary.Features != 530 {
		t.Errorf("got %d features", result.Summary.Features)
	}
}

func TestMapsOfPicturesAreDrawnAndExact(t *testing.T) {
	options := sigspace.FitOptions{Study: orlFaces.study, Permutations: new(0), Brief: true}
	dir := save(t, oracle.Must(sigspace.Fit(t.Context(), orlFaces.open(t, "person=1,2,3"), options)), false)
	for name, features := range map[string]int{"weights.png": (3*92 + 2*8) * 112 * 3, "weights.npy": 92 * 112} {
		maps := oracle.Must(sigspace.Open(t.Context(), sigspace.Input{Data: []string{filepath.Join(dir, name)}}))
		if err := maps.Close(); err != nil || maps.Space.Features != features {
			t.Errorf("%s: got %d features, %v", name, maps.Space.Features, err)
		}
	}
}

// The references are the held-out errors of scikit-learn's tuned elastic net; its mean balanced accuracy is 0.817.
func TestAutoOnARealPanel(t *testing.T) {
	scores := func(name string) sigspace.Scores {
		set := published{folder: filepath.Join("panel", name), data: []string{"x.npy"}, study: sigspace.Study{Target: "y", Folds: "fold"}}
		return oracle.Must(sigspace.Fit(t.Context(), set.open(t), sigspace.FitOptions{Study: set.study, Model: sigspace.Auto, Brief: true})).Summary.CV
	}
	var accuracies, ratios []float64
	for _, name := range []string{"west", "alon", "cervical_logcpm", "glioma", "pomeroy", "sorlie", "tcga_mrna"} {
		accuracies = append(accuracies, *scores(name).BalancedAccuracy)
	}
	for name, reference := range map[string]float64{"cookie_fat": 0.2844, "mash_glucose": 5.283, "pac_qspr": 9.2772} {
		ratios = append(ratios, *scores(name).RMSE/reference)
	}
	t.Logf("balanced accuracies %.3f, RMSE ratios %.3f", accuracies, ratios)
	if accuracies[0] < 0.8 || stat.Mean(accuracies, nil) < 0.82 || stat.Mean(ratios, nil) > 1 {
		t.Error("want 0.80 on the first, a mean of 0.82, and a mean ratio of at most 1")
	}
}
