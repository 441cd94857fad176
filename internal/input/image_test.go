package input

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
	"example.org/sigspace/internal/format/npy"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/numeric/linalg"
)

var (
	rightward = data.NewGrid([3]int{3, 2, 1}, [3][4]float64{{2, 0, 0, -2}, {0, 2, 0, 0}, {0, 0, 2, 0}})
	leftward  = data.NewGrid([3]int{3, 2, 1}, [3][4]float64{{-2, 0, 0, 2}, {0, 2, 0, 0}, {0, 0, 2, 0}})
	shifted   = data.NewGrid([3]int{3, 2, 1}, [3][4]float64{{2, 0, 0, 1}, {0, 2, 0, 0}, {0, 0, 2, 0}})
	longer    = data.NewGrid([3]int{6, 1, 1}, rightward.Affine)
)

func saveBytes(t testing.TB, path string, content []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
		t.Fatal(err)
	}
}

func saveImage(t *testing.T, path string, grid *data.Grid, volumes ...[]float32) {
	t.Helper()
	var plain, packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if err := errors.Join(nifti.Write(&plain, grid, volumes...), nifti.Write(w, grid, volumes...), w.Close()); err != nil {
		t.Fatal(err)
	}
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		plain = packed
	}
	saveBytes(t, path, plain.Bytes())
}

func saveArray(t *testing.T, path string, rows ...[]float32) {
	t.Helper()
	var b bytes.Buffer
	if err := npy.Write(t.Context(), &b, data.Rows[float32](rows)); err != nil {
		t.Fatal(err)
	}
	saveBytes(t, path, b.Bytes())
}

func ramp(from float32) []float32 {
	return []float32{from, from + 1, from + 2, from + 3, from + 4, from + 5}
}

// enterStudy moves to a folder of small files. The first value of each sample tells which it is.
func enterStudy(t *testing.T) {
	t.Chdir(t.TempDir())
	saveImage(t, "a.nii", rightward, ramp(10))
	saveImage(t, "my scans/b.NII.GZ", rightward, ramp(20))
	saveImage(t, "left.nii", leftward, []float32{32, 31, 30, 35, 34, 33})
	saveImage(t, "s1/con.nii", rightward, ramp(40))
	saveImage(t, "s2/con.nii", rightward, ramp(50))
	saveImage(t, "bold.nii.gz", rightward, ramp(100), ramp(200), ramp(300))
	saveImage(t, "shifted.nii", shifted, ramp(0))
	saveImage(t, "longer.nii", longer, ramp(0))
	saveImage(t, "mask.nii", leftward, []float32{0, -1, 2, 1, float32(math.NaN()), 0})
	saveImage(t, "empty.nii", rightward, make([]float32, 6))
	saveArray(t, "x.npy", ramp(60), ramp(70))
	saveArray(t, "one.npy", ramp(80))
	saveArray(t, "narrow.npy", []float32{1, 2})
	saveBytes(t, "t.csv", []byte("id,f\na,1\n"))
	saveBytes(t, "scan.img", nil)
	saveBytes(t, "IM0001", make([]byte, 200))
}

// withSheet saves the sheet, if there is one, and adds it to spec.
func withSheet(t *testing.T, spec Spec, sheet string) Spec {
	if sheet != "" {
		spec.Samples = "sheet.csv"
		saveBytes(t, spec.Samples, []byte(strings.ReplaceAll(sheet, "|", "\n")+"\n"))
	}
	return spec
}

func openedValues(t *testing.T, set *data.Set, err error) *data.Matrix {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	defer set.Close()
	samples, features := set.Source.Dims()
	var block data.Block
	if err := set.Source.Read(&block, data.Span{Hi: samples}, data.Span{Hi: features}); err != nil {
		t.Fatal(err)
	}
	values := linalg.New(samples, features)
	for i := range samples {
		block.Row(values.Row(i), i)
	}
	return values
}

func dataFiles(paths ...string) Spec { return Spec{Data: paths} }

func TestFilesMeetTheirRows(t *testing.T) {
	enterStudy(t)
	for _, c := range []struct {
		name  string
		spec  Spec
		sheet string
		ids   string
		first []float64
	}{
		{"no sheet", dataFiles("./a.nii", "bold.nii.gz"), "", "./a.nii bold.nii.gz:0 bold.nii.gz:1 bold.nii.gz:2", []float64{10, 100, 200, 300}},
		{"named by the sheet", Spec{}, `file,y|my scans\b.NII.GZ,1|left.nii,2`, `my scans\b.NII.GZ left.nii`, []float64{20, 30}},
		{"volumes", Spec{}, "file,Volume|bold.nii.gz,2|a.nii,|bold.nii.gz,0", "bold.nii.gz:2 a.nii bold.nii.gz:0", []float64{300, 10, 100}},
		{"volumes in ids", dataFiles("bold.nii.gz"), "id,y|bold.nii.gz:1,5|bold.nii.gz:0,6", "bold.nii.gz:1 bold.nii.gz:0", []float64{200, 100}},
		{"volumes alone", dataFiles("bold.nii.gz"), "volume,y|2,5|0,6", "bold.nii.gz:2 bold.nii.gz:0", []float64{300, 100}},
		{"volume as a measure", Spec{}, "file,volume|a.nii,1450.5|left.nii,1300", "a.nii left.nii", []float64{10, 30}},
		{"a dropped row's file is not needed", Spec{Where: []string{"y=1"}}, "file,y|gone.nii,0|a.nii,1", "a.nii", []float64{10}},
		{"joined by stem", dataFiles("a.nii", "my scans/b.NII.GZ"), "id,y|b,1|raw/a.nii.gz,2", "b raw/a.nii.gz", []float64{20, 10}},
		{"joined by folder", dataFiles("s1/con.nii", "s2/con.nii"), "id,y|s2/con,1|s1/con,2", "s2/con s1/con", []float64{50, 40}},
		{"by position", Spec{Data: []string{"bold.nii.gz"}, Where: []string{"id!=q"}}, "id,y|p,1|q,2|r,3", "p r", []float64{100, 300}},
		{"by position, with no ids", dataFiles("bold.nii.gz"), "label,y|p,1|p,2|r,3", "bold.nii.gz:0 bold.nii.gz:1 bold.nii.gz:2", []float64{100, 200, 300}},
		{"the mask among the data", Spec{Data: []string{"a.nii", "mask.nii"}, Mask: "./mask.nii"}, "", "a.nii", []float64{10}},
		{"array", dataFiles("x.npy"), "id,volume|x,1|y,0", "x y", []float64{60, 70}},
		{"array in columns", dataFiles("x.npy"), "id,y|a,1|b,1|c,1|d,1|e,1|f,1", "a b c d e f", []float64{60, 61, 62, 63, 64, 65}},
		{"arrays", dataFiles("one.npy", "x.npy"), "", "one.npy x.npy:0 x.npy:1", []float64{80, 60, 70}},
	} {
		t.Run(c.name, func(t *testing.T) {
			set, err := Open(t.Context(), withSheet(t, c.spec, c.sheet))
			values := openedValues(t, set, err)
			if ids := strings.Join(set.IDs, " "); ids != c.ids || !slices.Equal(values.Col(0), c.first) {
				t.Errorf("got %q and %v", ids, values.Col(0))
			}
			if c.sheet != "" && len(set.Sheet.Rows) != len(c.first) || !filepath.IsAbs(set.Origins[0].File) {
				t.Errorf("got sheet %v and origins %v", set.Sheet, set.Origins)
			}
			last := len(c.first) - 1
			again, err := Reopen(t.Context(), data.Pick(set.Origins, []int{last, 0, last}), set.Space)
			if got := openedValues(t, again, err); !slices.Equal(got.Data, slices.Concat(values.Row(last), values.Row(0), values.Row(last))) {
				t.Errorf("read again: got %v", got.Data)
			}
		})
	}
}

func TestBadImagesAndArraysAreExplained(t *testing.T) {
	enterStudy(t)
	for _, c := range []struct {
		spec        Spec
		sheet, want string
	}{
		{Spec{}, "", "no samples"},
		{dataFiles("gone.nii"), "", "gone.nii: file does not exist"},
		{dataFiles("s1"), "", "s1: this is a folder"},
		{dataFiles("scan.img"), "", "scan.hdr, with its header, is missing"},
		{dataFiles("IM0001"), "", "not a text table"},
		{dataFiles("a.nii", "t.csv"), "", "one kind"},
		{dataFiles("a.nii", "./a.nii"), "", "given twice"},
		{dataFiles("a.nii", "shifted.nii"), "", "shifted.nii: its voxels lie up to 3 mm from those of a.nii; give --resample"},
		{dataFiles("a.nii", "longer.nii"), "", "is not that of a.nii"},
		{dataFiles("x.npy", "narrow.npy"), "", "but x.npy has 6"},
		{Spec{Data: []string{"a.nii"}, Mask: "shifted.nii"}, "", "shifted.nii: its voxels"},
		{Spec{Data: []string{"a.nii"}, Mask: "empty.nii"}, "", "mask is empty"},
		{Spec{Data: []string{"a.nii"}, Mask: "bold.nii.gz"}, "", "mask has 3 volumes"},
		{Spec{Data: []string{"t.csv"}, Mask: "mask.nii"}, "", "--mask is for images"},
		{Spec{Data: []string{"a.nii"}, Where: []string{"y=1"}}, "", "give --samples"},
		{Spec{Data: []string{"a.nii"}, Like: &data.Space{Kind: data.Array}}, "", "learned from a .npy or"},
		{Spec{Data: []string{"x.npy"}, Like: &data.Space{Kind: data.Array, Features: 3}}, "", "the model has 3"},
		{Spec{}, "id,y|s1,1", "names no image"},
		{Spec{}, "id,y|a.nii,1|scan.img,2", "half of a .hdr/.img pair"},
		{Spec{}, "id,y|a.nii,1|one.npy,2", "one kind"},
		{Spec{}, "id,y|a.nii,1|./a.nii,2", "listed twice"},
		{Spec{}, "id,y|bold.nii.gz,1", "holds 3 samples"},
		{Spec{}, "id,volume|bold.nii.gz,1|bold.nii.gz,1", "listed twice"},
		{Spec{}, "id,volume|bold.nii.gz,0.5", `no volume "0.5"`},
		{Spec{Where: []string{"volume!=3"}}, "id,volume|bold.nii.gz,1|bold.nii.gz,2|bold.nii.gz,3", `no volume "3"`},
		{dataFiles("bold.nii.gz"), "id,y|p,1|q,2", "has 2 rows"},
		{dataFiles("bold.nii.gz"), "id,y|p.nii,1|q.nii,2|r.nii,3", "none of the data files"},
		{dataFiles("x.npy"), "id,y|p,1|q,2|r,3", "has 3 rows"},
		{dataFiles("a.nii", "left.nii"), "id,y|a,1|right,2", "none of the data files"},
		{dataFiles("a.nii", "left.nii"), "id,y|a,1", "left.nii: no row"},
		{dataFiles("s1/con.nii", "s2/con.nii"), "id,y|con,1", "could be any of"},
		{Spec{Data: []string{"s1/con.nii"}, Where: []string{"y=2"}}, "id,y|s1/con.nii,1|s2/con.nii,2", "none of the data files"},
	} {
		if _, err := Open(t.Context(), withSheet(t, c.spec, c.sheet)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
}

func TestMaskedImagesAndTheirMaps(t *testing.T) {
	enterStudy(t)
	set, err := Open(t.Context(), Spec{Data: []string{"a.nii", "left.nii"}, Mask: "mask.nii"})
	values := openedValues(t, set, err)
	if !slices.Equal(values.Data, []float64{10, 11, 15, 30, 31, 35}) {
		t.Fatalf("got %v", values.Data)
	}
	for _, mask := range []string{"", "mask.nii"} {
		fresh, err := Open(t.Context(), Spec{Data: []string{"left.nii"}, Like: set.Space, Mask: mask})
		if got := openedValues(t, fresh, err); !slices.Equal(got.Data, values.Row(1)) {
			t.Errorf("lined up with a model: got %v", got.Data)
		}
	}
	var written bytes.Buffer
	file := geometry.Of(set.Space).MapFiles()[0]
	if err := file.Write(&written, data.Maps{Values: values}); err != nil {
		t.Fatal(err)
	}
	path := "maps" + file.Extension
	saveBytes(t, path, written.Bytes())
	maps, err := Open(t.Context(), Spec{Data: []string{path}, Mask: "a.nii"})
	if got := openedValues(t, maps, err); !slices.Equal(got.Data, []float64{10, 11, 0, 0, 0, 15, 30, 31, 0, 0, 0, 35}) || *maps.Space.Grid != *rightward {
		t.Errorf("maps: got %v on %v", got.Data, maps.Space.Grid)
	}
	if _, err := Open(t.Context(), Spec{Data: []string{"a.nii"}, Like: maps.Space, Mask: "mask.nii"}); err == nil {
		t.Error("a mask narrower than the model's was ignored")
	}
}

func TestGoneOrCancelled(t *testing.T) {
	enterStudy(t)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, path := range []string{"a.nii", "x.npy"} {
		if _, err := Open(cancelled, dataFiles(path)); !errors.Is(err, context.Canceled) {
			t.Errorf("%s, cancelled: got %v", path, err)
		}
		set, err := Open(t.Context(), dataFiles(path))
		openedValues(t, set, errors.Join(err, os.Remove(path)))
		if _, err := Reopen(t.Context(), set.Origins, set.Space); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s, gone: got %v", path, err)
		}
	}
}

func TestRealScansEqualNibabel(t *testing.T) {
	root := os.Getenv("SIGSPACE_DATA")
	if root == "" {
		t.Skip("SIGSPACE_DATA is not set")
	}
	// Σ x[i]·(i mod 101) over nibabel's get_fdata in file order.
	for path, want := range map[string]float64{
		"formats-neuro/anatomical.nii":                  14207279120.0,
		"formats-neuro/functional.nii":                  3891881466.278764,
		"formats-neuro/example4d.nii.gz":                5101144493.0,
		"formats-neuro/standard.nii.gz":                 317475.0,
		"haxby-slice/bold.nii.gz":                       55938275842.0,
		"pet-receptors/D2_raclopride_hc7_alakurtti.nii": 62769538.33539295,
	} {
		set, err := Open(t.Context(), dataFiles(filepath.Join(root, path)))
		sum := 0.0
		values := openedValues(t, set, err)
		for i, v := range values.Data {
			sum += v * float64((i/values.Cols*set.Space.Grid.Size()+int(set.Space.Voxels[i%values.Cols]))%101)
		}
		if !(math.Abs(sum-want) <= 1e-11*math.Abs(want)) {
			t.Errorf("%s: got %v, want %v", path, sum, want)
		}
	}
}
