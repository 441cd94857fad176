package librarytest

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/cluster"
	"example.org/sigspace/internal/format/nifti"
	"example.org/sigspace/internal/oracle"
)

var stepsGrid = data.NewGrid([3]int{24, 24, 18}, [3][4]float64{{2}, {0, 2}, {0, 0, 2}})

func writeStepsScan(t *testing.T, path string, volumes ...[]float32) {
	t.Helper()
	var content bytes.Buffer
	if err := nifti.Write(&content, stepsGrid, volumes...); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, content.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
}

// stepsScans writes simulated scans, two to a file but apart in the sheet, with
// background and, if asked, holes and voxels that only some scans have.
func stepsScans(t *testing.T, gaps bool) (masked, unmasked sigspace.Input) {
	t.Helper()
	const files = 10
	dir, random := t.TempDir(), oracle.Random(1)
	mask, rows := make([]float32, stepsGrid.Size()), make([]string, 2*files)
	for f := range files {
		var volumes [2][]float32
		for v := range volumes {
			age := 20 + 50*random.Float64()
			volumes[v] = make([]float32, len(mask))
			for j := range mask {
				if j%9 != 0 {
					mask[j], volumes[v][j] = float32(min(j%5, 1)), float32(100+random.NormFloat64()+float64(j%4)*age/50+float64(j%3*v))
				}
			}
			rows[v*files+f] = fmt.Sprintf("%d.nii,%d,%g,%s,%d,%g\n", f, v, age, []string{"control", "ill"}[v], f, random.Float64())
		}
		for j := 4000 + 50*f; gaps && j < 4100+60*f; j++ {
			volumes[f%2][j] = float32(math.NaN())
		}
		if f == 7 && gaps {
			volumes[0][9001], volumes[1][18] = float32(math.NaN()), 5
		} else {
			volumes[0][18], volumes[f%2][18] = float32(math.Inf(1)), float32(math.NaN())
		}
		writeStepsScan(t, filepath.Join(dir, fmt.Sprint(f, ".nii")), volumes[:]...)
	}
	unmasked.Samples = filepath.Join(dir, "scans.csv")
	masked = sigspace.Input{Samples: unmasked.Samples, Mask: filepath.Join(dir, "mask.nii")}
	writeStepsScan(t, masked.Mask, mask)
	if err := os.WriteFile(masked.Samples, []byte("file,volume,age,state,subject,dose\n"+strings.Join(rows, "")), 0o600); err != nil {
		t.Fatal(err)
	}
	return masked, unmasked
}

// runSteps runs every task of some steps, and names those that had work to do.
func runSteps(t *testing.T, work sigspace.Work, steps []string) (ran []string, last sigspace.TaskOutcome) {
	t.Helper()
	for _, step := range steps {
		for task := range work.Tasks(step) {
			var err error
			if last, err = work.Step(t.Context(), step, task); err != nil {
				t.Fatal(err)
			}
			if !last.Skipped {
				ran = append(ran, fmt.Sprint(step, "-", task))
			}
		}
	}
	return ran, last
}

func TestStepsEqualTheLocalRun(t *testing.T) {
	masked, unmasked := stepsScans(t, true)
	table := sigspace.Input{Data: []string{"testdata/simulated-genes.csv"}}
	spectra := sigspace.Input{Data: []string{"testdata/simulated-spectra.csv"}, Samples: "testdata/simulated-meats.csv"}
	ages := sigspace.Study{Target: "age", Group: "subject"}
	ratios := sigspace.Study{Target: "age", Group: "subject", Prep: "reference=" + writeRegion(t)}
	for name, job := range map[string]sigspace.Job{
		"reference":    {Input: ratios.Claim(masked), Fit: &sigspace.FitOptions{Study: ratios, Permutations: new(0)}},
		"quantile":     {Input: spectra, Fit: &sigspace.FitOptions{Study: sigspace.Study{Target: "fat", Prep: "baseline=2,quantile,emsc=1,pareto"}, Permutations: new(0)}},
		"continuous":   {Input: masked, Fit: &sigspace.FitOptions{Study: ages, Permutations: new(20), MapP: true}},
		"classes":      {Input: unmasked, Fit: &sigspace.FitOptions{Study: sigspace.Study{Target: "state", Group: "none"}, Model: sigspace.Logistic}},
		"confounds":    {Input: unmasked, Fit: &sigspace.FitOptions{Study: sigspace.Study{Target: "age", Group: "none", Confounds: "dose", Prep: "smooth=4,snv"}, Permutations: new(5)}},
		"scale":        {Input: masked, Fit: &sigspace.FitOptions{Study: sigspace.Study{Target: "age", Group: "subject", Prep: "scale"}, Permutations: new(20), MapP: true}},
		"scaled pca":   {Input: unmasked, PCA: &sigspace.PCAOptions{Study: sigspace.Study{Prep: "centre,impute=min,scale"}, Components: 2}},
		"msc":          {Input: spectra, Fit: &sigspace.FitOptions{Study: sigspace.Study{Target: "fat", Prep: "msc"}, Permutations: new(5)}},
		"top":          {Input: masked, Fit: &sigspace.FitOptions{Study: sigspace.Study{Target: "age", Group: "subject", Prep: "snv,top=20"}, Permutations: new(5)}},
		"kernel":       {Input: masked, Fit: &sigspace.FitOptions{Study: ages, Model: sigspace.Kernel}},
		"pls":          {Input: masked, Fit: &sigspace.FitOptions{Study: ages, Model: sigspace.PLS}},
		"auto":         {Input: masked, Fit: &sigspace.FitOptions{Study: ages, Model: sigspace.Auto}},
		"no decay":     {Input: masked, Fit: &sigspace.FitOptions{Study: ages, Decay: new(0.0), Permutations: new(0)}},
		"spectra":      {Input: spectra, Fit: &sigspace.FitOptions{Study: sigspace.Study{Target: "fat"}, Model: sigspace.Auto}},
		"ssm":          {Input: masked, PCA: &sigspace.PCAOptions{Study: sigspace.Study{Target: "state", Group: "none"}, SSM: true}},
		"ssm whole":    {Input: unmasked, PCA: &sigspace.PCAOptions{SSM: true, Components: 3}},
		"lone feature": {Input: leakyTable(t), Fit: &sigspace.FitOptions{Study: sigspace.Study{Target: "y"}, Permutations: new(0)}},
		"table":        {Input: table, PCA: &sigspace.PCAOptions{Components: 2}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			job.Shards, job.Out = 3, filepath.Join(dir, "steps")
			_, got := runSteps(t, oracle.Must(job.Plan(t.Context(), filepath.Join(dir, "work"))), cluster.Steps)
			set := oracle.Must(sigspace.Open(t.Context(), job.Input))
			defer set.Close()
			var local *sigspace.Result
			if job.Fit != nil {
				local = oracle.Must(sigspace.Fit(t.Context(), set, *job.Fit))
			} else {
				local = oracle.Must(sigspace.PCA(t.Context(), set, *job.PCA))
			}
			if err := local.Save(t.Context(), filepath.Join(dir, "local"), sigspace.SaveOptions{NoReport: true}); err != nil {
				t.Fatal(err)
			}
			if named := strings.Contains(fmt.Sprint(got.Summary.Notes), "--exclude g17"); named != (name == "lone feature") {
				t.Errorf("the notes are %q", got.Summary.Notes)
			}
			if !reflect.DeepEqual(got.Summary.Notes, local.Summary.Notes) {
				t.Errorf("the notes are %q, want %q", got.Summary.Notes, local.Summary.Notes)
			}
			for _, path := range oracle.Must(filepath.Glob(filepath.Join(dir, "local", "[a-z]*"))) {
				sameResultFile(t, filepath.Join(job.Out, filepath.Base(path)), path)
			}
		})
	}
}

func TestBadShardsAreRefusedAndOnlyTheyAreRedone(t *testing.T) {
	_, input := stepsScans(t, true)
	dir, beforeFinish := t.TempDir(), cluster.Steps[:len(cluster.Steps)-1]
	job := sigspace.Job{Input: input, PCA: &sigspace.PCAOptions{Components: 2}, Shards: 3, Out: filepath.Join(dir, "out")}
	work := oracle.Must(job.Plan(t.Context(), filepath.Join(dir, "work")))
	runSteps(t, work, beforeFinish)
	another := job
	another.PCA = &sigspace.PCAOptions{Components: 3}
	other := oracle.Must(another.Plan(t.Context(), filepath.Join(dir, "other")))
	runSteps(t, other, beforeFinish)
	content := func(w sigspace.Work, name string) []byte {
		return oracle.Must(os.ReadFile(filepath.Join(w.Path, name+".shard")))
	}
	flipped := func(name string) []byte {
		b := content(work, name)
		b[100] ^= 1
		return b
	}
	for _, c := range []struct {
		shard, want string
		content     []byte
	}{
		{"gram-1", "is missing", nil},
		{"gram-1", "repeats task 0", content(work, "gram-0")},
		{"gram-1", "belongs to another plan", content(other, "gram-1")},
		{"read-2", "is damaged", content(work, "read-2")[:5000]},
		{"read-0", "is damaged", flipped("read-0")},
		{"features-0", "is damaged", flipped("features-0")},
		{"learn-0", "is damaged", flipped("learn-0")},
		{"project-2", "is damaged", flipped("project-2")},
	} {
		path := filepath.Join(work.Path, c.shard+".shard")
		err := os.Remove(path)
		if c.content != nil {
			err = os.WriteFile(path, c.content, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		next, last := cluster.Finish, ""
		if c.shard == "read-0" { // whose values only the tasks that multiply read
			next, last = cluster.Project, filepath.Join(work.Path, "project-0.shard")
			_ = os.Remove(last)
		}
		if _, err := work.Step(t.Context(), next, 0); err == nil || !strings.Contains(err.Error(), c.shard+".shard: "+c.want) {
			t.Errorf("%s %s, but the error is %v", c.shard, c.want, err)
		}
		want := []string{c.shard}
		if last != "" {
			want = append(want, "project-0")
		}
		if ran, _ := runSteps(t, oracle.Must(job.Plan(t.Context(), work.Path)), beforeFinish); !slices.Equal(ran, want) {
			t.Errorf("after %s %s, the tasks %v ran", c.shard, c.want, ran)
		}
	}
}

func TestARerunNoticesChanges(t *testing.T) {
	input, _ := stepsScans(t, true)
	dir := t.TempDir()
	job := sigspace.Job{Input: input, PCA: &sigspace.PCAOptions{Components: 2}, Shards: 2, Out: filepath.Join(dir, "out")}
	rerun := func(steps []string, want string) sigspace.Work {
		t.Helper()
		work := oracle.Must(job.Plan(t.Context(), filepath.Join(dir, "work")))
		if ran, _ := runSteps(t, work, steps); strings.Join(ran, " ") != want {
			t.Errorf("the tasks %v ran, want %s", ran, want)
		}
		return work
	}
	rerun(cluster.Steps[:4], "read-0 read-1 features-0 prepare-0 prepare-1 gram-0 gram-1")
	job.Save.Force = true
	rerun(cluster.Steps[:4], "")
	flat := slices.Repeat([]float32{100}, stepsGrid.Size())
	writeStepsScan(t, filepath.Join(filepath.Dir(input.Samples), "9.nii"), flat, flat, flat)
	work := rerun(cluster.Steps[:3], "read-1 features-0 prepare-0 prepare-1")
	if _, err := work.Step(t.Context(), cluster.Learn, 0); err == nil || !strings.Contains(err.Error(), "was made from other shards") {
		t.Errorf("with stale Gram shards the error is %v", err)
	}
	job.PCA.SSM = true
	rerun(cluster.Steps[:1], "read-0 read-1")
}

func TestFinishTakesItsMapsFromTheShards(t *testing.T) {
	input, _ := stepsScans(t, false) // features with gaps are read again
	dir := t.TempDir()
	job := sigspace.Job{Input: input, Fit: &sigspace.FitOptions{Study: sigspace.Study{Target: "age", Group: "subject"}}, Shards: 2, Out: filepath.Join(dir, "out")}
	work, last := oracle.Must(job.Plan(t.Context(), filepath.Join(dir, "work"))), len(cluster.Steps)-1
	runSteps(t, work, cluster.Steps[:last])
	// To read any value now is an error.
	path := filepath.Join(work.Path, "read-0.shard")
	content := oracle.Must(os.ReadFile(path))
	content[0] ^= 1
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, done := runSteps(t, work, cluster.Steps[last:]); done.Summary.Maps["reproducibility"] == nil {
		t.Errorf("the maps are %v", done.Summary.Maps)
	}
}

func TestStepsValidateOnce(t *testing.T) {
	input, _ := stepsScans(t, false)
	dir, validations := t.TempDir(), 0
	job := sigspace.Job{Input: input, Fit: &sigspace.FitOptions{Study: sigspace.Study{Target: "age", Group: "subject"}}, Shards: 1, Out: filepath.Join(dir, "out")}
	work := oracle.Must(job.Plan(t.Context(), filepath.Join(dir, "work")))
	ctx := sigspace.WithProgress(t.Context(), func(stage string, done, _ int) {
		if stage == "Validating" && done == 0 {
			validations++
		}
	})
	for _, step := range cluster.Steps {
		oracle.Must(work.Step(ctx, step, 0))
	}
	if validations != 1 {
		t.Errorf("the steps validated %d times", validations)
	}
}
