package browsertest

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
	"example.org/sigspace/internal/oracle"
)

func TestTheViewerNamesThePeakAndTheCrosshair(t *testing.T) {
	t.Chdir(t.TempDir())
	writeScans(t, -4)
	// More regions than a byte can number, stored the other way round, and none at the far right.
	grid := data.NewGrid([3]int{16, 12, 9}, [3][4]float64{{4, 0, 0, -32}, {0, 4, 0, -24}, {0, 0, 4, -16}})
	labels, names := make([]float32, grid.Size()), "index,name\n"
	for v := range labels {
		at := grid.Place(v)
		labels[v] = float32(v + 1)
		names += fmt.Sprintf("%d,%s at %d_%d_%d\n", v+1, hostile, 4*at[0]-32, 4*at[1]-24, 4*at[2]-16)
	}
	var file bytes.Buffer
	oracle.Must(0, nifti.Write(&file, grid, labels))
	write(t, "atlas.nii", file.Bytes())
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
