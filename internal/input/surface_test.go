package input

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/cifti"
	"example.org/sigspace/internal/format/freesurfer"
	"example.org/sigspace/internal/format/gifti"
	"example.org/sigspace/internal/oracle"
)

// saveSurface writes maps in the format that the path calls for. Only GIFTI and CIFTI keep the brain's structures.
func saveSurface(t *testing.T, path string, brain *data.Brain, maps ...[]float32) {
	t.Helper()
	var out bytes.Buffer
	var err error
	switch filepath.Ext(path) {
	case ".nii":
		err = cifti.Write(&out, brain, make([]string, len(maps)), maps)
	case ".gii":
		err = gifti.Write(&out, brain.Structures[0].Name, make([]string, len(maps)), maps)
	case ".mgh", ".mgz":
		err = freesurfer.WriteMGH(&out, brain.Grid, maps...)
	default:
		out.WriteString("\xff\xff\xff")
		_ = binary.Write(&out, binary.BigEndian, []int32{int32(len(maps[0])), 0, 1})
		err = binary.Write(&out, binary.BigEndian, maps[0])
	}
	if err != nil {
		t.Fatal(err)
	}
	if strings.HasSuffix(path, "z") {
		out = *bytes.NewBufferString(gzipped(out.String()))
	}
	saveBytes(t, path, out.Bytes())
}

// grayordinates has 6 places: the listed vertices of the left cortex, two of the right, and two voxels.
func grayordinates(grid *data.Grid, left ...int32) *data.Brain {
	return &data.Brain{Format: data.CIFTI, Grid: grid, Structures: []data.Structure{
		{Name: data.LeftCortex, Vertices: 6, Indices: left}, {Name: data.RightCortex, Vertices: 6, Indices: []int32{0, 5}}, {Name: "PUTAMEN_LEFT", Indices: []int32{4, 1}},
	}}
}

func enterCortex(t *testing.T) {
	t.Chdir(t.TempDir())
	left, right, plain := data.WholeSurface("", data.LeftCortex, 6), data.WholeSurface("", data.RightCortex, 6), data.WholeSurface("", "", 6)
	plain.Grid = longer
	for path, brain := range map[string]*data.Brain{
		"a.dscalar.nii": grayordinates(rightward, 1, 3), "other.dscalar.nii": grayordinates(rightward, 1, 2), "moved.dscalar.nii": grayordinates(shifted, 1, 3),
		"l.func.gii": left, "r.func.gii": right, "plain.gii": plain, "volume.mgz": {Grid: rightward},
	} {
		saveSurface(t, path, brain, ramp(10))
	}
	for i, path := range []string{"s1/lh.thickness", "s2/lh.thickness", "s1/rh.thickness", "lh.a.mgz", "lh.b.mgh"} {
		saveSurface(t, path, plain, ramp(float32(20+10*i)))
	}
	nan := float32(math.NaN())
	saveSurface(t, "run.nii", grayordinates(rightward, 1, 3), ramp(100), ramp(200), ramp(300))
	saveSurface(t, "lh.all.mgz", plain, ramp(100), ramp(200), ramp(300))
	saveSurface(t, "wall.func.gii", left, []float32{1, 0, nan, 0, 5, 5}, []float32{2, 0, 0, 4, nan, 5})
	saveSurface(t, "short.func.gii", left, []float32{1, 2, 3})
	saveSurface(t, "lh.mask.mgh", plain, []float32{0, 1, nan, 1, 0, 1})
	saveSurface(t, "lh.chance.mgh", plain, []float32{0, 0.7, 0.2, 0.9, 0, 0})
	saveSurface(t, "labels.gii", left, []float32{0, 3, 3, 7, 7, 9})
	// It lists every vertex, and its voxels in another order and structure.
	saveSurface(t, "labels.dscalar.nii", &data.Brain{Grid: rightward, Structures: []data.Structure{{Name: "OTHER", Indices: []int32{1, 2}}, right.Structures[0], left.Structures[0]}},
		[]float32{8, 9, 1, 0, 0, 0, 0, 2, 0, 1, 4, 3, 0, 0})
	saveBytes(t, "lh.cortex.label", []byte("#\n2\n3 0 0 0 0\n0 0 0 0 0\n"))
	saveBytes(t, "lh.white", []byte("\xff\xff\xfe"))
}

func TestSurfacesMeetTheirRows(t *testing.T) {
	enterCortex(t)
	for _, c := range []struct {
		spec       Spec
		sheet, ids string
		first      []float64
	}{
		{dataFiles("a.dscalar.nii", "run.nii"), "", "a.dscalar.nii run.nii:0 run.nii:1 run.nii:2", []float64{10, 100, 200, 300}},
		{dataFiles("run.nii"), "volume,y|2,5|0,6", "run.nii:2 run.nii:0", []float64{300, 100}},
		{Spec{Data: []string{"lh.all.mgz"}, Where: []string{"id!=q"}}, "id,y|p,1|q,2|r,3", "p r", []float64{100, 300}},
		{Spec{}, "file,y|s2/lh.thickness,1|lh.b.mgh,2|plain.gii,3", "s2/lh.thickness lh.b.mgh plain.gii", []float64{30, 60, 10}},
		{Spec{Where: []string{"y=1"}}, "file,y|gone.mgz,0|lh.a.mgz,1", "lh.a.mgz", []float64{50}},
		{Spec{Pattern: "{id}/lh.thickness"}, "id,y|s2,1|s1,2", "s2 s1", []float64{30, 20}},
		{dataFiles("s1/lh.thickness", "s2/lh.thickness"), "id,y|s2,1|s1,2", "s2 s1", []float64{30, 20}},
		{dataFiles("l.func.gii", "wall.func.gii"), "id,volume|wall,1|l,0", "wall:1 l:0", []float64{2, 10}},
		{Spec{Data: []string{"lh.a.mgz", "lh.mask.mgh"}, Mask: "lh.mask.mgh"}, "", "lh.a.mgz", []float64{51}},
	} {
		set, err := Open(t.Context(), withSheet(t, c.spec, c.sheet))
		values := openedValues(t, set, err)
		if ids := strings.Join(set.IDs, " "); ids != c.ids || !slices.Equal(values.Col(0), c.first) || set.Space.Kind != data.Surface {
			t.Errorf("%s: got %q and %v", c.ids, ids, values.Col(0))
		}
		last := len(c.first) - 1
		again, err := Reopen(t.Context(), data.Pick(set.Origins, []int{last, 0, last}), set.Space)
		if got := openedValues(t, again, err); !sameValues(got.Data, slices.Concat(values.Row(last), values.Row(0), values.Row(last))) {
			t.Errorf("%s, read again: got %v", c.ids, got.Data)
		}
	}
}

func TestMasksAndTheMedialWall(t *testing.T) {
	enterCortex(t)
	for _, c := range []struct {
		file, mask, kept string
		warns            bool
	}{
		{"wall.func.gii", "", "[0 3 4 5]", false},
		{"lh.mask.mgh", "", "[0 1 2 3 4 5]", false}, // a lone sample
		{"l.func.gii", "lh.mask.mgh", "[1 3 5]", false},
		{"l.func.gii", "lh.cortex.label", "[0 3]", false},
		{"l.func.gii", "labels.gii", "[1 2 3 4 5]", true},
		{"l.func.gii", "labels.gii:3,9", "[1 2 5]", false},
		{"l.func.gii", "lh.chance.mgh:min=0.7", "[1 3]", false},
		{"r.func.gii", "labels.dscalar.nii:nonzero", "[0 5]", false},
		{"a.dscalar.nii", "lh.cortex.label", "[1]", false},
		{"a.dscalar.nii", "labels.dscalar.nii:2-8", "[1 3 5]", false},
	} {
		set, err := Open(t.Context(), Spec{Data: []string{c.file}, Mask: c.mask})
		if openedValues(t, set, err); fmt.Sprint(set.Space.Voxels) != c.kept || c.warns != (set.Warnings != nil) {
			t.Errorf("%s in %s: got %v, %q", c.file, c.mask, set.Space.Voxels, set.Warnings)
		}
	}
}

func TestOtherVerticesAreRefused(t *testing.T) {
	enterCortex(t)
	model := oracle.Must(Open(t.Context(), dataFiles("l.func.gii"))).Space
	masked := func(file, mask string) Spec { return Spec{Data: []string{file}, Mask: mask} }
	for want, spec := range map[string]Spec{
		"r.func.gii: this is the right cortex, but l.func.gii is of the left":           dataFiles("l.func.gii", "r.func.gii"),
		"s1/rh.thickness: this is the right cortex, but s1/lh.thickness":                dataFiles("plain.gii", "s1/lh.thickness", "s1/rh.thickness"),
		"short.func.gii: it has 3 vertices of the left cortex, but l.func.gii has 6":    dataFiles("l.func.gii", "short.func.gii"),
		"other.dscalar.nii: it lists other vertices or voxels for the left cortex than": dataFiles("a.dscalar.nii", "other.dscalar.nii"),
		"moved.dscalar.nii: its voxels lie on another grid than a.dscalar.nii":          dataFiles("a.dscalar.nii", "moved.dscalar.nii"),
		"but the model is of the left":                                                  {Data: []string{"r.func.gii"}, Like: model},
		"leaves out vertices that the model uses":                                       {Data: []string{"l.func.gii"}, Like: model, Mask: "lh.mask.mgh"},
		"volume.mgz: this is a brain image, but lh.a.mgz is a surface":                  dataFiles("lh.a.mgz", "volume.mgz"),
		"give it with --mesh":                          dataFiles("lh.white"),
		"give it with --mask":                          dataFiles("lh.cortex.label"),
		"but the samples have 6 vertices of the right": masked("r.func.gii", "lh.mask.mgh"),
		"short.func.gii: it has 3 vertices of the left cortex, but the samples": masked("l.func.gii", "short.func.gii"),
		"which hemisphere":                   masked("a.dscalar.nii", "plain.gii"),
		"the samples do not say which":       masked("plain.gii", "a.dscalar.nii"),
		"is not that of the samples' voxels": masked("a.dscalar.nii", "moved.dscalar.nii"),
		"the mask is a brain image":          masked("l.func.gii", "volume.mgz"),
		"the mask has 2 maps":                masked("l.func.gii", "wall.func.gii"),
		"a label from 4 to 4":                masked("l.func.gii", "labels.gii:3,4"),
		"the mask is empty":                  masked("l.func.gii", "labels.gii:min=10"),
	} {
		if _, err := Open(t.Context(), spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestHemispheresPairAsBlocks(t *testing.T) {
	enterCortex(t)
	saveSurface(t, "s2/rh.thickness", nil, ramp(70))
	set, err := Open(t.Context(), Spec{Mask: "labels.dscalar.nii:1", Blocks: []data.BlockInput{
		{Name: "a", Data: []string{"s1/lh.thickness", "s2/lh.thickness"}}, {Name: "b", Data: []string{"s2/rh.thickness", "s1/rh.thickness"}},
	}})
	if values := openedValues(t, set, err); !slices.Equal(values.Data, []float64{21, 40, 31, 70}) {
		t.Errorf("got %v", values.Data)
	}
	named := oracle.Must(Open(t.Context(), Spec{Blocks: []data.BlockInput{{Name: "rh", Data: []string{"plain.gii"}}}}))
	if got := named.Space.Blocks[0].Space.Brain.Structures[0].Name; got != data.RightCortex {
		t.Errorf("the block is of %q", got)
	}
}

func TestAnMGHVolumeIsABrainImage(t *testing.T) {
	enterCortex(t)
	saveImage(t, "scan.nii", leftward, ramp(10))
	set, err := Open(t.Context(), Spec{Data: []string{"scan.nii", "volume.mgz"}, Mask: "volume.mgz:11-12"})
	if values := openedValues(t, set, err); !slices.Equal(values.Data, []float64{10, 11}) {
		t.Errorf("got %v", values.Data)
	}
	if atlas, err := ReadAtlas(t.Context(), []string{"volume.mgz"}, "", set.Space); err != nil || fmt.Sprint(atlas.Regions) != "[{11 [1]} {12 [0]}]" {
		t.Errorf("got %v, %v", atlas, err)
	}
}

func TestSurfaceAtlases(t *testing.T) {
	enterCortex(t)
	for name, zero := range map[string]string{"named.label.gii": "???", "zero.label.gii": "V0"} {
		saveBytes(t, name, []byte(`<GIFTI><LabelTable><Label Key="0">`+zero+`</Label><Label Key="2">V2</Label></LabelTable>
			<DataArray Intent="NIFTI_INTENT_LABEL" DataType="NIFTI_TYPE_INT32" Dimensionality="1" Dim0="6" Encoding="ASCII"><Data>2 0 0 0 5 2</Data></DataArray></GIFTI>`))
	}
	for _, c := range []struct{ file, atlas, want string }{
		{"a.dscalar.nii", "labels.dscalar.nii", "[{1 [0 2]} {2 [3]} {3 [1]} {8 [5]}]"},
		{"a.dscalar.nii", "labels.dscalar.nii", "1 of its labels are used in both"},
		{"wall.func.gii", "named.label.gii", "[{V2 [0 3]} {5 [2]}]"},
		{"wall.func.gii", "zero.label.gii", "[{V0 [1]} {V2 [0 3]} {5 [2]}]"},
		{"plain.gii", "labels.gii", "the samples do not say that they are"},
		{"r.func.gii", "labels.gii", "give a file for their hemisphere"},
		{"l.func.gii", "lh.chance.mgh", "labels are whole numbers"},
		{"l.func.gii", "volume.mgz", "another kind of samples"},
	} {
		atlas, err := ReadAtlas(t.Context(), []string{c.atlas}, "", oracle.Must(Open(t.Context(), dataFiles(c.file))).Space)
		if got := fmt.Sprint(atlas, err); !strings.Contains(got, c.want) {
			t.Errorf("%s on %s: got %s", c.atlas, c.file, got)
		}
	}
}

func TestAnAtlasInAFileForEachHemisphere(t *testing.T) {
	enterCortex(t)
	saveSurface(t, "lh.atlas.gii", data.WholeSurface("", "", 6), []float32{1, 1, 1, 2, 2, 2})
	saveSurface(t, "rh.atlas.gii", data.WholeSurface("", "", 6), []float32{2, 0, 0, 0, 0, 1})
	blocks := func(first, second string) Spec {
		return Spec{Blocks: []data.BlockInput{{Name: first, Data: []string{"s1/lh.thickness"}}, {Name: second, Data: []string{"s1/rh.thickness"}}}}
	}
	const both = "rh.atlas.gii lh.atlas.gii"
	for _, c := range []struct {
		spec               Spec
		paths, names, want string
	}{
		{blocks("a", "b"), both, "", "[{a:1 [0 1 2]} {a:2 [3 4 5]} {b:1 [11]} {b:2 [6]}]"},
		{blocks("a", "b"), "lh.atlas.gii", "", "block b has no regions"},
		{dataFiles("a.dscalar.nii"), both, "", "[{rh:1 [3]} {rh:2 [2]} {lh:1 [0]} {lh:2 [1]}]"},
		{dataFiles("l.func.gii"), "lh.atlas.gii labels.gii", "", "{2 [3 4 5]} {3 [1 2]}"},
		{dataFiles("l.func.gii"), "lh.atlas.gii lh.mask.mgh", "", "{lh.mask.mgh:1 [1 3 5]}"},
		{dataFiles("l.func.gii"), both, "", "rh.atlas.gii: it has 6 vertices of the right cortex"},
		{dataFiles("plain.gii"), both, "", "do not say which hemisphere"},
		{blocks("a", "b"), both, "labels.gii", "labels of one file"},
		{blocks("a", "b"), "lh.atlas.gii lh.atlas.gii", "", "given twice"},
	} {
		atlas, err := ReadAtlas(t.Context(), strings.Fields(c.paths), c.names, oracle.Must(Open(t.Context(), c.spec)).Space)
		if got := fmt.Sprint(atlas, err); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.paths, got, c.want)
		}
	}
	if said := remarks(Open(t.Context(), blocks("rh", "lh"))); !strings.Contains(said, "The name rh suggests the right cortex, but the block's files are of the left") {
		t.Errorf("with the blocks' names swapped: got %s", said)
	}
	if atlas := oracle.Must(ReadAtlas(t.Context(), []string{"labels.dscalar.nii"}, "", oracle.Must(Open(t.Context(), dataFiles("r.func.gii"))).Space)); strings.Contains(fmt.Sprint(atlas.Notes), "left out") {
		t.Errorf("the regions of other structures are missed: %q", atlas.Notes)
	}
}

// The sums weigh the k-th of nibabel's values by 1 + k mod 97. For the volume they are of those that are not 0.
func TestPublicSurfaceFilesGiveNibabelsValues(t *testing.T) {
	t.Chdir(oracle.RealData(t, "formats-surface"))
	const myelin = "cifti/Conte69.MyelinAndCorrThickness."
	want := map[string]struct {
		samples, features int
		sum               float64
	}{
		myelin + "32k_fs_LR.dscalar.nii":                          {2, 60951, 12177438.982208371},
		myelin + "32k_fs_LR.dtseries.nii":                         {2, 60951, 12177438.982208371},
		myelin + "6k_fs_LR.dscalar.nii":                           {2, 10846, 2161635.421918869},
		"cifti/Conte69.parcellations_VGD11b.32k_fs_LR.dlabel.nii": {3, 64984, 207392756},
		"cifti/ones_1k.dscalar.nii":                               {1, 33709, 1650566},
		"freesurfer/brain.mgz":                                    {1, 1735552, 5931814346},
		"freesurfer/lh.curv.fwhm10.fsaverage.mgz":                 {1, 163842, -193794.5126326964},
		"freesurfer/lh.thickness":                                 {1, 149244, 17843772.732841402},
		"freesurfer/tiny_label.gii":                               {1, 100, 1260},
		"fsaverage5/curv_left.gii.gz":                             {1, 10242, -15815.106234302375},
		"fsaverage5/curv_right.gii.gz":                            {1, 10242, -14765.007571545397},
		"fsaverage5/thick_left.gii.gz":                            {1, 10242, 1139459.9146800772},
		"fsaverage5/thick_right.gii.gz":                           {1, 10242, 1142798.6254562559},
	}
	spaces := map[string]*data.Space{}
	for _, path := range oracle.Must(filepath.Glob("*/*.*[^d]")) { // all but the notes on their sources
		path = filepath.ToSlash(path)
		set, err := Open(t.Context(), dataFiles(path))
		c, holdsSamples := want[path]
		if !holdsSamples {
			if err == nil || !strings.Contains(err.Error(), "holds no samples") {
				t.Errorf("%s: got %v", path, err)
			}
			continue
		}
		values, sum := openedValues(t, set, err), 0.0
		for k, v := range values.Data {
			sum += v * float64(1+k%97)
		}
		if spaces[path] = set.Space; values.Rows != c.samples || values.Cols != c.features || math.Abs(sum/c.sum-1) > 1e-11 {
			t.Errorf("%s: got %d × %d values with the sum %v", path, values.Rows, values.Cols, sum)
		}
	}
	if len(spaces) != len(want) {
		t.Fatalf("only %d files were read", len(spaces))
	}
	affine := spaces["freesurfer/brain.mgz"].Grid.Affine
	oracle.Near(t, "affine", slices.Concat(affine[0][:], affine[1][:], affine[2][:]), []float64{-1, 0, 0, 127.50004578, 0, 0, 1, -98.6272583, 0, -1, 0, 79.09526825}, 1e-6)
	for _, c := range []struct {
		file, atlas, region string
		regions, features   int
	}{
		{"freesurfer/lh.thickness", "freesurfer/lh.aparc.annot.gz", "precentral", 34, 8410},
		{myelin + "32k_fs_LR.dscalar.nii", "cifti/Conte69.parcellations_VGD11b.32k_fs_LR.dlabel.nii", "BA17_V1_FRB08", 54, 1264},
	} {
		regions := oracle.Must(ReadAtlas(t.Context(), []string{c.atlas}, "", spaces[c.file])).Regions
		if len(regions) != c.regions || !slices.ContainsFunc(regions, func(r data.Region) bool { return r.Name == c.region && len(r.Features) == c.features }) {
			t.Errorf("%s: got %d regions, or %s is wrong", c.atlas, len(regions), c.region)
		}
	}
}
