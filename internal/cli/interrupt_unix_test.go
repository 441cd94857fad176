//go:build unix

package cli_test

import (
	"os"
	"os/exec"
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
