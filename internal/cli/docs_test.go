package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"example.org/sigspace/internal/oracle"
)

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

func TestTheWalkThroughsRunAsWritten(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no shell")
	}
	for _, topic := range []string{"scans", "spectra", "expression"} {
		t.Run(topic, func(t *testing.T) {
			dir := t.TempDir()
			if err := os.CopyFS(filepath.Join(dir, "testdata"), os.DirFS("../../testdata")); err != nil {
				t.Fatal(err)
			}
			for _, block := range shellBlock.FindAllSubmatch(oracle.Must(os.ReadFile("../../docs/walk-"+topic+".md")), -1) {
				shell := exec.CommandContext(t.Context(), "sh", "-ec", string(block[1]))
				shell.Dir = dir
				if output, err := shell.CombinedOutput(); err != nil {
					t.Fatalf("%s%v: %s", block[1], err, output)
				}
			}
			if reports := oracle.Must(filepath.Glob(filepath.Join(dir, "*", "report.html"))); len(reports) < 2 {
				t.Errorf("the reports are %v", reports)
			}
		})
	}
}
