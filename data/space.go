package data

import (
	"fmt"
	"math"
)

// Kind is the form in which samples came, and in which maps go back.
type Kind string

// The kinds of space.
const (
	Image   Kind = "image"   // brain images: features are voxels
	Table   Kind = "table"   // text tables: features have names, or positions
	Array   Kind = "array"   // .npy: features have positions
	Picture Kind = "picture" // features are pixels
)

// Space says what the features of a source are. A saved model keeps it, to
// line new samples up with the ones that it learned from.
type Space struct {
	Kind     Kind     `json:"kind"`
	Features int      `json:"features"`
	Names    []string `json:"names,omitempty"` // of a table's features; nil if the file gave none
	// XUnits and YUnits are those of a spectrum's axis and values, where its file states them.
	XUnits string `json:"x_units,omitempty"`
	YUnits string `json:"y_units,omitempty"`
	Grid   *Grid  `json:"grid,omitempty"`  // of an image; of a picture, width × height × channels
	Depth  int    `json:"depth,omitempty"` // of a picture: the bits of each value
	White  int    `json:"white,omitempty"` // of a picture: the value of white, if less than Depth allows
	// Background is set where there was no mask, and Voxels leaves out those that were blank in every sample.
	Background bool `json:"background,omitempty"`
	// Voxels holds each feature's offset in Grid, x fastest, ascending. A saved
	// model stores it as a tensor.
	Voxels []int32 `json:"-"`
}

// Consistent reports whether a space read from a file is whole.
func (s *Space) Consistent() bool {
	if s == nil || s.Features < 1 || s.Names != nil && len(s.Names) != s.Features {
		return false
	}
	if s.Kind != Image && s.Kind != Picture {
		return s.Kind == Table || s.Kind == Array
	}
	if s.Grid == nil || len(s.Voxels) != s.Features {
		return false
	}
	if channels := s.Grid.Shape[2]; s.Kind == Picture && channels != 1 && channels != len(channelNames) {
		return false
	}
	size := 1.0
	for _, length := range s.Grid.Shape {
		size *= float64(max(length, 0))
	}
	previous := int32(-1)
	for _, voxel := range s.Voxels {
		if voxel <= previous {
			return false
		}
		previous = voxel
	}
	return float64(previous) < size && size <= math.MaxInt32
}

var channelNames = [...]string{"red", "green", "blue"}

// Describe names a feature in a message.
func (s *Space) Describe(feature int) string {
	switch {
	case s.Kind == Image:
		at := s.Grid.Place(int(s.Voxels[feature]))
		return fmt.Sprintf("voxel (%d, %d, %d)", at[0], at[1], at[2])
	case s.Kind == Picture:
		at := s.Grid.Place(int(s.Voxels[feature]))
		if s.Grid.Shape[2] > 1 {
			return fmt.Sprintf("%s of pixel (%d, %d)", channelNames[at[2]], at[0], at[1])
		}
		return fmt.Sprintf("pixel (%d, %d)", at[0], at[1])
	case s.Names != nil:
		return "feature " + Quote(s.Names[feature])
	}
	return fmt.Sprintf("feature %d", feature+1)
}
