package cluster

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"errors"
	"io"

	"github.com/zeebo/xxh3"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/store"
)

// writer fills the matrix of a shard. Single may be set before the first row.
type writer struct {
	label
	out   *bufio.Writer
	bands []xxh3.Hasher
}

// writeShard has fill add any rows and return the note. The file appears whole or not at all.
func writeShard(ctx context.Context, path string, id identity, fill func(*writer) (note any, err error)) error {
	var failure error // kept from PublishFile, which would take it for a failure to write
	err := store.PublishFile(ctx, path, true, 0o600, func(file io.Writer) error {
		w := &writer{label: label{identity: id}, out: bufio.NewWriterSize(file, 1<<20)}
		note, err := fill(w)
		if err == nil {
			return w.close(note)
		}
		if w.out.Flush() == nil {
			failure = err
		}
		return err
	})
	return cmp.Or(failure, err)
}

// add appends the samples of src.
func (w *writer) add(ctx context.Context, src data.Source) error {
	samples, features := src.Dims()
	if w.Rows == 0 {
		w.Cols, w.bands = features, make([]xxh3.Hasher, bandsIn(features))
	}
	if features != w.Cols || w.Single && !data.IsSingle(src) {
		return errors.New("the files have changed since the plan was made; make it again")
	}
	var block data.Block
	wide := make([]float64, features)
	for i := range samples {
		if err := errors.Join(ctx.Err(), src.Read(&block, data.Span{Lo: i, Hi: i + 1}, data.Span{Hi: features})); err != nil {
			return err
		}
		row := kernel.Bytes(wide)
		if w.Single {
			row = kernel.Bytes(block.F32[0])
		} else {
			block.Row(wide, 0)
		}
		for b := range w.bands {
			_, _ = w.bands[b].Write(w.band(row, b))
		}
		if _, err := w.out.Write(row); err != nil {
			return err
		}
		w.Rows++
	}
	return nil
}

func (w *writer) close(note any) error {
	var tail bytes.Buffer
	if note != nil {
		if err := gob.NewEncoder(&tail).Encode(note); err != nil {
			return err
		}
	}
	w.NoteSize, w.NoteSum = tail.Len(), xxh3.Hash(tail.Bytes())
	for b := range w.bands {
		w.Bands = append(w.Bands, w.bands[b].Sum64())
	}
	text, err := json.Marshal(w.label)
	if err != nil {
		return err
	}
	tail.Write(text)
	_, err = w.out.Write(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(tail.Bytes(), uint64(len(text))), xxh3.Hash(text)))
	return errors.Join(err, w.out.Flush())
}
