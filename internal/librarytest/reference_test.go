package librarytest

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
	"example.org/sigspace/internal/oracle"
)

// inRegion describes a reference region that lies partly outside the mask of stepsScans, and has some of their gaps.
func inRegion(voxel int) bool { return voxel >= 3900 && voxel < 4300 && voxel%9 != 0 }

func writeRegion(t *testing.T) string {
	region, path := make([]float32, stepsGrid.Size()), filepath.Join(t.TempDir(), "Pons.nii")
	for voxel := range region {
		if inRegion(voxel) {
			region[voxel] = 1
		}
	}
	writeStepsScan(t, path, region)
	return path
}

func rowsOf(set *sigspace.Set) [][]float64 {
	samples, features := set.Source.Dims()
	var block data.Block
	oracle.Must(0, set.Source.Read(&block, data.Span{Hi: samples}, data.Span{Hi: features}))
	rows := make([][]float64, samples)
	for i := range rows {
		rows[i] = make([]float64, features)
		block.Row(rows[i], i)
	}
	return rows
}

func TestReferenceDividesByTheMeanOfARegionOutsideTheMask(t *testing.T) {
	masked, unmasked := stepsScans(t, false)
	region := writeRegion(t)
	study := sigspace.Study{Target: "age", Group: "subject", Prep: "Reference=" + region}
	whole, plain := oracle.Must(sigspace.Open(t.Context(), unmasked)), oracle.Must(sigspace.Open(t.Context(), masked))
	set := oracle.Must(sigspace.Open(t.Context(), study.Claim(masked)))
	got, want := rowsOf(oracle.Must(sigspace.Prepare(t.Context(), set, study.Prep))), rowsOf(plain)
	for i, row := range rowsOf(whole) {
		sum, count := 0.0, 0.0
		for j, voxel := range whole.Space.Voxels {
			if inRegion(int(voxel)) {
				sum, count = sum+row[j], count+1
			}
		}
		for j := range want[i] {
			want[i][j] /= sum / count
		}
		oracle.Near(t, "ratios", got[i], want[i], 1e-12)
	}
	if _, err := sigspace.Prepare(t.Context(), plain, study.Prep); !strings.Contains(fmt.Sprint(err), "Study.Claim") {
		t.Errorf("images that were read without the region: %v", err)
	}

	result := oracle.Must(sigspace.Fit(t.Context(), set, quickly(study)))
	if !slices.Equal(result.Space.Voxels, plain.Space.Voxels) {
		t.Error("the maps are not those of the mask")
	}
	model := oracle.Must(sigspace.Load(save(t, result, false)))
	oracle.Must(0, os.Remove(region))
	var answers []float64
	for _, p := range oracle.Must(model.Predict(t.Context(), oracle.Must(model.Open(t.Context(), masked)), sigspace.PredictOptions{})) {
		answers = append(answers, p.Number)
	}
	oracle.Near(t, "predictions without the region's file", answers, predicted(result.TrainingFit), 1e-6)

	t.Run("ONNX", func(t *testing.T) {
		rows := rowsOf(set)[:4]
		for j, voxel := range set.Space.Voxels {
			if inRegion(int(voxel)) {
				rows[0][j] = 0
			}
			if set.Space.Reference.Added(voxel) || inRegion(int(voxel)) && voxel > 4100 {
				rows[1][j] = math.NaN()
			}
		}
		rows[2][slices.Index(set.Space.Voxels, 3905)] = math.NaN()
		if refused := startONNX(t).agrees(t, model, rows); refused != 2 {
			t.Errorf("%d samples were refused, want 2", refused)
		}
	})
}

func TestAReferenceRegionOnAnotherGrid(t *testing.T) {
	in, _ := stepsScans(t, false)
	open := func(origin float64) (*sigspace.Set, error) {
		var content bytes.Buffer
		grid, path := data.NewGrid([3]int{4, 4, 4}, [3][4]float64{{1, 0, 0, origin}, {0, 1, 0, 10}, {0, 0, 1, 10}}), filepath.Join(t.TempDir(), "fine.nii")
		oracle.Must(0, nifti.Write(&content, grid, slices.Repeat([]float32{1}, 64)))
		oracle.Must(0, os.WriteFile(path, content.Bytes(), 0o600))
		return sigspace.Open(t.Context(), sigspace.Study{Prep: "reference=" + path}.Claim(in))
	}
	if _, err := open(10); !strings.Contains(fmt.Sprint(err), "--resample") {
		t.Errorf("without --resample: %v", err)
	}
	in.Resample = true
	if voxels := oracle.Must(open(10)).Space.Reference.Voxels; len(voxels) != 8 || stepsGrid.Place(int(voxels[0])) != [3]int{5, 5, 5} {
		t.Errorf("the region has the voxels %v", voxels)
	}
	if _, err := open(500); !strings.Contains(fmt.Sprint(err), "no voxel on the grid") {
		t.Errorf("a region beside the scans: %v", err)
	}
}
