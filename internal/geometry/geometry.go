// Package geometry says, for each kind of space, how its features are arranged and
// so how they are named, lined up, written as maps and drawn.
package geometry

import (
	"fmt"
	"io"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
)

// Geometry is what a space does according to its kind.
type Geometry interface {
	// Name is what a message calls a file of this kind.
	Name() string
	// Consistent reports whether a space read from a model file is whole.
	Consistent() bool
	// Describe names a feature in a message.
	Describe(feature int) string
	// Label names a feature in a column of them.
	Label(feature int) string
	// LinedUp reports whether a space of as many features may have the same ones in the same order.
	LinedUp(other *data.Space) bool
	// InRow reports whether the features lie in one row, and so could be a curve.
	InRow() bool
	// MapFiles lists the files in which maps go back, in the format that the samples came in.
	MapFiles() []MapFile
	// Figures draws one or more maps with the mean sample. If it lists features,
	// it takes those that are largest in rankBy.
	Figures(mean []float64, maps []figure.Map, rankBy *data.Matrix) []figure.Figure
}

var kinds = map[data.Kind]func(*data.Space) Geometry{
	data.Image:   func(s *data.Space) Geometry { return imageSpace{s} },
	data.Picture: func(s *data.Space) Geometry { return pictureSpace{imageSpace{s}} },
	data.Surface: func(s *data.Space) Geometry { return surfaceSpace{s} },
	data.Table:   func(s *data.Space) Geometry { return tableSpace{s} },
	data.Array:   func(s *data.Space) Geometry { return arraySpace{tableSpace{s}} },
	data.Edges:   func(s *data.Space) Geometry { return edgeSpace{tableSpace{s}} },
	data.Blocks:  func(s *data.Space) Geometry { return blockSpace{s} },
}

// Of returns the geometry of a space, which may be nil or of no known kind.
func Of(space *data.Space) Geometry {
	if space == nil {
		space = new(data.Space)
	}
	if of, known := kinds[space.Kind]; known {
		return of(space)
	}
	return unknownSpace{tableSpace{space}}
}

// unknownSpace is one that a library user made without a kind. It passes for a
// table, but for any grid that it has, and no model file may hold it.
type unknownSpace struct{ tableSpace }

func (unknownSpace) Name() string                     { return "" }
func (unknownSpace) Consistent() bool                 { return false }
func (s unknownSpace) LinedUp(other *data.Space) bool { return imageSpace(s.tableSpace).LinedUp(other) }
func (s unknownSpace) InRow() bool                    { return s.Grid == nil }

// MapFile is one file of a set of maps.
type MapFile struct {
	Extension string
	Write     func(io.Writer, data.Maps) error
}

// mapFile keeps from write any maps that a caller has changed so that they no longer fit.
func mapFile(space *data.Space, extension string, write func(io.Writer, data.Maps) error) MapFile {
	return MapFile{extension, func(w io.Writer, maps data.Maps) error {
		if maps.Values.Cols != space.Features {
			return fmt.Errorf("the maps have %d features, but their space has %d", maps.Values.Cols, space.Features)
		}
		return write(w, maps)
	}}
}
