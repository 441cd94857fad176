package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.org/sigspace/internal/cli"
	"example.org/sigspace/internal/oracle"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sigspace": func() { os.Exit(cli.Run(os.Args[1:], os.Stdout, os.Stderr)) }})
}

// TestScripts runs the sessions in testdata. Each starts with the simulated
// genes.csv and biopsies.csv in its folder.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			return errors.Join(
				os.WriteFile(env.WorkDir+"/genes.csv", oracle.Must(os.ReadFile("../../testdata/simulated-genes.csv")), 0o600),
				os.WriteFile(env.WorkDir+"/biopsies.csv", oracle.Must(os.ReadFile("../../testdata/simulated-biopsies.csv")), 0o600))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "near": near, "private": private},
	})
}

// exits CODE ARG... runs sigspace and checks its exit code. A failure must
// print no result.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	var failure *exec.ExitError
	if errors.As(ts.Exec("sigspace", args[1:]...), &failure) {
		code = failure.ExitCode()
	}
	if strconv.Itoa(code) != args[0] || code != 0 && ts.ReadFile("stdout") != "" {
		ts.Fatalf("exit code %d, want %s and nothing on standard output", code, args[0])
	}
}

// near FILE FILE is cmp, but allows for the rounding of numbers.
func near(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(oracle.SameText([]byte(ts.ReadFile(args[0])), []byte(ts.ReadFile(args[1]))))
}

// private PATH... checks that only the owner has any right to each path.
func private(ts *testscript.TestScript, _ bool, args []string) {
	for _, path := range args {
		if mode := oracle.Must(os.Stat(ts.MkAbs(path))).Mode(); mode&0o077 != 0 {
			ts.Fatalf("%s has mode %v", path, mode)
		}
	}
}
