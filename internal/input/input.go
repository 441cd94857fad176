// Package input turns the files that a user names into a set of samples.
package input

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/memory"
)

// stage is what progress calls the reading of samples.
const stage = "Reading"

// Open reads the samples that spec names, with the reader that the names of their files call for.
func Open(ctx context.Context, spec Spec) (*data.Set, error) {
	return inArena(ctx, &memory.Arena{Learns: spec.Learns}, func(ctx context.Context) (*data.Set, error) {
		sheet, r, err := identify(ctx, spec)
		if err != nil {
			return nil, err
		}
		set, err := r.open(ctx, spec, sheet)
		if err == nil && sheet != nil {
			for _, note := range sheet.Assumptions {
				noteOmission(set, filepath.Base(sheet.Path)+": "+note)
			}
		}
		return set, err
	})
}

// identify reads the sheet, if there is one, and finds the reader of the samples.
func identify(ctx context.Context, spec Spec) (*data.Sheet, *reader, error) {
	if len(spec.Data) == 0 && spec.Samples == "" {
		return nil, nil, errors.New("no samples were given; name data files, or give --samples with a sheet that names them")
	}
	sheet, err := readSheet(ctx, spec)
	if err != nil {
		return nil, nil, err
	}
	r, example, err := readerOfInput(spec, sheet)
	if err != nil {
		return nil, nil, err
	}
	if spec.Like != nil && spec.Like.Kind != r.kind {
		return nil, nil, fmt.Errorf("%s: this is %s, but the model learned from %s; give the samples in that form",
			example, kindName(r.kind), kindName(spec.Like.Kind))
	}
	if spec.Mask != "" && r.kind != data.Image {
		return nil, nil, fmt.Errorf("%s: this is %s, and --mask is for images; leave it out", example, kindName(r.kind))
	}
	return sheet, r, nil
}

// Reopen reads samples again, in the order of origins, lined up with space.
// A space of images with no Voxels stands for all but their background.
// If a file is gone, the error wraps fs.ErrNotExist.
func Reopen(ctx context.Context, origins []data.Origin, space *data.Space) (*data.Set, error) {
	if len(origins) == 0 {
		return nil, errors.New("the samples did not come from files, so they cannot be read again")
	}
	r := rereader(origins[0].File, space.Kind)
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
