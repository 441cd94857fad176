package input

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.org/sigspace/data"
)

// listingCase is files with | for line ends, of which each @ is the file's number from 1. They are named s1.txt and
// s2.txt unless the case says otherwise. Want is part of the set, its notes with ! before each omission, or the error.
type listingCase struct {
	name, text, second, files, sheet string
	spec                             Spec
	want                             []string
}

func (c listingCase) open(t *testing.T) string {
	t.Chdir(t.TempDir())
	files := strings.Fields(c.files)
	if c.files == "" {
		files = []string{"s1.txt", "s2.txt"}
	}
	for i, path := range files {
		if i == 1 && c.second != "" {
			c.text = c.second
		}
		content := []byte(strings.NewReplacer("|", "\r\n", "@", fmt.Sprint(i+1)).Replace(c.text))
		if strings.HasSuffix(path, ".gz") {
			var packed bytes.Buffer
			w := gzip.NewWriter(&packed)
			_, _ = w.Write(content)
			_ = w.Close()
			content = packed.Bytes()
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		saveBytes(t, path, content)
	}
	if !strings.HasPrefix(c.sheet, "file") {
		c.spec.Data = files
	}
	set, err := Open(t.Context(), withSheet(t, c.spec, c.sheet))
	if err != nil {
		return err.Error()
	}
	again, err := Reopen(t.Context(), set.Origins, set.Space)
	if err != nil || fmt.Sprint(again.Source) != fmt.Sprint(set.Source) {
		t.Errorf("reopened as %v, %v", again, err)
	}
	return fmt.Sprint(set.IDs, set.Space.Names, set.Source, set.Notes) + "\n!" + strings.Join(set.Omissions, "\n!")
}

func checkListings(t *testing.T, cases []listingCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			got := c.open(t)
			for _, want := range c.want {
				if !strings.Contains(got, want) {
					t.Errorf("got  %s\nwant %s", got, want)
				}
			}
		})
	}
}

func wants(parts ...string) []string { return parts }

const (
	htseq  = "A\t@|B\t5|C\t0|__no_feature\t99|__ambiguous\t3|"
	salmon = "Name\tLength\tEffectiveLength\tTPM\tNumReads|A\t90\t7.5\t0.@\t@.000|B\t80\t6.5\t0.5\t5.000|C\t70\t5.5\t0\t0.000|"
	star   = "N_unmapped\t9\t9\t9|N_multimapping\t8\t8\t8|N_noFeature\t7\t7\t7|N_ambiguous\t6\t6\t6|A\t@\t0\t7|B\t5\t1\t4|C\t0\t0\t0|"

	avantes = "Integration time [ms]: 5,000|Wave   ;Sample   ;Dark     ;Reference;Reflectance|[nm]   ;[counts] ;[counts] ;[counts] ;[%]||" +
		" 400,00; 7,0; 1,0; 9,0;@,5| 400,50; 8,0; 1,0; 9,0;2,5| 401,00; 6,0; 1,0; 9,0;-3,0|"
)

func TestFilesOfCounts(t *testing.T) {
	const counts = "[A B C] [[1 5 0] [2 5 0]]"
	model := &data.Space{Kind: data.Table, Features: 3, Names: []string{"C", "A", "B"}, Layout: data.Layout{Values: "TPM"}}
	checkListings(t, []listingCase{
		{name: "HTSeq", text: htseq, want: wants("[s1.txt s2.txt] "+counts, `!s1.txt and 1 more: rows left out because they count unassigned reads or sum up the others: "__no_feature", "__ambiguous"`)},
		{name: "named by the sheet", text: htseq, files: "a.counts.gz b.counts.gz", sheet: "file,y|b.counts.gz,1|a.counts.gz,2", want: wants("[[2 5 0] [1 5 0]]")},
		{name: "joined to the sheet", text: htseq, sheet: "id,y|s2,1|s1,2", want: wants("[s2 s1] [A B C] [[2 5 0] [1 5 0]]")},
		{name: "another order", text: htseq, second: "C\t0|A\t2|B\t5", want: wants(counts)},
		{name: "Entrez ids", text: "1\t@|10\t5|100\t0|2\t7|__no_feature\t9", want: wants("[1 10 100 2] [[1 5 0 7] [2 5 0 7]]")},
		{name: "Entrez ids in order", text: "1\t@|2\t5|9\t0|10\t7|ERCC\t4|__no_feature\t9", want: wants("[1 2 9 10 ERCC] [[1 5 0 7 4] [2 5 0 7 4]]", `"__no_feature"`)},
		{name: "a bad first count", text: "gene,count|A,#VALUE!|B,5|C,0|D,1", want: wants(`line 2, column 2: "#VALUE!"`)},
		{name: "with symbols", text: "A\tx\t@|B\ty\t5|C\t\t0|__no_feature\t\t9", want: wants(counts)},
		{name: "pandas", text: ",0|A,@|B,5|C,0", want: wants(counts)},
		{name: "Salmon", text: salmon, files: "a/quant.sf b/quant.sf.gz", want: wants(counts, `!a/quant.sf and 1 more: the values are those of column "NumReads"`)},
		{name: "TPM", text: salmon, spec: Spec{Layout: data.Layout{Values: "tpm"}}, want: wants("[[0.1 0.5 0] [0.2 0.5 0]]")},
		{name: "as the model", text: salmon + "D\t1\t1\t1\t1", files: "quant.sf", spec: Spec{Like: model}, want: wants("[C A B] [[0 0.1 0.5]]", `the model lacks them (1): "D"`)},
		{name: "kallisto", text: "target_id\tlength\teff_length\test_counts\ttpm|A\t9\t8\t@\t3|B\t9\t8\t5\t3|C\t9\t8\t0\t3", want: wants(counts)},
		{name: "RSEM", text: "gene_id\ttranscript_id(s)\tlength\teffective_length\texpected_count\tTPM\tFPKM|A\ta,b\t9\t8\t@.00\t3\t4|B\tc\t9\t8\t5.00\t3\t4|C\td\t9\t8\t0.00\t3\t4", want: wants(counts)},
		{name: "STAR", text: star, want: wants(counts, `"N_unmapped"`, "unstranded")},
		{name: "a column that counted another format's", text: salmon, spec: Spec{Like: &data.Space{Kind: data.Table, Features: 3, Names: model.Names, Layout: data.Layout{Values: "4"}}}, want: wants(`no column "4"`)},
		{name: "STAR, reverse", text: star, spec: Spec{Layout: data.Layout{Values: "4"}}, want: wants("[[7 4 0] [7 4 0]]")},
		{name: "featureCounts", text: "# Program:featureCounts v2|Geneid\tChr\tStart\tEnd\tStrand\tLength\tx@.bam|A\t1;1\t1;9\t5;12\t+;+\t9\t@|B\t1\t20\t30\t-\t11\t5|C\tX\t1\t5\t+\t5\t0", want: wants(counts)},
		{name: "layout", text: "A\t@|MT-1\t9|B\t-1|C\tlow", spec: Spec{Layout: data.Layout{Exclude: []string{"MT-*"}, Missing: []string{"-1", "low"}}}, want: wants("[A B C] [[1 NaN NaN] [2 NaN NaN]]")},
		{name: "a missing word in another case", text: "A\t@|B\tND|C\t0", spec: Spec{Layout: data.Layout{Missing: []string{"nd"}}}, want: wants("[A B C] [[1 NaN 0] [2 NaN 0]]")},
		{name: "unsettled", text: "gene,raw,scaled|A,@,2|B,5,3|C,0,4", want: wants(`any of the columns "raw", "scaled"; pick one, as in --values`)},
		{name: "two programs", text: salmon, second: star, sheet: "file|s1.txt|s2.txt", want: wants(`s2.txt: its values are in column "2", but those of s1.txt in "NumReads"`)},
		{name: "a gene is lacking", text: htseq, second: "A\t2|B\t5|__no_feature\t1", want: wants(`s2.txt: it lacks 1 of the features of s1.txt: "C"`)},
		{name: "a gene is extra", text: htseq, second: "D\t1|" + htseq, want: wants(`s1.txt: it lacks 1 of the features of s2.txt: "D"`)},
		{name: "a gene is repeated", text: "A\t1|" + htseq, want: wants(`line 2, column 1: "A" is on line 1 too`)},
		{name: "cut short", text: htseq, second: "A\t2|B\t5|C", want: wants(`s2.txt: line 3: "C" has 1 of the 2 cells`)},
		{name: "thousands", text: "A\t1,234|B\t5|C\t0", want: wants(`"1,234" is ambiguous`)},
	})
}

func TestInstrumentExports(t *testing.T) {
	const points, spectra = "400.00\t@.5|400.50\t2.5|401.00\t-3|", "[400 400.5 401] [[1.5 2.5 -3] [2.5 2.5 -3]]"
	const eight = "1.5,@|2.5,9|3.5,2|4.5,8|5.5,3|6.5,7|7.5,4|8.5,6|"
	block := func(title, y string) string {
		return "##TITLE=" + title + "|##JCAMP-DX=4.24|##NPOINTS=2|##XYPOINTS=(XY..XY)|400,5, " + y + "|401,5, 0,25|##END=|"
	}
	linked := "##TITLE=l|##BLOCKS=3|" + block("DARK SPECTRUM", "0,5") + block("PROCESSED SPECTRUM", "@,5") + block("REFERENCE SPECTRUM", "9,5") + "##END="
	checkListings(t, []listingCase{
		{name: "one file", text: eight, files: "a.txt", want: wants("[a.txt] [1.5 2.5 3.5 4.5 5.5 6.5 7.5 8.5] [[1 9 2 8 3 7 4 6]]")},
		{name: "one file with a title", text: "Data File|+++|Pixels: 8|>>>>>Begin<<<<<|" + eight, files: "a.txt", want: wants("[[1 9 2 8 3 7 4 6]]", "above the values: 4")},
		{name: "Ocean Optics", text: "Date: 1 May|Boxcar: 0|>>>>>Begin Spectral Data<<<<<|" + strings.ReplaceAll(points, ".", ",") + ">>>>>End Spectral Data<<<<<|", want: wants(spectra, "!s1.txt and 1 more: lines of text left out below the values: 1")},
		{name: "Jaz", text: ">>>>>Begin<<<<<|W\tD\tR\tS\tP|400\t1\t2\t3\t@.5|400.5\t1\t2\t3\t2.5|401\t1\t2\t3\t-3", want: wants(spectra)},
		{name: "Horiba", text: "#Acq. time (s)=\t2|#Accumulations=\t3|#Range (cm-\xb9)=\t|#Mode=\tOff|" + points, want: wants(spectra)},
		{name: "Renishaw", text: "#Wave\t\t#Intensity|" + points, want: wants(spectra)},
		{name: "PerkinElmer", text: "PE FL   SPECTRUM   ASCII|  -1|01/02/03|400.0|15\t0|0.5|#DATA|" + points, want: wants(spectra)},
		{name: "JASCO", text: "TITLE\tx|NPOINTS\t3|XYDATA|" + points + "|##### Extended Information|1\t2|", want: wants(spectra)},
		{name: "NULs", text: "Device: x" + strings.Repeat("\x00", 30) + "|Wave;Value|" + strings.ReplaceAll(points, "\t", ";"), want: wants(spectra)},
		{name: "spaces and commas", text: strings.NewReplacer("\t", "  ", ".", ",").Replace(points), want: wants(spectra)},
		{name: "Avantes", text: avantes, want: wants(spectra, `!s1.txt and 1 more: the values are those of column "Reflectance"`)},
		{name: "Avantes, raw", text: avantes, spec: Spec{Layout: data.Layout{Values: "Sample"}}, want: wants("[[7 8 6] [7 8 6]]")},
		{name: "unsettled", text: "nm,A,T|400,@,2|401,3,4|402,5,6", want: wants(`any of the columns "A", "T"`)},
		{name: "another axis", text: "Pixel,Shift,Raw|0,400,@.5|1,400.5,2.5|2,401,-3", spec: Spec{Layout: data.Layout{Names: "Shift", Values: "Raw"}}, want: wants(spectra)},
		{name: "repeated points", text: "9.5 @|9.5 3|8.5 2|7.5 4|6.5 1|6.5 2", want: wants("[9.5 8.5 7.5 6.5] [[2 2 4 1.5] [2.5 2 4 1.5]]", "averaged with it: 2")},
		{name: "two spectra", text: points + points, want: wants("line 4, column 1: 400 is out of order")},
		{name: "text among the points", text: points + "pause|402\t1", want: wants(`line 4: "pause" has 1 of the 2 cells`)},
		{name: "a bad last value", text: points + "401.5\tx", want: wants(`line 4, column 2: "x"`)},
		{name: "a bad first position", text: "39g.5\t1|" + points, want: wants(`line 1, column 1: "39g.5"`)},
		{name: "a word in the first position", text: "nm\tA|ca. 399\t1|" + points, want: wants(`line 2, column 1: "ca. 399"`)},
		{name: "no first position", text: "\t1.5|" + points, want: wants("line 1, column 1: the feature has no name or position")},
		{name: "pandas", text: "\t0|" + points, want: wants(spectra)},
		{name: "numbers above", text: "1024\t1|" + points, spec: Spec{Layout: data.Layout{Header: "1"}}, want: wants(spectra)},
		{name: "dark and reference", text: linked, want: wants("[s1.txt s2.txt] [400.5 401.5] [[1.5 0.25] [2.5 0.25]]", `and not "DARK SPECTRUM", "REFERENCE SPECTRUM"`)},
		{name: "the dark is picked", text: linked, sheet: "file,volume|s1.txt,0|s2.txt,1", want: wants("[[0.5 0.25] [2.5 0.25]]")},
	})
}

func TestStatedSamplesAreInTables(t *testing.T) {
	enterSpectra(t)
	if holdsOneEach(t.Context(), Spec{Data: []string{"b.csv", "c.txt"}, Layout: data.Layout{SamplesIn: data.InRows}}, nil) {
		t.Error("taken for spectra")
	}
}

func FuzzListing(f *testing.F) {
	for _, text := range []string{htseq, salmon, star, avantes, "x|#DATA|1,5 2|1,5 3|2,5 4|>End", "\"a\",\"b\"|1,\"2\"|3,"} {
		f.Add(strings.NewReplacer("|", "\n", "@", "1").Replace(text), "")
	}
	path := filepath.Join(f.TempDir(), "a.txt")
	f.Fuzz(func(t *testing.T, text, header string) {
		saveBytes(t, path, []byte(text))
		spec := Spec{Data: []string{path, path}, Layout: data.Layout{Header: header}}
		holdsOneEach(t.Context(), spec, nil)
		spec.Data = spec.Data[:1]
		holdsOneEach(t.Context(), spec, nil)
		if set, err := openSampleFiles(t.Context(), spec, nil); err == nil {
			if _, err := set.Checked(); err != nil {
				t.Error(err)
			}
		}
	})
}
