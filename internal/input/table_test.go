package input

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/data"
)

// tableCase is a table and a sheet, with | for line ends. Want is what
// describeTable prints, or else fails is part of the error.
type tableCase struct {
	name, table, sheet string
	second             string // another table, if any
	spec               Spec
	want, note, fails  string
}

func (c tableCase) open(t testing.TB, dir string) (*data.Set, error) {
	t.Helper()
	save := func(name, text string) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "|", "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	c.spec.Data = []string{save("x.csv", c.table)}
	if c.second != "" {
		c.spec.Data = append(c.spec.Data, save("z.csv", c.second))
	}
	if c.sheet != "" {
		c.spec.Samples = save("samples.csv", c.sheet)
	}
	return Open(context.Background(), c.spec)
}

func describeTable(set *data.Set, targets []string) string {
	text := fmt.Sprint(set.IDs, set.Space.Names, set.Source)
	for _, target := range targets {
		values, err := set.Sheet.Text(target)
		if err != nil {
			return err.Error()
		}
		text += fmt.Sprint(" ", values)
	}
	return text
}

// checkTables also checks that whatever opens can be reopened, in another order.
func checkTables(t *testing.T, cases []tableCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			set, err := c.open(t, t.TempDir())
			if c.fails != "" {
				if err == nil || !strings.Contains(err.Error(), c.fails) {
					t.Fatalf("got %v, want an error with %s", err, c.fails)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			if got := describeTable(set, c.spec.Targets); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			if notes := strings.Join(set.Notes, "\n"); !strings.Contains(notes, c.note) {
				t.Errorf("no note has %s:\n%s", c.note, notes)
			}
			order := data.Indices(len(set.IDs))
			slices.Reverse(order)
			again, err := reopenText(t.Context(), data.Pick(set.Origins, order), set.Space)
			if err != nil {
				t.Fatal(err)
			}
			if want := data.Pick(set.Source.(data.Rows[float64]), order); fmt.Sprint(again.Source) != fmt.Sprint(want) {
				t.Errorf("reopened %v, want %v", again.Source, want)
			}
		})
	}
}

const (
	byRows    = "id,a,b|s1,1.5,2|s2,3.5,4|s3,0.5,9"
	byColumns = "gene,s1,s2,s3|a,1.5,3.5,0.5|b,2,4,9"
	shuffled  = "id,y|s3,7|s1,5|s2,6"
	joined    = "[s3 s1 s2] [a b] [[0.5 9] [1.5 2] [3.5 4]]"
	unnamed   = "[s3 s1 s2] [] [[0.5 9] [1.5 2] [3.5 4]]"
	alone     = "[s1 s2 s3] [a b] [[1.5 2] [3.5 4] [0.5 9]]"
)

var targetY = Spec{Targets: []string{"y"}}

func TestTableJoin(t *testing.T) {
	checkTables(t, []tableCase{
		{name: "rows", table: byRows, sheet: shuffled, spec: targetY, want: joined + " [7 5 6]", note: "samples are rows"},
		{name: "columns", table: byColumns, sheet: shuffled, want: joined, note: "samples are columns"},
		{name: "R columns", table: "s1\ts2\ts3|a\t1.5\t3.5\t0.5|b\t2\t4\t9", sheet: shuffled, want: joined},
		{name: "R columns, text first", table: "s1 s2 s3|site x y z|a 1.5 3.5 0.5|b 2 4 9", sheet: shuffled, want: joined},
		{name: "no header", table: "s1;1,5;2|s2;3,5;4|s3;0,5;9", sheet: shuffled, want: unnamed},
		{name: "no feature names", table: "s1,s2,s3|1.5,3.5,0.5|2,4,9", sheet: shuffled, want: unnamed},
		{name: "ids last, in capitals", table: "a,b,ID|1.5,2,S1|3.5,4,S2|0.5,9,S3", sheet: shuffled, want: joined, note: `"S1" is the sheet's "s1"`},
		{name: "unlisted", table: byRows + "|s4,oops,1", sheet: shuffled, want: joined, note: `does not list them: "s4"`},
		{name: "annotation", table: "about,probe,s1,call,s2,call,s3,call|x,a,1.5,A,3.5,P,0.5,A|x,b,2,A,4,A,9,P", sheet: shuffled, want: joined, note: `"about", "call"`},
		{name: "numeric ids and header", table: "id,900,902|1,1.5,2|2,3.5,4", sheet: "id,y|2,1|1,0", want: "[2 1] [900 902] [[3.5 4] [1.5 2]]"},
		{name: "wavelengths in rows", table: "nm,s1,s2|900.5,1.5,3.5|901.5,2,4|902.5,1,1", sheet: "id|s2|s1", want: "[s2 s1] [900.5 901.5 902.5] [[3.5 4 1] [1.5 2 1]]"},
		{name: "row numbers before ids", table: ",a,animal|1,1.5,3|2,3.5,1|3,0.5,2", sheet: "animal|1|2|3", want: "[1 2 3] [a] [[3.5] [0.5] [1.5]]"},
		{name: "row numbers in the sheet", table: byRows, sheet: ",id|1,s3|2,s1|3,s2", want: joined},
		{name: "target first in the sheet", table: byRows, sheet: "y,id|7,s3|5,s1|6,s2", spec: targetY, want: joined + " [7 5 6]"},
		{name: "repeats first in the sheet", table: byRows, sheet: "site,id|u,s3|u,s1|v,s2", want: joined},
		{name: "--id", table: byRows, sheet: "y,code|7,s3|5,s1|6,s2", spec: Spec{ID: " Code"}, want: joined},
		{name: "numbers alone", table: "0.5,9|1.5,2|3.5,4", sheet: shuffled, want: unnamed, note: "no ids"},
		{name: "numbers alone, transposed", table: "0.5,1.5,3.5|9,2,4", sheet: shuffled, want: unnamed},
		{name: "header and no ids", table: "Y,a,b|7,0.5,9|5,1.5,2|6,3.5,4", sheet: shuffled, want: joined},
		{name: "pandas index", table: ",a,b|0,0.5,9|1,1.5,2|2,3.5,4", sheet: shuffled, want: joined},

		{name: "counts differ", table: "a,b|1.5,2|3.5,4", sheet: shuffled, fails: "2 rows of data"},
		{name: "missing id", table: byColumns, sheet: shuffled + "|s9,1", fails: `lack 1 of the ids`},
		{name: "ids partly match", table: ",a|0,1.5|1,3.5|2,0.5", sheet: "id|1|2|3", fails: `: "3", and the sheet lacks "0"; correct the ids`},
		{name: "no id matches", table: byRows, sheet: "id|t1|t2|t3", fails: "none of the ids"},
		{name: "row numbers are no stand-in", table: ",id,a|1,11,1.5|2,12,3.5", sheet: "id|1|2", fails: "none of the ids"},
		{name: "repeated in the table", table: byRows + "|s1,1,1", sheet: shuffled, fails: `line 5: the id "s1" is repeated from line 2`},
		{name: "repeated in the header", table: "gene,s1,s2,s3,s1|a,1,2,3,4", sheet: shuffled, fails: "column 5: the id"},
		{name: "repeated in the sheet", table: byRows, sheet: shuffled + "|s1,1", fails: `line 5, column "id": the id "s1" is repeated`},
		{name: "two headers", table: byRows, sheet: "who,what|id,y|s1,1", fails: "keep one header row"},
		{name: "ambiguous", table: "id,1,2|1,1.5,2.5|2,3.5,4.5", sheet: "id|1|2", fails: "rows or columns"},
		{name: "numbered features", table: "0,1,2,3,4|.1,.2,.3,.4,.9|.4,.3,.2,.1,.9", sheet: "id|1|2", fails: "may number features"},
		{name: "numbered features in rows", table: ",u,v|1,.1,.2|2,.4,.3|3,.2,.1", sheet: "id|1|2", fails: "may number features"},
		{name: "ambiguous with a gap", table: "id,1,2,3,4|1,.1,.2,.3,.4|2,.4,.3,.2,.1", sheet: "id|1|2|3", fails: "rows or columns"},
	})
}

func TestTableWithoutSheet(t *testing.T) {
	checkTables(t, []tableCase{
		{name: "rows", table: byRows, want: alone},
		{name: "numbers alone", table: "1,2,3|4,5,6|7,8,9.5", want: "[1 2 3] [] [[1 2 3] [4 5 6] [7 8 9.5]]"},
		{name: "numeric header", table: "900,902,904|0.5,0.7,0.1|0.2,0.1,0.3", want: "[1 2] [900 902 904] [[0.5 0.7 0.1] [0.2 0.1 0.3]]"},
		{name: "ids last", table: "a,b,id|1.5,2,s1|3.5,4,s2|0.5,9,s3", want: alone},
		{name: "numeric ids", table: "id,900,902|7,1.5,2|3,3.5,4", want: "[7 3] [900 902] [[1.5 2] [3.5 4]]"},
		{name: "row numbers", table: "n,a|1,0.5|2,0.1|3,0.2", want: "[1 2 3] [a] [[0.5] [0.1] [0.2]]"},
		{name: "features named like labels", table: "gene_a,cell_number|7,5|3,6", want: "[1 2] [gene_a cell_number] [[7 5] [3 6]]"},
		{name: "missing values", table: "id,a,b|s1,NA,|s2,1,#N/A", want: "[s1 s2] [a b] [[NaN NaN] [1 NaN]]"},
		{name: "dates as names", table: "id,2-Sep,1-Mar,1-Mar|=1+1,1,2,3", want: "[=1+1] [2-Sep 1-Mar 1-Mar] [[1 2 3]]"},
		{name: "target column", table: "id,a,Y,b|s1,1.5,x,2|s2,3.5,z,4|s3,0.5,x,9", spec: targetY, want: alone + " [x z x]"},
		{name: "target row", table: byColumns + "|y,x,z,x", spec: targetY, want: alone + " [x z x]"},
		{name: "unknown target", table: byRows, spec: targetY, fails: `no column or row is named "y"`},
		{name: "repeated id", table: byRows + "|s1,1,1", fails: "repeated"},
		{name: "header alone", table: "id,a,b", fails: "no data"},
		{name: "text alone", table: "id,a|s1,x|s2,y", fails: "no numbers"},
	})
}

func TestTableFeatures(t *testing.T) {
	checkTables(t, []tableCase{
		{name: "text", table: "id,a,site,b,|s1,1.5,x,2,|s2,3.5,,4,|s3,0.5,z,9,", want: alone, note: `hold text: "site"`},
		{name: "text under a feature's name", table: "id,a,a,b|s1,x,1.5,2|s2,y,3.5,4|s3,x,0.5,9", want: alone},
		{name: "a feature without a name, and an index", table: ",a,,b,c|0,1.5,2,1,1|1,3.5,4,1,1|2,0.5,9,1,1", sheet: shuffled, want: "[s3 s1 s2] [a b c] [[1.5 1 1] [3.5 1 1] [0.5 1 1]]", note: `found by again: "column 3"`},
		{name: "text row", table: byColumns + "|site,x,y,z", sheet: shuffled, want: joined, note: `hold text: "site"`},
		{name: "target by value", table: "id,a,copy,b|s1,1.5,5,2|s2,3.5,6.0,4|s3,0.5,7,9", sheet: shuffled, spec: targetY, want: joined + " [7 5 6]", note: `repeat the target "y": "copy"`},
		{name: "target by value, unnamed", table: "0.5,7,9|1.5,5,2|3.5,6,4", sheet: shuffled, spec: Spec{Targets: []string{"y"}, Layout: data.Layout{SamplesIn: data.InRows}}, want: "[s3 s1 s2] [feature 1 feature 3] [[0.5 9] [1.5 2] [3.5 4]] [7 5 6]"},
		{name: "target from the table", table: "id,a,z,b|s1,1.5,1,2|s2,3.5,2,4|s3,0.5,3,9", sheet: shuffled, spec: Spec{Targets: []string{"z"}}, want: joined + " [3 1 2]"},
		{name: "bad cell", table: "id,a,b|s1,1.5,2|s2,3.5,4O|s3,0.5,9", fails: `x.csv: line 3, column "b": "4O" is not a number`},
		{name: "bad cell in a column", table: "gene,s1,s2,s3|a,1,2,3|b,2,?,9", sheet: shuffled, fails: `line 3, column "s2": "?"`},
		{name: "bad cell in the first row", table: "0.5,x,0.2|0.1,0.3,0.7|0.2,0.9,0.1", fails: `line 1, column 2: "x"`},
		{name: "mostly bad cells", table: "id,a,b|s1,1,<LOD|s2,2,<LOD|s3,4,0.5", fails: `"<LOD" is not a number`},
		{name: "percentages", table: "id,a,b|s1,1,5%|s2,2,6%", fails: "formatted number"},
		{name: "thousands", table: "id\ta\tb|s1\t1,234\t5|s2\t2,500\t6", fails: `line 2, column "a": "1,234" is ambiguous`},
	})
}

func TestBorrowedColumnIsPlacedInItsOwnFile(t *testing.T) {
	set, err := tableCase{table: "id,a,z|s1,1.5,1|s2,3.5,NA|s3,0.5,3", sheet: shuffled, spec: Spec{Targets: []string{"z"}}}.open(t, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if _, err := set.Sheet.Numbers("z"); err == nil || !strings.Contains(err.Error(), `x.csv: line 3, column "z"`) {
		t.Errorf("got %v", err)
	}
}

func TestTableWhere(t *testing.T) {
	const sheet = "id,kind,y|s3,x,7|s1,\"v,w\",NA|s2,z,|s9,gone,1"
	where := func(conditions ...string) Spec { return Spec{Where: conditions} }
	checkTables(t, []tableCase{
		{name: "list", table: byRows, sheet: sheet, spec: where("Kind = z, x"), want: "[s3 s2] [a b] [[0.5 9] [3.5 4]]"},
		{name: "comma in a value", table: byRows, sheet: sheet, spec: where("kind=v,w"), want: "[s1] [a b] [[1.5 2]]"},
		{name: "not missing", table: byColumns, sheet: sheet, spec: where("y!=", "kind!=gone"), want: "[s3] [a b] [[0.5 9]]"},
		{name: "table's column", table: byRows, sheet: sheet, spec: where("b!=9", "kind!=gone"), want: "[s1 s2] [a] [[1.5] [3.5]]"},
		{name: "no sheet", table: byRows, spec: where("b=4"), want: "[s2] [a] [[3.5]]"},
		{name: "table's ids", table: byRows, spec: where("id!=s2"), want: "[s1 s3] [a b] [[1.5 2] [0.5 9]]"},
		{name: "typo", table: byRows, sheet: sheet, spec: where("kind!=gnoe"), fails: `no row has the value "gnoe"; give --where some of "x", "v,w"`},
		{name: "another case", table: byRows, sheet: "id,kind|s1,Aa|s2,AA|s3,x", spec: where("kind!=Aa"), fails: "differ only in letter case"},
		{name: "both cases named", table: byRows, sheet: "id,kind|s1,Aa|s2,AA|s3,x", spec: where("kind=Aa", "kind!=AA"), want: "[s1] [a b] [[1.5 2]]"},
		{name: "none left", table: byRows, sheet: sheet, spec: where("kind=x", "kind=z"), fails: "no row is left"},
		{name: "no condition", table: byRows, sheet: sheet, spec: where("kind"), fails: "write COL=a,b"},
	})
}

func TestTableLike(t *testing.T) {
	like := func(names ...string) Spec {
		return Spec{Like: &data.Space{Kind: data.Table, Features: len(names), Names: names}}
	}
	three := Spec{Like: &data.Space{Kind: data.Table, Features: 3}}
	checkTables(t, []tableCase{
		{name: "any order", table: "id,c,extra,a,b|n,3,?,1,2", spec: like("a", "b", "c"), want: "[n] [a b c] [[1 2 3]]"},
		{name: "columns", table: "gene,n,m|c,3,6|a,1,4|b,2,5", spec: like("a", "b", "c"), want: "[n m] [a b c] [[1 2 3] [4 5 6]]"},
		{name: "numeric names", table: "902.5,900|0.2,0.1", spec: like("900", "902.5"), want: "[1] [900 902.5] [[0.1 0.2]]"},
		{name: "repeated names", table: "id,1-Mar,a,1-Mar|n,1,2,3", spec: like("a", "1-Mar", "1-Mar"), want: "[n] [a 1-Mar 1-Mar] [[2 1 3]]"},
		{name: "never by position", table: "0.1,0.5,0.2", spec: like("a", "b", "c"), fails: "the table has no names"},
		{name: "by count in columns", table: "0.1|0.5|0.2", spec: three, want: "[1] [] [[0.1 0.5 0.2]]"},
		{name: "missing", table: "id,a,b|n,1,2", spec: like("a", "b", "c"), fails: `features: "c"`},
		{name: "one repeat missing", table: "id,a,1-Mar|n,1,2", spec: like("a", "1-Mar", "1-Mar"), fails: `features: "1-Mar"`},
		{name: "one repeat more", table: "id,a,a|n,1,2", spec: like("a"), fails: `are named "a"`},
		{name: "text in a feature", table: "id,a,b|n,1,low", spec: like("a", "b"), fails: `"low" is not a number`},
		{name: "wrong count", table: "0.1,0.5", spec: three, fails: "2 features and the model 3"},
	})
}

func TestReopenTableThatChanged(t *testing.T) {
	dir := t.TempDir()
	set, err := tableCase{table: byRows}.open(t, dir)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := (tableCase{table: "id,a,b|s1,1.5,2"}).open(t, dir); err != nil {
		t.Fatal(err)
	}
	if _, err := reopenText(t.Context(), set.Origins, set.Space); err == nil || !strings.Contains(err.Error(), "no longer holds") {
		t.Errorf("shortened: %v", err)
	}
	if err := os.Remove(set.Origins[0].File); err != nil {
		t.Fatal(err)
	}
	if _, err := reopenText(t.Context(), set.Origins, set.Space); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("removed: %v", err)
	}
}

func TestRealTables(t *testing.T) {
	root := os.Getenv("SIGSPACE_DATA")
	if root == "" {
		t.Skip("SIGSPACE_DATA is not set")
	}
	for _, c := range []struct{ set, file, where, want string }{
		{"gasoline", "spectra.csv", "id!=", "60 401 900 -0.050193"},
		{"peach-brix", "peach_spectra_brix.csv", "id!=", "50 600 wl1 -1.03235521535276"},
		{"riboflavin", "expression.csv", "id!=", "71 4088 AADK_at 8.492403600634873"},
		{"golub", "data_set_ALL_AML_train.csv", "split=train", "38 7129 AFFX-BioB-5_at -214"},
	} {
		dir := filepath.Join(root, c.set)
		set, err := Open(t.Context(), Spec{Data: []string{filepath.Join(dir, c.file)}, Samples: filepath.Join(dir, "samples.csv"), Where: []string{c.where}})
		if err != nil {
			t.Fatal(err)
		}
		rows := set.Source.(data.Rows[float64])
		if got := fmt.Sprintf("%d %d %s %v", len(rows), len(rows[0]), set.Space.Names[0], rows[0][0]); got != c.want {
			t.Errorf("%s: got %s, want %s", c.set, got, c.want)
		}
	}
}

// FuzzOpenTable checks that whatever opens is whole, and opens again the same.
func FuzzOpenTable(f *testing.F) {
	for _, table := range []string{byRows, byColumns, "0.5,7,9|1.5,5,2|3.5,6,4", ",1,2,y|0,1,2,3|1,4,5,6|2,7,8,9", "#1.3|1,3,1,1|id,n,s1,s2,s3|y,na,5,6,7|a,3,1.5,3.5,0.5"} {
		f.Add(table, shuffled)
		f.Add(table, "")
		f.Add(table, "id,y|1,1|2,3|0,2")
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, table, sheet string) {
		set, err := tableCase{table: table, sheet: sheet, spec: targetY}.open(t, dir)
		if err != nil {
			return
		}
		samples, features := set.Source.Dims()
		if samples != len(set.IDs) || samples != len(set.Sheet.Rows) || features != set.Space.Features {
			t.Fatalf("%d × %d values for %d ids and %d features", samples, features, len(set.IDs), set.Space.Features)
		}
		again, err := reopenText(t.Context(), set.Origins, set.Space)
		if err != nil {
			t.Fatal(err)
		}
		if fmt.Sprint(again.Source) != fmt.Sprint(set.Source) {
			t.Errorf("reopened %v, want %v", again.Source, set.Source)
		}
	})
}
