package input

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/data"
)

func wholeGrid(grid *data.Grid) *data.Space { return (&region{grid: grid}).space() }

// inWords gives an atlas's regions and notes, or the error.
func inWords(atlas *data.Atlas, err error) string {
	if err != nil {
		return "refused: " + err.Error()
	}
	return fmt.Sprint(atlas.Regions, atlas.Notes)
}

func TestLabelImages(t *testing.T) {
	t.Chdir(t.TempDir())
	// The centres of the samples' voxels, at x = -2, 0 and 2, lie on the borders of these.
	fine := data.NewGrid([3]int{6, 1, 1}, [3][4]float64{{1, 0, 0, -2.5}, {0, 9, 0, 0}, {0, 0, 9, 0}})
	mirrored := data.NewGrid(fine.Shape, [3][4]float64{{-1, 0, 0, 2.5}, {0, 9, 0, 0}, {0, 0, 9, 0}})
	unplaced := *fine
	unplaced.Frame.SformCode = 0
	saveImage(t, "fine.nii", fine, []float32{4, 10, 7, 0, 2, 30})
	saveImage(t, "mirrored.nii.gz", mirrored, []float32{30, 2, 0, 7, 10, 4})
	saveImage(t, "same.nii", leftward, []float32{1, 2.0001, float32(math.NaN()), 1, 1, 2})
	saveImage(t, "far.nii", data.NewGrid(fine.Shape, [3][4]float64{{1, 0, 0, 90}, {0, 1}, {0, 0, 1}}), ramp(1))
	saveImage(t, "unplaced.nii", &unplaced, ramp(1))
	saveImage(t, "grey.nii", rightward, []float32{0, 1, 0.25, 1, 0, 0})
	saveImage(t, "faint.nii", rightward, []float32{0, 0.001, 0, 0, 0, 0})
	saveImage(t, "four.nii", rightward, ramp(0), ramp(0))
	saveImage(t, "empty.nii", rightward, make([]float32, 6))
	saveBytes(t, "sets.gmt", []byte("a\tna\tX\n"))
	ball, percent := data.NewGrid([3]int{20, 20, 20}, [3][4]float64{{1, 0, 0, -9}, {0, 1, 0, -9}, {0, 0, 1, -9}}), make([]float32, 8000)
	for i := range percent {
		at := ball.Place(i)
		percent[i] = float32(math.Round(100 * math.Exp(-math.Hypot(math.Hypot(float64(at[0]-9), float64(at[1]-9)), float64(at[2]-9))/5)))
	}
	saveImage(t, "percent.nii", ball, percent)
	for path, want := range map[string]string{
		"fine.nii":        `[{10 [0 3]} {30 [2 5]}] [the atlas fine.nii puts 4 of 6 features in 2 regions regions left out for having no feature, 3 of 5: "2", "4", "7"`,
		"mirrored.nii.gz": "[{10 [0 3]} {30 [2 5]}]",
		"same.nii":        "[{1 [2 4 5]} {2 [1 3]}]",
		"far.nii":         "refused: far.nii: the atlas holds only 0%",
		"unplaced.nii":    "states no orientation",
		"grey.nii":        "values such as 0.25",
		"faint.nii":       "values such as 0.001",
		"percent.nii":     "change from voxel to voxel",
		"four.nii":        "2 volumes, as a probabilistic one has",
		"empty.nii":       "the atlas is empty",
		"sets.gmt":        "gene sets need features with names",
		"gone.nii":        "check its name",
	} {
		if got := inWords(ReadAtlas(t.Context(), []string{path}, "", wholeGrid(rightward))); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestNamesOfLabels(t *testing.T) {
	t.Chdir(t.TempDir())
	plain, coded, gap := []int{1, 2, 3}, []int{2001, 2002, 2101}, []int{1, 3}
	for _, c := range []struct {
		labels     []int
		text, want string
	}{
		{plain, "index,name\n0,Background\n1,A\n2,B\n3,C\n", "A|B|C"},
		{plain, "name\tindex\tcolor\nC\t3\t#ff0000\nA\t1\t#00ff00\nB\t2\t#0000ff\n", "A|B|C"},
		{plain, "roi;label;name;size\n1;a;A;3\n2;b;B;1\n3;c;C;2\n", "A|B|C"},
		{plain, "My atlas\n\n,Index,Label\n0,1.0,A\n1,2.0,B\n2,3.0,C\n", "A|B|C"},
		{plain, "1,A\n2,B\n3,C\n", "A|B|C"},
		{plain, ",0\n0,Background\n1,A\n2,B\n3,C\n", "A|B|C"},
		{plain, "#$Id: LUT\n\n#No. Label Name:  R G B A\n0   Unknown  0 0 0 0\n1   A\t70 130 180 0\n2   B  245 245 245 0\n# more\n3   C  205 62 78 0\n9   D 1 1 1 0\n", "A|B|C"},
		{plain, "# ITK-SNAP\n 0  0 0 0  0 0 0  \"Clear Label\"\n 1  255 0 0  1 1 1  \"A a\"\n 2  0 255 0  1 1 1  \"B\"\n 3  0 0 255  1 1 1  \"C\"\n", "A a|B|C"},
		{plain, "1 A 2001\r\n2 B 2002\r\n3 C 2101\r\n\r\n", "A|B|C"},
		{coded, "1 A 2001\r\n2 B 2002\r\n3 C 2101\r\n\r\n", "A|B|C"},
		{coded, "FAG\tPrecentral_L\t2001\nFAD\tPrecentral_R\t2002\nF1G\tFrontal_L\t2101\n", "Precentral_L|Precentral_R|Frontal_L"},
		{plain, "index name\n1 Frontal Pole\n2 Insula\n3 Area 17\n", "Frontal Pole|Insula|Area 17"},
		{plain, "A\nB\nC\n", "A|B|C"},
		{coded, "A\nB\nC\n", "A|B|C"},
		{plain, "Background\nA\nB\nC\n", "A|B|C"},
		{plain, "name\nUnknown\nA\nB\nC\n", "A|B|C"},
		{plain, "My atlas\n\nName\nA\nB\nC\n", "A|B|C"},
		{plain, "index,name\n1,A\n2,B, b\n3,C\n", "refused: line 3: .. quote"},
		{plain, "Unknown\nB\nC\n", "Unknown|B|C"},
		{plain, "\"x\"\n\"A\"\n\"B, b\"\n\"C\"\n", "A|B, b|C"},
		{plain, "Gyrus, front\nGyrus, back\nPole\n", "Gyrus, front|Gyrus, back|Pole"},
		{plain, "Area 3\nArea 1\nArea 2\n", "Area 3|Area 1|Area 2"},
		{plain, "network,name\nv,A\nv,B\nw,C\n", "A|B|C"},
		{gap, "Background\nA\nB\nC\n", "A|C"},
		{plain, "index,name\n1,A\n2,A\n3,n/a\n", "A (1)|A (2)|3"},
		{plain, "index,name\n1,A\n2,A\n3,A (1)\n", "A (1) (1)|A (2)|A (1)"},

		{plain, "index,name\n0,A\n1,B\n2,C\n", "refused: line 2: .. off by one"},
		{gap, "0 A\n1 B\n2 C\n3 D\n", "refused: line 1: .. off by one"},
		{plain, "\"\",\"x\"\n\"1\",\"Background\"\n\"2\",\"A\"\n\"3\",\"B\"\n\"4\",\"C\"\n", "refused: line 2: .. off by one"},
		{plain, "1,Unknown\n2,A\n3,B\n4,C\n", "refused: line 1: .. off by one"},
		{plain, "Parcels of mine\nA\nB\nC\n", "refused: it lists 4 names .. shifted"},
		{plain, "Background\nA\nB\n", "refused: it lists 2 names .. shifted"},
		{gap, "A\nB\nC\n", "refused: it lists 3 names .. shifted"},
		{plain, "1 A 3\n2 B 1\n3 C 2\n", `refused: label 1 is "A" by column 1, but "B" by column 3`},
		{plain, "index,name\n1,A\n2,B\n", "refused: lacks 1 of the atlas's 3 labels (3)"},
		{plain, "index,name\n1,A\n2,B\n2,C\n3,D\n", "refused: line 4: .. both"},
		{plain, "1\n2\n3\n", "refused: no names"},
		{plain, "", "refused: no table"},
	} {
		saveBytes(t, "names.txt", []byte(c.text))
		atlas, err := parcellation{path: "atlas", of: c.labels}.atlas(t.Context(), "names.txt")
		if want, refused := strings.CutPrefix(c.want, "refused: "); refused {
			if err == nil || slices.ContainsFunc(strings.Split("names.txt .. "+want, " .. "), func(part string) bool { return !strings.Contains(err.Error(), part) }) {
				t.Errorf("%q: got %s, want %s", c.text, inWords(atlas, err), c.want)
			}
			continue
		}
		var names []string
		for r := 0; err == nil && r < len(atlas.Regions); r++ {
			names = append(names, atlas.Regions[r].Name)
		}
		if strings.Join(names, "|") != c.want {
			t.Errorf("%q: got %s, want %s", c.text, inWords(atlas, err), c.want)
		}
	}
}

func FuzzNamesOfLabels(f *testing.F) {
	for _, text := range []string{"index,name\n1,A\n3,B\n", "1 A 2001\n3 \"B b\" 2002\n", "Background\nA\nB\n"} {
		f.Add(text)
	}
	path := filepath.Join(f.TempDir(), "names.txt")
	f.Fuzz(func(t *testing.T, text string) {
		saveBytes(t, path, []byte(text))
		atlas, err := parcellation{of: []int{1, 3}}.atlas(t.Context(), path)
		if err == nil && (len(atlas.Regions) != 2 || atlas.Regions[0].Name == atlas.Regions[1].Name) {
			t.Errorf("got %v", atlas.Regions)
		}
	})
}

func namedFeatures(names ...string) *data.Space {
	return &data.Space{Kind: data.Table, Features: len(names), Names: names}
}

func TestGeneSets(t *testing.T) {
	t.Chdir(t.TempDir())
	space := namedFeatures("TP53", "Cdk1", "dl", "Dl", "ENSG00000141510.16")
	for text, want := range map[string]string{
		"a\tna\tCdk1\tTP53\tTP53\tMYC\nb\tna\tTP53\n": `[{a [0 1]} {b [0]}] [the atlas s.gmt puts 2 of 5 features in 2 regions members of the sets that the data lack, 1 of 3: "MYC"]`,
		"a\t\tCDK1\tDl\tENSG00000141510\tTP53,1.0\n":  "[{a [0 1 3 4]}]",
		"a\tna\nb\tna\tMYC\nc\tna\tdl\n":              `no feature, 2 of 3: "a", "b"`,
		"a\tna\tdl\na\tna\tdl\na\tna\tDl\n":           "[{a (line 1) [2]} {a (line 3) [3]}]",
		"a\tna\t7157\t983\n":                          `the sets name "7157", "983" and the data "TP53"`,
		"a\tTP53\tdl\nb\tdl\tDl\n":                    "refused: s.gmt: line 1: the second cell",
	} {
		saveBytes(t, "s.gmt", []byte(text))
		if got := inWords(ReadAtlas(t.Context(), []string{"s.gmt"}, "", space)); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestAnAtlasAppliesToTheBlocksThatItFits(t *testing.T) {
	t.Chdir(t.TempDir())
	saveBytes(t, "one.gmt", []byte("s\tna\tC\n"))
	saveBytes(t, "two.gmt", []byte("s\tna\tB\tC\n"))
	saveBytes(t, "none.gmt", []byte("s\tna\tZ\n"))
	saveImage(t, "atlas.nii", rightward, []float32{0, 0, 0, 5, 5, 5})
	space := &data.Space{Kind: data.Blocks, Features: 10, Blocks: []data.NamedSpace{
		{Name: "rna", Space: namedFeatures("A", "B")}, {Name: "pet", Space: wholeGrid(rightward)}, {Name: "protein", Space: namedFeatures("B", "C")}}}
	for path, want := range map[string]string{
		"one.gmt": "[{s [9]}] [block rna has no regions", "two.gmt": "[{rna:s [1]} {protein:s [8 9]}]", "atlas.nii": "[{5 [5 6 7]}]",
		"none.gmt": "refused: block rna: none.gmt: the atlas holds only 0%",
	} {
		if got := inWords(ReadAtlas(t.Context(), []string{path}, "", space)); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestPublishedAtlases(t *testing.T) {
	root := os.Getenv("SIGSPACE_DATA")
	if root == "" {
		t.Skip("SIGSPACE_DATA is not set")
	}
	t.Chdir(root)
	standard := data.NewGrid([3]int{61, 73, 61}, [3][4]float64{{3, 0, 0, -90}, {0, 3, 0, -126}, {0, 0, 3, -72}})
	atlas, err := ReadAtlas(t.Context(), []string{"atlas-schaefer/atlas_schaefer_200.nii.gz"}, "atlas-schaefer/labels_schaefer_200.csv", wholeGrid(standard))
	if err != nil || len(atlas.Regions) != 200 || atlas.Regions[100].Name != "7Networks_RH_Vis_1" || atlas.Doubts != nil {
		t.Fatalf("got %.300s", inWords(atlas, err))
	}
	for _, region := range atlas.Regions {
		if x := standard.Place(region.Features[len(region.Features)/2])[0]; x != 30 && (x < 30) != strings.Contains(region.Name, "_LH_") {
			t.Errorf("%s lies on the wrong side", region.Name)
		}
	}
	atlas, err = parcellation{of: data.Indices(123)}.atlas(t.Context(), "connectomes-pain/MIST_122.csv")
	if err != nil || atlas.Regions[1].Name != "CAUDATE_ventral" {
		t.Errorf("got %.300s", inWords(atlas, err))
	}
}
