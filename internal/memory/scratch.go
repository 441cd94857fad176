package memory

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/dustin/go-humanize"
	"github.com/edsrzf/mmap-go"

	"example.org/sigspace/internal/parallel"
)

// scratch is a private file, mapped for writing, that no exit can leave behind.
type scratch struct {
	content []byte
	release func() error // may be called again
}

func newScratch(ctx context.Context, size int) (*scratch, error) {
	folder := scratchFolder()
	s, err := mapScratch(ctx, filepath.Join(folder, "sigspace-"+rand.Text()), size)
	if err == nil { // file systems that compress or copy on write cannot keep a reservation
		parallel.Blame(s.content, fmt.Errorf("%s: a scratch file failed, most likely because the disk is full; set %s to a folder on a disk with room, or raise --memory", folder, folderVariable))
	}
	if err == nil || ctx.Err() != nil {
		return s, err
	}
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		err = named.Err // the file's name means nothing to the user
	}
	return nil, fmt.Errorf("%s: the data pass the memory budget, and a scratch file of %s cannot be made here (%w); set %s to a folder on a disk with room, or raise --memory",
		folder, humanize.BytesN(uint64(size), 3), err, folderVariable)
}

func mapScratch(ctx context.Context, path string, size int) (*scratch, error) {
	file, err := createTemporary(path)
	if err != nil {
		return nil, err
	}
	// A full disk must show now: later it would be a fault in the middle of a store.
	if err = reserve(file, size); errors.Is(err, errors.ErrUnsupported) {
		err = fill(ctx, file, size)
	}
	var content mmap.MMap
	if err == nil {
		content, err = mmap.MapRegion(file, size, mmap.RDWR, 0, 0)
	}
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return &scratch{content, sync.OnceValue(func() error { return errors.Join(content.Unmap(), file.Close()) })}, nil
}

// fill reserves room by writing to it.
func fill(ctx context.Context, file *os.File, size int) error {
	zeros := make([]byte, 1<<20)
	for ; size > 0; size -= len(zeros) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := file.Write(zeros[:min(size, len(zeros))]); err != nil {
			return err
		}
	}
	return file.Sync() // network file systems report a full disk only now
}
