package design

import (
	"fmt"
	"strings"
	"testing"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/targets"
)

// plan designs a study from columns y, g and f, each given as words.
func plan(y, g, f string, task data.Task, count int) (*Plan, error) {
	set := &data.Set{Sheet: &data.Sheet{Path: "s.csv", Columns: []string{"y", "g", "f"}}}
	cell := func(column string, i int) string { return append(strings.Fields(column), make([]string, i+1)...)[i] }
	for i := range strings.Fields(y) {
		set.IDs = append(set.IDs, fmt.Sprint("s", i))
		set.Sheet.Rows = append(set.Sheet.Rows, []string{cell(y, i), cell(g, i), cell(f, i)})
		set.Sheet.Lines = append(set.Sheet.Lines, i+2)
	}
	named := map[bool]string{true: "g"}
	target, err := targets.Read(set.Sheet, []string{"y"}, task)
	if err != nil {
		return nil, err
	}
	groups, err := readGroups(set, named[g != ""], nil)
	if err != nil {
		return nil, err
	}
	request := FoldSpec{Count: count}
	if f != "" {
		request.Column = "f"
	}
	return NewPlan(set.Sheet, target, groups, request)
}

func TestDesigns(t *testing.T) {
	for _, c := range []struct {
		name, y, g, f string
		task          data.Task
		count         int
		want          string // in the scheme, its notes or the error
	}{
		{name: "few samples", y: "1.5 2 3 4", want: "leave one sample out"},
		{name: "20 groups", y: strings.Repeat("1.5 2 ", 10), want: "leave one sample out"},
		{name: "21 groups", y: strings.Repeat("1.5 2 3 ", 7), want: "10 folds"},
		{name: "classes vary within groups", y: "a b a b a b", g: "1 1 2 2 3 3", want: "leave one g out"},
		{name: "one class per group", y: "a a a a b b b b", g: "1 2 3 4 5 5 6 7", want: "3 stratified folds that keep each g whole"},
		{name: "one odd label", y: "a b a a b b b b", g: "1 1 2 3 4 5 6 6", want: "3 stratified folds that keep each g whole"},
		{name: "one split", y: "1.5 2 3 4", f: "Train train TEST train", want: "the train and test split"},
		{name: "a count", y: "1.5 2 3 4", count: 2, want: "2 folds"},
		{name: "one class per fold", y: "a a b b", count: 4, want: "biases the score"},
		{name: "too many folds", y: "1.5 2 3 4", count: 5, want: "4 samples cannot fill 5 folds"},
		{name: "a lone class", y: "A A A B B B C", want: `class "C" has only 1 sample, so it cannot be both learned and held out; add samples of it, or drop it with --where 'y!=C'`},
		{name: "one class", y: "A A A", want: "select two classes"},
		{name: "a class in one fold", y: "a a b b a a", f: "1 2 3 3 1 2", want: `no sample of class "b"`},
		{name: "a cut group", y: "1.5 2 3 4", g: "s1 S1 s2 s2", f: "1 2 2 2", want: `g "S1" is in folds "1" and "2"`},
		{name: "zeros", y: "1.5 2 3 4", g: "7 007 7.0 8", f: "1 1 2 2", want: `g "7" is in folds "1" and "2"`},
		{name: "zeros in classes", y: "1 1.0 2 2.0", task: data.Classify, want: "2 stratified folds"},
		{name: "one group", y: "1.5 2 3", g: "x x x", want: "none can be held out"},
		{name: "one fold", y: "1.5 2 3", f: "x x x", want: "leaves none to train on"},
		{name: "small whole numbers", y: "1 2 3 1 2 3", want: "--task classify or --task regress"},
		{name: "told they are classes", y: "1 2 3 1 2 3", task: data.Classify, want: "2 stratified folds"},
		{name: "a typo in a number", y: "1.5 2.5 3.o 4.5", want: "line 4"},
		{name: "a typo in case", y: "face Face house house", want: "differ only in case"},
		{name: "genotypes", y: "AA AA Aa Aa", task: data.Classify, want: "2 stratified folds"},
		{name: "a constant", y: "2 2 2", want: "nothing to learn"},
	} {
		p, err := plan(c.y, c.g, c.f, c.task, c.count)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(p.Scheme, p.Notes)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestDuplicatesJoinTheirGroups(t *testing.T) {
	groups := &Groups{Names: []string{"a", "b", "c", "d"}, Of: []int{0, 1, 1, 2, 3, 3}}
	joined := groups.Join([][]int{{2, 4}, {0, 5}})
	if got := fmt.Sprint(joined.Names, joined.Of); got != "[a c] [0 0 0 1 0 0]" {
		t.Errorf("got %s", got)
	}
}

func TestNamesOfGroups(t *testing.T) {
	for _, name := range []string{"subject", "Subject ID", "participant_id", "sub", "Run", "run-no", "session", "chunks", "PTID", "Patient #"} {
		if !namesGroups(name) {
			t.Errorf("%q names no groups", name)
		}
	}
	for _, name := range []string{"subtype", "substrate", "patient_age", "runtime", "rate", "site", "group", ""} {
		if namesGroups(name) {
			t.Errorf("%q names groups", name)
		}
	}
}

func TestSplinesAreLinesBeyondTheirKnots(t *testing.T) {
	splines := Confound{Knots: []float64{1, 2, 4, 5, 9}}.splines([]float64{-5, 0, 1, 9, 19, 29, 3})
	for k := range splines.Rows {
		v := splines.Row(k)
		oracle.Near(t, "outside", []float64{v[0], v[1], v[2], v[5] - v[4]}, []float64{0, 0, 0, v[4] - v[3]}, 1e-12)
	}
	oracle.Near(t, "inside", splines.Col(6), []float64{8.0 / 512, 1.0 / 512, 0}, 1e-12)
}
