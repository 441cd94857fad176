package memory

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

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
