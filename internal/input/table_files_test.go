package input

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
)

func TestGCT(t *testing.T) {
	const v2 = "#1.2|2\t3|Name\tDescription\ts1\ts2\ts3|a\t\t1.5\t3.5\t0.5|b\t7\t2\t4\t9"
	const v3 = "#1.3,,|2,3,1,2|id,length,s1,s2,s3|y,na,5,6,7|age,na,40,50,30|a,310,1.5,3.5,0.5|b,77,2,4,9"
	checkTables(t, []tableCase{
		{name: "1.2", table: v2, want: alone, note: "GCT 1.2"},
		{name: "1.2 with a sheet", table: v2, sheet: shuffled, want: joined},
		{name: "1.3", table: v3, spec: targetY, want: alone + " [5 6 7]", note: `annotate the samples: "y", "age"`},
		{name: "cut short", table: v2[:strings.LastIndex(v2, "|")], fails: "promises 2 rows and 3 columns of data, but has 1 and 3"},
		{name: "other ids", table: v2, sheet: "id|u|v", fails: "none of the ids"},
	})
}

func TestUnitsAndFeatureColumns(t *testing.T) {
	const units = "id,a,b|,mg,mm|s1,1.5,2|s2,3.5,4|s3,0.5,9"
	checkTables(t, []tableCase{
		{name: "units", table: units, want: alone, note: `units or further names: "line 2"`},
		{name: "units with a sheet", table: units, sheet: shuffled, want: joined, note: `does not list them: "line 2"`},
		{name: "numbered samples among text", table: "Gene Description,7,call,3,call|a,15,A,35,P|b,2,A,4,P", want: "[7 3] [a b] [[15 2] [35 4]]", note: `hold text: "call"`},
		{name: "genes without a header", table: "gene_1,15,35|gene_2,2,4", want: "[1 2] [gene_1 gene_2] [[15 2] [35 4]]"},
		{name: "genes in rows", table: byColumns, want: alone, note: "samples are columns"},
	})
}

func TestSeveralTables(t *testing.T) {
	const first = "id,a,b|s1,1.5,2|s2,3.5,4"
	checkTables(t, []tableCase{
		{name: "either way", table: first, second: "code,s3|b,9|a,0.5", sheet: shuffled, want: joined},
		{name: "no sheet", table: first, second: "code,s3|b,9|a,0.5", want: alone},
		{name: "no ids", table: "a,b|1.5,2", second: "b,a|4,3.5", want: "[x.csv:1 z.csv:1] [a b] [[1.5 2] [3.5 4]]"},
		{name: "own target", table: "id,y,a|s1,u,1.5|s2,v,3.5", second: "id,a,Y|s3,0.5,w", spec: Spec{Targets: []string{"y"}, Where: []string{"y!=u"}}, want: "[s2 s3] [a] [[3.5] [0.5]] [v w]"},
		{name: "copy of the target", table: "id,a,c,b|s1,1.5,5,2|s2,3.5,6,4", second: "id,c,a,b|s3,7,0.5,9", sheet: shuffled, spec: targetY, want: joined + " [7 5 6]"},
		{name: "one table unused", table: first, second: "id,a,b|s3,0.5,9", sheet: shuffled, spec: Spec{Where: []string{"y=7"}}, want: "[s3] [a b] [[0.5 9]]"},
		{name: "second lacks one", table: first, second: "id,a|s3,0.5", sheet: shuffled, fails: "z.csv: the table has no numbers for 1 of"},
		{name: "first lacks one", table: first, second: "id,a,b,c|s3,0.5,9,1", sheet: shuffled, fails: "x.csv: the table has no numbers for 1 of"},
		{name: "same samples", table: first, second: "id,c|s1,1|s2,2", sheet: shuffled, fails: "merge the features"},
		{name: "same samples, no sheet", table: first, second: "id,c|s1,1|s2,2", fails: "merge the features"},
		{name: "in neither", table: first, second: "id,a,b|s3,0.5,9", sheet: shuffled + "|s4,1", fails: `none of the tables has the ids "s4"`},
	})
}

func TestTablesOnOtherAxes(t *testing.T) {
	const first, other = "id,900,902,904|s1,1.5,2,3", "id,905,903,901,899|s2,8,4,2,1"
	model := &data.Space{Kind: data.Table, Features: 3, Names: []string{"900", "902", "904"}}
	checkTables(t, []tableCase{
		{name: "files", table: first, second: other, fails: "--resample"},
		{name: "finer", table: first, second: "id,900,901,902,904|s2,1,2,3,4", fails: "--resample"},
		{name: "files resampled", table: first, second: other, spec: Spec{Resample: true}, want: "[s1 s2] [900 902 904] [[1.5 2 3] [1.5 3 6]]"},
		{name: "model", table: other, spec: Spec{Like: model}, fails: "--resample"},
		{name: "model resampled", table: "nm,s2,s3|899,1,0|901,2,2|903,4,0|905,8,2", spec: Spec{Like: model, Resample: true}, want: "[s2 s3] [900 902 904] [[1.5 3 6] [1 1 1]]"},
		{name: "other unit", table: "id,1,2,3|s2,.1,.2,.4", spec: Spec{Like: model, Resample: true}, fails: "does not overlap"},
	})
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	oracle.Must(w.Write([]byte(text)))
	oracle.Must(0, w.Close())
	return packed.String()
}

func TestWorkbookAndGzip(t *testing.T) {
	t.Chdir(t.TempDir())
	book := excelize.NewFile()
	for _, page := range []struct {
		name string
		rows [][]any
	}{
		{"Sheet1", [][]any{{"Remarks"}, {"None"}}},
		{"Data", [][]any{{"A study"}, {}, {"id", 45171, 0.07}, {"s1", 1.234, 2}, {"s2", 0.123456789012345, 4}, {"s3", 0.5, 9}}},
		{"People", [][]any{{"id", "y"}, {"s3", 7}, {"s1", 5}, {"s2", 6}}},
	} {
		oracle.Must(book.NewSheet(page.name))
		for i, row := range page.rows {
			oracle.Must(0, book.SetSheetRow(page.name, fmt.Sprint("B", i+2), &row))
		}
	}
	oracle.Must(0, book.MergeCell("Data", "B2", "D2"))
	oracle.Must(0, book.SetCellFormula("Data", "D7", "3*3"))
	oracle.Must(0, book.SetCellStyle("Data", "C4", "C4", oracle.Must(book.NewStyle(&excelize.Style{NumFmt: 16}))))
	oracle.Must(0, book.SetCellStyle("Data", "C5", "D7", oracle.Must(book.NewStyle(&excelize.Style{NumFmt: 9}))))
	oracle.Must(0, book.SaveAs("b.xlsx"))
	oracle.Must(0, os.WriteFile("s.csv.gz", []byte(gzipped("id,y\ns3,7\n")+gzipped("s1,5\ns2,6\n")), 0o600))

	const want = "[s3 s1 s2] [2-Sep 0.07] [[0.5 9] [1.234 2] [0.123456789012345 4]] [7 5 6]"
	for _, c := range []struct{ data, sheet, says string }{
		{"b.xlsx", "s.csv.gz", `only worksheet "Data" is read, not "People"`},
		{"b.xlsx:data", "b.xlsx:People", `read as the text shown: "2-Sep"`},
		{"b.xlsx:Date", "s.csv.gz", `choose one of "Sheet1", "Data"`},
		{"b.xlsx", "b.xlsx", "several worksheets hold tables"},
	} {
		set, err := Open(t.Context(), Spec{Data: []string{c.data}, Samples: c.sheet, Targets: targetY.Targets})
		said := fmt.Sprint(err)
		if err == nil {
			said = fmt.Sprint(set.Notes)
			again := oracle.Must(Reopen(t.Context(), set.Origins, set.Space))
			if got := describeTable(set, targetY.Targets); got != want || fmt.Sprint(again.Source) != fmt.Sprint(set.Source) {
				t.Errorf("%v: got %s, then %v", c, got, again.Source)
			}
		}
		if !strings.Contains(said, c.says) {
			t.Errorf("%v: got %s", c, said)
		}
	}
}

func TestUnreadFormatsSayHowToConvert(t *testing.T) {
	for _, c := range []struct{ name, content, remedy string }{
		{"IM0001", strings.Repeat("\x00", 128) + "DICM", "dcm2niix"},
		{"a.dat", "\x89HDF\r\n\x1a\n", "h5py"},
		{"a.dat", fmt.Sprintf("%-512s\x89HDF\r\n", "MATLAB 7.3 MAT-file"), "MAT 7.3"},
		{"a.gz", gzipped("RDX3\nX\n"), "write.csv"},
		{"a.RDS", "", "write.csv"},
		{"a.xlsx", "\xd0\xcf\x11\xe0\xa1", "without a password"},
		{"a.pq", "PAR1\x15\x04", "read_parquet"},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		oracle.Must(0, os.WriteFile(path, []byte(c.content), 0o600))
		if _, err := Open(t.Context(), Spec{Data: []string{path}}); err == nil || !strings.Contains(err.Error(), c.remedy) {
			t.Errorf("%s: got %v, want %s", c.name, err, c.remedy)
		}
	}
}

func TestRealGCT(t *testing.T) {
	set := oracle.Must(Open(t.Context(), Spec{Data: []string{oracle.RealData(t, "golub", "all_aml_train.gct")}}))
	if samples, features := set.Source.Dims(); samples != 38 || features != 5857 {
		t.Errorf("got %d × %d", samples, features)
	}
}
