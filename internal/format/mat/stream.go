package mat

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"

	"github.com/klauspost/compress/zlib"

	"example.org/sigspace/internal/format/gunzip"
	"example.org/sigspace/internal/format/internal/raw"
)

// The types of data element that hold other elements.
const (
	matrixType     = 14
	compressedType = 15
)

const (
	tagSize = 8
	// maxLabel bounds the elements that hold names and shapes.
	maxLabel = 1 << 20
)

var numberTypes = map[uint32]raw.Type{
	1: raw.Int8, 2: raw.Uint8, 3: raw.Int16, 4: raw.Uint16, 5: raw.Int32, 6: raw.Uint32,
	7: raw.Float32, 9: raw.Float64, 12: raw.Int64, 13: raw.Uint64,
}

var errDamaged = errors.New("the file is damaged or cut short; save or copy it again")

// element is the place of one variable in the file.
type element struct {
	order        binary.ByteOrder
	offset, size int64
	compressed   bool
}

// stream reads an element from front to back. After the first fault it returns zeros.
type stream struct {
	element
	reader  io.Reader
	at, end int64
	damaged bool
}

func (e element) open(file io.ReaderAt) *stream {
	s := &stream{element: e, reader: io.NewSectionReader(file, e.offset, e.size), end: e.size}
	if e.compressed {
		inflated, err := zlib.NewReader(bufio.NewReaderSize(s.reader, int(min(e.size, 64<<10))))
		s.reader, s.end, s.damaged = inflated, e.size*gunzip.BestRatio, err != nil
	}
	return s
}

// require marks the stream as damaged unless ok, and reports whether it is still sound.
func (s *stream) require(ok bool) bool {
	s.damaged = s.damaged || !ok
	return !s.damaged
}

func (s *stream) fill(b []byte) {
	if !s.damaged {
		_, err := io.ReadFull(s.reader, b)
		s.at += int64(len(b))
		s.require(err == nil)
	}
}

func (s *stream) skipTo(at int64) {
	if !s.require(at >= s.at) {
		return
	}
	var err error
	if seeker, ok := s.reader.(io.Seeker); ok {
		_, err = seeker.Seek(at, io.SeekStart)
	} else {
		_, err = io.CopyN(io.Discard, s.reader, at-s.at)
	}
	s.at = at
	s.require(err == nil)
}

func (s *stream) word() uint32 {
	var b [4]byte
	s.fill(b[:])
	return s.order.Uint32(b[:])
}

// tag reads the type and size of the next element, which starts at a multiple of 8 bytes.
func (s *stream) tag() (kind uint32, size int64) {
	s.skipTo((s.at + 7) &^ 7)
	kind = s.word()
	if size = int64(kind >> 16); size == 0 { // else it is small, and its data take the place of the size
		size = int64(s.word())
	}
	if !s.require(size <= s.end-s.at) {
		return 0, 0
	}
	return kind & 0xffff, size
}

// label reads a whole element of a name or shape.
func (s *stream) label() []byte {
	_, size := s.tag()
	if !s.require(size <= maxLabel) {
		return nil
	}
	b := make([]byte, size)
	s.fill(b)
	return b
}

// words reads a whole element of at least the given number of 32-bit integers.
func (s *stream) words(least int) []int {
	b := s.label()
	words := make([]int, max(least, len(b)/4))
	for i := range len(b) / 4 {
		words[i] = int(s.order.Uint32(b[4*i:]))
	}
	s.require(len(b) >= 4*least)
	return words
}

// finish reads a compressed element to its end, where the checksum is. Some writers
// never close the stream, so it may also stop short after exactly the promised bytes.
func (s *stream) finish() {
	if s.compressed && !s.damaged {
		n, err := io.Copy(io.Discard, s.reader)
		s.require(err == nil || errors.Is(err, io.ErrUnexpectedEOF) && s.at+n == s.end)
	}
}
