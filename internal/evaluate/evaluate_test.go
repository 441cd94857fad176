package evaluate_test

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
)

func (s samples) with(more samples) samples {
	return samples{slices.Concat(s.rows, more.rows), slices.Concat(s.labels, more.labels), slices.Concat(s.subject, more.subject)}
}

func (s samples) pick(keep func(i int) bool) samples {
	kept := slices.DeleteFunc(data.Indices(len(s.rows)), func(i int) bool { return !keep(i) })
	return samples{data.Pick(s.rows, kept), data.Pick(s.labels, kept), data.Pick(s.subject, kept)}
}

// changed returns the first few samples, with each value changed.
func (s samples) changed(count int, change func(float64) float64) samples {
	own := samples{labels: s.labels[:count], subject: s.subject[:count]}
	for _, row := range s.rows[:count] {
		row = slices.Clone(row)
		for j := range row {
			row[j] = change(row[j])
		}
		own.rows = append(own.rows, row)
	}
	return own
}

func printed(verb string) func(float64) float64 {
	return func(v float64) float64 { return oracle.Must(strconv.ParseFloat(fmt.Sprintf(verb, v), 64)) }
}

func says(notes []string, text string) bool { return strings.Contains(strings.Join(notes, "\n"), text) }

func TestTrainingSamplesAreKnownByTheirValues(t *testing.T) {
	changes := map[string]func(float64) float64{
		"exact": func(v float64) float64 { return v }, "float32": func(v float64) float64 { return float64(float32(v)) },
		"6 digits": printed("%.6g"), "3 digits": printed("%.3g"), "2 decimals": printed("%.2f"),
		"2 decimals as float32": func(v float64) float64 { return float64(float32(printed("%.2f")(v))) },
	}
	for _, features := range []int{3, 20, 1500} {
		p, random := population{features: features, sizes: []int{1}}, oracle.Random(features)
		training, fresh := p.draw(random, 100, effect), p.draw(random, 100, effect)
		model := training.fit(sigspace.FitOptions{Study: sigspace.Study{Prep: "scale"}})
		alone := fresh.evaluate(model, 0)
		if features >= 20 {
			changes["16 bits"] = func(v float64) float64 { return math.Round(v*3001) / 3001 }
		}
		if features > 100 { // only the alarm's distance tells these
			changes["rescaled"] = func(v float64) float64 { return 1.01 * v }
		}
		for name, change := range changes {
			s := oracle.Must(model.Evaluate(t.Context(), fresh.with(training.changed(10, change)).set(), sigspace.EvaluateOptions{Permutations: new(0)})).Summary
			if len(s.Copies) != 10 || s.Copies[0].ID != "100" || *s.Test.R2 != *alone.Test.R2 || s.TrainedGroups != nil {
				t.Errorf("%d features, %s: the copies are %v, and R² is %v in place of %v", features, name, s.Copies, *s.Test.R2, *alone.Test.R2)
			} else if name != "rescaled" && s.Copies[3].As != "3" {
				t.Errorf("%d features, %s: %v is not named as in training", features, name, s.Copies[3])
			}
		}
	}
}

func TestFewCoarseFeaturesDoNotMakeEverySampleACopy(t *testing.T) {
	p, random := population{features: 3, sizes: []int{1}}, oracle.Random(1)
	binary := func(v float64) float64 { return max(0, math.Copysign(1, v)) }
	model := p.draw(random, 60, 1).changed(60, binary).fit(sigspace.FitOptions{})
	if s := p.draw(random, 60, 1).changed(60, binary).evaluate(model, 0); s.Scored != 60 || !says(s.Notes, "only if it has kept its id") {
		t.Errorf("%d of 60 new samples are scored; notes %q", s.Scored, s.Notes)
	}
}

func TestRareMutationsDoNotMakeCopies(t *testing.T) {
	p, random := population{features: 100, sizes: []int{1}}, oracle.Random(1)
	rare := func(v float64) float64 { return max(0, math.Copysign(1, v-2.9)) }
	training := p.draw(random, 60, 0.1).changed(60, rare)
	model := training.fit(sigspace.FitOptions{})
	if s := p.draw(random, 60, 0.1).changed(60, rare).evaluate(model, 0); s.Scored != 60 || !says(s.Notes, "may be chance") {
		t.Errorf("%d of 60 new samples are scored; notes %q", s.Scored, s.Notes)
	}
	if s := training.with(p.draw(random, 20, 0.1)).evaluate(model, 0); len(s.Copies) != 60 {
		t.Errorf("%d of 60 samples that kept their ids are known", len(s.Copies))
	}
}

func TestSamplesThatSpanTheirFeaturesDoNotMakeCopies(t *testing.T) {
	for _, repeats := range []int{1, 4} { // of each feature, which add no direction
		p, random := population{features: 50, sizes: []int{20}, within: true}, oracle.Random(1)
		all := p.draw(random, 6, effect)
		for i, row := range all.rows {
			all.rows[i] = slices.Repeat(row, repeats)
		}
		model := all.pick(func(i int) bool { return i < 60 }).fit(sigspace.FitOptions{})
		if s := oracle.Must(model.Evaluate(t.Context(), all.set(), sigspace.EvaluateOptions{})).Summary; s.Scored != 60 || len(s.Copies) != 60 {
			t.Errorf("%d repeats: %d of 60 new samples are scored", repeats, s.Scored)
		}
	}
}

func TestNewSamplesOfTrainingSubjectsDoNotFlatterTheScore(t *testing.T) {
	p, random := population{features: 400, sizes: []int{2}, share: 0.5}, oracle.Random(1)
	known, fresh := p.draw(random, 30, 0), p.draw(random, 20, 0)
	first, second := func(i int) bool { return i%2 == 0 }, func(i int) bool { return i%2 == 1 }
	model := known.pick(first).fit(sigspace.FitOptions{})
	run := func(s samples, keep bool) data.Evaluated {
		return oracle.Must(model.Evaluate(t.Context(), s.set(), sigspace.EvaluateOptions{KeepGroups: keep, Permutations: new(0)})).Summary
	}
	renamed := known.pick(func(int) bool { return true })
	for i := range renamed.subject {
		renamed.subject[i] += "x"
	}
	alone := run(fresh, false)
	for name, others := range map[string]samples{"by name": known.pick(second), "by a training sample": renamed} {
		if s := run(fresh.with(others), false); len(s.InTrainedGroups) != 30 || len(s.TrainedGroups) != 30 || *s.Test.AUC != *alone.Test.AUC {
			t.Errorf("%s: %v are left out", name, s.InTrainedGroups)
		}
	}
	if s := run(known.pick(second), true); s.Scored != 30 || !says(s.Notes, "optimistic for a new subject") {
		t.Errorf("with KeepGroups, %d are scored; notes %q", s.Scored, s.Notes)
	}
	if s := run(renamed.pick(second), false); !says(s.Notes, "from the same subjects") || says(alone.Notes, "from the same subjects") {
		t.Errorf("renamed subjects have the notes %q, and new ones %q", s.Notes, alone.Notes)
	}
	if _, err := model.Evaluate(t.Context(), known.set(), sigspace.EvaluateOptions{}); err == nil || !strings.Contains(err.Error(), "--keep-groups") {
		t.Errorf("with no new subject: %v", err)
	}
}

func TestAnAverageWithATrainingSampleInItIsLeftOut(t *testing.T) {
	p, random := population{features: 50, sizes: []int{3}}, oracle.Random(1)
	training, fresh := p.draw(random, 12, effect), p.draw(random, 8, effect)
	fresh.rows[4] = training.rows[7]
	s := fresh.evaluate(training.fit(sigspace.FitOptions{Study: sigspace.Study{Prep: "average=subject"}}), 0)
	if want := []data.TrainingCopy{{ID: fresh.subject[4], As: "7"}}; s.Scored != 7 || !slices.Equal(s.Copies, want) {
		t.Errorf("%d are scored, and the copies are %v; want 7 and %v", s.Scored, s.Copies, want)
	}
}

func TestScoresAndCalibrationAreThoseOfTheRows(t *testing.T) {
	p, random := population{features: 30, sizes: []int{2}, share: 0.3}, oracle.Random(2)
	model, fresh := p.draw(random, 40, 0.3).fit(sigspace.FitOptions{}), p.draw(random, 40, 0.3)
	fresh.rows[0], fresh.labels[1] = slices.Repeat([]float64{math.NaN()}, 30), "NA"
	for j := range fresh.rows[2] {
		fresh.rows[2][j] *= 10
	}
	e := oracle.Must(model.Evaluate(t.Context(), fresh.set(), sigspace.EvaluateOptions{}))
	var right, brier, logLoss, quiet, quietRight, binned float64
	for _, row := range e.Predictions[2:] {
		missed := 1 - row.Probabilities[slices.Index(model.Classes(), row.Observed.Class)]
		hit := float64(data.Count([]bool{row.Class == row.Observed.Class}))
		if right, brier, logLoss = right+hit, brier+missed*missed, logLoss-math.Log(1-missed); !row.Novelty.Novel {
			quiet, quietRight = quiet+1, quietRight+hit
		}
	}
	s := e.Summary
	for _, bin := range s.Calibration.Reliability {
		binned += bin.Observed * float64(bin.Samples)
	}
	ill := float64(strings.Count(strings.Join(fresh.labels[2:], " "), "ill"))
	oracle.Near(t, "scores", []float64{*s.Test.Accuracy, *s.Calibration.Brier, *s.Calibration.LogLoss, *s.WithoutAlarms.Scores.Accuracy, binned},
		[]float64{right / 78, brier / 78, logLoss / 78, quietRight / quiet, ill}, 1e-9)
	if s.Scored != 78 || s.Units != 39 || !slices.Equal(s.Flagged, []string{"0"}) || !slices.Equal(s.Unlabelled, []string{"1"}) || !slices.Contains(s.Alarmed, "2") ||
		!says(s.Warnings, fmt.Sprintf("would make the accuracy %.3f", right/79)) {
		t.Errorf("the summary is %+v", s)
	}
}

func TestAShiftedCohortIsNotCalledWellPredicted(t *testing.T) {
	p, random := population{features: 30, sizes: []int{1}}, oracle.Random(3)
	model, fresh := p.draw(random, 60, 1).fit(sigspace.FitOptions{}), p.draw(random, 200, 1)
	plain := fresh.evaluate(model, 99)
	for i, label := range fresh.labels {
		fresh.labels[i] = fmt.Sprint(2*oracle.Must(strconv.ParseFloat(label, 64)) + 10)
	}
	s := fresh.evaluate(model, 99)
	oracle.Near(t, "the line", []float64{*s.Calibration.Slope, *s.Calibration.Intercept}, []float64{2 * *plain.Calibration.Slope, 2**plain.Calibration.Intercept + 10}, 1e-9)
	if *plain.Calibration.Coverage < 0.8 || says(plain.Notes, "too narrow") || !says(s.Notes, "too narrow") || !says(s.Notes, "too far shifted") {
		t.Errorf("coverage %v; notes %q, and after the shift %q", *plain.Calibration.Coverage, plain.Notes, s.Notes)
	}
}

func TestEachOfSeveralTargetsHasItsOwnLabelledSamples(t *testing.T) {
	p, random := population{features: 30, sizes: []int{1}}, oracle.Random(4)
	set := func(s samples, names ...string) *sigspace.Set {
		columns := []sigspace.Column{{Name: names[0], Cells: s.labels}, {Name: names[1], Cells: slices.Concat(s.labels[1:], s.labels[:1])}}
		return oracle.Must(sigspace.FromRows(s.rows, columns...))
	}
	model := oracle.Must(sigspace.Fit(t.Context(), set(p.draw(random, 40, 1), "a", "b"), sigspace.FitOptions{Study: sigspace.Study{Target: "a,b"}, Permutations: new(0)})).Model
	fresh := p.draw(random, 30, 1)
	fresh.labels[5] = ""
	e := oracle.Must(model.Evaluate(t.Context(), set(fresh, "a", "b"), sigspace.EvaluateOptions{}))
	if a, b := e.Summary.Targets[0], e.Summary.Targets[1]; a.Unlabelled[0] != "5" || b.Unlabelled[0] != "4" || *a.Test.R2 < 0.8 || *b.Test.R2 > 0.2 || len(e.Predictions) != 60 {
		t.Errorf("the targets are %+v and %+v", a, b)
	}
	e = oracle.Must(model.Evaluate(t.Context(), set(fresh, "other", "b"), sigspace.EvaluateOptions{}))
	if err := e.Save(t.Context(), t.TempDir()+"/out", sigspace.SaveOptions{}); err != nil || e.Summary.Target != "b" || !says(e.Summary.Notes, "has no column") {
		t.Errorf("with one target's column: %v, %+v", err, e.Summary)
	}
}

func TestModelsOfFormat1KnowTheirTrainingSamples(t *testing.T) {
	const dir = "../../testdata/"
	genes := sigspace.Input{Data: []string{dir + "simulated-genes.csv"}, Samples: dir + "simulated-biopsies.csv"}
	meats := sigspace.Input{Data: []string{dir + "simulated-spectra.csv"}, Samples: dir + "simulated-meats.csv"}
	for name, trained := range map[string]int{"ridge": 9, "net": 11, "ssm": 11, "auto": 12} {
		model := oracle.Must(sigspace.Load(dir + "format-1/" + name))
		s := oracle.Must(sigspace.Evaluate(t.Context(), model, map[bool]sigspace.Input{true: meats, false: genes}[name == "auto"], sigspace.EvaluateOptions{KeepGroups: true})).Summary
		if len(s.Copies) != trained || s.Each()[0].Scored != s.Samples-trained {
			t.Errorf("%s was trained on %d samples, but the copies are %v", name, trained, s.Copies)
		}
	}
	_, err := sigspace.Evaluate(t.Context(), oracle.Must(sigspace.Load(dir+"format-1/subspace")), sigspace.Input{Data: []string{dir + "format-1/points.csv"}}, sigspace.EvaluateOptions{})
	if err == nil || !strings.Contains(err.Error(), "the model was trained on") {
		t.Errorf("a subspace on its own samples: %v", err)
	}
}

func TestRealBreastTumoursInTwoSteps(t *testing.T) {
	dir := oracle.RealData(t, "multiomics-breast-tcga")
	input := func(part string) sigspace.Input {
		in := sigspace.Input{Samples: filepath.Join(dir, part+"_samples.csv")}
		for _, name := range []string{"mrna", "mirna"} {
			in.Blocks = append(in.Blocks, sigspace.BlockInput{Name: name, Data: []string{filepath.Join(dir, part+"_"+name+".csv")}})
		}
		return in
	}
	options := sigspace.FitOptions{Study: sigspace.Study{Target: "subtype"}, Permutations: new(0), Brief: true}
	model := oracle.Must(sigspace.Fit(t.Context(), oracle.Must(sigspace.Open(t.Context(), options.Claim(input("train")))), options)).Model
	s := oracle.Must(sigspace.Evaluate(t.Context(), model, input("test"), sigspace.EvaluateOptions{})).Summary
	if s.Scored != 70 || *s.Test.Accuracy < 0.94 || *s.PermutationP > 0.001 {
		t.Errorf("accuracy %.3f on %d samples, p = %v", *s.Test.Accuracy, s.Scored, *s.PermutationP)
	}
}
