package librarytest

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
	"example.org/sigspace/internal/oracle"
)

func TestOutsideTheMaskPIs1AndWeightsAre0(t *testing.T) {
	const voxels, masked = 60, 40
	s, dir := simulate(1, 30, voxels, 3), t.TempDir()
	grid := data.NewGrid([3]int{5, 4, 3}, [3][4]float64{{2, 0, 0, 0}, {0, 2, 0, 0}, {0, 0, 2, 0}})
	write := func(name string, values []float64) string {
		volume := make([]float32, voxels)
		for v, value := range values {
			volume[v] = float32(value)
		}
		file := oracle.Must(os.Create(filepath.Join(dir, name)))
		defer file.Close()
		if err := nifti.Write(file, grid, volume); err != nil {
			t.Fatal(err)
		}
		return file.Name()
	}
	sheet := "file,class\n"
	for i, row := range s.x {
		sheet += filepath.Base(write("scan"+strconv.Itoa(i)+".nii", row)) + "," + s.class[i] + "\n"
	}
	input := sigspace.Input{Samples: filepath.Join(dir, "scans.csv"), Mask: write("mask.nii", slices.Repeat([]float64{1}, masked))}
	if err := os.WriteFile(input.Samples, []byte(sheet), 0o600); err != nil {
		t.Fatal(err)
	}
	set := oracle.Must(sigspace.Open(t.Context(), input))
	defer set.Close()
	result := oracle.Must(sigspace.Fit(t.Context(), set, sigspace.FitOptions{Study: sigspace.Study{Target: "class"}, MapP: true}))
	saved, everywhere := save(t, result, false), write("all.nii", slices.Repeat([]float64{1}, voxels))

	for stem, background := range map[string]float64{"p_corrected": 1, "weights": 0} {
		written := oracle.Must(sigspace.Open(t.Context(), sigspace.Input{Data: []string{filepath.Join(saved, stem+".nii.gz")}, Mask: everywhere}))
		defer written.Close()
		var block data.Block
		if err := written.Source.Read(&block, data.Span{Hi: 1}, data.Span{Hi: voxels}); err != nil {
			t.Fatal(err)
		}
		got := make([]float64, voxels)
		block.Row(got, 0)
		oracle.Near(t, stem+" in the mask", got[:masked], result.Maps[stem].Values.Row(0), 1e-6)
		if result.Maps[stem].Background != background || !slices.Equal(got[masked:], slices.Repeat([]float64{background}, voxels-masked)) {
			t.Errorf("%s has the background %g, and outside the mask %v", stem, result.Maps[stem].Background, got[masked:])
		}
	}
}

func TestNoPreparationLeavesAPOf0(t *testing.T) {
	s := simulate(2, 30, 40, 3)
	for _, row := range s.x {
		row[10], row[11] = 7, math.NaN()
	}
	for steps, features := range map[string]int{"": 40, "top=3": 40, "scale,top=3": 40, "range=1:20": 20, "range=1:20,top=3": 20} {
		result := s.fit(t, sigspace.FitOptions{Study: sigspace.Study{Target: "y", Prep: steps}, MapP: true, Permutations: new(39)})
		p := result.Maps["p_corrected"].Values.Row(0)
		if len(p) != features || !(slices.Min(p) > 0) || p[10] != 1 || p[11] != 1 {
			t.Errorf("--prep %q gives %v", steps, p)
		}
		var page strings.Builder
		if err := result.WriteReport(&page, ""); err != nil || strings.Contains(page.String(), "Inf<") {
			t.Errorf("--prep %q: the report fails (%v), or shows an infinite −log p", steps, err)
		}
	}
}
