package geometry

import (
	"io"
	"strings"
	"testing"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/numeric/linalg"
)

func threeFeatures(kind data.Kind, onGrid bool) *data.Space {
	if kind == data.Edges {
		return data.NewEdgeSpace([]string{"a", "b", "c"})
	}
	if kind == data.Surface {
		return &data.Space{Kind: kind, Features: 3, Brain: data.WholeSurface(data.GIFTI, data.LeftCortex, 4), Voxels: []int32{0, 1, 3}}
	}
	if onGrid {
		return &data.Space{Kind: kind, Features: 3, Grid: data.NewPictureGrid([3]int{2, 2, 1}), Voxels: []int32{0, 1, 3}}
	}
	return &data.Space{Kind: kind, Features: 3, Names: []string{"a", "b", "c"}}
}

func TestEveryKind(t *testing.T) {
	cases := map[data.Kind]struct {
		onGrid              bool
		feature, extensions string
	}{
		data.Image:   {true, "voxel (1, 1, 0)", ".nii.gz"},
		data.Picture: {true, "pixel (1, 1)", ".png.npy"},
		data.Surface: {true, "left cortex vertex 3", ".func.gii"},
		data.Table:   {false, "feature " + data.Quote("c"), ".csv"},
		data.Array:   {false, "feature " + data.Quote("c"), ".npy"},
		data.Edges:   {false, "edge " + data.Quote("b–c"), ".csv"},
	}
	values := linalg.Wrap(1, 3, []float64{1, -2, 3})
	for kind := range kinds {
		if kind == data.Blocks { // which TestBlocks makes of the others
			continue
		}
		c, space := cases[kind], threeFeatures(kind, cases[kind].onGrid)
		g, extensions := Of(space), ""
		for _, file := range g.MapFiles() {
			extensions += file.Extension
			if err := file.Write(io.Discard, data.Maps{Names: []string{"m"}, Values: values}); err != nil {
				t.Errorf("%s: %v", kind, err)
			}
			if file.Write(io.Discard, data.Maps{Values: linalg.New(1, 4)}) == nil {
				t.Errorf("%s: maps of other features were written", kind)
			}
		}
		if g.Name() == "" || g.Describe(2) != c.feature || extensions != c.extensions || g.InRow() == (c.onGrid || kind == data.Edges) {
			t.Errorf("%s: got %q, %q, %q, %v", kind, g.Name(), g.Describe(2), extensions, g.InRow())
		}
		if len(g.Figures(values.Data, []figure.Map{{Values: values.Data}}, values)) == 0 {
			t.Errorf("%s: nothing was drawn", kind)
		}
		other := threeFeatures(kind, c.onGrid)
		if !g.Consistent() || !g.LinedUp(other) {
			t.Errorf("%s: a whole space was refused", kind)
		}
		other.Names, other.Voxels = data.Pick(other.Names, []int{1, 0}), data.Pick(other.Voxels, []int{1, 0, 2})
		if Of(other).Consistent() || g.LinedUp(other) {
			t.Errorf("%s: a damaged space was accepted", kind)
		}
	}
}

func TestBlocks(t *testing.T) {
	space := &data.Space{Kind: data.Blocks, Features: 6, Blocks: []data.NamedSpace{{Name: "rna", Space: threeFeatures(data.Table, false)}, {Name: "scan", Space: threeFeatures(data.Image, true)}}}
	g, values := Of(space), linalg.Wrap(1, 6, []float64{1, -2, 3, 4, 5, 6})
	var written strings.Builder
	files := g.MapFiles()
	if err := files[0].Write(&written, data.Maps{Names: []string{"m"}, Values: values}); err != nil || !strings.HasSuffix(written.String(), "c,3\n") {
		t.Errorf("wrote %q, %v", written.String(), err)
	}
	if files[0].Extension+files[1].Extension != ".rna.csv.scan.nii.gz" || g.Label(2) != "rna:c" || g.Describe(5) != "voxel (1, 1, 0) of block scan" {
		t.Errorf("got %v, %q, %q", files, g.Label(2), g.Describe(5))
	}
	if !g.Consistent() || !g.LinedUp(space.Clone()) || len(g.Figures(values.Data, []figure.Map{{Values: values.Data}}, values)) != 2 {
		t.Error("a whole space was refused, or not drawn")
	}
	other := space.Clone()
	if other.Blocks[0].Name = "../rna"; Of(other).Consistent() || g.LinedUp(other) {
		t.Error("a damaged space was accepted")
	}
}

func TestNoKind(t *testing.T) {
	if Of(nil).Consistent() || !Of(nil).InRow() {
		t.Error("no space should be a row that no model file holds")
	}
	for _, onGrid := range []bool{false, true} {
		g, other := Of(threeFeatures("", onGrid)), threeFeatures("", onGrid)
		other.Names, other.Voxels = []string{"c", "b", "a"}, []int32{0, 1, 2}
		if g.Consistent() || g.InRow() == onGrid || g.LinedUp(other) {
			t.Errorf("on a grid: %v; got %v, %v, %v", onGrid, g.Consistent(), g.InRow(), g.LinedUp(other))
		}
	}
}

func TestWriteTableMaps(t *testing.T) {
	maps := linalg.New(2, 2)
	copy(maps.Row(0), []float64{1, 2})
	copy(maps.Row(1), []float64{0.5, -4})
	for want, names := range map[string][]string{
		"feature,u,-1\n'=a,1,0.5\n900,2,-4\n": {"=a", "900"},
		"feature,u,-1\n1,1,0.5\n2,2,-4\n":     nil,
	} {
		var out strings.Builder
		if err := Of(&data.Space{Features: 2, Names: names}).MapFiles()[0].Write(&out, data.Maps{Names: []string{"u", "-1"}, Values: maps}); err != nil || out.String() != want {
			t.Errorf("got %q, %v; want %q", out.String(), err, want)
		}
	}
}
