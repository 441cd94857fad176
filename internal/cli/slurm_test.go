package cli_test

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
	"example.org/sigspace/internal/oracle"
)

// The test binary is also the program that Slurm runs. The task that SIGSPACE_TEST_STALL
// names writes its id to the file that SIGSPACE_TEST_STALLED names, and waits until that is gone.
func init() {
	task := os.Getenv("SLURM_ARRAY_TASK_ID")
	if os.Getenv("SIGSPACE_TEST_STALL") != os.Getenv("SLURM_JOB_NAME")+" "+task {
		return
	}
	path := os.Getenv("SIGSPACE_TEST_STALLED")
	for err := os.WriteFile(path, []byte(os.Getenv("SLURM_ARRAY_JOB_ID")+"_"+task), 0o600); err == nil; _, err = os.Stat(path) {
		time.Sleep(20 * time.Millisecond)
	}
}

// lab is a folder of simulated scans.
type lab struct {
	*testing.T
	dir string
}

func newLab(t *testing.T) lab {
	l, grid := lab{t, filepath.Join(t.TempDir(), `Ann's "new" scans`)}, data.NewGrid([3]int{24, 22, 20}, [3][4]float64{{2}, {0, 2}, {0, 0, 2}})
	errs, sheet := []error{os.Mkdir(l.dir, 0o700)}, "file,dose\n"
	for i, noise := range oracle.Noise(oracle.Random(1), 24, grid.Size()) {
		name, dose, volume := fmt.Sprintf("scan %d.nii.gz", i), math.Sin(float64(i)), make([]float32, grid.Size())
		for j := 500; j < len(volume); j++ { // the rest is background
			volume[j] = float32(100 + noise[j] + dose*math.Cos(float64(j)))
		}
		var file bytes.Buffer
		packer := gzip.NewWriter(&file)
		errs = append(errs, nifti.Write(packer, grid, volume), packer.Close(), os.WriteFile(filepath.Join(l.dir, name), file.Bytes(), 0o600))
		sheet += fmt.Sprintf("%s,%g\n", name, dose)
	}
	if err := errors.Join(append(errs, os.WriteFile(filepath.Join(l.dir, "samples.csv"), []byte(sheet), 0o600))...); err != nil {
		t.Fatal(err)
	}
	return l
}

func (l lab) command(line string) *exec.Cmd {
	command := exec.CommandContext(l.Context(), "sigspace", append(strings.Fields(line), "--samples", "samples.csv")...)
	command.Dir, command.Stderr = l.dir, l.Output()
	return command
}

func (l lab) run(line string) []byte {
	output, err := l.command(line).Output()
	if err != nil {
		l.Fatalf("%s: %v", line, err)
	}
	return output
}

// interfere runs a command, and calls act while the given task of it is running.
func (l lab) interfere(line, task string, act func(id string) (release bool)) error {
	command, stalled, done := l.command(line), filepath.Join(l.TempDir(), "stalled"), make(chan error, 1)
	command.Env = append(command.Environ(), "SIGSPACE_TEST_STALL=sigspace-"+task, "SIGSPACE_TEST_STALLED="+stalled)
	go func() { done <- command.Run() }()
	for len(done) == 0 {
		if id, _ := os.ReadFile(stalled); len(id) > 0 {
			if act(string(id)) {
				return errors.Join(os.Remove(stalled), <-done)
			}
			return <-done
		}
		time.Sleep(20 * time.Millisecond)
	}
	l.Fatalf("%s ended before task %s: %v", line, task, <-done)
	return nil
}

func (l lab) sameText(name string, got, want []byte) {
	if err := oracle.SameText(got, want); err != nil {
		l.Fatalf("%s: %v", name, err)
	}
}

// voxels reads a compressed float32 NIfTI-1 image.
func voxels(file []byte) (values []float64) {
	const header = 352
	content := oracle.Must(io.ReadAll(oracle.Must(gzip.NewReader(bytes.NewReader(file)))))
	for at := header; at < len(content); at += 4 {
		values = append(values, float64(math.Float32frombits(binary.LittleEndian.Uint32(content[at:]))))
	}
	return values
}

// equalsLocal compares a result's tables, maps and predictions with those of the result "local".
func (l lab) equalsLocal(out string) {
	for _, entry := range oracle.Must(os.ReadDir(filepath.Join(l.dir, "local"))) {
		name := entry.Name()
		got, want := oracle.Must(os.ReadFile(filepath.Join(l.dir, out, name))), oracle.Must(os.ReadFile(filepath.Join(l.dir, "local", name)))
		switch filepath.Ext(name) {
		case ".gz":
			oracle.Near(l, name, voxels(got), voxels(want), 1e-6)
		case ".csv", ".json":
			l.sameText(name, got, want)
		}
	}
	l.sameText("predict", l.run("predict "+out), l.run("predict local"))
	if _, err := os.Stat(filepath.Join(l.dir, out+".work")); err == nil {
		l.Errorf("%s.work was left behind", out)
	}
}

// shards gives the time at which each shard of a result's work folder was written.
func (l lab) shards(out string) map[string]time.Time {
	written := map[string]time.Time{}
	for _, entry := range oracle.Must(os.ReadDir(filepath.Join(l.dir, out+".work"))) {
		if filepath.Ext(entry.Name()) == ".shard" {
			written[entry.Name()] = oracle.Must(entry.Info()).ModTime()
		}
	}
	return written
}

// killAndResume cancels one running task, and then gives the same command again.
func (l lab) killAndResume(line, out, task string) {
	err := l.interfere(line, task, func(id string) bool {
		if output, err := exec.CommandContext(l.Context(), "scancel", id).CombinedOutput(); err != nil {
			l.Fatalf("scancel: %v: %s", err, output)
		}
		return false
	})
	if _, absent := os.Stat(filepath.Join(l.dir, out)); err == nil || absent == nil {
		l.Fatalf("with a task killed, the error is %v; want one, and no result", err)
	}
	before := l.shards(out)
	err = l.interfere(line, "finish 0", func(string) bool {
		after := l.shards(out)
		for name, written := range before {
			if !after[name].Equal(written) {
				l.Errorf("%s was made again", name)
			}
		}
		return true
	})
	if err != nil || len(before) == 0 {
		l.Fatalf("the rerun from %d shards: %v", len(before), err)
	}
}

func TestSlurmEqualsLocalEvenAfterATaskIsKilled(t *testing.T) {
	if os.Getenv("SIGSPACE_SLURM") == "" {
		t.Skip("there is no cluster; run this under .ci/slurm")
	}
	for name, c := range map[string]struct{ analysis, victim string }{
		"fit":   {"fit --target dose --permutations 50", "gram 1"},
		"scale": {"fit --target dose --prep scale --permutations 50", "gram 2"},
		"pca":   {"pca --components 3 --ssm", "read 2"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l, onSlurm := newLab(t), c.analysis+" --slurm --shards 3 --out "
			l.run(c.analysis + " --out local")
			l.run(onSlurm + "whole")
			l.equalsLocal("whole")
			l.killAndResume(onSlurm+"resumed", "resumed", c.victim)
			l.equalsLocal("resumed")
		})
	}
}
