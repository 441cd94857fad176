// Package freesurfer reads FreeSurfer's meshes, annotations and labels, and the headers
// of its MGH and curv files, whose values package nifti reads. It writes MGH.
//
// Errors say what is wrong and what to do, and leave it to the caller to name the file.
package freesurfer

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/gunzip"
	"example.org/sigspace/internal/format/internal/raw"
)

// largestFile holds the mesh of a surface of [data.MaxVertices].
const largestFile = 40 * data.MaxVertices

var errCut = errors.New("the file ends before its last entry; it was cut short, so make or copy it again")

func checkVertices(count int) error {
	if count < 1 || count > data.MaxVertices {
		return fmt.Errorf("header: it gives %d vertices, and a surface has from 1 to %d; check the file", count, data.MaxVertices)
	}
	return nil
}

// readAll returns the content of a file that may be in gzip.
func readAll(file io.Reader) ([]byte, error) {
	r, err := gunzip.IfPacked(file)
	if err != nil {
		return nil, raw.Damaged("%v", err)
	}
	return readLimited(r)
}

func readLimited(r io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(r, largestFile+1))
	switch {
	case err != nil:
		return nil, raw.Damaged("%v", err)
	case len(content) > largestFile:
		return nil, fmt.Errorf("it is past the limit of %d bytes; check the file", largestFile)
	}
	return content, nil
}

// cursor takes big-endian fields off the start of a file. Past its end they are empty, and cut is set.
type cursor struct {
	rest []byte
	cut  bool
}

func (c *cursor) take(n int) (taken []byte) {
	if c.cut = c.cut || n < 0 || n > len(c.rest); !c.cut {
		taken, c.rest = c.rest[:n], c.rest[n:]
	}
	return taken
}

func (c *cursor) int() int {
	if b := c.take(4); !c.cut {
		return int(int32(binary.BigEndian.Uint32(b)))
	}
	return 0
}
