package table

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
)

// LinesWithin is [Lines] for a whole file that may hold, unpacked, at most so many bytes.
func LinesWithin(ctx context.Context, path string, limit int) ([]string, error) {
	content, release, err := load(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = release() }()
	size := int64(len(content))
	if unpacked, err := gzip.NewReader(bytes.NewReader(content)); err == nil {
		size, _ = io.CopyN(io.Discard, unpacked, int64(limit)+1) // damage shows when it is read whole
	}
	if size > int64(limit) {
		return nil, fmt.Errorf("%s: the file is past the limit of %d MB for its kind; check that it is the right one, or leave some lines out", path, limit>>20)
	}
	lines, _, err := Lines(ctx, path, 0)
	return lines, err
}

// Spaced reports whether the cells are separated by spaces, which may also lie within names.
func (t *Table) Spaced() bool { return t.separator == ' ' }
