package table

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"example.org/sigspace/data"
)

// describeSquare writes the names and the numbers that are found in a text, or the error.
func describeSquare(text string, options Options) string {
	s := &Square{Table: &Table{Options: options}}
	s.square = s
	if err := s.parse(context.Background(), []byte(text)); err != nil {
		return err.Error()
	}
	values := make([]float64, s.Size*s.Size)
	if err := s.Read(values); err != nil {
		return err.Error()
	}
	return fmt.Sprint(s.ColumnNames, s.RowNames, values, s.Assumptions)
}

var squares = []struct {
	text, want string
	options    Options
}{
	{text: "0,1,2\n1,0,3\n2,3,0\n", want: "[] [] [0 1 2 1 0 3 2 3 0] []"},
	{text: "# command_history: tck2connectome\n  0  1.5  \n  0  0  \n", want: "[] [] [0 1.5 0 0]"},
	{text: "a\tb\n1\t.5\n.5\t1\n", want: "[a b] [] [1 0.5 0.5 1]"},
	{text: "a;1;0,5\r\nb;0,5;1\r\n", want: "[] [a b] [1 0.5 0.5 1]"},
	{text: "node,a,NA,c\na,-,1,2\nNA,1,-,3\nc,2,3,-\n", want: "[a NA c] [a NA c] [NaN 1 2 1 NaN 3 2 3 NaN]"},
	{text: "\"a\" \"b\"\n\"a\" Inf 2\n\"b\" 2 Inf\n", want: "[a b] [a b] [+Inf 2 2 +Inf]"},
	{text: "# a,b\n1,2\n2,1\n", want: "[a b] [] [1 2 2 1]"},
	{text: "Study 1,,,,\n,,,,\n,,a,b,c\n,a,1,2,3\n,b,2,1,4\n,c,3,4,1\nSource: us,,,,\n", want: "[a b c] [a b c] [1 2 3 2 1 4 3 4 1]"},
	{text: "1,2,\n2,1,\n", want: "[] [] [1 2 2 1]"},
	{text: ",,\n1,,\n2,3,\n", want: "[] [] [NaN NaN NaN 1 NaN NaN 2 3 NaN]"},
	{text: "a,,,\nb,1,,\nc,2,3,\n", want: "[] [a b c] [NaN NaN NaN 1 NaN NaN 2 3 NaN]"},
	{text: "0,1\n1,.5\n.5,1\n", want: "[0 1] [] [1 0.5 0.5 1]"},
	{text: ",17,10\n17,0,4\n10,4,0\n", want: "[17 10] [17 10] [0 4 4 0]"},
	{text: ",7,3,9\n7,,.1,.2\n3,.1,,.3\n9,.2,.3,\n", want: "[7 3 9] [7 3 9] [NaN 0.1"},
	{text: ",7,3,9\n7,,1,2\n3,1,,3\n9,2,3,\n", want: "if they number the nodes, give --header 1"},
	{text: "0,1,2\n1,0,3\n2,3,0\n", options: Options{Header: 1}, want: "[1 2] [1 2] [0 3 3 0]"},
	{text: ",1,2,3\n1,,4,5\n2,4,,6\n3,5,6,\n", options: Options{Header: NoHeader}, want: "[] [] [NaN 1 2 3 1"},
	{text: "0,-9\n?,0\n", options: Options{Missing: []string{"-9", "?"}}, want: "[] [] [0 NaN NaN 0]"},
	{text: "0,1,2\n1,0,x\n2,3,0\n", want: `line 2, column 3: "x" is not a number`},
	{text: "0,.1,.2\n.1,0,.3\n.2,.3\n", want: "line 3: the row has 2 of the table's 3 cells"},
	{text: "1,.1,.2\n.1,1,.3\n", want: "2 rows of 3 cells, in which no square matrix"},
	{text: "1\n.1,1\n.2,.3,1\n.4,.5,.6,1\n", want: "no square matrix"},
	{text: "1,2\n2,1\n", options: Options{Header: 5}, want: "line 5 is empty or past the end"},
	{text: "\n", want: "holds no table"},
}

func TestSquares(t *testing.T) {
	for _, c := range squares {
		if got := describeSquare(c.text, c.options); !strings.Contains(got, c.want) {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestSquaresHaveALimit(t *testing.T) {
	for _, text := range []string{strings.Repeat("1,2\n", 3*data.MaxNodes), strings.Repeat(strings.Repeat("1,", data.MaxNodes+2)+"\n", 2)} {
		if got := describeSquare(text, Options{}); !strings.Contains(got, "limit of 5000 nodes") {
			t.Errorf("got %.100s", got)
		}
	}
}

func FuzzSquare(f *testing.F) {
	for _, c := range squares {
		f.Add(c.text, int8(c.options.Header))
	}
	f.Fuzz(func(t *testing.T, text string, header int8) {
		s := &Square{Table: &Table{Options: Options{Header: max(NoHeader, int(header))}}}
		if s.square = s; s.parse(context.Background(), []byte(text)) != nil {
			return
		}
		if s.Size < 2 || s.RowNames != nil && len(s.RowNames) != s.Size || s.ColumnNames != nil && len(s.ColumnNames) != s.Size {
			t.Fatalf("%d nodes are named %q and %q", s.Size, s.RowNames, s.ColumnNames)
		}
		_ = s.Read(make([]float64, s.Size*s.Size))
	})
}

func BenchmarkSquare(b *testing.B) {
	for _, format := range []string{"%.6f", "%.18e"} {
		var text []byte
		const size = 400
		for i := range size * size {
			text = append(fmt.Appendf(text, format, float64(i*7919%2001)/1001-1), "\t\n"[(i%size+1)/size])
		}
		values := make([]float64, size*size)
		b.Run(format, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				s := &Square{Table: new(Table)}
				if s.square = s; s.parse(b.Context(), text) != nil || s.Read(values) != nil {
					b.Fatal("the matrix was refused")
				}
			}
		})
	}
}

func TestATriangleInAWorkbook(t *testing.T) {
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "m.xlsx")
	err := errors.Join(
		book.SetSheetRow("Sheet1", "C2", &[]any{"a", "b", "c"}), book.SetSheetRow("Sheet1", "B3", &[]any{"a", 1}),
		book.SetSheetRow("Sheet1", "B4", &[]any{"b", 0.5, 1}), book.SetSheetRow("Sheet1", "B5", &[]any{"c", 2, 3, 1}), book.SaveAs(path))
	s, openErr := Options{}.OpenSquare(t.Context(), path, "")
	if err := errors.Join(err, openErr); err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	values := make([]float64, s.Size*s.Size)
	if err := s.Read(values); fmt.Sprint(s.RowNames, values, err) != "[a b c] [1 NaN NaN 0.5 1 NaN 2 3 1] <nil>" {
		t.Errorf("got %v, %v, %v", s.RowNames, values, err)
	}
}
