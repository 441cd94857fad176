package memory

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"example.org/sigspace/internal/parallel"
)

func scratchIn(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	if inMemory(folder) {
		t.Skip("the temporary folder is not on a disk")
	}
	t.Setenv("TMPDIR", folder)
	return folder
}

// openIn lists this process's descriptors of files in a folder.
func openIn(folder string) (open []string) {
	all, _ := filepath.Glob("/proc/self/fd/*")
	for _, descriptor := range all {
		if path, _ := os.Readlink(descriptor); strings.HasPrefix(path, folder+"/") {
			open = append(open, descriptor)
		}
	}
	return open
}

func TestScratchIsPrivateNamelessAndReleased(t *testing.T) {
	folder := scratchIn(t)
	ctx, arena := inArena(t, 1)
	if _, err := Text(ctx, 100); err != nil || len(openIn(folder)) != 1 {
		t.Fatalf("no scratch file: %v", err)
	}
	var file unix.Stat_t
	if err := unix.Stat(openIn(folder)[0], &file); err != nil || file.Mode&0o777 != 0o600 || file.Nlink != 0 {
		t.Errorf("mode %o, %d names, %v", file.Mode, file.Nlink, err)
	}
	if err := arena.Close(); err != nil || openIn(folder) != nil {
		t.Errorf("the file outlives Close: %v", err)
	}
	if _, err := Text(Into(ctx, new(Arena)), 100); err != nil || !eventually(func() bool { return openIn(folder) == nil }) {
		t.Errorf("the file outlives an unreachable arena: %v", err)
	}
}

func TestFullDiskIsAnError(t *testing.T) {
	folder := scratchIn(t)
	var usual unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	if err := unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 4e6, Max: usual.Max}); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = unix.Setrlimit(unix.RLIMIT_FSIZE, &usual) }()
	ctx, _ := inArena(t, 1)
	_, err := Text(ctx, 8e6)
	if err == nil || !strings.HasPrefix(err.Error(), folder+": ") || !strings.Contains(err.Error(), "8.00 MB") || !strings.Contains(err.Error(), "TMPDIR") {
		t.Errorf("got %v", err)
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 || openIn(folder) != nil {
		t.Error("a file was left")
	}
}

func TestScratchAvoidsMemory(t *testing.T) {
	if !inMemory("/dev/shm") || inMemory("/var/tmp") || unix.Access("/var/tmp", unix.W_OK) != nil {
		t.Skip("this needs a tmpfs and a disk")
	}
	t.Setenv("TMPDIR", "/dev/shm")
	if folder := scratchFolder(); folder != "/var/tmp" {
		t.Errorf("got %s", folder)
	}
}

// A scratch file without its blocks faults as one on a full disk does.
func TestAScratchFileThatFailsNamesItsFolder(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	file, err := newScratch(t.Context(), 1<<20)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.release() }()
	descriptors, _ := filepath.Glob("/proc/self/fd/*")
	for _, descriptor := range descriptors {
		if path, _ := os.Readlink(descriptor); strings.HasPrefix(path, filepath.Join(scratchFolder(), "sigspace-")) {
			_ = os.Truncate(descriptor, 0) // a failure shows below
		}
	}
	err = parallel.For(t.Context(), 4, func(_, i int) error {
		file.content[i] = 1
		return nil
	})
	if want := scratchFolder() + ": a scratch file failed"; err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v", err)
	}
}
