//go:build linux || darwin

package kernel

import (
	"os"
	"slices"
	"syscall"
	"testing"
)

// Guard values miss a read whose lanes are then dropped. A forbidden page does not.
func TestStripReadsNothingPastItsFactors(t *testing.T) {
	page := os.Getpagesize()
	memory, err := syscall.Mmap(-1, 0, 2*page, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = syscall.Munmap(memory) }()
	if err := syscall.Mprotect(memory[page:], syscall.PROT_NONE); err != nil {
		t.Fatal(err)
	}
	checkStripsAtEnd(t, singles, Numbers[float32](memory[:page]))
	checkStripsAtEnd(t, doubles, Numbers[float64](memory[:page]))
}

func checkStripsAtEnd[T Float](t *testing.T, sets []*Set[T], ones []T) {
	const depth = 9
	for i := range ones {
		ones[i] = 1
	}
	for _, set := range sets {
		for rows := 1; rows <= set.Height; rows++ {
			for cols := 1; cols <= TileVectors*set.Lanes; cols++ {
				a, b, c := ones[len(ones)-rows*depth:], ones[len(ones)-depth*cols:], make([]float64, rows*cols)
				set.Strip(c, cols, rows, cols, depth, 1, a, depth, 1, b, set.Lanes, cols)
				requireNear(t, set.Name, c, slices.Repeat([]float64{depth}, len(c)), 0)
			}
		}
	}
}
