package browsertest

import (
	"fmt"
	"strings"
	"testing"

	"example.org/sigspace/data"
)

func TestTheViewerNamesThePeakAndTheCrosshair(t *testing.T) {
	t.Chdir(t.TempDir())
	writeScans(t, -4)
	// More regions than a byte can number, stored the other way round, and none at the far right.
	grid := data.NewGrid([3]int{16, 12, 9}, [3][4]float64{{4, 0, 0, -32}, {0, 4, 0, -24}, {0, 0, 4, -16}})
	label, names := 0.0, "index,name\n"
	writeScan(t, "atlas.nii", grid, func(at [3]int) float64 {
		label++
		names += fmt.Sprintf("%g,%s at %d_%d_%d\n", label, hostile, 4*at[0]-32, 4*at[1]-24, 4*at[2]-16)
		return label
	})
	write(t, "names.csv", []byte(names))
	sigspace(t, "fit", "--samples", "samples.csv", "--target", "y", "--atlas", "atlas.nii", "--atlas-names", "names.csv", "--out", "r")
	b := open(t, absolute("r/report.html"))
	if under, peak := b.text(".reading"), b.text(".viewer td:last-child"); peak != hostile+" at -20_0_0" || !strings.HasSuffix(under, " in "+peak) {
		t.Errorf("the crosshair is in %q, and the first peak in %q", under, peak)
	}
	b.click(b.place(`.plane[data-axes="01"]`, 0.99, 0.01))
	if under := b.text(".reading"); !strings.HasSuffix(under, " in no region") {
		t.Errorf("after a click at the right front: %q", under)
	}
}
