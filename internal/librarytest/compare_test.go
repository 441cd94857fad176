package librarytest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace"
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
		set.IDs[i] = fmt.Sprintf("=s,\"%d\"", i)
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
	reversed := map[string]func(string) string{"predictions.csv": func(text string) string {
		lines := slices.Collect(strings.Lines(text))
		slices.Reverse(lines[1:])
		return strings.Join(lines, "")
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
		want := oracle.Must(sigspace.Compare(options, a, b, other))
		got := oracle.Must(sigspace.Compare(options, saveEdited(t, a, reversed), b, saveEdited(t, other, nil)))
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
		}
		if same := oracle.Must(sigspace.Compare(sigspace.CompareOptions{Score: c.score}, a, a)).Pairs[0]; same.Difference != 0 || same.P != 1 {
			t.Errorf("identical predictions give %+v", same)
		}
	}
}

func TestTheLowerErrorIsTheBetter(t *testing.T) {
	study := sigspace.Study{Target: "z"}
	for _, score := range []string{"r2", "rmse", "mae"} {
		if pair := oracle.Must(sigspace.Compare(sigspace.CompareOptions{Score: score}, fitAwkward(t, 2, study), fitAwkward(t, 3, study))).Pairs[0]; pair.Better != "result 2" {
			t.Errorf("%+v", pair)
		}
	}
}

func TestResultsWithoutUnitsCompareWhereTheirGroupsAreKnown(t *testing.T) {
	asFirstRelease := map[string]func(string) string{"summary.json": replacing(`"units?": .*`, ""), "predictions.csv": replacing(`,group\n`, ",other\n")}
	for study, known := range map[sigspace.Study]bool{
		{Target: "-y"}: true, {Target: "-y", Group: "who"}: true, {Target: "-y", Folds: "site"}: true, {Target: "-y", Group: "who", Folds: "4"}: false,
	} {
		a, b := fitAwkward(t, 12, study), fitAwkward(t, 6, study)
		options := sigspace.CompareOptions{Names: []string{"a", "b"}}
		got, err := sigspace.Compare(options, saveEdited(t, a, asFirstRelease), saveEdited(t, b, asFirstRelease))
		if known && (err != nil || !reflect.DeepEqual(got.Pairs, oracle.Must(sigspace.Compare(options, a, b)).Pairs)) || !known && !strings.Contains(fmt.Sprint(err), "fit it again") {
			t.Errorf("%+v: got %+v, %v", study, got, err)
		}
	}
}

func TestEditedResultsAreRefused(t *testing.T) {
	study := sigspace.Study{Target: "two", Group: "who", Folds: "4"}
	r := fitAwkward(t, 12, study)
	for _, c := range []struct{ file, pattern, with, want string }{
		{"summary.json", `\}\n$`, "", "summary.json: is damaged"},
		{"summary.json", `"classify"`, `"other"`, "its summary is damaged"},
		{"summary.json", `"balanced_accuracy": [\d.]+`, `"balanced_accuracy": 0.999`, "where its summary has 0.999"},
		{"predictions.csv", `(?s).*`, "", "holds no predictions"},
		{"predictions.csv", `,[^,]*\n$`, "\n", "line 37"},
		{"predictions.csv", `observed`, "seen", `no column "observed"`},
		{"predictions.csv", `,fold,`, ",other,", "lack the folds"},
		{"predictions.csv", `,group\n`, ",other\n", "lack the groups"},
		{"predictions.csv", `(\n.*)\n$`, "$1$1\n", "twice"},
		{"predictions.csv", `\n.*\n$`, "\n", "only result 1 scored 1 sample"},
		{"predictions.csv", `",true,`, `",maybe,`, `unknown class "maybe"`},
		{"predictions.csv", `""0""",true,`, `""0""",false,`, `observed as "true" in one and "false"`},
		{"predictions.csv", `,0\.\d+,`, ",NaN,", `column "p_false": "NaN" is no number`},
	} {
		_, err := sigspace.Compare(sigspace.CompareOptions{}, r, saveEdited(t, r, map[string]func(string) string{c.file: replacing(c.pattern, c.with)}))
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s with %s replaced: got %v, want %s", c.file, c.pattern, err, c.want)
		}
	}
}
