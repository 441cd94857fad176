package librarytest

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
)

func quickly(study sigspace.Study) sigspace.FitOptions {
	return sigspace.FitOptions{Study: study, Permutations: new(0), Brief: true}
}

// multiSite is twelve subjects, seen four times, at four sites that differ in the target and the features.
func multiSite(signal float64) (s *study, sites []string, set func() *sigspace.Set) {
	s = simulate(1, 48, 60, signal)
	for i := range s.x {
		s.subject[i], sites = i/4, append(sites, level(i/12))
		s.y[i] += float64(i / 12 * (i / 12))
		floats.AddConst(float64(i/12%2), s.x[i][10:20])
	}
	return s, sites, func() *sigspace.Set {
		return oracle.Must(sigspace.FromRows(s.x, sigspace.NewColumn("y", s.y), sigspace.NewColumn("class", s.class),
			sigspace.NewColumn("Subject ID", s.subject), sigspace.NewColumn("site", sites)))
	}
}

func TestRepeatedSubjectsNeedAnAnswer(t *testing.T) {
	_, _, set := multiSite(1)
	for _, c := range []struct {
		study sigspace.Study
		want  string // in the error, or else the folds and the warnings
	}{
		{sigspace.Study{}, `column "Subject ID" has repeats`},
		{sigspace.Study{Group: "none"}, "10 folds []"},
		{sigspace.Study{Group: "site"}, "leave one site out []"},
		{sigspace.Study{Prep: "zscore=site"}, "leave one site out []"},
		{sigspace.Study{Folds: "site"}, "4 folds from column site []"},
		{sigspace.Study{Folds: "5"}, "5 folds that keep each Subject ID whole []"},
		{sigspace.Study{Folds: "class"}, "The folds part samples of the same Subject ID"},
	} {
		c.study.Target = "y"
		result, err := sigspace.Fit(t.Context(), set(), quickly(c.study))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(result.Summary.Validation, " ", result.Summary.Warnings)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %q, want %q", c.study, got, c.want)
		}
	}
}

func TestTheReportNamesWhatWasHeldOut(t *testing.T) {
	_, _, set := multiSite(1)
	result := oracle.Must(sigspace.Fit(t.Context(), set(), sigspace.FitOptions{Study: sigspace.Study{Target: "y", Group: "Subject ID", Prep: "zscore=site"}}))
	var page bytes.Buffer
	if err := result.WriteReport(&page, ""); err != nil {
		t.Fatal(err)
	}
	s := result.Summary
	if s.Validation != "leave one site out" || s.Groups != 4 || !strings.HasSuffix(s.PermutationScheme, "within each site") ||
		!strings.Contains(page.String(), "Samples of the same site were always held out together") {
		t.Errorf("%s, %d groups, %s", s.Validation, s.Groups, s.PermutationScheme)
	}
}

func TestChanceIsTheTrainingMeanInTheSameFolds(t *testing.T) {
	s, _, set := multiSite(0)
	means := make([]float64, 48)
	for i := range means {
		means[i] = stat.Mean(slices.Delete(slices.Clone(s.y), i/12*12, i/12*12+12), nil)
	}
	chance := oracle.Must(sigspace.Fit(t.Context(), set(), quickly(sigspace.Study{Target: "y", Folds: "site"}))).Summary.Chance
	oracle.Near(t, "R² and RMSE", []float64{*chance.R2, *chance.RMSE}, []float64{stat.RSquaredFrom(means, s.y, nil), floats.Distance(means, s.y, 2) / math.Sqrt(48)}, 1e-12)
}

func TestAnUnseenLevelTakesTheMeanEffectInValidationAndPrediction(t *testing.T) {
	const decay, trained = 5, 30 // of sites with 12, 12 and 6 samples
	s, sites, _ := multiSite(1)
	rows := slices.Concat(data.Indices(trained), data.Indices(48)[36:])
	pick := func(rows []int) *sigspace.Set {
		return oracle.Must(sigspace.FromRows(data.Pick(s.x, rows), sigspace.NewColumn("y", data.Pick(s.y, rows)), sigspace.NewColumn("site", data.Pick(sites, rows))))
	}
	var centred [][]float64
	for site := range slices.Chunk(s.x[:trained], 12) {
		for _, row := range site {
			centred = append(centred, floats.SubTo(make([]float64, 60), row, oracle.Mean(site)))
		}
	}
	_, predict := oracle.Ridge(centred, s.y[:trained], decay)
	var want, got []float64
	for _, row := range s.x[36:] {
		want = append(want, predict(floats.SubTo(make([]float64, 60), row, oracle.Mean(s.x[:trained]))))
	}

	options := quickly(sigspace.Study{Target: "y", Group: "site", Confounds: "site"})
	options.Decay = new(float64(decay))
	oracle.Near(t, "held out", predicted(oracle.Must(sigspace.Fit(t.Context(), pick(rows), options)).HeldOut[trained:]), want, 1e-8)
	model := oracle.Must(sigspace.Fit(t.Context(), pick(rows[:trained]), options)).Model
	predictions := oracle.Must(model.Predict(t.Context(), pick(rows[trained:]), sigspace.PredictOptions{}))
	for _, p := range predictions {
		got = append(got, p.Number)
	}
	oracle.Near(t, "predicted", got, want, 1e-8)
	if notes := fmt.Sprint(sigspace.FlagNotes(predictions)); !strings.Contains(notes, "12 samples, training never saw the level of site") {
		t.Errorf("notes %s", notes)
	}
}

func TestSitesAsGroupsAndConfoundLeaveNoiseAtChance(t *testing.T) {
	for _, decay := range []*float64{nil, new(100.0)} {
		auc := 0.0
		for seed := range 20 {
			auc += *designs["sites as groups and confound"].draw(seed, 0).fit(t, sigspace.FitOptions{Decay: decay, Permutations: new(0)}).Summary.CV.AUC / 20
		}
		oracle.Near(t, "AUC", []float64{auc}, []float64{0.5}, 0.1)
	}
}

func TestConfoundsAreScoredAloneAndWithTheFeatures(t *testing.T) {
	s, ages := simulate(1, 120, 40, 5), make([]float64, 120)
	folds := make([]int, 120)
	for i, noise := range oracle.Noise(oracle.Random(2), 1, 120)[0] {
		ages[i], folds[i] = s.y[i]+0.8*noise, i%3
	}
	fit := func(target string) sigspace.Summary {
		set := oracle.Must(sigspace.FromRows(s.x, sigspace.NewColumn("y", s.y), sigspace.NewColumn("class", s.class), sigspace.NewColumn("age", ages), sigspace.NewColumn("fold", folds)))
		return oracle.Must(sigspace.Fit(t.Context(), set, quickly(sigspace.Study{Target: target, Folds: "fold", Confounds: "age"}))).Summary
	}
	knots, curves := fit("y").Confounds[0].Knots, make([]float64, 120)
	for i := range curves {
		train, basis := slices.DeleteFunc(data.Indices(120), func(j int) bool { return folds[j] == folds[i] }), naturalSpline(ages, knots)
		_, predict := oracle.Ridge(data.Pick(basis, train), data.Pick(s.y, train), 0)
		curves[i] = predict(basis[i])
	}
	continuous, class := fit("y"), fit("class").Scored.Confounds
	beside := continuous.Scored.Confounds
	oracle.Near(t, "the confound alone", []float64{*beside.Alone.R2, *beside.Added.R2}, []float64{stat.RSquaredFrom(curves, s.y, nil), *beside.WithFeatures.R2 - *beside.Alone.R2}, 1e-7)
	if *continuous.CV.R2 > 0.5 || *beside.WithFeatures.R2 < 0.97 || *class.Alone.Accuracy < 0.7 || *class.Added.Accuracy < 0.08 {
		t.Errorf("R² %.2f, and %.2f with the confound; accuracy %.2f alone, and %.2f added", *continuous.CV.R2, *beside.WithFeatures.R2, *class.Alone.Accuracy, *class.Added.Accuracy)
	}
}

func TestASampleThatPredictWouldFlagIsNotScored(t *testing.T) {
	s := simulate(1, 30, 40, 5)
	for j := range 15 {
		s.x[7][j] = math.NaN()
	}
	result := s.fit(t, quickly(sigspace.Study{Target: "y", Confounds: "age"}))
	flagged := oracle.Must(result.Model.Predict(t.Context(), s.set(), sigspace.PredictOptions{}))[7].Flag
	if fmt.Sprint(result.Summary.Unscored) != "[7]" || len(result.HeldOut) != 29 || len(result.TrainingFit) != 30 || flagged == "" {
		t.Errorf("unscored %v, %d held out, flag %q", result.Summary.Unscored, len(result.HeldOut), flagged)
	}
}

func TestFoldsThatKeepSubjectsWholeMakeThemTheGroups(t *testing.T) {
	s := oracle.Must(sigspace.Fit(t.Context(), simulate(1, 36, 20, 1).set(), quickly(sigspace.Study{Target: "y", Folds: "fold"}))).Summary
	if s.Group != "subject" || s.Units != 18 {
		t.Errorf("%d units, and the groups are %q", s.Units, s.Group)
	}
}

func TestFourSamplesCanAffordAConfound(t *testing.T) {
	s := simulate(1, 4, 30, 1)
	s.subject = data.Indices(4)
	if knots := s.fit(t, quickly(sigspace.Study{Target: "y", Confounds: "age"})).Summary.Confounds[0].Knots; knots != nil {
		t.Errorf("knots %v", knots)
	}
}
