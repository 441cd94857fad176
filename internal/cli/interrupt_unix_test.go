//go:build unix

package cli_test

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"os/signal"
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

func TestAnIgnoredHangupStaysIgnored(t *testing.T) {
	demo := startDemo(t, t.TempDir(), "trap '' HUP")
	if err := errors.Join(demo.Process.Signal(syscall.SIGHUP), demo.Wait()); err != nil {
		t.Error(err)
	}
}

func TestSignalsDuringSbatchLeaveNoJobUnknown(t *testing.T) {
	for name, c := range map[string]struct {
		signals       []syscall.Signal
		scancel, want string
	}{
		"Ctrl-C":         {[]syscall.Signal{syscall.SIGINT}, "", "interrupted"},
		"two hangups":    {[]syscall.Signal{syscall.SIGHUP, syscall.SIGHUP}, "", "interrupted"},
		"failed scancel": {[]syscall.Signal{syscall.SIGINT}, "echo no controller >&2; exit 1", "no controller); cancel them with: scancel 71"},
	} {
		t.Run(name, func(t *testing.T) {
			if signal.Ignored(c.signals[0]) && c.signals[0] == syscall.SIGHUP {
				t.Skip("the tests run under nohup")
			}
			dir := t.TempDir()
			for mock, script := range map[string]string{
				"sbatch":  "env >environment; for i in $(seq 1000); do [ -e answer ] || sleep 0.01; done; echo 71",
				"squeue":  "echo 71",
				"scancel": `echo "$@" >cancelled; ` + c.scancel,
			} {
				if err := os.WriteFile(filepath.Join(dir, mock), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
					t.Fatal(err)
				}
			}
			var stderr strings.Builder
			command := exec.CommandContext(t.Context(), "sigspace", "pca", oracle.Must(filepath.Abs("../../testdata/simulated-genes.csv")), "--slurm", "--out", "r")
			command.Dir, command.Stderr, command.SysProcAttr = dir, &stderr, &syscall.SysProcAttr{Setpgid: true}
			command.Env = append(command.Environ(), "PATH="+dir+":"+os.Getenv("PATH"), "SLURM_MEM_PER_NODE=4000", "SLURM_MEM_PER_CPU=4000", "SLURM_CONF=kept")
			err := command.Start()
			if err != nil {
				t.Fatal(err)
			}
			await(t, dir+"/environment")
			for _, sent := range c.signals { // to the whole group, as a terminal does
				err = errors.Join(err, syscall.Kill(-command.Process.Pid, sent))
				time.Sleep(100 * time.Millisecond)
			}
			if err := errors.Join(err, os.WriteFile(dir+"/answer", nil, 0o600)); err != nil {
				t.Fatal(err)
			}
			err = command.Wait()
			if cancelled, _ := os.ReadFile(dir + "/cancelled"); command.ProcessState.ExitCode() != 1 || !strings.HasPrefix(string(cancelled), "71") || !strings.Contains(stderr.String(), c.want) {
				t.Errorf("%v, saying %q and cancelling %q", err, stderr.String(), cancelled)
			}
			if passed := string(oracle.Must(os.ReadFile(dir + "/environment"))); strings.Contains(passed, "SLURM_MEM_PER_") || !strings.Contains(passed, "SLURM_CONF=kept") {
				t.Error("sbatch must get the environment, less the memory of the submitting job")
			}
		})
	}
}
