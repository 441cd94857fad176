package librarytest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/format/nifti"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/report"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/words"
)

// partOfPage returns the text of the first element that a pattern finds on a result's page.
func partOfPage(t *testing.T, result *sigspace.Result, element string) string {
	t.Helper()
	var page bytes.Buffer
	if err := result.WriteReport(&page, ""); err != nil {
		t.Fatal(err)
	}
	return html.UnescapeString(regexp.MustCompile(element + `(.*?)</`).FindStringSubmatch(page.String())[1])
}

func mustSay(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from: %s", phrase, text)
		}
	}
}

// notProse finds flags, the syntax of steps and conditions, and the traces of a value that is missing.
var notProse = regexp.MustCompile(`--\w|\w=\w|%!|NaN|<nil>|  | [,.;]|\.\.|\(\)|“”`)

// checkMethods compares the paragraph of a result with the summary as it is saved.
func checkMethods(t *testing.T, result *sigspace.Result, phrases ...string) {
	t.Helper()
	text := partOfPage(t, result, `<p id="methods">`)
	var s data.Summary
	if err := json.Unmarshal(oracle.Must(json.Marshal(result.Summary)), &s); err != nil {
		t.Fatal(err)
	}
	if s.Analysis = result.Summary.Analysis; report.Methods(&s) != text {
		t.Errorf("summary.json gives\n%s\nand the page\n%s", report.Methods(&s), text)
	}
	if fault := notProse.FindString(text); fault != "" {
		t.Errorf("%q is in: %s", fault, text)
	}
	phrases = append(phrases, words.Count(s.Samples, "sample"), " "+words.Number(s.Features), fmt.Sprintf("seed %d)", s.Seed), s.Learner)
	for _, block := range s.Input.Blocks {
		if len(s.Input.Blocks) > 1 {
			phrases = append(slices.DeleteFunc(phrases, func(p string) bool { return p == " "+words.Number(s.Features) }), words.Name(block.Name), words.Count(block.Features, "feature"))
		}
		for _, step := range block.Steps {
			phrases = append(phrases, strings.TrimSuffix(step.Description, ")")+words.If(step.Learned, " (learned within each training fold)", ""))
		}
	}
	for _, c := range s.Confounds {
		phrases = append(phrases, "regressed "+c.Column)
	}
	for _, scored := range s.Each() {
		if rows := scored.Rows(); rows != nil && s.Search == nil {
			phrases = append(phrases, fmt.Sprintf("%s for %s was %.3f (95%% interval %s", rows[0].Name, scored.Target, rows[0].Value, rows[0].FormatInterval()))
		}
		if tested := scored.PermutationP != nil; tested {
			phrases = append(phrases, words.Count(scored.Permutations, "permutation")+" ("+scored.PermutationScheme+")")
		} else {
			phrases = append(phrases, "test was run")
		}
	}
	if s.ComponentsKept > 0 {
		phrases = append(phrases, "We kept "+words.Count(s.ComponentsKept, "component"))
	}
	if s.Maps[analysis.FeatureP] != nil {
		phrases = append(phrases, "family-wise")
	}
	mustSay(t, text, phrases...)
	if s.SSM != strings.Contains(text, "Scaled Subprofile Model") || (s.Prep != "") != strings.Contains(text, "e prepared by") && s.Blocks == nil {
		t.Errorf("with SSM %v and the steps %q: %s", s.SSM, s.Prep, text)
	}
}

// crossedStudy has twelve subjects, who each give both classes under two tasks, and positive values.
func crossedStudy() *sigspace.Set {
	s := simulate(1, 48, 30, 2)
	var tasks, sites []string
	var others, ages []float64
	for i, row := range s.x {
		for j := range row {
			row[j] += 20
		}
		s.subject[i], s.class[i] = i/4, level(i%2)
		row[6] += float64(i % 2)
		tasks, sites = append(tasks, level(i/2%2)), append(sites, level(i/16))
		others, ages = append(others, row[7]+s.y[i]), append(ages, 50+10*math.Sin(float64(i/4)))
	}
	return oracle.Must(sigspace.FromRows(s.x, sigspace.NewColumn("y", s.y), sigspace.NewColumn("z", others), sigspace.NewColumn("class", s.class),
		sigspace.NewColumn("subject", s.subject), sigspace.NewColumn("task", tasks), sigspace.NewColumn("site", sites), sigspace.NewColumn("age", ages)))
}

func TestTheMethodsSayWhatEachOptionDid(t *testing.T) {
	type study = sigspace.Study
	type fit = sigspace.FitOptions
	y, class := study{Target: "y", Group: "subject", Folds: "3"}, study{Target: "class", Task: sigspace.Classify, Group: "subject", Folds: "3", Seed: 7}
	with := func(s study, prep, confounds string) study { s.Prep, s.Confounds = prep, confounds; return s }
	used := map[string]bool{"Radius": true} // which the test of searches has
	for _, c := range []struct {
		options any
		want    []string
	}{
		{fit{Study: study{Target: "y", Group: "subject"}, Permutations: new(19), MapP: true}, []string{"each of the 12 subjects in turn", "chosen by", "19 draws of a wild bootstrap", "each subject as a cluster"}},
		{fit{Study: study{Target: "y,z", Folds: "site"}, Decay: new(2.5), Permutations: new(9)}, []string{"y and z, each by itself", "fixed at 2.5", "3 folds given by the column “site”", "3 new sites"}},
		{fit{Study: with(class, "clip=1:,log2,top=9,scale", "age"), EffectiveParameters: 3, Permutations: new(0)}, []string{"1 or more", "at most 9 features", "3 effective parameters", "confounds alone"}},
		{fit{Study: with(y, "range=2:20,savgol=5:2:1", ""), Model: sigspace.PLS, Components: 2, Repeats: 2, By: "site"}, []string{"positions 2 to 20", "left 19 features", "fixed at 2", "2 deals", "3 levels of “site”", "VIP"}},
		{fit{Study: with(class, "average=subject+class", ""), Model: sigspace.Logistic}, []string{"analysed 48 samples", "Averaging left 24 samples"}},
		{fit{Study: class, Train: "task=" + level(0), Test: "task=" + level(1), Permutations: new(9)}, []string{"only from the 24 samples in which “task” was " + words.Name(level(0)), "fitted to 24 samples"}},
		{fit{Study: y, Model: sigspace.Network, Hidden: 2, Decay: new(1.0), Brief: true}, []string{"hidden units was fixed at 2", "Sensitivity"}},
		{fit{Study: y, Model: sigspace.Sparse, L1Ratio: 0.7, MaxFeatures: 4, Standardise: new(false)}, []string{"0.7 on unscaled features", "at most 4 features", "stability"}},
		{fit{Study: y, Model: sigspace.Kernel}, []string{"kernel's width"}},
		{fit{Study: y, Model: sigspace.Auto}, []string{"the lasso", "standard normal variate"}},
		{sigspace.PCAOptions{Study: study{Group: "subject"}, Method: "sanger", Components: 2}, []string{"Sanger", "that we fixed", "same subject"}},
		{sigspace.PCAOptions{Study: class, SSM: true, Reference: level(1)}, []string{"held-out reconstruction error", "in the class " + level(1)}},
		{sigspace.SubspaceOptions{Study: y, Dimension: 2}, []string{"dimension was fixed at 2", "2 relevant directions"}},
	} {
		var result *sigspace.Result
		switch o := c.options.(type) {
		case fit:
			result, used[o.Model] = oracle.Must(sigspace.Fit(t.Context(), crossedStudy(), o)), true
		case sigspace.PCAOptions:
			result = oracle.Must(sigspace.PCA(t.Context(), crossedStudy(), o))
			if o.Target != "" {
				c.want = append(c.want, "a pattern of "+words.Count(result.Summary.Components, "component"))
			}
		case sigspace.SubspaceOptions:
			result = oracle.Must(sigspace.Subspace(t.Context(), crossedStudy(), o))
		}
		checkMethods(t, result, c.want...)
		options := reflect.ValueOf(c.options)
		for _, field := range reflect.VisibleFields(options.Type()) {
			used[field.Name] = used[field.Name] || !options.FieldByIndex(field.Index).IsZero()
		}
	}
	names := request.Models()[1:] // the first is the default
	for _, field := range reflect.VisibleFields(reflect.TypeFor[request.Options]()) {
		names = append(names, field.Name)
	}
	for _, name := range names {
		if !used[name] {
			t.Errorf("no case shows what the methods say of %s; describe it there, and add one", name)
		}
	}
}

func TestTheMethodsOfSearchesAndBlocks(t *testing.T) {
	study := sigspace.Study{Target: "y", Group: "subject"}
	light := oracle.Must(sigspace.Searchlight(t.Context(), crossedStudy(), sigspace.SearchlightOptions{Study: study, Radius: 2, Permutations: new(19)}))
	checkMethods(t, light, "of radius 2", "searchlight", "0.05, "+words.Count(*light.Summary.Search.Significant, light.Summary.Search.Thing))
	atlas := &sigspace.Atlas{Files: []string{"sets.gmt"}, Regions: []data.Region{{Name: "a", Features: []int{0, 1}}, {Name: "b", Features: []int{8, 9}}}}
	checkMethods(t, oracle.Must(sigspace.Regions(t.Context(), crossedStudy(), sigspace.RegionsOptions{Study: study, Atlas: atlas, Permutations: new(0)})), "2 regions of the atlas “sets.gmt”")
	checkMethods(t, oracle.Must(oracle.Must(sigspace.Fit(t.Context(), crossedStudy(), quickly(study))).WithAtlas(atlas)), "2 regions of the atlas “sets.gmt”")

	study.Prep = "b:scale"
	other := oracle.Must(sigspace.FromRows(simulate(2, 48, 12, 0).x))
	blocks := oracle.Must(sigspace.Join(sigspace.Block{Name: "a", Set: crossedStudy()}, sigspace.Block{Name: "b", Set: other}))
	result := oracle.Must(sigspace.Fit(t.Context(), blocks, quickly(study)))
	checkMethods(t, result, "“b” consisted of 12 features. This block was prepared", fmt.Sprintf("%.3f for “a”", result.Summary.Blocks[0].Weight))
}

func TestTheMethodsSayWhatWasReadAndLeftOut(t *testing.T) {
	s, dir := simulate(1, 24, 12, 3), t.TempDir()
	table, sheet := "id,a,b,c,d,e,f,g,h,i,j,qc1,qc2\n", "id,y,arm\n"
	copy(s.x[3], s.x[2])
	for i, row := range s.x {
		if i > 8 {
			row[8] = math.NaN()
		} else if i == 0 {
			row[9] = math.NaN()
		}
		table += fmt.Sprintf("s%d,%s\n", i, strings.ReplaceAll(strings.Trim(fmt.Sprint(row), "[]"), " ", ","))
		if i < 23 {
			sheet += fmt.Sprintf("s%d,%s,%s\n", i, words.If(i == 5, "", fmt.Sprint(s.y[i])), words.If(i < 18, "first", "second"))
		}
	}
	in := sigspace.Input{Data: []string{filepath.Join(dir, "x.csv")}, Samples: filepath.Join(dir, "sheet.csv"), Where: []string{"y!=", "arm=first"}, Layout: sigspace.Layout{Exclude: []string{"qc*"}}}
	for path, text := range map[string]string{in.Data[0]: table, in.Samples: sheet} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	options := quickly(sigspace.Study{Target: "y"})
	result := oracle.Must(sigspace.Fit(t.Context(), oracle.Must(sigspace.Open(t.Context(), options.Claim(in))), options))
	read := []string{
		"From 23 listed samples we selected the 17 in which “y” was not missing and “arm” was “first”", "1 row that the sample sheet did not list (“s23”)",
		"2 columns by name (“qc1” and “qc2”)", "We filled 1 missing value", "1 set of identical samples",
	}
	checkMethods(t, result, append(read, "1 feature for which fewer than 13 samples had a value, which left 9")...)

	if err := result.Save(t.Context(), filepath.Join(dir, "fit"), sigspace.SaveOptions{NoReport: true}); err != nil {
		t.Fatal(err)
	}
	model := oracle.Must(sigspace.Load(filepath.Join(dir, "fit")))
	in.Where = []string{"arm=second"}
	added := oracle.Must(model.Refit(t.Context(), oracle.Must(model.OpenWith(t.Context(), in, "")), true))
	checkMethods(t, added, append(read, "17 came from an earlier analysis", "the 5 in which “arm” was “second”")...)
}

func TestTheMethodsOfScansNameTheMaskAndTheResampling(t *testing.T) {
	dir, sheet := t.TempDir(), "file,y\n"
	write := func(name string, origin float64, values []float32) string {
		var content bytes.Buffer
		oracle.Must(0, nifti.Write(&content, data.NewGrid([3]int{4, 4, 4}, [3][4]float64{{2, 0, 0, origin}, {0, 2, 0, 0}, {0, 0, 3, 0}}), values))
		oracle.Must(0, os.WriteFile(filepath.Join(dir, name), content.Bytes(), 0o600))
		return filepath.Join(dir, name)
	}
	s, labels := simulate(1, 12, 64, 1), make([]float32, 64)
	for i, row := range s.x {
		values := make([]float32, len(row))
		for j, value := range row {
			values[j], labels[j] = float32(value), float32(j%4)
		}
		sheet += fmt.Sprintf("%s,%g\n", write(fmt.Sprint(i, ".nii"), 0.5*float64(i/10), values), s.y[i])
	}
	in := sigspace.Input{Samples: filepath.Join(dir, "scans.csv"), Mask: write("atlas.nii", 0, labels) + ":1,2", Resample: true}
	oracle.Must(0, os.WriteFile(in.Samples, []byte(sheet), 0o600))
	result := oracle.Must(sigspace.Fit(t.Context(), oracle.Must(sigspace.Open(t.Context(), in)), quickly(sigspace.Study{Target: "y", Prep: "smooth=4"})))
	checkMethods(t, result, "the 32 voxels within the mask “atlas.nii” (labels 1 and 2), on a grid of 4 × 4 × 4 voxels of 2 × 2 × 3 mm", "2 were resampled", "half maximum 4 mm")

	page := filepath.Join(dir, "new.html")
	oracle.Must(result.Model.Predict(t.Context(), oracle.Must(result.Model.Open(t.Context(), in)), sigspace.PredictOptions{Report: page}))
	mustSay(t, string(oracle.Must(os.ReadFile(page))), "a saved model of y (ridge regression, fitted to 12 samples), without refitting, to 12 samples", "2 were resampled", "half maximum 4 mm")
}
