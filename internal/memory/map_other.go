//go:build !unix

package memory

import "os"

// Map returns the first size bytes of f, read-only and aligned for any number.
// They outlive f, until release is called. Size must be positive.
func Map(f *os.File, size int) (content []byte, release func() error, err error) {
	return load(f, size)
}
