package memory

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestFloatsAreZero(t *testing.T) {
	for _, n := range []int{0, 3, 3 << 20} {
		if values := Floats[float32](n); !slices.Equal(values, make([]float32, n)) {
			t.Errorf("Floats(%d) is not %d zeros", n, n)
		}
	}
}

func TestContentOutlivesItsFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte("mapped, and not"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, get := range []func(*os.File, int) ([]byte, func() error, error){Map, load} {
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		content, release, err := get(file, 6)
		file.Close()
		if err != nil || string(content) != "mapped" {
			t.Fatalf("got %q, %v", content, err)
		}
		if err := release(); err != nil {
			t.Error(err)
		}
	}
}
