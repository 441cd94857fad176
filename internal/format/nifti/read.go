package nifti

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/freesurfer"
	"example.org/sigspace/internal/format/gunzip"
	"example.org/sigspace/internal/format/internal/raw"
	"example.org/sigspace/internal/memory"
)

// Reader reads one image after another, and keeps its buffers between them.
// The zero Reader is ready to Open.
type Reader struct {
	header   *Header
	file     *os.File
	inflater gunzip.Reader
	position int64 // in the inflated stream
	volume   memory.Buffer
}

var errCut = errors.New("the file ends before its last voxel; it was cut short, so make or copy it again")

// Open reads the header of the image at path, and makes sure that the file can
// hold what the header promises. The content, not the name, tells whether it
// is compressed. Path may be either half of a pair.
// Call Close afterwards, also after an error.
func (r *Reader) Open(ctx context.Context, path string) (*Header, error) {
	return r.open(ctx, path, parseHeader)
}

func (r *Reader) open(ctx context.Context, path string, parse func(start []byte, paired bool) (*Header, error)) (*Header, error) {
	headerFile, voxelFile, err := filesOf(path)
	if err != nil {
		return nil, err
	}
	paired := headerFile != voxelFile
	start, compressed, err := r.readStart(headerFile)
	if err != nil {
		return nil, err
	}
	if r.header, err = parse(start, paired); err != nil {
		return nil, err
	}
	r.header.Compressed = compressed
	if paired {
		if err := r.openVoxels(voxelFile); err != nil {
			return nil, err
		}
	}
	if r.header.Format == Analyze {
		if err := r.header.placeBySidecar(ctx, voxelFile); err != nil {
			return nil, err
		}
	}
	if err := r.checkSize(ctx); err != nil {
		return nil, err
	}
	return r.header, r.checkZeroLength(ctx)
}

// readStart opens a file and returns its header's bytes, and no voxel of a compressed one.
func (r *Reader) readStart(path string) (start []byte, compressed bool, err error) {
	if r.file, err = os.Open(path); err != nil {
		return nil, false, err
	}
	start = make([]byte, nifti2Size)
	n, err := r.file.ReadAt(start, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, false, err
	}
	if !gunzip.IsPacked(start) {
		return start[:n], false, nil
	}
	if err := r.rewind(); err != nil {
		return nil, true, err
	}
	n, err = io.ReadFull(&r.inflater, start[:headerSize])
	if err == nil && (binary.LittleEndian.Uint32(start) == nifti2Size || binary.BigEndian.Uint32(start) == nifti2Size) {
		n = nifti2Size
		_, err = io.ReadFull(&r.inflater, start[headerSize:])
	}
	if r.position = int64(n); freesurfer.HasHeader(start[:n]) { // which is shorter
		return start[:n], true, r.rewind()
	}
	return start[:n], true, explain(err)
}

// openVoxels turns to the .img of a pair. Its name says whether it is
// compressed, since voxels may start with any bytes.
func (r *Reader) openVoxels(path string) (err error) {
	r.Close()
	if r.file, err = os.Open(path); err != nil {
		return err
	}
	_, _, zipped := splitPair(path)
	if r.header.Compressed = zipped != ""; r.header.Compressed {
		return r.rewind()
	}
	return nil
}

// Close closes the open file.
func (r *Reader) Close() { _ = r.file.Close() }

// rewind starts inflating the file from its first byte.
func (r *Reader) rewind() error {
	if _, err := r.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	r.position = 0
	return explain(r.inflater.Reset(r.file))
}

func (r *Reader) checkSize(ctx context.Context) error {
	const (
		harmless  = 16 << 20 // bytes that may be allocated on the header's word
		mghFooter = 1 << 20  // bytes of notes that commonly follow the voxels
	)
	info, err := r.file.Stat()
	if err != nil {
		return err
	}
	promised, room := r.header.start(r.header.Volumes), info.Size()
	if r.header.Compressed {
		room *= gunzip.BestRatio
	}
	if promised > room {
		return fmt.Errorf("the header promises %d bytes, more than this file of %d can hold; it was cut short, so make or copy it again",
			promised, info.Size())
	}
	if !r.header.Compressed || promised <= harmless {
		return nil
	}
	var trailer [4]byte // gzip's own note of the inflated size
	if _, err := r.file.ReadAt(trailer[:], info.Size()-4); err != nil {
		return err
	}
	if extra := binary.LittleEndian.Uint32(trailer[:]) - uint32(promised); extra == 0 || r.header.Format == freesurfer.MGH && extra < mghFooter {
		return nil
	}
	// The file is cut, padded or in several parts: only inflating it tells which.
	if err := r.skipTo(ctx, promised); err != nil {
		return err
	}
	return r.rewind()
}

// checkZeroLength makes sure that a length of 0 stood for 1, and not for a count that was never filled in.
func (r *Reader) checkZeroLength(ctx context.Context) error {
	h := r.header
	if h.zeroDimension == 0 {
		return nil
	}
	if r.readAt(ctx, make([]byte, 1), h.start(2*h.Volumes)-1) == nil {
		return damaged("dimension %d has length 0, but there are voxels for 2 or more", h.zeroDimension)
	}
	if h.Compressed {
		return r.rewind()
	}
	return nil
}

// Read decodes the selected voxels of a volume into dst, scaled. The volumes
// of a compressed image must be read in ascending order, and then verified.
func Read[T data.Float](ctx context.Context, r *Reader, dst []T, volume int, voxels Selection) error {
	if err := r.Load(ctx, data.Span{Lo: volume, Hi: volume + 1}); err != nil {
		return err
	}
	Decode(r, dst, voxels)
	return nil
}

// ReadEach is [Read] for a row from each of some volumes, at voxels that are ascending offsets in the file's own grid.
func ReadEach[T data.Float](ctx context.Context, r *Reader, rows [][]T, volumes []int, voxels []int32) (err error) {
	selection := Select(&r.header.Grid, voxels, r.header.Grid.Storage())
	for i := 0; i < len(volumes) && err == nil; i++ {
		err = Read(ctx, r, rows[i], volumes[i], selection)
	}
	return err
}

// Load is the first half of [Read], for several volumes at once.
func (r *Reader) Load(ctx context.Context, volumes data.Span) error {
	h := r.header
	if err := r.readAt(ctx, r.volume.Resize(volumes.Len()*h.volumeBytes()), h.start(volumes.Lo)); err != nil {
		return err
	}
	h.kind.ToNative(r.volume, h.bigEndian)
	return nil
}

// Decode is the second half of [Read]. The selection counts from the first volume that was loaded.
func Decode[T data.Float](r *Reader, dst []T, voxels Selection) {
	h := r.header
	raw.Gather(dst, r.volume, h.kind, voxels...)
	if h.scaled() {
		for i, v := range dst {
			// The inner conversion forbids a fused multiply-add, which rounds differently.
			dst[i] = T(float64(float64(v)*h.slope) + h.intercept)
		}
	}
}

func (r *Reader) readAt(ctx context.Context, b []byte, position int64) error {
	if !r.header.Compressed {
		_, err := r.file.ReadAt(b, position)
		return explain(errors.Join(err, ctx.Err()))
	}
	if position < r.position {
		return errors.New("the volumes of a compressed image were asked for out of order")
	}
	if err := r.skipTo(ctx, position); err != nil {
		return err
	}
	_, err := io.ReadFull(&r.inflater, b)
	r.position += int64(len(b))
	return explain(errors.Join(err, ctx.Err()))
}

func (r *Reader) skipTo(ctx context.Context, position int64) error {
	for r.position < position {
		n, err := io.CopyN(io.Discard, &r.inflater, min(position-r.position, 4<<20))
		if err = errors.Join(err, ctx.Err()); err != nil {
			return explain(err)
		}
		r.position += n
	}
	return nil
}

// Verify inflates the rest of a compressed image, since its checksum comes last.
func (r *Reader) Verify(ctx context.Context) error {
	if !r.header.Compressed {
		return nil
	}
	if err := r.skipTo(ctx, r.header.start(r.header.Volumes)); err != nil {
		return err
	}
	var rest [512]byte
	for ctx.Err() == nil {
		switch _, err := r.inflater.Read(rest[:]); {
		case errors.Is(err, io.EOF), errors.Is(err, gunzip.ErrTrailing): // every voxel has passed its checksum
			return nil
		case err != nil:
			return explain(err)
		}
	}
	return ctx.Err()
}

// explain words the faults of a stream for the user.
func explain(err error) error {
	var system *fs.PathError
	switch {
	case err == nil, errors.As(err, &system), errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errCut
	}
	return fmt.Errorf("the compressed data are damaged (%w); make or copy the file again", err)
}
