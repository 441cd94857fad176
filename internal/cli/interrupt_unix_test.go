//go:build unix

package cli_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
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
