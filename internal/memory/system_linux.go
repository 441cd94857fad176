package memory

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"

	"example.org/sigspace/internal/parallel"
)

// preferHugePages needs b to start on a page, as Go's large allocations do.
// It is only advice: a refusal costs time and nothing else.
func preferHugePages(b []byte) { _ = unix.Madvise(b, unix.MADV_HUGEPAGE) }

// dropPages takes the pages of a mapped file out of the process on all cores,
// where unmapping would do so on one. They stay in the system's cache.
func dropPages(mapped []byte) {
	const piece = 16 * hugePage
	parallel.Each(len(mapped)/piece, func(_, i int) { _ = unix.Madvise(mapped[i*piece:][:piece], unix.MADV_DONTNEED) })
}

// scratchFolder is the temporary folder, unless that is itself memory and a disk is at hand.
func scratchFolder() string {
	if inMemory(os.TempDir()) {
		cache, _ := os.UserCacheDir()
		for _, folder := range []string{"/var/tmp", cache} {
			if !inMemory(folder) && unix.Access(folder, unix.W_OK) == nil {
				return folder
			}
		}
	}
	return os.TempDir()
}

func inMemory(folder string) bool {
	var system unix.Statfs_t
	return unix.Statfs(folder, &system) == nil && (system.Type == unix.TMPFS_MAGIC || uint32(system.Type) == unix.RAMFS_MAGIC)
}

func reserve(file *os.File, size int) error {
	for {
		if err := unix.Fallocate(int(file.Fd()), 0, 0, int64(size)); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
