package cluster

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/zeebo/xxh3"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/numeric/kernel"
)

// A shard is the file that one task writes: a matrix by rows, a note in gob, a
// label in JSON, and then the label's length and checksum.
const footerSize = 16

// bandWidth is the number of columns under one checksum, so that a task can
// check the features that it reads without reading the others.
const bandWidth = 1 << 13

var errDamaged = errors.New("is damaged")

// identity says which task of which plan a shard belongs to.
type identity struct {
	Plan, Step string
	Task       int
	Basis      uint64 // the checksum of the labels of the step before
}

type label struct {
	identity
	Rows, Cols int
	Single     bool
	Bands      []uint64
	NoteSize   int
	NoteSum    uint64
}

func (l *label) valueSize() int {
	if l.Single {
		return 4
	}
	return 8
}

func (l *label) matrixSize() int { return l.Rows * l.Cols * l.valueSize() }

// band returns the bytes of a row that are under checksum b.
func (l *label) band(row []byte, b int) []byte {
	return row[b*bandWidth*l.valueSize() : min((b+1)*bandWidth, l.Cols)*l.valueSize()]
}

func bandsIn(cols int) int { return (cols + bandWidth - 1) / bandWidth }

// shard is a shard whose label is sound. The rest is checked as it is read.
type shard struct {
	label
	sum     uint64 // of the label, and so of everything
	content func() ([]byte, error)
	release func() error
	checks  []func() error // by band
	blame   func(error) error
}

// openShard reads a label. Blame words every error, now or later.
func openShard(path string, blame func(error) error) (*shard, error) {
	s := &shard{blame: blame, release: func() error { return nil }}
	if err := s.readLabel(path); err != nil {
		return nil, blame(err)
	}
	s.content = sync.OnceValues(func() ([]byte, error) { return s.load(path) })
	for b := range s.Bands {
		s.checks = append(s.checks, sync.OnceValue(func() error { return s.checkBand(b) }))
	}
	return s, nil
}

func (s *shard) readLabel(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var footer [2]uint64
	end, err := file.Seek(-footerSize, io.SeekEnd)
	if err != nil || binary.Read(file, binary.LittleEndian, &footer) != nil || footer[0] > uint64(min(end, 1<<24)) {
		return errDamaged
	}
	text, start := make([]byte, footer[0]), end-int64(footer[0])
	if _, err := file.ReadAt(text, start); err != nil {
		return err
	}
	if s.sum = footer[1]; xxh3.Hash(text) != s.sum || json.Unmarshal(text, &s.label) != nil || int64(s.matrixSize()+s.NoteSize) != start {
		return errDamaged
	}
	return nil
}

func (s *shard) load(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, s.blame(err)
	}
	defer file.Close()
	size := s.matrixSize() + s.NoteSize + footerSize
	if info, err := file.Stat(); err != nil || info.Size() < int64(size) {
		return nil, s.blame(errDamaged)
	}
	content, release, err := memory.Map(file, size)
	if err != nil {
		return nil, s.blame(err)
	}
	s.release = release
	return content, nil
}

func (s *shard) rowIn(content []byte, i int) []byte {
	size := s.Cols * s.valueSize()
	return content[i*size:][:size]
}

func (s *shard) checkBand(b int) error {
	content, err := s.content()
	if err != nil {
		return err
	}
	var hash xxh3.Hasher
	for i := range s.Rows {
		_, _ = hash.Write(s.band(s.rowIn(content, i), b))
	}
	if hash.Sum64() != s.Bands[b] {
		return s.blame(errDamaged)
	}
	return nil
}

// row returns the bytes of some columns of a row, once their bands have proved sound.
func (s *shard) row(i int, cols data.Span) ([]byte, error) {
	for _, check := range s.checks[cols.Lo/bandWidth : bandsIn(cols.Hi)] {
		if err := check(); err != nil {
			return nil, err
		}
	}
	content, err := s.content()
	if err != nil {
		return nil, err
	}
	return s.rowIn(content, i)[cols.Lo*s.valueSize() : cols.Hi*s.valueSize()], nil
}

// copyTo copies the shard's float64 values into a matrix of its shape.
func (s *shard) copyTo(m *data.Matrix) error {
	for i := range s.Rows {
		row, err := s.row(i, data.Span{Hi: s.Cols})
		if err != nil {
			return err
		}
		copy(m.Row(i), kernel.Numbers[float64](row))
	}
	return nil
}

// note checks the note, and decodes it unless into is nil.
func (s *shard) note(into any) error {
	content, err := s.content()
	if err != nil {
		return err
	}
	note := content[s.matrixSize():][:s.NoteSize]
	if xxh3.Hash(note) != s.NoteSum || into != nil && gob.NewDecoder(bytes.NewReader(note)).Decode(into) != nil {
		return s.blame(errDamaged)
	}
	return nil
}

// sound reads the whole shard, and reports whether it is as it was written.
func (s *shard) sound(ctx context.Context) bool {
	for _, check := range s.checks {
		if ctx.Err() != nil || check() != nil {
			return false
		}
	}
	return s.note(nil) == nil
}
