package table

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"example.org/sigspace/internal/format/gunzip"
	"example.org/sigspace/internal/memory"
)

// maxInflated is the most text that a gzip file may hold.
const maxInflated = 2 << 30

var errInflated = fmt.Errorf("the unpacked table is past the limit of %d GB; unpack it with gunzip, which also shows whether it was cut short", maxInflated>>30)

// inflate unpacks gzip into one allocation. The trailer gives the size of the
// last member alone, so a file of several, as bgzip writes, or a padded one is measured first.
func inflate(ctx context.Context, packed []byte, limit int64) ([]byte, error) {
	var size int64
	if len(packed) >= 4 {
		size = int64(binary.LittleEndian.Uint32(packed[len(packed)-4:]))
	}
	if size > gunzip.BestRatio*int64(len(packed)) {
		size = 0 // no trailer
	}
	for size <= limit {
		text, err := memory.Text(ctx, int(size))
		if err != nil {
			return nil, err
		}
		more, err := inflateInto(text, packed, limit)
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

// inflateInto fills text, and counts the other bytes until the limit is passed.
func inflateInto(text, packed []byte, limit int64) (more int64, err error) {
	r := new(gunzip.Reader)
	if err := r.Reset(bytes.NewReader(packed)); err != nil {
		return 0, err
	}
	if _, err := io.ReadFull(r, text); err != nil {
		return 0, err
	}
	if more, err = io.CopyN(io.Discard, r, limit-int64(len(text))+1); errors.Is(err, io.EOF) {
		err = nil
	}
	return more, err
}
