package input

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/mat"
)

func enterSpectra(t *testing.T) {
	t.Chdir(t.TempDir())
	block := func(units, first, last, values string) string {
		return fmt.Sprintf("##TITLE=|##JCAMP-DX=4.24|%s|##NPOINTS=3|##FIRSTX=%s|##LASTX=%s|##XYDATA=(X++(Y..Y))|%[2]s %[4]s|##END=|", units, first, last, values)
	}
	a := block("##XUNITS=NANOMETERS|##YUNITS=ABSORBANCE", "400", "600", "1 2 4")
	for name, text := range map[string]string{
		"a.jdx":      a,
		"back.DX":    block("##XUNITS=nm", "600", "400", "7 6 5"),
		"micro.txt":  block("##XUNITS=MICROMETERS", "0.25", "0.75", "0 5 10"),
		"light.jdx":  block("##YUNITS=TRANSMITTANCE", "400", "600", "1 2 4"),
		"linked.jdx": "##TITLE=|##BLOCKS=2|" + a + block("", "400", "600", "8 8 9") + "##END=",
		"b.csv":      "Instrument;X1|Points;3|nm;A|400,01;0,5|500;1,5|600;2,5|End of data",
		"c.txt":      "Wavelength (nm) Absorbance (AU)|400 3|500 2|600 1",
		"short.txt":  "450 1|550 3|650 5",
		"bad.txt":    "400 1|500 x|600 5",
		"gap.csv":    "nm,A|NA,1|500,2|600,3",
		"t1.csv":     "id,u|1,0.5|2,0.7|3,0.1",
		"t2.csv":     "id,v|1,5.5|2,7.5|3,1.5",
		"wide.csv":   "id,400,500,600|w,0.1,0.7,0.3",
	} {
		saveBytes(t, name, []byte(strings.ReplaceAll(text, "|", "\n")))
	}
}

func TestSpectra(t *testing.T) {
	enterSpectra(t)
	model := &data.Space{Kind: data.Table, Features: 3, Names: []string{"600.0", "500", "400"}}
	for _, c := range []struct {
		files, sheet string
		spec         Spec
		want         string
	}{
		{"a.jdx b.csv back.DX c.txt", "", Spec{}, "[400 500 600] [[1 2 4] [0.5 1.5 2.5] [5 6 7] [3 2 1]]"},
		{"", "file,y|c.txt,1|a.jdx,2", Spec{}, "[c.txt a.jdx] [400 500 600] [[3 2 1] [1 2 4]]"},
		{"b.csv c.txt", "id,y|c,1|b,2", Spec{}, "[c b] [400 500 600] [[3 2 1] [0.5 1.5 2.5]]"},
		{"linked.jdx", "id,volume|p,1|q,0", Spec{}, "[p q] [400 500 600] [[1 2 4] [8 8 9]]"},
		{"c.txt", "", Spec{Like: model}, "[c.txt] [600.0 500 400] [[1 2 3]]"},
		{"a.jdx short.txt", "", Spec{}, "short.txt: its axis has 3 points from 450 to 650, but that of a.jdx has 3 points from 400 to 600; give --resample"},
		{"a.jdx short.txt", "", Spec{Resample: true}, "[[1 2 4] [NaN 2 4]]"},
		{"a.jdx micro.txt", "", Spec{}, `micro.txt: its axis is in "µm", but that of a.jdx is in "nm"`},
		{"a.jdx micro.txt", "", Spec{Resample: true}, "[[1 2 4] [3 5 7]]"},
		{"a.jdx light.jdx", "", Spec{Resample: true}, `light.jdx: its values are in "transmittance"`},
		{"gap.csv", "", Spec{Like: model, Resample: true}, `gap.csv: line 2, column 1: "NA"`},
		{"bad.txt c.txt", "", Spec{}, `bad.txt: line 2, column 2: "x"`},
	} {
		c.spec.Data = strings.Fields(c.files)
		set, err := Open(t.Context(), withSheet(t, c.spec, c.sheet))
		got := fmt.Sprint(err)
		if err == nil {
			got = describeTable(set, nil)
			again, err := Reopen(t.Context(), set.Origins, set.Space)
			if err != nil || fmt.Sprint(again.Source) != fmt.Sprint(set.Source) {
				t.Errorf("%s: reopened as %v, %v", c.files, again, err)
			}
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s:\ngot  %s\nwant %s", c.files, got, c.want)
		}
	}
}

func TestTwoColumnTablesAreNoSpectra(t *testing.T) {
	enterSpectra(t)
	for _, text := range []string{"", "id,y|1,4|2,5|3,6"} {
		spec := withSheet(t, dataFiles("t1.csv", "t2.csv"), text)
		sheet, err := readSheet(t.Context(), spec)
		if err != nil || holdsOneEach(t.Context(), spec, sheet) {
			t.Errorf("sheet %q: taken for spectra, or %v", text, err)
		}
	}
}

func TestReopenSpectraAddedToATable(t *testing.T) {
	enterSpectra(t)
	first, err := Open(t.Context(), dataFiles("wide.csv"))
	if err != nil {
		t.Fatal(err)
	}
	added, err := Open(t.Context(), Spec{Data: []string{"back.DX"}, Like: first.Space})
	if err != nil {
		t.Fatal(err)
	}
	both, err := Reopen(t.Context(), slices.Concat(first.Origins, added.Origins), first.Space)
	if got := fmt.Sprint(openedValues(t, both, err).Data); got != "[0.1 0.7 0.3 5 6 7]" {
		t.Error(got)
	}
}

func TestChooseVariable(t *testing.T) {
	matrix := func(name string, rows, cols int) *mat.Variable {
		v := &mat.Variable{Name: name}
		v.Rows, v.Cols = rows, cols
		return v
	}
	variables := []*mat.Variable{
		{Name: "set", Unfit: "a struct"}, matrix("set.data", 80, 700), matrix("glass", 3, 700),
		matrix("y", 80, 1), {Name: "s", Unfit: "sparse; save full of it"},
	}
	for _, c := range []struct {
		name  string
		shape wantedShape
		want  string
	}{
		{"set", wantedShape{}, "&{set.data"},
		{"", wantedShape{samples: 80}, "&{set.data"},
		{"", wantedShape{features: 700}, `one of "set.data" (80 × 700), "glass" (3 × 700)`},
		{"x", wantedShape{}, `there is no variable "x"; name one of "set.data"`},
		{"s", wantedShape{}, `"s" is sparse; save full`},
	} {
		if got := fmt.Sprint(chooseVariable(variables, c.name, c.shape)); !strings.Contains(got, c.want) {
			t.Errorf("%q, %v: %s", c.name, c.shape, got)
		}
	}
}

func BenchmarkTwoColumns(b *testing.B) {
	for _, points := range []int{4000, 40000} {
		var text []byte
		for i := range points {
			text = fmt.Appendf(text, "%.1f,%.6f\n", 400+float64(i)/2, 1/float64(i+1))
		}
		path := filepath.Join(b.TempDir(), "a.csv")
		if err := os.WriteFile(path, text, 0o600); err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprint(points, "points"), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := readSampleFile(b.Context(), path, data.Layout{}, ""); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
