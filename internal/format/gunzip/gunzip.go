// Package gunzip inflates gzip files that may be padded with zeros, as tapes and some transfers leave them.
package gunzip

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
)

// BestRatio is the most bytes that deflate, and so gzip, zlib and PNG, can make of one.
const BestRatio = 1032

// IsPacked reports whether some bytes start as gzip does.
func IsPacked(start []byte) bool { return bytes.HasPrefix(start, []byte{0x1f, 0x8b}) }

// ErrTrailing means that a sound member is followed by something that is neither gzip nor padding.
var ErrTrailing = errors.New("other bytes follow the end of the gzip stream")

// Reader inflates one member after another. The zero Reader is ready to Reset.
type Reader struct {
	packed *bufio.Reader
	member gzip.Reader
}

// Reset starts on a file, and keeps the buffers of the last.
func (r *Reader) Reset(file io.Reader) error {
	if r.packed == nil {
		r.packed = bufio.NewReaderSize(nil, 32<<10)
	}
	r.packed.Reset(file)
	return r.startMember()
}

func (r *Reader) startMember() error {
	err := r.member.Reset(r.packed)
	r.member.Multistream(false)
	return err
}

func (r *Reader) Read(b []byte) (int, error) {
	for {
		n, err := r.member.Read(b)
		if !errors.Is(err, io.EOF) {
			return n, err
		}
		if n > 0 {
			return n, nil
		}
		if err := r.nextMember(); err != nil {
			return 0, err
		}
	}
}

func (r *Reader) nextMember() error {
	for {
		switch next, err := r.packed.Peek(1); {
		case err != nil:
			return err
		case next[0] == 0x1f:
			return r.startMember()
		case next[0] != 0:
			return ErrTrailing
		}
		_, _ = r.packed.Discard(1) // the byte is in the buffer
	}
}

// IfPacked returns the content of a file, which it inflates if it starts as gzip does.
func IfPacked(file io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(file)
	if start, _ := buffered.Peek(2); !IsPacked(start) {
		return buffered, nil
	}
	r := new(Reader)
	return r, r.Reset(buffered)
}
