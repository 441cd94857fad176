//go:build unix

package memory

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.org/sigspace/internal/parallel"
)

func TestAFaultReachesTheCallerAfterTheFileIsReleased(t *testing.T) {
	const size = 1 << 18
	file, err := os.Create(filepath.Join(t.TempDir(), "table.csv"))
	if err != nil || file.Truncate(size) != nil {
		t.Fatal(err)
	}
	defer file.Close()
	read := func() (err error) {
		defer parallel.CatchFault()(&err)
		content, release, err := Map(file, size)
		if err != nil || file.Truncate(0) != nil {
			t.Fatal(err)
		}
		defer func() { _ = release() }()
		parallel.Each(8, func(_, _ int) { t.Error("counted", bytes.Count(content, []byte{1})) })
		return nil
	}
	if err := read(); !strings.Contains(fmt.Sprint(err), "table.csv: was cut short") {
		t.Errorf("got %v", err)
	}
}
