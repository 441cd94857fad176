// Package input turns the files that a user names into a set of samples, and
// writes maps back in the same form.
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

var errWhereWithoutSheet = errors.New("--where picks rows of a sample sheet, and there is none; give --samples")

// Open reads the samples that spec names, with the reader that the names of their files call for.
func Open(ctx context.Context, spec Spec) (*data.Set, error) {
	return inArena(ctx, &memory.Arena{Learns: spec.Learns}, func(ctx context.Context) (*data.Set, error) { return openByKind(ctx, spec) })
}

func openByKind(ctx context.Context, spec Spec) (*data.Set, error) {
	sheet, kind, err := identify(ctx, spec)
	if err != nil {
		return nil, err
	}
	set, err := openWithSheet(ctx, spec, sheet, kind)
	if err == nil && sheet != nil {
		for _, note := range sheet.Assumptions {
			noteOmission(set, filepath.Base(sheet.Path)+": "+note)
		}
	}
	return set, err
}

func openWithSheet(ctx context.Context, spec Spec, sheet *data.Sheet, kind data.Kind) (*data.Set, error) {
	if kind == data.Table && !holdsSpectra(ctx, spec, sheet) {
		return openTable(ctx, spec, sheet)
	}
	if sheet == nil && len(spec.Where) > 0 {
		return nil, errWhereWithoutSheet
	}
	if kind == data.Table {
		return openSpectra(ctx, spec, sheet)
	}
	if kind == data.Image {
		return openImages(ctx, spec, sheet, (*images).read)
	}
	if kind == data.Picture {
		return openPictures(ctx, spec, sheet)
	}
	return openArrays(ctx, spec, sheet)
}

// identify reads the sheet, if there is one, and finds what kind of files hold the samples.
func identify(ctx context.Context, spec Spec) (*data.Sheet, data.Kind, error) {
	if len(spec.Data) == 0 && spec.Samples == "" {
		return nil, "", errors.New("no samples were given; name data files, or give --samples with a sheet that names them")
	}
	sheet, err := readSheet(ctx, spec)
	if err != nil {
		return nil, "", err
	}
	kind, example, err := kindOfInput(spec, sheet)
	if err != nil {
		return nil, "", err
	}
	if spec.Like != nil && spec.Like.Kind != kind {
		return nil, "", fmt.Errorf("%s: this is %s, but the model learned from %s; give the samples in that form",
			example, kindNames[kind], kindNames[spec.Like.Kind])
	}
	if spec.Mask != "" && kind != data.Image {
		return nil, "", fmt.Errorf("%s: this is %s, and --mask is for images; leave it out", example, kindNames[kind])
	}
	return sheet, kind, nil
}

// Reopen reads samples again, in the order of origins, lined up with space.
// A space of images with no Voxels stands for all but their background.
// If a file is gone, the error wraps fs.ErrNotExist.
func Reopen(ctx context.Context, origins []data.Origin, space *data.Space) (*data.Set, error) {
	return inArena(ctx, new(memory.Arena), func(ctx context.Context) (*data.Set, error) { return reopenByKind(ctx, origins, space) })
}

func reopenByKind(ctx context.Context, origins []data.Origin, space *data.Space) (*data.Set, error) {
	if len(origins) == 0 {
		return nil, errors.New("the samples did not come from files, so they cannot be read again")
	}
	switch space.Kind {
	case data.Image:
		return reopenImages(ctx, origins, space)
	case data.Picture:
		return reopenPictures(ctx, origins, space)
	case data.Array:
		return reopenArrays(ctx, origins, space)
	}
	if hasSpectra(origins) {
		return reopenSpectra(ctx, origins, space)
	}
	return reopenTable(ctx, origins, space)
}
