package librarytest

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/cluster"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
)

// writeSurfaces simulates 24 samples of 40 values, and returns the extension of their files. The first value is 0 in
// all, and the second in all but the last sample, which is in a sheet of its own. The target shows in the sixth.
func writeSurfaces(t *testing.T, brain *data.Brain) string {
	const samples, size = 24, 40
	file := geometry.Of(&data.Space{Kind: data.Surface, Features: size, Brain: brain, Voxels: data.WholeSurface("", "", size).Structures[0].Indices}).MapFiles()[0]
	sheets, files := map[bool]string{false: "file,y\n", true: "file,y\n"}, map[string][]byte{}
	for i, values := range oracle.Noise(oracle.Random(1), samples, size) {
		last, name := i == samples-1, fmt.Sprint("lh.", i, file.Extension)
		if values[0], values[5] = 0, values[5]+float64(i); !last {
			values[1] = 0
		}
		var content bytes.Buffer
		if err := file.Write(&content, data.Maps{Values: linalg.Wrap(1, size, values)}); err != nil {
			t.Fatal(err)
		}
		files[name], sheets[last] = content.Bytes(), sheets[last]+fmt.Sprintf("%s,%d\n", name, i)
	}
	files["old.csv"], files["new.csv"] = []byte(sheets[false]), []byte(sheets[true])
	for name, content := range files {
		if err := os.WriteFile(name, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return file.Extension
}

func TestSurfacesFromFilesToMapsAndNewSamples(t *testing.T) {
	overlay, dense, parcellated := data.WholeSurface(data.FreeSurfer, data.LeftCortex, 40), data.WholeSurface(data.CIFTI, data.LeftCortex, 37), data.WholeSurface(data.CIFTI, data.LeftCortex, 40)
	overlay.Grid = data.NewGrid([3]int{40, 1, 1}, stepsGrid.Affine)
	dense.Grid, dense.Structures = stepsGrid, append(dense.Structures, data.Structure{Name: "BRAIN_STEM", Indices: []int32{900, 30, 31}})
	for p := range 40 {
		parcellated.Parcels, parcellated.Structures[0].Parcel = append(parcellated.Parcels, fmt.Sprint("area ", p)), append(parcellated.Structures[0].Parcel, int32(p))
	}
	for extension, brain := range map[string]*data.Brain{".func.gii": data.WholeSurface(data.GIFTI, data.LeftCortex, 40), ".mgz": overlay, ".dscalar.nii": dense, ".pscalar.nii": parcellated} {
		t.Run(extension, func(t *testing.T) {
			t.Chdir(t.TempDir())
			if got := writeSurfaces(t, brain); got != extension {
				t.Fatalf("maps go to %s", got)
			}
			ctx, options := t.Context(), sigspace.FitOptions{Study: sigspace.Study{Target: "y"}, Permutations: new(0)}
			job := sigspace.Job{Input: sigspace.Input{Samples: "old.csv"}, Fit: &options, Shards: 2, Out: "result"}
			runSteps(t, oracle.Must(job.Plan(ctx, "work")), cluster.Steps)
			set := oracle.Must(sigspace.Open(ctx, job.Input))
			local := oracle.Must(sigspace.Fit(ctx, set, options))

			written := oracle.Must(sigspace.Open(ctx, sigspace.Input{Data: []string{"result/weights" + extension}}))
			var block data.Block
			if err := written.Source.Read(&block, data.Span{Hi: 1}, data.Span{Hi: 40}); err != nil || !written.Space.Brain.Same(brain) {
				t.Fatalf("the weights are of %+v: %v", written.Space.Brain, err)
			}
			weights := make([]float64, 40)
			block.Row(weights, 0)
			oracle.Near(t, "weights", weights, append([]float64{0, 0}, local.Maps["weights"].Values.Row(0)...), 1e-6)
			page := string(oracle.Must(os.ReadFile("result/report.html")))
			if slices.Max(weights) != weights[5] || !strings.Contains(page, ">"+geometry.Of(set.Space).Label(3)+"<") || !strings.Contains(page, "--mesh FILE") || !strings.Contains(page, "All 38 features") || strings.Contains(page, "Subcortical maps") != brain.HasVoxels() {
				t.Error("the strongest feature, the voxels or the way to a picture is missing")
			}

			model, fresh := oracle.Must(sigspace.Load("result")), sigspace.Input{Samples: "new.csv"}
			sample := oracle.Must(model.Open(ctx, fresh))
			got, want := oracle.Must(model.Predict(ctx, sample, sigspace.PredictOptions{}))[0], oracle.Must(local.Model.Predict(ctx, sample, sigspace.PredictOptions{}))[0]
			oracle.Near(t, "prediction and distance", []float64{got.Number, got.Novelty.Distance}, []float64{want.Number, want.Novelty.Distance}, 1e-6)
			if all := oracle.Must(model.OpenWith(ctx, fresh, "")); len(all.IDs) != 24 || all.Space.Features != 39 {
				t.Errorf("adding gives %d samples of %d features", len(all.IDs), all.Space.Features)
			}
		})
	}
}
