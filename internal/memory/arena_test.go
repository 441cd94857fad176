package memory

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

func inArena(t *testing.T, bytes int64) (context.Context, *Arena) {
	t.Helper()
	arena := new(Arena)
	t.Cleanup(func() { _ = arena.Close() })
	return Into(With(t.Context(), bytes), arena), arena
}

// eventually waits for the collector and its cleanups.
func eventually(done func() bool) bool {
	for range 1000 {
		if runtime.GC(); done() {
			return true
		}
		time.Sleep(5 * time.Millisecond)
	}
	return false
}

func TestPiecesOnDiskAreZeroAndApart(t *testing.T) {
	ctx, arena := inArena(t, 1)
	var pieces [][]float32
	for i := range 500 {
		piece, err := Wide[float32](ctx, 3, 1001+i)
		if err != nil || slices.Max(piece) != 0 {
			t.Fatalf("piece %d is not zero, or %v", i, err)
		}
		pieces = append(pieces, piece)
		copy(piece, slices.Repeat([]float32{float32(i + 1)}, len(piece)))
	}
	for i, piece := range pieces {
		if slices.Min(piece) != float32(i+1) || slices.Max(piece) != float32(i+1) {
			t.Fatalf("piece %d was overwritten", i)
		}
	}
	if files := len(arena.files); files < 2 || files > 10 {
		t.Errorf("%d scratch files", files)
	}
}

func TestHeapIsSharedAndRefunded(t *testing.T) {
	ctx, arena := inArena(t, baseBytes+4e6)
	first, err := Text(ctx, 1.5e6)
	if err != nil || arena.Spilled() {
		t.Fatalf("data within their share went to disk, or %v", err)
	}
	if _, err := Text(ctx, 1.5e6); err != nil || !arena.Spilled() {
		t.Fatalf("data past their share stayed on the heap, or %v", err)
	}
	runtime.KeepAlive(first)
	if !eventually(func() bool { return budgetOf(ctx).held.Load() == 0 }) {
		t.Error("collected data still count against the budget")
	}
}

func TestSmallBudgetNamesOneThatDoes(t *testing.T) {
	job := Job{Samples: 3000, Features: 1000}
	if err := job.Check(With(t.Context(), 100e6)); err == nil || !strings.Contains(err.Error(), "at least 393 MB") {
		t.Errorf("got %v", err)
	}
	tight := With(t.Context(), 393e6)
	if err := job.Check(tight); err != nil || job.SideBySide(tight) != 1 || job.SideBySide(With(tight, 8e9)) < 2 {
		t.Errorf("%d fits at a time, %v", job.SideBySide(tight), err)
	}
}

func TestSlurmLowersTheDefault(t *testing.T) {
	t.Setenv("SLURM_MEM_PER_NODE", "0") // all of the node
	t.Setenv("SLURM_MEM_PER_CPU", "10")
	t.Setenv("SLURM_CPUS_ON_NODE", "3")
	if got := allowed(); got != 30<<20 {
		t.Errorf("by core: %d", got)
	}
	t.Setenv("SLURM_MEM_PER_NODE", "20")
	if got := allowed(); got != 20<<20 {
		t.Errorf("by node: %d", got)
	}
}

func TestFillReservesAndHeedsItsContext(t *testing.T) {
	file, err := createTemporary(filepath.Join(t.TempDir(), "scratch"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	ctx, cancel := context.WithCancel(t.Context())
	err = fill(ctx, file, 1<<20+5)
	var info os.FileInfo
	if err == nil {
		info, err = file.Stat()
	}
	if err != nil || info.Size() != 1<<20+5 {
		t.Fatalf("got %v, %v", info, err)
	}
	if cancel(); !errors.Is(fill(ctx, file, 1), context.Canceled) {
		t.Error("filling went on")
	}
}
