package input

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/data"
)

// The size of a table says nothing of its orientation.
func TestOrientationWithoutSheet(t *testing.T) {
	label := func(format string, start, step int) func(int) string {
		return func(i int) string { return fmt.Sprintf(format, start+step*i) }
	}
	plain, shift := label("k%d", 0, 1), label("%d.37", 900, 2)
	const rows, columns, unsettled = data.InRows, data.InColumns, ""
	for _, c := range []struct {
		header string
		label  func(int) string
		spec   Spec
		want   string
	}{
		{"Name,a,b,y", plain, Spec{}, unsettled},
		{`"",a,b,y`, plain, Spec{}, unsettled},
		{"a,b,y", plain, Spec{}, unsettled},
		{"ID,a,b,y", plain, Spec{}, unsettled},
		{"sample,a,b,y", label("ENSG%d", 0, 1), Spec{}, unsettled},
		{"Sample,a,b,y", func(i int) string { return fmt.Sprintf("%c%c", 'A'+i%26, 'A'+i/26) }, Spec{}, unsettled},
		{"dose,900,902,904", shift, Spec{}, rows},
		{"x,900,902,904", shift, Spec{}, unsettled},
		{"Name,a,b,y", plain, Spec{Layout: data.Layout{SamplesIn: rows}}, rows},
		{"Name,a,b,y", plain, Spec{Layout: data.Layout{SamplesIn: columns}}, columns},
		{"Name,a,b,y", label("ENSG%d", 0, 1), Spec{}, columns},
		{"ID,GSM1,GSM2,GSM3", plain, Spec{}, columns},
		{"x,a,b,y", shift, Spec{}, columns},
		{"dose,a,b,y", shift, Spec{}, unsettled},
		{"Name,a,b,y", func(i int) string { return plain(max(i, 1)) }, Spec{}, unsettled},
		{"", shift, Spec{}, columns},
		{"wl,a,b,y", label("%d", 400, 1), Spec{}, columns},
		{",Wavelength (nm),a,b,y", func(i int) string { return fmt.Sprint(i, ",", shift(i)) }, Spec{}, columns},
		{"Gene Symbol,a,b,y", plain, Spec{}, columns},
		{"ENTREZID,a,b,y", func(i int) string { return fmt.Sprint(i * 7919 % 1009) }, Spec{}, columns},
		{"Raman shift [cm-1],a,b,y", shift, Spec{}, columns},
		{"Wavelength,900,902,904", plain, Spec{}, rows},
		{"sample,a,b,y", plain, Spec{}, rows},
		{"Measure:volume,a,b,y", plain, Spec{}, rows},
		{"Name,a,b,y", label("subj%03d", 0, 1), Spec{}, rows},
		{"Name,a,b,y", plain, targetY, rows},
		{"dose,a,b,y", shift, Spec{Targets: []string{"dose"}}, rows},
	} {
		for _, n := range []int{12, 300} {
			lines := []string{c.header}
			for i := range n {
				lines = append(lines, fmt.Sprintf("%s,%d.5,%d.5,%d.5", c.label(i), i*i%7, i%5, i*i*i%11))
			}
			set, err := tableCase{table: strings.Join(lines, "|"), spec: c.spec}.open(t, t.TempDir())
			switch {
			case c.want == unsettled:
				if err == nil || !strings.Contains(err.Error(), "--samples-in") || !strings.Contains(err.Error(), "line 2") {
					t.Errorf("%s over %d rows: got %v", c.header, n, err)
				}
			case err != nil:
				t.Errorf("%s over %d rows: %v", c.header, n, err)
			case len(set.IDs) != map[string]int{rows: n, columns: 3}[c.want] || set.Space.Layout.SamplesIn != c.want:
				t.Errorf("%s over %d rows: %d samples, %q", c.header, n, len(set.IDs), set.Notes)
			}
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

func TestAnArrayLiesAsStated(t *testing.T) {
	t.Chdir(t.TempDir())
	saveArray(t, "x.npy", []float32{1, 2}, []float32{3, 4})
	set, err := Open(t.Context(), Spec{Data: []string{"x.npy"}, Layout: data.Layout{SamplesIn: data.InColumns}})
	if got := openedValues(t, set, err).Row(0); !slices.Equal(got, []float64{1, 3}) {
		t.Errorf("got %v", got)
	}
	if _, err := Open(t.Context(), Spec{Data: []string{"x.npy"}, Layout: data.Layout{Exclude: []string{"a"}}}); err == nil || !strings.Contains(err.Error(), "are for tables") {
		t.Errorf("got %v", err)
	}
}
