package input

import (
	"context"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
)

// reader reads those formats whose files can be mixed in one set.
type reader struct {
	kind       data.Kind
	extensions []string
	open       func(context.Context, Spec, *data.Sheet) (*data.Set, error)
	reopen     func(context.Context, []data.Origin, *data.Space) (*data.Set, error)
}

// readers are tried in order. The last also takes any data file that has none of their extensions.
var readers []reader

// Readers look names up in the table, so as an initialiser it would refer to itself.
func init() {
	readers = []reader{
		{data.Image, strings.Fields(".nii .nii.gz .hdr .hdr.gz .img .img.gz"), openImages, reopenImages},
		{data.Picture, strings.Fields(".png .jpg .jpeg .tif .tiff .pgm"), openPictures, reopenPictures},
		{data.Array, strings.Fields(".npy .mat"), openArrays, reopenArrays},
		{data.Table, slices.Concat(jcampExtensions, strings.Fields(".txt .csv .tsv .dat .dpt .prn .asc .xy")), openText, reopenText},
	}
}

func textReader() *reader { return &readers[len(readers)-1] }

// splitExtension returns a file's stem and the reader of its extension, or else the name and nil.
func splitExtension(name string) (stem string, r *reader) {
	name = withoutVariable(name)
	for i := range readers {
		for _, extension := range readers[i].extensions {
			if cut := len(name) - len(extension); cut >= 0 && strings.EqualFold(name[cut:], extension) {
				return name[:cut], &readers[i]
			}
		}
	}
	return name, nil
}

// rereader returns the reader of a file that gave samples of some kind.
func rereader(file string, kind data.Kind) *reader {
	if _, r := splitExtension(file); r != nil && r.kind == kind {
		return r
	}
	if i := slices.IndexFunc(readers, func(r reader) bool { return r.kind == kind }); i >= 0 {
		return &readers[i]
	}
	return textReader()
}

// kindName is what a message calls a file of some kind.
func kindName(kind data.Kind) string { return geometry.Of(&data.Space{Kind: kind}).Name() }
