// Package input turns the files that a user names into a set of samples.
package input

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/memory"
)

// stage is what progress calls the reading of samples.
const stage = "Reading"

type opener = func(context.Context, Spec, *data.Sheet) (*data.Set, error)

// reader reads the formats of one kind, whose files can be mixed in one set.
type reader struct {
	open   opener
	reopen func(context.Context, []data.Origin, *data.Space) (*data.Set, error)
}

func readerOf(kind data.Kind) reader {
	switch kind {
	case data.Image:
		return reader{openImages, reopenImages}
	case data.Surface:
		return reader{openSurfaces, reopenSurfaces}
	case data.Picture:
		return reader{openPictures, reopenPictures}
	case data.Array:
		return reader{unlessEdges(openArrays), reopenArrays}
	case data.Edges:
		return reader{openEdges, reopenEdges}
	}
	return reader{unlessEdges(openText), reopenText}
}

// Open reads the samples that spec names, with the reader that the names of their files call for.
func Open(ctx context.Context, spec Spec) (*data.Set, error) {
	if spec.Blocks != nil || spec.Like != nil && spec.Like.Blocks != nil {
		return openBlocks(ctx, spec)
	}
	return inArena(ctx, &memory.Arena{Learns: spec.Learns}, func(ctx context.Context) (*data.Set, error) {
		sheet, kind, err := identify(ctx, spec)
		if err != nil {
			return nil, err
		}
		set, err := readerOf(kind).open(ctx, spec, sheet)
		if err != nil {
			return nil, err
		}
		if spec.Like == nil {
			set.Space.SplitAtGaps = kind == data.Table && set.Space.Names != nil
		}
		if sheet != nil {
			for _, note := range sheet.Assumptions {
				noteOmission(set, filepath.Base(sheet.Path)+": "+note)
			}
		}
		record(set, spec)
		return set, nil
	})
}

// identify reads the sheet, if there is one, and finds the kind of the samples.
func identify(ctx context.Context, spec Spec) (*data.Sheet, data.Kind, error) {
	if len(spec.Data) == 0 && spec.Samples == "" && spec.Pattern == "" {
		return nil, "", errors.New("no samples were given; name data files, or give --samples with a sheet that names them")
	}
	if err := checkLayout(spec.Layout); err != nil {
		return nil, "", err
	}
	sheet, err := readSheet(ctx, spec)
	if err != nil {
		return nil, "", err
	}
	kindOf := kindOfInput
	if spec.Pattern != "" {
		kindOf = kindOfPattern
	}
	kind, example, err := kindOf(spec, sheet)
	if err == nil {
		kind, err = kindWithEdges(spec, kind, example)
	}
	if err != nil {
		return nil, "", err
	}
	if spec.Like != nil && spec.Like.Kind != kind {
		return nil, "", fmt.Errorf("%s: this is %s, but the model learned from %s; give the samples in that form",
			example, kindName(kind), kindName(spec.Like.Kind))
	}
	if l := spec.Layout; kind != data.Table && kind != data.Edges && (l.Header+l.Names+l.Values != "" || len(l.Exclude)+len(l.Missing) > 0 || (l.SamplesIn != "" && kind != data.Array)) {
		return nil, "", fmt.Errorf("%s: this is %s, and the flags that state a layout are for tables; leave them out, and leave out samples with --where", example, kindName(kind))
	}
	if spec.Mask != "" && !takesMask(kind) {
		return nil, "", fmt.Errorf("%s: this is %s, and --mask is for images and surfaces; leave it out", example, kindName(kind))
	}
	return sheet, kind, nil
}

func takesMask(kind data.Kind) bool { return kind == data.Image || kind == data.Surface }

// Reopen reads samples again, in the order of origins, lined up with space.
// A space of images or surfaces with no Voxels stands for all but their background.
// If a file is gone, the error wraps fs.ErrNotExist.
func Reopen(ctx context.Context, origins []data.Origin, space *data.Space) (*data.Set, error) {
	if len(origins) == 0 {
		return nil, errors.New("the samples did not come from files, so they cannot be read again")
	}
	if space.Blocks != nil {
		return reopenBlocks(ctx, origins, space)
	}
	r := readerOf(space.Kind)
	return inArena(ctx, new(memory.Arena), func(ctx context.Context) (*data.Set, error) { return r.reopen(ctx, origins, space) })
}

// inArena reads a set into an arena, which lasts until the set is closed or unreachable.
func inArena(ctx context.Context, arena *memory.Arena, read func(context.Context) (*data.Set, error)) (*data.Set, error) {
	set, err := read(memory.Into(ctx, arena))
	if err != nil {
		_ = arena.Close()
		return nil, err
	}
	if arena.Spilled() {
		inner := *set
		set.Source = data.Owned(set.Source, arena)
		set.Release = func() error { return errors.Join(inner.Close(), arena.Close()) }
	}
	return set, nil
}

var errChanged = errors.New("the file changed while it was being read; try again when it is complete")

// inFile puts the name of a file before a reader's error.
func inFile(path string, err error) error {
	var system *fs.PathError
	switch {
	case err == nil, errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: %w; check its name and folder", path, fs.ErrNotExist)
	case errors.As(err, &system):
		return fmt.Errorf("%s: cannot be read: %w; check the file and its permissions", path, system.Err)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// namingFile is [inFile] for a reader that names the file in all errors but the system's.
func namingFile(path string, err error) error {
	if system := new(fs.PathError); errors.As(err, &system) {
		return inFile(path, err)
	}
	return err
}
