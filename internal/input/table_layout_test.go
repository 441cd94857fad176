package input

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
)

func stating(l data.Layout) Spec { return Spec{Layout: l} }

func TestEveryRowIsAccountedFor(t *testing.T) {
	const dropped = "[s1 s3] [a b] [[1.5 2] [0.5 9]]"
	checkTables(t, []tableCase{
		{name: "mean and SD", table: byRows + "|Mean,1.8,5|SD,1.5,3.6", want: alone, note: `sum up the others: "Mean", "SD"`},
		{name: "total", table: byRows + "|Total,5.5,15", want: alone, note: `"Total"`},
		{name: "a gene named MAX", table: "gene,s1|a,1|MAX,2", want: "[s1] [a MAX] [[1 2]]"},
		{name: "columns of means", table: "gene,s1,s2,s3,Mean,SD|a,1.5,3.5,0.5,1,1|b,2,4,9,5,3", want: alone, note: `"Mean", "SD"`},
		{name: "two files in one", table: "id,a,b|s1,1.5,2|s2,3.5,4|id,a,b|s3,0.5,9", want: alone, note: "repeat the header"},
		{name: "two files of spectra in one", table: "id,900,902|s1,1.5,2|id,900,902|s2,3.5,4", want: "[s1 s2] [900 902] [[1.5 2] [3.5 4]]", note: "repeat the header"},
		{name: "commented sample", table: "id,a,b|s1,1.5,2|!s2,3.5,4|s3,0.5,9", want: dropped, note: `"!s2 (line 3)"`},
		{name: "remark below", table: byRows + "||checked twice,,", want: alone, note: `remark: "checked twice"`},
		{name: "remark below features", table: byColumns + "|measured in May", want: alone, note: `remark: "measured in May"`},
		{name: "note beside", table: "id,a,b,,|s1,1.5,2,,|s2,3.5,4,,moved|s3,0.5,9,,", want: alone, note: `"moved (line 3)"`},
		{name: "note beside the header", table: "id,a,b,,draft|s1,1.5,2|s2,3.5,4|s3,0.5,9", want: alone, note: `"draft (line 1)"`},
		{name: "number beside", table: "id,a,b,|s1,1.5,2,|s2,3.5,4,17|s3,0.5,9,", want: alone, note: `"17 (line 3)"`},
		{name: "note beside the sheet", table: byRows, sheet: "id,y,,|s3,7,,|s1,5,,moved|s2,6,,", want: joined, note: `"moved (line 3)"`},
		{name: "note next to the sheet", table: byRows, sheet: "id,y,|s3,u,|s1,v,moved|s2,u,", want: joined},
		{name: "remark below the sheet", table: byRows, sheet: shuffled + "|typed from the forms,", want: joined, note: "typed from the forms"},
		{name: "shifted row", table: byRows, sheet: "id,y|s3,7|s1,5,5|s2,6", fails: "lies past the table's 2 columns"},
		{name: "sheet without a header", table: byRows, sheet: "s3,7|s1,5|s2,6", fails: "needs a header"},
		{name: "GEO with a CR", table: "!Sample_note\t\"one\rtwo\"\t\"x\r\"|ID_REF\ts1\ts2\ts3|a\t1.5\t3.5\t0.5|b\t2\t4\t9", sheet: shuffled, want: joined},
		{name: "another block", table: "id,a,b|s1,1.5,2|s2,3.5,4|id,b,a|s3,9,0.5", sheet: shuffled, fails: "line 4: this is a second header"},
		{name: "first sample below detection", table: "sample,a,b,c|k1,<LOD,<LOD,1|k2,1,2,3|k3,4,5,6|k4,1,5,2", fails: `--missing "<LOD"`},
		{name: "sample mostly filtered", table: "gene,u,v|a,1,low|b,2,low|c,3,4", fails: `--missing "low"`},
		{name: "marks", table: "gene,s1,s2,s3,Reverse|a,1.5,3.5,0.5,|b,2,4,9,", want: alone, note: `no numbers: "Reverse"`},
		{name: "a feature named like a title", table: ",s1,s2|Protein,1.5,3.5|Fat,2,4", want: "[s1 s2] [Protein Fat] [[1.5 2] [3.5 4]]"},
		{name: "an axis for each spectrum", table: "u,,v,|1,.5,1,.2|2,.1,2,.7|3,.6,3,.1|4,.2,4,.3|5,.9,5,.2|6,.1,6,.8|7,.4,7,.1|8,.3,8,.5", sheet: "id|u|v", spec: stating(data.Layout{Header: "1"}), fails: "holds an axis"},
		{name: "a first row in order", table: "1.5,2,4,4.5,7,8,8.5,12|3,1,2,5,1,2,3,4|3,1,2,5,1,2,3,5", want: "[1 2] [1.5 2 4 4.5 7 8 8.5 12] [[3 1 2 5 1 2 3 4] [3 1 2 5 1 2 3 5]]", note: "give --header none"},
		{name: "long form", table: "0,300,.5|0,298,.6|0,296,.4|1,300,.2|1,298,.9|1,296,.1", fails: "reshape it"},
		{name: "long form with names", table: "sample,gene,n|u,a,1|u,b,4|u,c,2|v,a,8|v,b,5|v,c,7", fails: "reshape it"},
	})
}

func TestStackedHeaders(t *testing.T) {
	const lcms = ",Class,A,A,B|,Order,1,2,3|Metabolite,Average Rt,s1,s2,s3|a,1.1,1.5,3.5,0.5|b,1.3,2,4,9"
	const typed = "y,900.5,896.5|d,c,c|class|u,1.5,2|v,3.5,4|u,0.5,9"
	checkTables(t, []tableCase{
		{name: "ids below classes", table: lcms, sheet: shuffled, want: joined, note: "above the header"},
		{name: "ids below classes, no sheet", table: lcms, want: alone, note: `"Average Rt"`},
		{name: "blocks above names", table: ",first,second|" + byRows, want: alone, note: "above the header"},
		{name: "a word above wavelengths", table: ",Abs,Abs|id,900,902|s1,1.5,2|s2,3.5,4", want: "[s1 s2] [900 902] [[1.5 2] [3.5 4]]"},
		{name: "types below names", table: typed, spec: targetY, want: "[1 2 3] [900.5 896.5] [[1.5 2] [3.5 4] [0.5 9]] [u v u]", note: `"line 2", "line 3"`},
		{name: "units below samples", table: "gene,s1,s2,s3|,mg,mg,mg|a,1.5,3.5,0.5|b,2,4,9", want: alone},
		{name: "sheet below its types", table: byRows, sheet: "#Patient,Sample|#STRING,STRING|PATIENT_ID,SAMPLE_ID|p1,s3|p1,s1|p2,s2", spec: Spec{ID: "SAMPLE_ID"}, want: joined, note: "#STRING"},
		{name: "numeric classes", table: "Sample,s1,s2,s3|Label,0,0,1|a,1.5,3.5,0.5|b,2,4,9", want: alone, note: `describe the samples: "Label"`},
		{name: "worded classes", table: "Sample,s1,s2,s3|Label,ko,ko,wt|a,1.5,3.5,0.5|b,2,4,9", want: alone, note: `"Label"`},
	})
}

func TestMetadataIsNoData(t *testing.T) {
	const spectra = "[s1 s2] [900 902 904] [[1 2 3] [4 5 6]]"
	const proteins = "Protein IDs,s1,s2|a,1,2|REV__b,3,4|CON__c,5,6"
	checkTables(t, []tableCase{
		{name: "a word among wavelengths", table: "id,water,900,902,904|s1,7.5,1,2,3|s2,8.5,4,5,6", want: spectra, note: `not on the axis of the others: "water"`},
		{name: "no name among wavelengths", table: "id,900,902,904,|s1,1,2,3,7.5|s2,4,5,6,8.5", want: spectra, note: `"column 5"`},
		{name: "R's wavelengths", table: "id,fat,X900,X902,X904|s1,7.5,1,2,3", want: "[s1] [X900 X902 X904] [[1 2 3]]", note: `"fat"`},
		{name: "counts beside runs", table: "Protein.Group,N.Sequences,u.raw,v.raw,Spare|a,14,1.5,3.5,1|b,3,2,4,1", want: "[u.raw v.raw] [a b] [[1.5 2] [3.5 4]]", note: `keeps them): "Spare"`},
		{name: "a number before the samples", table: "gene,GC,s1,s2,s3|a,.4,1.5,3.5,0.5|b,.5,2,4,9", want: alone, note: `"GC"`},
		{name: "numbered samples out of order", table: "Gene Description,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,22,20,21|a" + strings.Repeat(",1", 22), spec: stating(data.Layout{Exclude: []string{"1*", "2*", "3", "4", "5", "6", "7"}}), want: "[8 9] [a] [[1] [1]]"},
		{name: "numbers as names", table: "code,s1,s2,s3|77,1.5,3.5,0.5|12,2,4,9", sheet: shuffled, want: "[s3 s1 s2] [77 12] [[0.5 9] [1.5 2] [3.5 4]]"},
		{name: "decoys", table: proteins, want: "[s1 s2] [a REV__b CON__c] [[1 3 5] [2 4 6]]", note: "--exclude 'REV__*,CON__*'"},
		{name: "decoys left out", table: proteins, spec: stating(data.Layout{Exclude: []string{"REV__*", "con__*"}}), want: "[s1 s2] [a] [[1] [2]]", note: `"REV__b", "CON__c"`},
	})
}

func TestStatedLayout(t *testing.T) {
	const filtered = "gene,s1,s2|a,1,Filtered|b,-999,4|c,5,6"
	checkTables(t, []tableCase{
		{name: "header", table: "run,7,8|code,17,4|u,1.5,2|v,3.5,4", spec: stating(data.Layout{SamplesIn: data.InRows, Header: "2"}), want: "[u v] [17 4] [[1.5 2] [3.5 4]]", note: "starts on line 2"},
		{name: "no header", table: "1,2,3|.5,.1,.7|.2,.9,.4", spec: stating(data.Layout{Header: data.None}), want: "[1 2 3] [] [[1 2 3] [0.5 0.1 0.7] [0.2 0.9 0.4]]"},
		{name: "no names", table: "n,a|1,0.5|2,0.1|3,0.2", spec: stating(data.Layout{Names: data.None}), want: "[1 2 3] [n a] [[1 0.5] [2 0.1] [3 0.2]]"},
		{name: "names by heading", table: "probe,symbol,s1|p,a,1|q,b,2", spec: stating(data.Layout{Names: "Symbol"}), want: "[s1] [a b] [[1 2]]"},
		{name: "names by number", table: "1.5,77,2|3.5,12,4", spec: stating(data.Layout{SamplesIn: data.InRows, Names: "2"}), want: "[77 12] [] [[1.5 2] [3.5 4]]"},
		{name: "a listed sample left out", table: byRows, sheet: shuffled, spec: stating(data.Layout{Exclude: []string{"s1", "b"}}), want: "[s3 s2] [a] [[0.5] [3.5]]"},
		{name: "a column without a name", table: "1.5,7.5,2|3.5,1.5,4", spec: stating(data.Layout{Exclude: []string{"column 2"}}), want: "[1 2] [] [[1.5 2] [3.5 4]]"},
		{name: "a line by its number", table: byRows, spec: stating(data.Layout{Exclude: []string{"line 3", "l*"}}), want: "[s1 s3] [a b] [[1.5 2] [0.5 9]]"},
		{name: "unknown word", table: filtered, fails: `--missing "Filtered"`},
		{name: "missing", table: filtered, spec: stating(data.Layout{Missing: []string{"filtered", "-999"}}), want: "[s1 s2] [a b c] [[1 NaN 5] [NaN 4 6]]"},
		{name: "square", table: ".1,.7,.3|.9,.2,.8|.4,.6,.5", sheet: shuffled, fails: "--samples-in"},
		{name: "typing error", table: byRows, spec: stating(data.Layout{Exclude: []string{"bb"}}), fails: `--exclude "bb" names no row or column`},
		{name: "no such way", table: byRows, spec: stating(data.Layout{SamplesIn: "lines"}), fails: "rows or in columns"},
		{name: "no such line", table: byRows, spec: stating(data.Layout{Header: "9"}), fails: "past the end"},
		{name: "no such column", table: byRows, spec: stating(data.Layout{Names: "9"}), fails: "none of its columns"},
	})
}

func TestNewTablesAreReadAsTheModels(t *testing.T) {
	model := func(names []string, l data.Layout) Spec {
		return Spec{Like: &data.Space{Kind: data.Table, Features: 2, Names: names, Layout: l}}
	}
	codes, stated := []string{"17", "4"}, data.Layout{SamplesIn: data.InRows, Header: "2", Missing: []string{"low"}}
	checkTables(t, []tableCase{
		{name: "alike", table: "run,7,8|code,4,17|u,1.5,low|v,3.5,4", spec: model(codes, stated), want: "[u v] [17 4] [[NaN 1.5] [4 3.5]]"},
		{name: "plain", table: "code,4,17|u,1.5,2|v,3.5,4", spec: model(codes, stated), want: "[u v] [17 4] [[2 1.5] [4 3.5]]"},
		{name: "sorted by code", table: "code,u|4,1.5|17,2", spec: model(codes, data.Layout{}), want: "[u] [17 4] [[2 1.5]]"},
		{name: "a name that was left out", table: "id,17,4|s1,1.5,2", spec: model(codes, data.Layout{Exclude: []string{"s1", "s*"}}), want: "[s1] [17 4] [[1.5 2]]"},
		{name: "a header after all", table: "id,900,902|u,1.5,2", spec: model(nil, data.Layout{Header: data.None}), want: "[u] [] [[1.5 2]]", note: "taken in their order"},
		{name: "a feature in use", table: byRows, spec: Spec{Like: model([]string{"a", "b"}, data.Layout{}).Like, Layout: data.Layout{Exclude: []string{"b"}}}, fails: "which the model uses"},
		{name: "square", table: ".1,.7|.9,.2", spec: model(nil, data.Layout{SamplesIn: data.InColumns}), want: "[1 2] [] [[0.1 0.9] [0.7 0.2]]"},
	})
}

func TestIDsThatNearlyMatch(t *testing.T) {
	const sheet = "id,y|2h-a,1|1h-a,2|1h-b,3"
	const want = "[2h-a 1h-a 1h-b] [a b] [[0.5 9] [1.5 2] [3.5 4]]"
	with := func(header string) string { return "Geneid," + header + "|a,1.5,3.5,0.5|b,2,4,9" }
	checkTables(t, []tableCase{
		{name: "paths", table: with("/x/1h-a.bam,/x/1h-b.bam,/x/2h-a.bam"), sheet: sheet, want: want, note: `"/x/1h-a.bam" is the sheet's "1h-a"`},
		{name: "R", table: with("X1h.a,X1h.b,X2h.a"), sheet: sheet, want: want, note: "nearly"},
		{name: "prefix", table: with("LFQ intensity 1h-a,LFQ intensity 1h-b,LFQ intensity 2h-a"), sheet: sheet, want: want, note: "nearly"},
		{name: "prefix in the sheet", table: byRows, sheet: "id|lab_s3|lab_s1|lab_s2", want: strings.ReplaceAll(joined, "s", "lab_s"), note: "nearly"},
		{name: "1 is not 10", table: with("run_s10,run_s1,run_s11"), sheet: "id|s1|s10|s11", want: "[s1 s10 s11] [a b] [[3.5 4] [1.5 2] [0.5 9]]"},
		{name: "not one to one", table: with("LFQ s1,iBAQ s1,LFQ s2"), sheet: "id|s1|s2", fails: "iBAQ s1"},
		{name: "made one to one", table: with("LFQ s1,iBAQ s1,LFQ s2"), sheet: "id|s1|s2", spec: stating(data.Layout{Exclude: []string{"iBAQ*"}}), want: "[s1 s2] [a b] [[1.5 2] [0.5 9]]"},
		{name: "decimals differ", table: with("d0.5,u,v"), sheet: "id|d0.05|u|v", fails: `"d0.05", and the sheet lacks "d0.5"`},
		{name: "running numbers in the sheet", table: byRows, sheet: "No,id|1,s3|2,s1|3,s2", want: joined},
		{name: "an index on both sides", table: ",name,a,b|0,s1,1.5,2|1,s2,3.5,4|2,s3,0.5,9", sheet: ",name|0,s3|1,s1|2,s2", want: joined},
		{name: "other numbers", table: "eid,a|1004,1.5|1001,3.5|1009,0.5", sheet: shuffled, fails: "none of the ids"},
		{name: "numbers within names", table: with("X7,X8,X9"), sheet: "id|9|7|8", want: "[9 7 8] [a b] [[0.5 9] [1.5 2] [3.5 4]]"},
		{name: "two numbers within names", table: with("run3/P101,run2/P102,run1/P103"), sheet: "id|1|2|3", fails: "none of the ids"},
		{name: "every sign differs", table: with("P1-,P2-,P3-"), sheet: "id|P1+|P2+|P3+", fails: "none of the ids"},
		{name: "signs differ", table: with("CD4-,u,v"), sheet: "id|CD4+|u|v", fails: `"CD4+", and the sheet lacks "CD4-"`},
		{name: "numbered features are no ids", table: "x1,x2,x3|.1,.7,.3|.9,.2,.8|.4,.6,.5", sheet: "id|3|1|2", want: "[3 1 2] [x1 x2 x3] [[0.1 0.7 0.3] [0.9 0.2 0.8] [0.4 0.6 0.5]]"},
		{name: "other ids with a repeat", table: "Patient ID,a|u,1.5|u,3.5|v,0.5", sheet: shuffled, fails: "none of the ids"},
		{name: "other ids under no title", table: "who,a|u,1.5|u,3.5|v,0.5|w,1|x,2", sheet: shuffled + "|s4,1|s5,2", fails: "none of the ids"},
	})
}

func TestTheCornerShowsEachRole(t *testing.T) {
	set := oracle.Must(tableCase{table: "id,y,site,a|,,,mg|s1,1,u,1.5|s2,2,\x1b[0m,3.5", spec: targetY}.open(t, t.TempDir()))
	want := []string{"ids sheet left out feature", "line 1 header id y site a", "line 2 left out mg", "line 3 sample s1 1 u 1.5", `line 4 sample s2 2 \x1b[0m 3.5`}
	var got []string
	for line := range strings.Lines(set.Corner) {
		got = append(got, strings.Join(strings.Fields(line), " "))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", set.Corner)
	}
}

func TestFilesAreFoundForTheSheetsIDs(t *testing.T) {
	t.Chdir(t.TempDir())
	var files []string
	for i, name := range []string{"sub-01", "sub-02", "sub-10"} {
		oracle.Must(0, os.MkdirAll(filepath.Join("maps", name), 0o700))
		files = append(files, filepath.Join("maps", name, "con_0001.npy"))
		saveArray(t, files[i], []float32{float32(i), 7})
	}
	saveBytes(t, "s.csv", []byte("participant_id,con\nsub-10,0001\nsub-01,0001\nsub-02,0001\n"))
	saveBytes(t, "numbers.csv", []byte("n\n10\n1\n2\n"))
	saveBytes(t, "list.txt", []byte(strings.Join([]string{files[2], files[0], files[1]}, "\n")))
	for _, c := range []struct {
		spec Spec
		says string
	}{
		{Spec{Samples: "list.txt"}, ""},
		{Spec{Samples: "s.csv", Data: files}, "nearly"},
		{Spec{Samples: "s.csv", Pattern: "maps/{id}/con_{con}.npy"}, ""},
		{Spec{Samples: "s.csv", Pattern: "maps/{participant_id}/*.npy"}, ""},
	} {
		set, err := Open(t.Context(), c.spec)
		if values := openedValues(t, set, err); fmt.Sprint(values.Row(0), values.Row(1), values.Row(2)) != "[2 7] [0 7] [1 7]" || !strings.Contains(fmt.Sprint(set.Omissions), c.says) {
			t.Errorf("%+v: got %v, %q", c.spec, values, set.Omissions)
		}
	}
	for says, spec := range map[string]Spec{
		"is none of the data files": {Samples: "numbers.csv", Data: files}, // each path holds 1
		"no column is named":        {Samples: "s.csv", Pattern: "maps/{who}.npy"},
		"fits 0 files":              {Samples: "s.csv", Pattern: "maps/{id}/*.nii"},
		"same for every sample":     {Samples: "s.csv", Pattern: files[0]},
		"give it with --samples":    {Pattern: "{id}.npy"},
	} {
		if _, err := Open(t.Context(), spec); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%+v: got %v, want %s", spec, err, says)
		}
	}
}
