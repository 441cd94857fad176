// Package cifti reads the CIFTI-2 files that hold maps, dense or parcellated, and writes scalar ones.
//
// Errors say what is wrong and what to do, and leave it to the caller to name the file.
package cifti

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/internal/markup"
	"example.org/sigspace/internal/format/internal/raw"
	"example.org/sigspace/internal/format/nifti"
)

// File describes the maps in a file.
type File struct {
	Header *nifti.Header
	Brain  *data.Brain
	Maps   int
	// Names and Labels have each map's name and label table, if the file has such.
	Names  []string
	Labels []map[int]string
	// mapsInRows is set for a matrix that is the transpose of the standard ones.
	mapsInRows bool
}

func damaged(format string, args ...any) error {
	return raw.Damaged("its CIFTI XML: "+format, args...)
}

// Open describes the file at path. Close r afterwards, also after an error.
func Open(ctx context.Context, r *nifti.Reader, path string) (*File, error) {
	header, err := r.OpenCIFTI(ctx, path)
	if err != nil {
		return nil, err
	}
	text, err := r.XML(ctx)
	if err != nil {
		return nil, err
	}
	f, err := parse(text, [2]int{header.Grid.Size(), header.Volumes})
	if err != nil {
		return nil, err
	}
	f.Header = header
	return f, nil
}

// parse reads the XML of a matrix whose dimensions have the given lengths.
func parse(text []byte, lengths [2]int) (*File, error) {
	var doc document
	var decoder markup.Decoder
	decoder.Reset(bytes.NewReader(text), int64(len(text))+1)
	err := decoder.Decode(&doc)
	if strings.HasPrefix(doc.Version, "1") {
		return nil, errors.New("this is CIFTI-1; convert it with wb_command -file-convert -cifti-version-convert FILE 2 NEW")
	}
	if err != nil {
		return nil, damaged("%v", err)
	}
	var axes [2]*axis
	for dimension, name := range []string{"0", "1"} {
		i := slices.IndexFunc(doc.Axes, func(a axis) bool { return slices.Contains(strings.FieldsFunc(a.Dimensions, isSeparator), name) })
		if i < 0 {
			return nil, damaged("nothing describes dimension %d", dimension)
		}
		axes[dimension] = &doc.Axes[i]
	}
	f := &File{mapsInRows: axes[0].isPlaces()}
	switch {
	case axes[0].isPlaces() && axes[1].isPlaces():
		return nil, errors.New("it holds a connectivity matrix and no maps; save that as text with wb_command -cifti-convert -to-text, and give it with --edges")
	case !axes[0].isPlaces() && !axes[1].isPlaces():
		return nil, errors.New("its values belong to no vertices, voxels or parcels; save them as text with wb_command -cifti-convert -to-text")
	case f.mapsInRows:
		slices.Reverse(axes[:])
		slices.Reverse(lengths[:])
	}
	if f.Brain, err = axes[1].brain(); err != nil {
		return nil, err
	}
	if f.Maps = lengths[0]; f.Brain.Size() != lengths[1] {
		return nil, damaged("it describes %d values in a map, and the matrix has %d", f.Brain.Size(), lengths[1])
	}
	return f, f.nameMaps(axes[0])
}

func isSeparator(r rune) bool { return r == ',' || r == ' ' }

func (a *axis) isPlaces() bool { return a.Type == brainModels || a.Type == parcels }

func (f *File) nameMaps(a *axis) error {
	if (a.Type == scalars || a.Type == labels) && len(a.Maps) != f.Maps {
		return damaged("it names %d maps, and the matrix has %d", len(a.Maps), f.Maps)
	}
	for _, m := range a.Maps {
		if f.Names = append(f.Names, markup.Tidy(m.MapName)); a.Type != labels {
			continue
		}
		names := map[int]string{}
		for i := 0; m.LabelTable != nil && i < len(m.LabelTable.Label); i++ {
			names[m.LabelTable.Label[i].Key] = markup.Tidy(m.LabelTable.Label[i].Name)
		}
		f.Labels = append(f.Labels, names)
	}
	return nil
}

// Read fills each row with one of the maps at some positions, both in ascending order. R has
// opened the file with OpenCIFTI, and is to be verified afterwards.
func Read[T data.Float](ctx context.Context, r *nifti.Reader, f *File, rows [][]T, maps []int, positions []int32) error {
	if f.mapsInRows {
		return nifti.ReadEach(ctx, r, rows, maps, positions)
	}
	// A place's values lie together, so each map takes its share of a stretch that stays in the cache.
	const valuesAtOnce = 1 << 17
	line := &data.Grid{Shape: [3]int{f.Header.Volumes, 1, 1}}
	for done := 0; done < len(positions); {
		first := int(positions[done])
		stretch := data.Span{Lo: first, Hi: min(f.Header.Volumes, first+max(1, valuesAtOnce/f.Maps))}
		n, _ := slices.BinarySearch(positions[done:], int32(stretch.Hi))
		if err := r.Load(ctx, stretch); err != nil {
			return err
		}
		selection := nifti.Select(line, positions[done:done+n], data.Strides{Start: -first * f.Maps, Step: [3]int{f.Maps}})
		selected := 0 // the map
		for i, m := range maps {
			for k := range selection {
				selection[k].Start += m - selected
			}
			nifti.Decode(r, rows[i][done:done+n], selection)
			selected = m
		}
		done += n
	}
	return nil
}
