package input

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/data"
)

func sameValues(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return x == y || math.IsNaN(x) && math.IsNaN(y) })
}

// plane fills a grid with a linear function of the world, which trilinear interpolation must reproduce.
func plane(g *data.Grid) []float32 {
	values := make([]float32, g.Size())
	for i := range values {
		at := g.Place(i)
		for w, row := range g.Affine {
			values[i] += float32(float64(w+1) * (row[0]*float64(at[0]) + row[1]*float64(at[1]) + row[2]*float64(at[2]) + row[3] + 50))
		}
	}
	return values
}

func TestResamplingGoesToTheMaskAndRepeats(t *testing.T) {
	t.Chdir(t.TempDir())
	oblique := data.NewGrid([3]int{12, 11, 10}, [3][4]float64{{0.3, -2, 0.1, 9}, {2, 0.3, 0, -12}, {0, 0.2, 3, -14}})
	small := data.NewGrid([3]int{3, 4, 2}, [3][4]float64{{1.5, 0, 0, -2}, {0, 1, 0, -1}, {0, 0, 2, 0}})
	saveImage(t, "scan.nii", oblique, plane(oblique))
	saveImage(t, "mask.nii", small, plane(small))
	spec := Spec{Data: []string{"scan.nii"}, Mask: "mask.nii", Resample: true}
	set, err := Open(t.Context(), spec)
	got := openedValues(t, set, err).Data
	if !slices.EqualFunc(got, plane(small), func(a float64, b float32) bool { return math.Abs(a-float64(b)) < 1e-3 }) {
		t.Errorf("got %v", got)
	}
	again, err := Reopen(t.Context(), set.Origins, set.Space)
	if !slices.Equal(openedValues(t, again, err).Data, got) {
		t.Error("read again, the values differ")
	}
	spec.Like, spec.Mask = set.Space, "scan.nii"
	fresh, err := Open(t.Context(), spec)
	if !slices.Equal(openedValues(t, fresh, err).Data, got) {
		t.Error("lined up with a model, the values differ")
	}
}

func TestResamplingInventsNoValues(t *testing.T) {
	enterStudy(t)
	nan := math.NaN()
	saveImage(t, "hole.nii", shifted, []float32{1, 3, 9, float32(nan), 4, 9})
	saveImage(t, "near.nii", data.NewGrid(rightward.Shape, [3][4]float64{{2, 0, 0, -2 + 1e-7}, {0, 2}, {0, 0, 2}}), ramp(0))
	set, err := Open(t.Context(), Spec{Data: []string{"a.nii", "hole.nii", "left.nii", "near.nii"}, Resample: true})
	got := openedValues(t, set, err)
	if !sameValues(got.Data[6:], []float64{nan, nan, 2, nan, nan, nan, 30, 31, 32, 33, 34, 35, 0, 1, 2, 3, 4, 5}) {
		t.Errorf("got %v", got.Data)
	}
	if !set.Origins[1].Resampled || set.Origins[2].Resampled || set.Origins[3].Resampled {
		t.Errorf("got %v", set.Origins)
	}
}

func TestAnImageWithNoOrientationIsNotResampled(t *testing.T) {
	enterStudy(t)
	unplaced := *rightward
	unplaced.Frame.SformCode = 0
	saveImage(t, "raw.nii", &unplaced, ramp(1))
	for _, resample := range []bool{false, true} {
		_, err := Open(t.Context(), Spec{Data: []string{"raw.nii"}, Mask: "mask.nii", Resample: resample})
		if err == nil || !strings.Contains(err.Error(), "cannot place raw.nii") || !strings.Contains(err.Error(), "other.header") {
			t.Errorf("got %v", err)
		}
	}
}

func TestOnlyWhatIsBlankInEverySampleIsBackground(t *testing.T) {
	t.Chdir(t.TempDir())
	random, grid := rand.New(rand.NewPCG(1, 2)), data.NewGrid([3]int{40, 30, 20}, rightward.Affine)
	choices := []float32{0, float32(math.NaN()), float32(math.Inf(-1)), 5, -7}
	volumes := [][]float32{nil, nil, nil}
	var voxels []int32
	var last []float64
	for voxel := range int32(grid.Size()) {
		picks := []int{random.IntN(5), random.IntN(5), random.IntN(5)}
		for i, pick := range picks {
			volumes[i] = append(volumes[i], choices[pick])
		}
		if slices.Max(picks) > 2 {
			voxels, last = append(voxels, voxel), append(last, float64(choices[picks[2]]))
		}
	}
	saveImage(t, "scans.nii", grid, volumes...)
	set, err := Open(t.Context(), dataFiles("scans.nii"))
	if got := openedValues(t, set, err); !slices.Equal(set.Space.Voxels, voxels) || !sameValues(got.Row(2), last) || len(set.Omissions) != 1 {
		t.Errorf("kept %d voxels of %d, and said %q", set.Space.Features, len(voxels), set.Omissions)
	}
}

func TestAPairCountsOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	header := make([]byte, 348) // Analyze: 2 × 1 × 1 bytes
	header[0], header[1], header[40], header[42], header[44], header[46], header[70] = 92, 1, 3, 2, 1, 1, 2
	for _, stem := range []string{"a", "mask"} {
		saveBytes(t, stem+".hdr", header)
		saveBytes(t, stem+".img", []byte{7, 8})
	}
	for _, sheet := range []string{"", "id,y|a.img,1"} {
		set, err := Open(t.Context(), withSheet(t, Spec{Data: []string{"a.hdr", "a.img", "mask.hdr", "mask.img"}, Mask: "mask.img"}, sheet))
		if got := openedValues(t, set, err); !slices.Equal(got.Data, []float64{7, 8}) {
			t.Errorf("got %v", got.Data)
		}
	}
	if _, err := Open(t.Context(), withSheet(t, Spec{}, "id,y|a.img,1|a.hdr,2")); err == nil || !strings.Contains(err.Error(), "listed twice") {
		t.Errorf("got %v", err)
	}
}
