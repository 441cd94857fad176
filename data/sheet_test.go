package data_test

import (
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/data"
)

func TestSheetFindsColumns(t *testing.T) {
	sheet := &data.Sheet{Columns: []string{"id", " Body  Mass ", "age", "Age"}}
	for name, want := range map[string]int{"ID": 0, "body mass": 1, "age": 2, "Age": 3, "AGE": -1, "sex": -1} {
		if col, ok := sheet.Find(name); ok != (want >= 0) || (ok && col != want) {
			t.Errorf("Find(%q) = %d, %v; want %d", name, col, ok, want)
		}
	}
}

func TestSheetValues(t *testing.T) {
	sheet := &data.Sheet{
		Columns: []string{"id", "y", "season", "dose"},
		Rows:    [][]string{{"a", " 1,5", "été ", "1"}, {"b", "−2e1", "e\u0301te\u0301", "2O"}, {"c", "1.234", "None", "3%"}},
	}
	if y, err := sheet.Numbers("Y"); err != nil || !slices.Equal(y, []float64{1.5, -20, 1.234}) {
		t.Errorf("y = %v, %v", y, err)
	}
	if labels, err := sheet.Pick([]int{2, 1, 0}).Text("season"); err != nil || !slices.Equal(labels, []string{"None", "été", "été"}) {
		t.Errorf("season = %q, %v", labels, err)
	}
	for name, want := range map[string]int{"y": 3, "season": 0, "dose": 2, "unknown": 0} {
		if got := sheet.CountNumbers(name); got != want {
			t.Errorf("CountNumbers(%q) = %d, want %d", name, got, want)
		}
	}
}

func TestSheetErrors(t *testing.T) {
	sheet := (&data.Sheet{
		Path:    "s.csv",
		Columns: []string{"na", "inf", "typo", "grouped", "twin", "twin", "short"},
		Rows:    [][]string{{"1", "1", "1", "1", "1", "1", "1"}, {"NA", "Inf", "0x1p2", "1,234"}},
		Lines:   []int{2, 7},
	}).Pick([]int{1, 0})
	for name, want := range map[string]string{
		"na":      `s.csv: line 7, column "na": the value is missing; fill it in, or leave such rows out with --where "na!="`,
		"short":   "missing",
		"inf":     "not finite",
		"typo":    `line 7, column "typo": "0x1p2" is not a number`,
		"grouped": "ambiguous",
		"twin":    "2 columns",
		"other":   `choose one of "na", "inf"`,
	} {
		if _, err := sheet.Numbers(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
	var none *data.Sheet
	if _, err := none.Pick([]int{0}).Numbers("y"); err == nil || !strings.Contains(err.Error(), "give --samples") {
		t.Errorf("nil sheet: %v", err)
	}
}
