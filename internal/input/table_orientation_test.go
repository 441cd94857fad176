package input

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/data"
)

func TestLongTablesWithoutSheet(t *testing.T) {
	gene := func(i int) string { return fmt.Sprint("g", i) }
	shift := func(i int) string { return fmt.Sprintf("%d.37", 900+2*i) }
	for _, c := range []struct {
		corner        string
		label         func(int) string
		spec          Spec
		rows, samples int
		guessed       bool
	}{
		{"Name,", gene, Spec{}, 300, 3, true},
		{`"",`, gene, Spec{}, 300, 3, true},
		{"", gene, Spec{}, 300, 3, true},
		{"x,", shift, Spec{}, 30, 3, true},
		{"Symbol,", gene, Spec{}, 30, 3, false},
		{"Gene Symbol,", gene, Spec{}, 30, 3, false},
		{"Raman shift [cm-1],", shift, Spec{}, 30, 3, false},
		{"Name,", gene, Spec{}, 200, 200, false},
		{"sample,", gene, Spec{}, 300, 300, false},
		{"Name,", gene, targetY, 300, 300, false},
		{"dose,", shift, Spec{Targets: []string{"dose"}}, 30, 30, false},
	} {
		lines := []string{c.corner + "a,b,y"}
		for i := range c.rows {
			lines = append(lines, fmt.Sprintf("%s,%d.5,%d.5,%d.5", c.label(i), i%7, i%5, i%3))
		}
		set, err := tableCase{table: strings.Join(lines, "|"), spec: c.spec}.open(t, t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		guessed := strings.Contains(fmt.Sprint(set.Omissions), "columns are taken as samples")
		if len(set.IDs) != c.samples || guessed != c.guessed || (c.samples == 3 && set.Space.Names[0] != c.label(0)) {
			t.Errorf("%s over %d rows: %d samples, %q", c.corner, c.rows, len(set.IDs), set.Omissions)
		}
	}
}

func TestTablesAsToolsWriteThem(t *testing.T) {
	const counts = "# Program:featureCounts|Geneid\tChr\tStart\tEnd\tStrand\tLength\ts1\ts2\ts3|" +
		"a\t1;1\t1;2;3;4;5;6;7;8\t2;3;4;5;6;7;8;9\t+;+\t90\t1.5\t3.5\t0.5|b\tX\t5\t75\t-\t70\t2\t4\t9"
	const geo = "!Series_title\t\"A, b\"|!Sample_title\t\"u\"\t\"v\"\t\"w\"|!series_matrix_table_begin|" +
		"\"ID_REF\"\t\"s1\"\t\"s2\"\t\"s3\"|\"a\"\t1.5\t3.5\t0.5|\"b\"\t2\t4\t9|!series_matrix_table_end"
	checkTables(t, []tableCase{
		{name: "featureCounts", table: counts, want: alone, note: `"Length"`},
		{name: "GEO", table: geo, want: alone},
		{name: "HTSeq", table: byColumns + "|__no_feature,7,8,9|__ambiguous,1,2,3", want: alone, note: `"__no_feature"`},
		{name: "means", table: byColumns + "|Average,1.75,3.75,4.75", sheet: shuffled, want: joined, note: `"Average"`},
		{name: "SAS", table: "id,a,b|s1,.,2|s2,1,.", want: "[s1 s2] [a b] [[NaN 2] [1 NaN]]"},
		{name: "dilutions", table: "c,900,902|0.5,3,1|1,1,2|1.5,2,1|2,1,5|2.5,4,4", want: "[1 2 3 4 5] [c 900 902] [[0.5 3 1] [1 1 2] [1.5 2 1] [2 1 5] [2.5 4 4]]"},
	})
}

func TestBarsSeparateCellsButNotGeneIDs(t *testing.T) {
	t.Chdir(t.TempDir())
	for text, want := range map[string]string{
		strings.NewReplacer("|", "\n", ",", "|").Replace(byRows): alone,
		"gene,s1\ngi|1|2|a,3\ngi|4|5|b,6":                        "[s1] [gi|1|2|a gi|4|5|b] [[3 6]]",
	} {
		saveBytes(t, "x.txt", []byte(text))
		if set, err := Open(t.Context(), dataFiles("x.txt")); err != nil || describeTable(set, nil) != want {
			t.Errorf("%q: got %v, %v", text, set, err)
		}
	}
}

func TestAnAssumedEncodingIsReported(t *testing.T) {
	set, err := tableCase{table: "id,\xb5g|s1,1.5|s2,2.5", sheet: "id,gr\xf6\xdfe|s1,1|s2,2"}.open(t, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{"x.csv", "samples.csv"} {
		if !strings.Contains(fmt.Sprint(set.Omissions), file+": the text is not UTF-8") {
			t.Errorf("%s is not in %q", file, set.Omissions)
		}
	}
}

func TestAnArrayIsTurnedToFitTheModel(t *testing.T) {
	t.Chdir(t.TempDir())
	saveArray(t, "x.npy", []float32{1, 2}, []float32{3, 4}, []float32{5, 6})
	for features, want := range map[int][]float64{2: {1, 2}, 3: {1, 3, 5}} {
		set, err := Open(t.Context(), Spec{Data: []string{"x.npy"}, Like: &data.Space{Kind: data.Array, Features: features}})
		if got := openedValues(t, set, err).Row(0); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
