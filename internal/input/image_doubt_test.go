package input

import (
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/data"
)

func TestUnitsOfLength(t *testing.T) {
	const unstated, micron = 0, 3
	enterStudy(t)
	save := func(path string, units int, scale float64) {
		grid := data.NewGrid(leftward.Shape, [3][4]float64{{-2 * scale, 0, 0, 2 * scale}, {0, 2 * scale}, {0, 0, 2 * scale}})
		grid.Frame.Units = units
		saveImage(t, path, grid, []float32{3, 2, 1, 6, 5, 4})
	}
	save("um.nii", micron, 1000)
	save("tiny.nii", micron, 1)
	save("bare.nii", unstated, 1000)
	want := slices.Concat([]float64{10, 11, 12, 13, 14, 15}, []float64{1, 2, 3, 4, 5, 6})

	set, err := Open(t.Context(), Spec{Data: []string{"a.nii", "um.nii"}, Mask: "./um.nii"})
	if got := openedValues(t, set, err).Data; !slices.Equal(got, want[:6]) {
		t.Errorf("a mask in microns: got %v", got)
	}
	set, err = Open(t.Context(), dataFiles("a.nii", "um.nii"))
	if got := openedValues(t, set, err).Data; !slices.Equal(got, want) {
		t.Errorf("one grid in two units: got %v", got)
	}
	// Release 0.1.0 took a.nii and tiny.nii for one grid, and its models still do.
	old := []data.Origin{{File: "a.nii"}, {File: "tiny.nii"}}
	for _, origins := range [][]data.Origin{set.Origins, old} {
		again, err := Reopen(t.Context(), origins, set.Space)
		if got := openedValues(t, again, err).Data; !slices.Equal(got, want) {
			t.Errorf("%v, read again: got %v", origins, got)
		}
	}
	for _, resample := range []bool{false, true} {
		_, err := Open(t.Context(), Spec{Data: []string{"a.nii", "tiny.nii"}, Resample: resample})
		if err == nil || !strings.Contains(err.Error(), "only the unit differs") {
			t.Errorf("the same numbers in two units: got %v", err)
		}
	}
	if _, err := Open(t.Context(), Spec{Data: []string{"um.nii"}, Mask: "bare.nii"}); err != nil {
		t.Errorf("a mask with no unit: got %v", err)
	}
}

func TestDoubtsAboutImagesReachAFit(t *testing.T) {
	enterStudy(t)
	for path, leftHanded := range map[string]bool{"mirrored.nii": false, "agreed.nii": true} {
		grid := *leftward
		grid.Frame.QformCode, grid.Frame.LeftHanded = 1, leftHanded
		saveImage(t, path, &grid, []float32{255, 255, 255, 255, 255, 255})
	}
	for _, c := range []struct{ scan, mask, want string }{
		{"a.nii", "agreed.nii", ""},
		{"mirrored.nii", "agreed.nii", `sform of "mirrored.nii" disagree on left and right`},
		{"a.nii", "mirrored.nii", `sform of "mirrored.nii" disagree on left and right`},
		{"a.nii", "mask.nii", "mask.nii is not binary: all 3 voxels that are not 0 were used alike, with 3 labels from -1 to 2"},
	} {
		spec := Spec{Data: []string{c.scan}, Mask: c.mask}
		set, err := Open(t.Context(), spec)
		openedValues(t, set, err)
		if said := strings.Join(set.Omissions, "\n"); !strings.Contains(said, c.want) || (said == "") != (c.want == "") {
			t.Errorf("%v: got %q", c, said)
		}
		if listing, err := ListImages(t.Context(), spec); err != nil || !slices.Equal(listing.Set.Omissions, set.Omissions) {
			t.Errorf("%v, for a cluster: got %v, %v", c, listing.Set, err)
		}
	}
}
