package input

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/data"
)

func TestMasksThatAreNotBinary(t *testing.T) {
	enterStudy(t)
	saveImage(t, "atlas.nii.gz", rightward, []float32{0, 3, 7, 3, 12, 0})
	saveImage(t, "grey.nii", rightward, []float32{0, 0.1, 0.7, 0.9, 0.5, 0})
	saveImage(t, "binary.nii", rightward, []float32{0, 255, 255, 0, 0, 0})
	saveImage(t, "fine.nii", data.NewGrid([3]int{5, 1, 1}, [3][4]float64{{1, 0, 0, -2}, {0, 1}, {0, 0, 1}}), []float32{1, 9, 2, 9, 1})
	for _, c := range []struct{ mask, want, note, warning string }{
		{"binary.nii", "[1 2]", "", ""},
		{"atlas.nii.gz", "[1 2 3 4]", "3 labels from 3 to 12", "looks like an atlas"},
		{"grey.nii", "[1 2 3 4]", "values from 0.1 to 0.9", "grey.nii:min=0.5"},
		{"atlas.nii.gz:nonzero", "[1 2 3 4]", "used alike", ""},
		{"atlas.nii.gz:3,12", "[1 3 4]", "3 voxels with the labels 3,12", ""},
		{"atlas.nii.gz:3+12", "[1 3 4]", "labels 3+12", ""},
		{"atlas.nii.gz:4-20", "[2 4]", "labels 4-20", ""},
		{"grey.nii:min=0.7", "[2 3]", "2 voxels with at least 0.7", ""},
		{"fine.nii:1", "[0 2]", "another grid", ""},
	} {
		spec := Spec{Data: []string{"a.nii", strings.Split(c.mask, ":")[0]}, Mask: c.mask}
		set, err := Open(t.Context(), spec)
		openedValues(t, set, err)
		says := func(texts []string, want string) bool {
			return strings.Contains(strings.Join(texts, "\n"), want) && (texts == nil) == (want == "")
		}
		if fmt.Sprint(set.Space.Voxels) != c.want || len(set.IDs) != 1 || !says(set.Omissions, c.note) || !says(set.Warnings, c.warning) {
			t.Errorf("%v: got %v, %q, %q", c, set.Space.Voxels, set.Omissions, set.Warnings)
		}
		if listing, err := ListImages(t.Context(), spec); err != nil || !slices.Equal(listing.Set.Warnings, set.Warnings) {
			t.Errorf("%v, for a cluster: got %v, %v", c, listing.Set, err)
		}
		ratio, err := Open(t.Context(), Spec{Data: []string{"a.nii"}, Reference: c.mask})
		if openedValues(t, ratio, err); fmt.Sprint(ratio.Space.Reference.Voxels) != c.want || !says(ratio.Warnings, c.warning) {
			t.Errorf("%v, as a reference region: got %v, %q", c, ratio.Space.Reference, ratio.Warnings)
		}
		block, err := Open(t.Context(), Spec{Blocks: []data.BlockInput{{Name: "pet", Data: []string{"a.nii"}, Mask: c.mask}}})
		if openedValues(t, block, err); fmt.Sprint(block.Space.Blocks[0].Space.Voxels) != c.want || !says(block.Warnings, c.warning) {
			t.Errorf("%v, of a block: got %q", c, block.Warnings)
		}
	}
	for mask, want := range map[string]string{
		"atlas.nii.gz:3,5": "has the label 5; choose among its 3 labels", "atlas.nii.gz:8-11": "the label 8-11", "atlas.nii.gz:0": "the label 0",
		"grey.nii:1": "give a threshold", "grey.nii:min=50": "largest value is 0.9", "empty.nii:1": "the mask is empty",
		"grey.nii:0.5": "after the colon", "grey.nii:": "after the colon", "grey.nii:min=nan": "after the colon", "atlas.nii.gz:7-3": "after the colon",
	} {
		if _, err := Open(t.Context(), Spec{Data: []string{"a.nii"}, Mask: mask}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", mask, err, want)
		}
	}
}
