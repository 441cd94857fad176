package freesurfer

import (
	"bytes"
	"errors"
	"io"
	"math"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/gunzip"
)

const meshMagic = "\xff\xff\xfe"

// ErrNoMesh reports a file of some other format.
var ErrNoMesh = errors.New("this is no FreeSurfer mesh of triangles; give one such as lh.inflated")

// IsMesh reports whether a file starts as one of triangles does, such as lh.inflated.
func IsMesh(start []byte) bool { return bytes.HasPrefix(start, []byte(meshMagic)) }

// ReadMesh reads a file of triangles. It does not check that their corners are among the points.
func ReadMesh(file io.Reader) (*data.Mesh, error) {
	inflated, err := gunzip.IfPacked(file)
	magic := make([]byte, len(meshMagic))
	if err == nil {
		_, err = io.ReadFull(inflated, magic)
	}
	if err != nil || !IsMesh(magic) {
		return nil, ErrNoMesh
	}
	content, err := readLimited(inflated)
	if err != nil {
		return nil, err
	}
	_, rest, _ := bytes.Cut(content, []byte("\n")) // who made it, and when; an empty line follows as a rule
	c := &cursor{rest: bytes.TrimPrefix(rest, []byte("\n"))}
	points, triangles := c.int(), c.int()
	if c.cut || triangles < 0 || 12*(int64(points)+int64(triangles)) > int64(len(c.rest)) {
		return nil, errCut
	}
	if err := checkVertices(points); err != nil {
		return nil, err
	}
	mesh := &data.Mesh{Points: make([][3]float32, points), Triangles: make([][3]int32, triangles)}
	for i := range 3 * points {
		mesh.Points[i/3][i%3] = math.Float32frombits(uint32(c.int()))
	}
	for i := range 3 * triangles {
		mesh.Triangles[i/3][i%3] = int32(c.int())
	}
	return mesh, nil
}
