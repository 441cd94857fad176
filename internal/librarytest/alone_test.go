package librarytest

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/request"
)

// loneNote fits the study as a table with the features g0, g1, …
func loneNote(t *testing.T, s *study, options sigspace.FitOptions) string {
	t.Helper()
	set := s.set()
	set.Space = &data.Space{Kind: data.Table, Features: len(s.x[0])}
	for j := range s.x[0] {
		set.Space.Names = append(set.Space.Names, fmt.Sprint("g", j))
	}
	options.Group, options.Folds, options.Target, options.Permutations, options.Brief = "none", "fold", cmp.Or(options.Target, "y"), new(0), true
	notes := oracle.Must(sigspace.Fit(t.Context(), set, options)).Summary.Notes
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return !strings.Contains(note, "alone predicts") }), " ")
}

func TestAFeatureThatCopiesTheTargetIsNamed(t *testing.T) {
	numbers, classes := simulate(1, 48, 40, 0), simulate(1, 48, 40, 0)
	for i, y := range numbers.y {
		numbers.x[i][17], classes.x[i][17] = 20-5*y, math.Copysign(4, y)
	}
	check := func(s *study, options sigspace.FitOptions, want string) {
		if note := loneNote(t, s, options); !strings.Contains(note, want) || !strings.HasSuffix(note, "--exclude g17.") {
			t.Errorf("%+v: got %q", options, note)
		}
	}
	for _, model := range request.Models() {
		check(classes, sigspace.FitOptions{Model: model, Study: sigspace.Study{Target: "class"}}, "balanced accuracy is 1.000")
		if model != sigspace.Logistic {
			check(numbers, sigspace.FitOptions{Model: model}, "R² is 1.000")
		}
	}
	numbers.x[3][17] = math.NaN()
	for _, study := range []sigspace.Study{{Prep: "scale,top=20"}, {Confounds: "age"}, {Target: "age,y"}} {
		check(numbers, sigspace.FitOptions{Study: study}, "predicts y as well")
	}
}

func TestNoFeatureIsNamedWithoutCause(t *testing.T) {
	for seed := range 10 {
		band, few := simulate(seed, 48, 60, 0), simulate(seed, 48, 6, 0)
		for i, y := range band.y {
			few.x[i][2] = 5 * y
			for j := range band.x[i] {
				band.x[i][j] += 20 * y * math.Exp(-float64((j-30)*(j-30))/50)
			}
		}
		for name, s := range map[string]*study{"a band": band, "few features": few, "noise": simulate(seed, 24, 2000, 0), "a signature": simulate(seed, 48, 60, 2)} {
			for _, target := range []string{"y", "class"} {
				if note := loneNote(t, s, sigspace.FitOptions{Study: sigspace.Study{Target: target}}); note != "" && (name != "a signature" || target == "y") { // one of its genes can match a classifier
					t.Errorf("%s, seed %d: %s", name, seed, note)
				}
			}
		}
	}
}

// leakyTable writes a table whose column g17 is nearly the target y.
func leakyTable(t *testing.T) sigspace.Input {
	t.Helper()
	s, dir := simulate(1, 40, 30, 0), t.TempDir()
	table, sheet := "id", "id,y"
	for j := range s.x[0] {
		table += fmt.Sprint(",g", j)
	}
	for i, row := range s.x {
		row[17] += 10 * s.y[i]
		table += fmt.Sprintf("\ns%d,%s", i, strings.ReplaceAll(strings.Trim(fmt.Sprint(row), "[]"), " ", ","))
		sheet += fmt.Sprintf("\ns%d,%g", i, s.y[i])
	}
	in := sigspace.Input{Data: []string{filepath.Join(dir, "table.csv")}, Samples: filepath.Join(dir, "sheet.csv")}
	oracle.Must(0, cmp.Or(os.WriteFile(in.Data[0], []byte(table), 0o600), os.WriteFile(in.Samples, []byte(sheet), 0o600)))
	return in
}
