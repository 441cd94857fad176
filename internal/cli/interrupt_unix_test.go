//go:build unix

package cli_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.org/sigspace/internal/oracle"
)

func TestCtrlCLeavesNothingBehind(t *testing.T) {
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), "sigspace", "demo", "--threads", "1")
	command.Dir, command.Stderr = t.TempDir(), &stderr
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	done := make(chan error, 1)
	go func() { done <- command.Wait() }()
	// The hidden folder appears as the work starts.
	for len(oracle.Must(os.ReadDir(command.Dir))) == 0 && len(done) == 0 {
		time.Sleep(time.Millisecond)
	}
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	err := <-done
	if left := oracle.Must(os.ReadDir(command.Dir)); command.ProcessState.ExitCode() != 1 || len(left) > 0 || !strings.Contains(stderr.String(), "interrupted") {
		t.Errorf("%v, saying %q and leaving %v", err, stderr.String(), left)
	}
}

func TestAKilledReplacementLeavesTheOldResultOrTheNew(t *testing.T) {
	dir := t.TempDir()
	data := oracle.Must(filepath.Abs("../../testdata"))
	sigspace := func(args ...string) *exec.Cmd {
		command := exec.CommandContext(t.Context(), "sigspace", append(args, data+"/simulated-genes.csv", "--samples", data+"/simulated-biopsies.csv")...)
		command.Dir = dir
		return command
	}
	fit := func(target string) *exec.Cmd {
		return sigspace("fit", "--target", target, "--group", "none", "--out", "result", "--force")
	}
	contents := func() map[string]string {
		files := map[string]string{}
		for _, entry := range oracle.Must(os.ReadDir(dir + "/result")) {
			files[entry.Name()] = string(oracle.Must(os.ReadFile(dir + "/result/" + entry.Name())))
		}
		return files
	}
	targets, whole, start := []string{"size", "tissue"}, []map[string]string{}, time.Now()
	for _, target := range targets {
		oracle.Must(fit(target).Output())
		whole = append(whole, contents())
	}
	const kills = 60
	span := time.Since(start) / 2 // of one fit, over which the kills are spread
	for i := range kills {
		command := fit(targets[i%2])
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(span * time.Duration(kills+2*i) / (2 * kills))
		_, _ = command.Process.Kill(), command.Wait()
		if found := contents(); !maps.Equal(found, whole[0]) && !maps.Equal(found, whole[1]) {
			t.Fatalf("kill %d left %v, which is neither result", i, slices.Sorted(maps.Keys(found)))
		}
	}
}

// startDemo returns once the demo has written a scan.
func startDemo(t *testing.T, dir, shell string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), "sh", "-c", shell+"; exec sigspace demo --threads 1")
	command.Dir = dir
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	await(t, dir+"/.sigspace-*/new/scans")
	return command
}

func await(t *testing.T, pattern string) {
	for start := time.Now(); oracle.Must(filepath.Glob(pattern)) == nil; time.Sleep(time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatalf("%s did not appear", pattern)
		}
	}
}

func TestALaterRunRemovesWhatAKilledOneLeft(t *testing.T) {
	dir := t.TempDir()
	stagesAfterARun := func() int {
		oracle.Must(exec.CommandContext(t.Context(), "sigspace", "pca", "../../testdata/simulated-genes.csv", "--force", "--out", dir+"/other").Output())
		return len(oracle.Must(filepath.Glob(dir + "/.sigspace-*")))
	}
	demo := startDemo(t, dir, ":")
	if err := demo.Process.Signal(syscall.SIGSTOP); err != nil || stagesAfterARun() != 1 {
		t.Errorf("the folder of a living run is gone (%v)", err)
	}
	if _, _ = demo.Process.Kill(), demo.Wait(); stagesAfterARun() != 0 {
		t.Error("the folder of a killed run is left")
	}
}
