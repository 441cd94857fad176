package browsertest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/cifti"
	"example.org/sigspace/internal/format/freesurfer"
	"example.org/sigspace/internal/oracle"
)

// writeHemispheres simulates two balls whose target raises a patch at the front of the left one's
// outer side, and lowers one at the back of the right one's inner side. Both face to the left.
func writeHemispheres(t *testing.T) {
	const rings, around = 20, 40
	var points [][3]float32
	var triangles [][3]int32
	for i := range int32(rings * around) {
		down, turn := math.Pi*float64(i/around)/(rings-1), 2*math.Pi*float64(i%around)/around
		points = append(points, [3]float32{float32(math.Sin(down) * math.Cos(turn)), float32(math.Sin(down) * math.Sin(turn)), float32(math.Cos(down))})
		if next := i/around*around + (i+1)%around; i >= around {
			triangles = append(triangles, [3]int32{i, next, i - around}, [3]int32{next, next - around, i - around})
		}
	}
	mesh := []byte("\xff\xff\xfe\n\n")
	for _, field := range []any{[]int32{int32(len(points)), int32(len(triangles))}, points, triangles} {
		mesh, _ = binary.Append(mesh, binary.BigEndian, field)
	}
	write(t, "lh.ball", mesh)
	write(t, "rh.ball", mesh)

	brain := data.WholeSurface(data.CIFTI, data.RightCortex, len(points))
	brain.Structures = append(brain.Structures, data.WholeSurface(data.CIFTI, data.LeftCortex, len(points)).Structures...)
	sheet, random, maps := "id,kind\n", oracle.Random(1), make([][]float32, 16)
	for i := range maps {
		for _, side := range []float32{-1, 1} {
			for _, p := range points {
				value := float32(random.NormFloat64())
				if -0.8*p[0]+0.6*side*p[1] > 0.95 {
					value += 20 * side * float32(i%2)
				}
				maps[i] = append(maps[i], value)
			}
		}
		for k, side := range []string{"rh", "lh"} {
			var file bytes.Buffer
			oracle.Must(0, freesurfer.WriteMGH(&file, data.NewPictureGrid([3]int{len(points), 1, 1}), maps[i][k*len(points):][:len(points)]))
			write(t, fmt.Sprintf("%s.s%d.mgh", side, i), file.Bytes())
		}
		sheet += fmt.Sprintf("s%d,%s%d\n", i, hostile, i%2)
	}
	var file bytes.Buffer
	if err := cifti.Write(&file, brain, make([]string, len(maps)), maps); err != nil {
		t.Fatal(err)
	}
	write(t, "all.dscalar.nii", file.Bytes())
	write(t, "samples.csv", []byte(sheet))
}

// patches describes each view: its title, and any strong colour with the mark on its side.
const patches = `Promise.all([...document.querySelectorAll(".surfaces .plane")].map(async (view, v) => {
	const {data, width} = await (` + pixelsOf + `)(view), found = new Set(), title = document.querySelectorAll(".surfaces .label")[v].textContent;
	const [left, right] = [0, 1].map(i => document.querySelectorAll(".surfaces .side")[2 * v + i].textContent);
	for (let i = 0; i < data.length; i += 4) {
		if (Math.abs(data[i] - data[i + 2]) > 60) found.add((data[i] > data[i + 2] ? "red at " : "blue at ") + (i / 4 % width < width / 2 ? left : right));
	}
	return title + " " + left + right + ": " + [...found];
}))`

func TestSurfacesAreDrawnFromTheRightSides(t *testing.T) {
	t.Chdir(t.TempDir())
	writeHemispheres(t)
	sigspace(t, "fit", "all.dscalar.nii", "--samples", "samples.csv", "--target", "kind", "--mesh", "rh.ball", "--mesh", "lh.ball", "--out", "r")
	sigspace(t, strings.Fields("fit --block lh=lh.{id}.mgh --block rh=rh.{id}.mgh --samples samples.csv --target kind --mesh rh.ball --mesh lh.ball --map-p --out blocks")...)
	want := []string{"left cortex, lateral AP: red at A", "right cortex, lateral PA: ", "left cortex, medial PA: ", "right cortex, medial AP: blue at P"}
	b := open(t, absolute("blocks/report.html"))
	if got := evaluate[[]string](b, patches); !slices.Equal(got, want) || evaluate[int](b, `document.querySelectorAll(".scale").length`) != 1 {
		t.Errorf("two blocks should share one scale, and show %q", got)
	}
	b.visit(absolute("r/report.html"))
	if got := evaluate[[]string](b, patches); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	before := b.text(".surfaces .tick")
	if b.choose("view", "pattern"); !strings.HasPrefix(b.text(".surfaces .title"), "pattern: ") || b.text(".surfaces .tick") == before {
		t.Errorf("after choosing the second map: %q", b.text(".surfaces .title"))
	}
	if files := evaluate[[]string](b, saved); !strings.Contains(strings.Join(files, " "), "surface-maps-pattern-") {
		t.Errorf("the figures save as %q", files)
	}
}
