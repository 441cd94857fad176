package memory

import (
	"os"

	"golang.org/x/sys/windows"
)

const folderVariable = "TMP"

// createTemporary makes a file that lasts only while it is open. It is as private as its folder.
func createTemporary(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}

// Map returns the first size bytes of f, read-only and aligned for any number.
// They outlive f, until release is called. Size must be positive.
func Map(f *os.File, size int) (content []byte, release func() error, err error) {
	return load(f, size)
}

// Unchanged has nothing to check, since no input is mapped.
func Unchanged([]string) error { return nil }
