package table

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"example.org/sigspace/data"
)

const clean = "id,a,bé\ns1,1.5,-2\ns2,0.125,4000\n"

func cleanIn(e encoding.Encoding) string {
	encoded, _ := e.NewEncoder().String(clean)
	return encoded
}

// summarize prints a table's header, first column and numbers.
func summarize(content string) (string, error) {
	t, err := parseText([]byte(content))
	if err != nil {
		return "", err
	}
	header, err := t.Row(0)
	if err != nil {
		return "", err
	}
	ids, err := t.Columns(context.Background(), []int{0})
	if err != nil {
		return "", err
	}
	values, faults, err := t.Numbers(context.Background(), Selection{Rows: data.Indices(t.Len())[1:], Columns: data.Indices(t.Width)[1:]})
	return fmt.Sprintf("%q %q %v %v", header[1:], ids[0][1:], values, faults), err
}

var savedForms = map[string]string{
	"clean":           clean,
	"semicolons":      "id;a;bé\ns1;1,5;-2\ns2;0,125;4000\n",
	"tabs":            "id\ta\tbé\ns1\t1,5\t-2\ns2\t0,125\t4e3",
	"spaces":          "  id    a  bé\n  s1  1,5  -2  \n  s2 0,125 4000\n",
	"quoted commas":   "\"id\",\"a\",\"bé\"\n\"s1\",\"1,5\",\"-2\"\n\"s2\",\"0,125\",\"4000\"\n",
	"padded":          "id , a, bé\ns1 , +1.5 , −2\ns2, .125, 4000.\n",
	"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
	"CR":              strings.ReplaceAll(clean, "\n", "\r"),
	"BOM":             "\ufeff" + clean,
	"UTF-16LE":        cleanIn(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
	"UTF-16BE":        cleanIn(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
	"Windows-1252":    cleanIn(charmap.Windows1252),
	"late UTF-8":      strings.Repeat("# note\n", 500) + clean,
	"late 1252":       strings.Repeat("# note\n", 500) + cleanIn(charmap.Windows1252),
	"title":           "My study\n" + clean,
	"padded title":    "My study,,\n,,\n" + clean,
	"settings":        "Operator,Kim\nGain,2\n\n" + clean,
	"comments":        "# a \"note, with; marks\nid,a,bé\ns1,1.5,-2\n# s9,1,1\ns2,0.125,4000\n",
	"header comment":  "# " + clean,
	"code fence":      "```csv\n" + clean + "```\n",
	"sep line":        "sep=|\n" + strings.ReplaceAll(clean, ",", "|"),
	"empty rows":      "\n" + strings.ReplaceAll(clean, "\n", "\n \n,,\n"),
	"empty columns":   strings.ReplaceAll(clean, "\n", ",,\n"),
	"R":               "\"a\" \"bé\"\n\"s1\" 1.5 -2\n\"s2\" 0.125 4000\n",
	"R unquoted":      "a;bé\ns1;1,5;-2\ns2;0,125;4000\n",
	"pandas":          strings.TrimPrefix(clean, "id"),
	"a line of 5 MB":  strings.Replace(clean, "1.5", "1.5"+strings.Repeat("0", 5<<20), 1),
	"break in a cell": strings.Replace(clean, "id", "\"sample\r\n\"\"id\"\", new\"", 1),
}

func TestSavedFormsReadAlike(t *testing.T) {
	const want = `["a" "bé"] ["s1" "s2"] [[1.5 -2] [0.125 4000]] false`
	for name, content := range savedForms {
		if got, err := summarize(content); got != want || err != nil {
			t.Errorf("%s: got %.200s, %v", name, got, err)
		}
	}
}

func TestTextDoesNotMisleadTheSeparator(t *testing.T) {
	for content, want := range map[string]string{
		"file\nscan 1.nii\nscan 2.nii\n":       `["scan 1.nii"]`,
		"file label\na.nii x\nb.nii y\n":       `["a.nii" "x"]`,
		"id,terms\ns1,a;b;c\ns2,d;e;f\n":       `["s1" "a;b;c"]`,
		"id\tnote\ns1\ta, b, c\ns2\td, e, f\n": `["s1" "a, b, c"]`,
		"id,scan date\ns1,Jan 5\ns2,Jan 6\n":   `["s1" "Jan 5"]`,
		"id,part\n#1,5\" disk\n#2,3'-UTR\n":    `["#1" "5\" disk"]`,
		"id,y,note\ns1,1\ns2,2\ns3,3,late\n":   `["s1" "1"]`,
	} {
		table, err := parseText([]byte(content))
		if err != nil {
			t.Fatal(err)
		}
		if row, err := table.Row(1); fmt.Sprintf("%q", row) != want || err != nil {
			t.Errorf("%q: got %q, %v", content, row, err)
		}
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	for content, want := range map[string]string{
		"":                                       "t.csv: the file holds no table",
		clean + "s3,1":                           "t.csv: line 4: the row has 2 of the table's 3 cells",
		clean + "\"s\n3\",1,2\ns4,1,2,5\n":       `line 6: "5" lies past the table's 3 columns`,
		"a b c\ns1 1 2\ns2 1 2\ns3 1 \n":         "line 4: the row has 2",
		clean + "\"s3,1,2\n":                     "line 4: a quote is never closed",
		"PK\x03\x04\x14\x00\x06\x00\x00\x00\x00": "not a text table",
	} {
		if _, err := summarize(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestNumbersHeedsItsContext(t *testing.T) {
	table, _ := parseText([]byte(clean))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := table.Numbers(ctx, Selection{Rows: []int{1}, Columns: []int{1}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// FuzzParse checks that nothing panics, and that the fast path reads what the plain one does.
func FuzzParse(f *testing.F) {
	for _, content := range savedForms {
		f.Add([]byte(content[:min(len(content), 200)]))
	}
	f.Add([]byte("#1.3\n1\t2\t0\t1\nid\tu\tv\ny\t1\t2\na\t3\t4\n"))
	f.Add(pack([]byte("a,b\n1,2\n")))
	f.Fuzz(func(t *testing.T, content []byte) {
		table, err := parseText(content)
		if err != nil {
			return
		}
		for row := range table.Len() {
			_, _ = table.Row(row)
			values, _, err := table.Numbers(t.Context(), Selection{Rows: []int{row}, Columns: data.Indices(table.Width)})
			if want := table.Peek(row); err == nil && fmt.Sprint(values[0]) != fmt.Sprint(want) {
				t.Errorf("row %d: got %v, want %v", row, values[0], want)
			}
		}
	})
}

// parseText finds the table in the content of a file.
func parseText(content []byte) (*Table, error) {
	t := &Table{Path: "t.csv"}
	if err := t.parse(context.Background(), content); err != nil {
		return nil, fmt.Errorf("%s: %w", t.Path, err)
	}
	return t, nil
}
