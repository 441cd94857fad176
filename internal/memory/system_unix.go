//go:build unix

package memory

import (
	"os"

	"golang.org/x/sys/unix"
)

// Map returns the first size bytes of f, read-only and aligned for any number.
// They outlive f, until release is called. Size must be positive.
func Map(f *os.File, size int) (content []byte, release func() error, err error) {
	content, err = unix.Mmap(int(f.Fd()), 0, size, unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return load(f, size) // some network and virtual file systems cannot map
	}
	return content, watch(f, content, func() error {
		dropPages(content)
		return unix.Munmap(content)
	}), nil
}

const folderVariable = "TMPDIR"

// createTemporary makes a private file that lasts only while it is open.
func createTemporary(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	if err := os.Remove(path); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}
