package librarytest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
)

// awkward has 36 samples of 12 subjects at 6 sites, with names that CSV must quote or escape.
func awkward(features int) *sigspace.Set {
	x, columns := oracle.Noise(oracle.Random(1), 36, 12), map[string][]string{}
	for i, sample := range x {
		sample[0] += float64(i % 3)
		for name, cell := range map[string]any{
			"class": []string{"=a", "-b, c", "+d"}[i%3], "-y": sample[1] + sample[11], "z": sample[2], "who": fmt.Sprint("@", i/3), "site": i / 6, "two": i%3 == 0,
		} {
			columns[name] = append(columns[name], fmt.Sprint(cell))
		}
		x[i] = sample[:features]
	}
	var all []sigspace.Column
	for name, cells := range columns {
		all = append(all, sigspace.NewColumn(name, cells))
	}
	set := oracle.Must(sigspace.FromRows(x, all...))
	for i := range set.IDs {
		set.IDs[i] = fmt.Sprintf([]string{"=s,\"%d\"", "# %d", "!%d"}[i%3], i)
	}
	return set
}

func fitAwkward(t *testing.T, features int, study sigspace.Study) *sigspace.Result {
	return oracle.Must(sigspace.Fit(t.Context(), awkward(features), sigspace.FitOptions{Study: study, Permutations: new(0), Brief: true}))
}

// saveEdited saves a result, and passes the text of some of its files through edits.
func saveEdited(t *testing.T, r *sigspace.Result, edits map[string]func(string) string) sigspace.Saved {
	dir := filepath.Join(t.TempDir(), "result")
	if err := r.Save(t.Context(), dir, sigspace.SaveOptions{NoReport: true}); err != nil {
		t.Fatal(err)
	}
	for name, edit := range edits {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(edit(string(oracle.Must(os.ReadFile(path))))), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return sigspace.Saved(dir)
}

func replacing(pattern, with string) func(string) string {
	return func(text string) string { return regexp.MustCompile(pattern).ReplaceAllString(text, with) }
}

func TestSavedResultsCompareAsThoseInMemory(t *testing.T) {
	resaved := map[string]func(string) string{"predictions.csv": func(text string) string {
		lines := slices.Collect(strings.Lines(text))
		slices.Reverse(lines[1:])
		// As a spreadsheet with decimal commas saves it.
		return strings.NewReplacer(`=s,`, `=s,`, `-b, c`, `-b, c`, ",", ";", ".", ",", "true", "TRUE", "\n", "\r\n").Replace(strings.Join(lines, ""))
	}}
	for _, c := range []struct {
		study        sigspace.Study
		score        string
		pairs, units int
	}{
		{sigspace.Study{Target: "class", Group: "who", Folds: "4"}, "", 3, 12},
		{sigspace.Study{Target: "class", Group: "who"}, "auc", 3, 12},
		{sigspace.Study{Target: "two", Group: "who", Folds: "site"}, "sensitivity", 3, 6},
		{sigspace.Study{Target: "-y,z", Folds: "36"}, "rmse", 6, 36},
	} {
		a, b, other := fitAwkward(t, 12, c.study), fitAwkward(t, 6, c.study), fitAwkward(t, 2, c.study)
		options := sigspace.CompareOptions{Score: c.score, Names: []string{"a", "b", "c"}}
		want := oracle.Must(sigspace.Compare(t.Context(), options, a, b, other))
		got := oracle.Must(sigspace.Compare(t.Context(), options, saveEdited(t, a, resaved), b, saveEdited(t, other, nil)))
		if !reflect.DeepEqual(got, want) || len(got.Pairs) != c.pairs || got.Units != c.units {
			t.Errorf("%+v: got %+v, want %+v", c.study, got, want)
		}
		var scores [2]map[string]float64
		for k, r := range []*sigspace.Result{a, b} {
			if err := json.Unmarshal(oracle.Must(json.Marshal(r.Summary.Each()[0].CV)), &scores[k]); err != nil {
				t.Fatal(err)
			}
		}
		if pair := got.Pairs[0]; pair.Difference != scores[0][pair.Score]-scores[1][pair.Score] {
			t.Errorf("%+v is not the difference of %v", pair, scores)
		}
		for _, pair := range got.Pairs { // Holm's p, by its definition
			holm := 0.0
			for _, lesser := range got.Pairs {
				if lesser.PUncorrected <= pair.PUncorrected {
					rest := slices.DeleteFunc(slices.Clone(got.Pairs), func(p sigspace.Pair) bool { return p.PUncorrected < lesser.PUncorrected })
					holm = max(holm, min(1, float64(len(rest))*lesser.PUncorrected))
				}
			}
			oracle.Near(t, "Holm", []float64{pair.P}, []float64{holm}, 1e-12)
			if pair.P <= 0.05 != (pair.Interval[0]*pair.Interval[1] > 0) {
				t.Errorf("the interval contradicts p: %+v", pair)
			}
		}
		if same := oracle.Must(sigspace.Compare(t.Context(), sigspace.CompareOptions{Score: c.score}, a, a)).Pairs[0]; same.Difference != 0 || same.P != 1 {
			t.Errorf("identical predictions give %+v", same)
		}
	}
}

func TestTheLowerErrorIsTheBetter(t *testing.T) {
	study := sigspace.Study{Target: "z"}
	for _, score := range []string{"r2", "rmse", "mae"} {
		if pair := oracle.Must(sigspace.Compare(t.Context(), sigspace.CompareOptions{Score: score}, fitAwkward(t, 2, study), fitAwkward(t, 3, study))).Pairs[0]; pair.Better != "result 2" {
			t.Errorf("%+v", pair)
		}
	}
}

func TestComparingResultsInMemoryHeedsItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	study := sigspace.Study{Target: "z"}
	if _, err := sigspace.Compare(ctx, sigspace.CompareOptions{}, fitAwkward(t, 2, study), fitAwkward(t, 3, study)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestResultsWithoutUnitsCompareWhereTheirGroupsAreKnown(t *testing.T) {
	asFirstRelease := map[string]func(string) string{"summary.json": replacing(`"units?": .*`, ""), "predictions.csv": replacing(`,group\n`, ",other\n")}
	for study, known := range map[sigspace.Study]bool{
		{Target: "-y"}: true, {Target: "-y", Group: "who"}: true, {Target: "-y", Folds: "site"}: true, {Target: "-y", Group: "who", Folds: "4"}: false,
	} {
		a, b := fitAwkward(t, 12, study), fitAwkward(t, 6, study)
		options := sigspace.CompareOptions{Names: []string{"a", "b"}}
		got, err := sigspace.Compare(t.Context(), options, saveEdited(t, a, asFirstRelease), saveEdited(t, b, asFirstRelease))
		if known && (err != nil || !reflect.DeepEqual(got.Pairs, oracle.Must(sigspace.Compare(t.Context(), options, a, b)).Pairs)) || !known && !strings.Contains(fmt.Sprint(err), "fit it again") {
			t.Errorf("%+v: got %+v, %v", study, got, err)
		}
	}
}

// cohortOf has some of 60 samples in 20 groups, of which the last has a third class.
func cohortOf(features int, samples []int) *sigspace.Set {
	x, cells := oracle.Noise(oracle.Random(2), 60, 12), map[string][]string{}
	for i, sample := range x {
		sample[0] += float64(i % 2)
		for name, cell := range map[string]any{"class": max(i%2, i/59*2), "y": sample[1] + sample[11], "z": sample[2], "u": sample[1] + sample[11], "v": sample[2], "who": i / 3} {
			cells[name] = append(cells[name], fmt.Sprint(cell))
		}
		x[i] = sample[:features]
	}
	var columns []sigspace.Column
	for name, all := range cells {
		columns = append(columns, sigspace.NewColumn(name, data.Pick(all, samples)))
	}
	set := oracle.Must(sigspace.FromRows(data.Pick(x, samples), columns...))
	for k, i := range samples {
		set.IDs[k] = fmt.Sprint("s", i)
	}
	return set
}

func TestEvaluationsCompareOnTheSamplesThatAreNewToBoth(t *testing.T) {
	ctx, all := t.Context(), data.Indices(60)
	for _, c := range []struct {
		study          sigspace.Study
		columns, score string
	}{
		{sigspace.Study{Target: "class", Task: data.Classify, Group: "who"}, "", ""},
		{sigspace.Study{Target: "class", Task: data.Classify, Group: "who"}, "", "auc"},
		{sigspace.Study{Target: "y,z", Group: "who"}, "u,v", ""},
	} {
		evaluated := func(features, trained int, cohort []int) *sigspace.Evaluation {
			r := oracle.Must(sigspace.Fit(ctx, cohortOf(features, all[:trained]), sigspace.FitOptions{Study: c.study, Permutations: new(0), Brief: true}))
			return oracle.Must(r.Model.Evaluate(ctx, cohortOf(features, cohort), sigspace.EvaluateOptions{Target: c.columns, Permutations: new(0)}))
		}
		options, dir := sigspace.CompareOptions{Score: c.score, Names: []string{"a", "b"}}, filepath.Join(t.TempDir(), "b")
		if err := evaluated(6, 30, all[21:]).Save(ctx, dir, sigspace.SaveOptions{NoReport: true}); err != nil {
			t.Fatal(err)
		}
		got := oracle.Must(sigspace.Compare(ctx, options, evaluated(12, 24, all[21:]), sigspace.Saved(dir)))
		want := oracle.Must(sigspace.Compare(ctx, options, evaluated(12, 24, all[30:]), evaluated(6, 30, all[30:])))
		if !got.Fixed || got.Samples != 30 || got.Units != 10 || !strings.Contains(got.Warnings[0], "6 samples (s24") {
			t.Errorf("%+v: got %+v", c, got)
		}
		for k, pair := range got.Pairs {
			numbers := func(p sigspace.Pair) []float64 {
				return []float64{p.ScoreA, p.ScoreB, p.Interval[0], p.Interval[1], p.P}
			}
			oracle.Near(t, pair.Target, numbers(pair), numbers(want.Pairs[k]), 1e-9)
		}
	}
}

func TestCompareGivesEachDealAndWarnsOfOtherQuestions(t *testing.T) {
	fit := func(options sigspace.FitOptions) *sigspace.Result {
		options.Target, options.Group, options.Folds, options.Permutations, options.Brief = "y", "who", "4", new(0), true
		return oracle.Must(sigspace.Fit(t.Context(), cohortOf(12, data.Indices(60)), options))
	}
	a, b := fit(sigspace.FitOptions{Repeats: 4}), fit(sigspace.FitOptions{Repeats: 3, Study: sigspace.Study{Confounds: "z"}})
	got := oracle.Must(sigspace.Compare(t.Context(), sigspace.CompareOptions{}, a, b))
	deals := got.Pairs[0].Repeats
	if len(deals) != 3 || deals[0] != got.Pairs[0].Difference || deals[2] != *a.Summary.Repeats.Each[2].R2-*b.Summary.Repeats.Each[2].R2 || !strings.Contains(fmt.Sprint(got.Warnings), "different confounds") {
		t.Errorf("got %+v", got)
	}
}

func TestEditedResultsAreRefused(t *testing.T) {
	study := sigspace.Study{Target: "two", Group: "who", Folds: "4"}
	r := fitAwkward(t, 12, study)
	for _, c := range []struct{ file, pattern, with, want string }{
		{"summary.json", `\}\n$`, "", "summary.json: is damaged"},
		{"summary.json", `"classify"`, `"other"`, "its summary is damaged"},
		{"summary.json", `"balanced_accuracy": [\d.]+`, `"balanced_accuracy": 0.999`, "where its summary has 0.999"},
		{"predictions.csv", `(?s).*`, "", "holds no table"},
		{"predictions.csv", `,[^,]*\n$`, "\n", "13 independent samples or groups, where its summary has 12"},
		{"predictions.csv", `observed`, "seen", `no column "observed"`},
		{"predictions.csv", `,fold,`, ",other,", "lack the folds"},
		{"predictions.csv", `,group\n`, ",other\n", "lack the groups"},
		{"predictions.csv", `(\n.*)\n$`, "$1$1\n", "twice"},
		{"predictions.csv", `\n.*\n$`, "\n", "only result 1 scored 1 sample"},
		{"predictions.csv", `",true,`, `",maybe,`, `unknown class "maybe"`},
		{"predictions.csv", `""0""",true,`, `""0""",false,`, `observed as "true" in one and "false"`},
		{"predictions.csv", `,0\.\d+,`, ",NaN,", `column "p_false": "NaN" is no plain number`},
	} {
		_, err := sigspace.Compare(t.Context(), sigspace.CompareOptions{}, r, saveEdited(t, r, map[string]func(string) string{c.file: replacing(c.pattern, c.with)}))
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s with %s replaced: got %v, want %s", c.file, c.pattern, err, c.want)
		}
	}
}
