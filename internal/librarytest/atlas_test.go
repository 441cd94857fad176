package librarytest

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/cluster"
	"example.org/sigspace/internal/oracle"
)

// labelAt gives regions of unequal size. Age shows most in the scans of stepsScans at label 4, the smallest.
func labelAt(voxel int) int {
	if voxel%4 == 3 && voxel > 5000 {
		return 0
	}
	return 1 + voxel%4
}

func TestThePatternByRegionAfterAStepThatDropsFeatures(t *testing.T) {
	input, _ := stepsScans(t, true)
	dir, labels := t.TempDir(), make([]float32, stepsGrid.Size())
	for voxel := range labels {
		labels[voxel] = float32(labelAt(voxel))
	}
	path := filepath.Join(dir, "atlas.nii")
	writeStepsScan(t, path, labels)
	options := sigspace.FitOptions{Study: sigspace.Study{Target: "age", Group: "subject", Prep: "reference=" + path + ":1"}, Permutations: new(40), MapP: true, Brief: true}
	set := oracle.Must(sigspace.Open(t.Context(), options.Claim(input)))
	plain := oracle.Must(sigspace.Fit(t.Context(), set, options))
	if _, err := plain.WithAtlas(oracle.Must(sigspace.OpenAtlas(t.Context(), []string{path}, "", set.Space))); !strings.Contains(fmt.Sprint(err), "result's Space") {
		t.Errorf("an atlas of the set's space: got %v", err)
	}
	result := oracle.Must(plain.WithAtlas(oracle.Must(sigspace.OpenAtlas(t.Context(), []string{path}, "", plain.Space))))

	var count, sum, squares, significant [6]float64 // by label, and then of all
	for j, value := range result.Maps["pattern"].Values.Row(0) {
		for _, k := range []int{labelAt(int(result.Space.Voxels[j])), 5} {
			count[k], sum[k], squares[k] = count[k]+1, sum[k]+value, squares[k]+value*value
			if result.Maps["p_corrected"].Values.At(0, j) <= 0.05 {
				significant[k]++
			}
		}
	}
	if len(result.Regions) != 4 || result.Regions[0].Region != "4" || significant[5] == 0 || plain.Regions != nil {
		t.Fatalf("got %+v, and %v significant", result.Regions, significant)
	}
	for _, got := range result.Regions {
		k := int(got.Region[0] - '0')
		rms := math.Sqrt(squares[k] / count[k])
		oracle.Near(t, got.Region, []float64{float64(got.Features), got.Mean, got.RMS, got.Strength, float64(*got.Significant)},
			[]float64{count[k], sum[k] / count[k], rms, rms / math.Sqrt(squares[5]/count[5]), significant[k]}, 1e-12)
	}

	oracle.Must(0, result.Save(t.Context(), filepath.Join(dir, "local"), sigspace.SaveOptions{}))
	peaks := strings.Split(strings.TrimSpace(string(oracle.Must(os.ReadFile(filepath.Join(dir, "local", "peaks.csv"))))), "\n")
	for _, line := range peaks[1:] {
		var x, y, z int
		region, rest, _ := strings.Cut(line, ",")
		oracle.Must(fmt.Sscanf(rest, "%d,%d,%d,", &x, &y, &z))
		if want := strings.TrimPrefix(fmt.Sprint(labelAt(x/2+24*(y/2+24*z/2))), "0"); region != want {
			t.Errorf("the peak %s lies in %q", line, want)
		}
	}
	if peaks[0] != "region,x,y,z,value,p_corrected,kind,map" || len(peaks) != 41 {
		t.Errorf("got %q", peaks)
	}

	job := sigspace.Job{Input: input, Fit: &options, Shards: 2, Out: filepath.Join(dir, "steps"), Atlas: []string{path}}
	_, last := runSteps(t, oracle.Must(job.Plan(t.Context(), filepath.Join(dir, "work"))), cluster.Steps)
	if !slices.Equal(last.Summary.Notes, result.Summary.Notes) {
		t.Errorf("in steps the notes are %q, and else %q", last.Summary.Notes, result.Summary.Notes)
	}
	for _, name := range []string{"peaks.csv", "pattern_by_region.csv"} {
		sameResultFile(t, filepath.Join(job.Out, name), filepath.Join(dir, "local", name))
	}
	job.Atlas, job.Out = []string{input.Samples}, filepath.Join(dir, "other")
	if _, err := job.Plan(t.Context(), filepath.Join(dir, "work")); !strings.Contains(fmt.Sprint(err), "give a label image") {
		t.Errorf("a plan with a wrong atlas: got %v", err)
	}
}

func TestFeaturesThatAreLeftOutDoNotWeakenARegion(t *testing.T) {
	random, rows, y := oracle.Random(1), make([][]float64, 12), make([]float64, 12)
	for i := range rows {
		y[i] = random.NormFloat64()
		rows[i] = []float64{y[i] + random.NormFloat64(), math.NaN(), random.NormFloat64()}
	}
	plain := oracle.Must(sigspace.Fit(t.Context(), oracle.Must(sigspace.FromRows(rows, sigspace.NewColumn("y", y))), quickly(sigspace.Study{Target: "y"})))
	atlas := &sigspace.Atlas{Regions: []data.Region{{Name: "all", Features: []int{0, 1, 2}}, {Name: "gap", Features: []int{1}}}}
	if got := oracle.Must(plain.WithAtlas(atlas)).Regions; len(got) != 1 || got[0].Features != 2 || got[0].Strength != 1 || got[0].Significant != nil {
		t.Errorf("got %+v", got)
	}
}

func TestAFitWarnsOfAnAtlasAsItsMask(t *testing.T) {
	input, _ := stepsScans(t, false)
	dir, labels := t.TempDir(), make([]float32, stepsGrid.Size())
	for voxel := range 900 {
		labels[voxel] = float32(labelAt(voxel))
	}
	input.Mask = filepath.Join(dir, "atlas.nii")
	writeStepsScan(t, input.Mask, labels)
	options := quickly(sigspace.Study{Target: "age", Group: "subject", Prep: "snv"})
	local := oracle.Must(sigspace.Fit(t.Context(), oracle.Must(sigspace.Open(t.Context(), input)), options))
	job := sigspace.Job{Input: input, Fit: &options, Shards: 1, Out: filepath.Join(dir, "steps")}
	_, last := runSteps(t, oracle.Must(job.Plan(t.Context(), filepath.Join(dir, "work"))), cluster.Steps)
	for _, s := range []sigspace.Summary{local.Summary, *last.Summary} {
		if !strings.Contains(fmt.Sprint(s.Warnings), "looks like an atlas") || !strings.Contains(fmt.Sprint(s.Notes), "4 labels from 1 to 4") {
			t.Errorf("got %q and %q", s.Warnings, s.Notes)
		}
	}
}
