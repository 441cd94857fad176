//go:build unix

package memory

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"example.org/sigspace/internal/parallel"
)

// mappedFile is a file as it was when it was mapped.
type mappedFile struct {
	path  string
	info  os.FileInfo
	cause error
}

// mapped holds each *mappedFile that is in use, as a key.
var mapped sync.Map

// watch has a change to a mapped file end in an error that names it, and returns the
// release that also reports one.
func watch(f *os.File, content []byte, unmap func() error) (release func() error) {
	m := &mappedFile{path: f.Name(), cause: fmt.Errorf("%s: was cut short, changed or lost while it was in use; leave it as it is until the job ends, and run that again", f.Name())}
	m.info, _ = f.Stat() // without it, only a fault shows a change
	parallel.Blame(content, m.cause)
	mapped.Store(m, nil)
	return func() error {
		mapped.Delete(m)
		if err := unmap(); !m.changed(m.path) {
			return err
		}
		return m.cause
	}
}

// changed is false for another file under the path, or none: the mapped one then lives on as it was.
func (m *mappedFile) changed(path string) bool {
	if filepath.Base(path) != filepath.Base(m.path) { // spares most of the system calls
		return false
	}
	now, err := os.Stat(path)
	return err == nil && os.SameFile(now, m.info) && (now.Size() != m.info.Size() || !now.ModTime().Equal(m.info.ModTime()))
}

// Unchanged fails if one of the files is mapped and has changed. No fault shows a file that is
// written again, or cut within its last page, whose rest then reads as zeros.
func Unchanged(files []string) error {
	for key := range mapped.Range {
		if m := key.(*mappedFile); slices.ContainsFunc(files, m.changed) {
			return m.cause
		}
	}
	return nil
}
