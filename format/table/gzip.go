package table

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
)

// maxInflated is the most text that a gzip file may hold. Unlike a plain file, which is mapped, it must fit in memory.
const maxInflated = 2 << 30

var errInflated = fmt.Errorf("the unpacked table is past the limit of %d GB; unpack it with gunzip, which also shows whether it was cut short", maxInflated>>30)

func isGzip(content []byte) bool { return bytes.HasPrefix(content, []byte{0x1f, 0x8b}) }

// inflate unpacks gzip into one allocation. The trailer gives the size of the
// last member alone, so a file of several, as bgzip writes, is measured first.
func inflate(packed []byte, limit int64) ([]byte, error) {
	const bestRatio = 1032 // of the deflate format
	var size int64
	if len(packed) >= 4 {
		size = int64(binary.LittleEndian.Uint32(packed[len(packed)-4:]))
	}
	if size > bestRatio*int64(len(packed)) {
		size = 0 // no trailer
	}
	for size <= limit {
		text, more, err := inflateUpTo(packed, size, limit)
		if err != nil {
			return nil, fmt.Errorf("the gzip data are damaged or cut short (%w); copy or download the file again", err)
		}
		if more == 0 {
			return text, nil
		}
		size += more
	}
	return nil, errInflated
}

// inflateUpTo returns the first size bytes, and counts the others until the limit is passed.
func inflateUpTo(packed []byte, size, limit int64) (text []byte, more int64, err error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, 0, err
	}
	text = make([]byte, size)
	if _, err := io.ReadFull(r, text); err != nil {
		return nil, 0, err
	}
	if more, err = io.CopyN(io.Discard, r, limit-size+1); errors.Is(err, io.EOF) {
		err = nil
	}
	return text, more, err
}
