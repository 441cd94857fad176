package data

import "slices"

// Kind is the form in which samples came, and in which maps go back.
type Kind string

// The kinds of space.
const (
	Image   Kind = "image"   // brain images: features are voxels
	Table   Kind = "table"   // text tables: features have names, or positions
	Array   Kind = "array"   // .npy: features have positions
	Picture Kind = "picture" // features are pixels
	Surface Kind = "surface" // features are vertices of the cortex, or CIFTI's voxels or parcels
	Edges   Kind = "edges"   // symmetric matrices: features are pairs of nodes
	Blocks  Kind = "blocks"  // several of the others, side by side
)

// Space says what the features of a source are. A saved model keeps it, to
// line new samples up with the ones that it learned from.
type Space struct {
	Kind     Kind     `json:"kind"`
	Features int      `json:"features"`
	Names    []string `json:"names,omitempty"` // of a table's features, or of edges; nil if the file gave none
	// Nodes names the rows and columns of symmetric matrices; see [NewEdgeSpace].
	Nodes []string `json:"nodes,omitempty"`
	// Numbered is set where nothing named the nodes, so that Nodes counts them from 1.
	Numbered bool `json:"numbered,omitempty"`
	// Excluded lists, in order and from 0, the rows of a matrix without names that are not among Nodes.
	Excluded []int `json:"excluded,omitempty"`
	// XUnits and YUnits are those of a spectrum's axis and values, where its file states them.
	XUnits string `json:"x_units,omitempty"`
	YUnits string `json:"y_units,omitempty"`
	Grid   *Grid  `json:"grid,omitempty"`  // of an image; of a picture, width × height × channels
	Depth  int    `json:"depth,omitempty"` // of a picture: the bits of each value
	White  int    `json:"white,omitempty"` // of a picture: the value of white, if less than Depth allows
	// Brain says where the values of a surface file lie.
	Brain *Brain `json:"brain,omitempty"`
	// Background is set where there was no mask, and Voxels leaves out those that were blank in every sample.
	Background bool `json:"background,omitempty"`
	// SplitAtGaps has savgol filter each stretch of an axis by itself. Models of release 0.1 lack it, and filter across gaps.
	SplitAtGaps bool `json:"split_at_gaps,omitempty"`
	// Breaks lists the features at which a stretch of the axis starts, after the first, where the step range has kept several.
	Breaks []int `json:"-"`
	// Reference is the reference region of images, if they were read with one.
	Reference *Reference `json:"reference,omitempty"`
	// Layout is how a table was read. New tables are read likewise, unless they show otherwise.
	Layout Layout `json:"layout,omitzero"`
	// Blocks lists, in the order of their features, the spaces that one of that kind is made of.
	Blocks []NamedSpace `json:"blocks,omitempty"`
	// Voxels holds each feature's offset in Grid, x fastest, or its position in Brain. They
	// ascend. A saved model stores them as a tensor.
	Voxels []int32 `json:"-"`
}

// Clone returns a copy that shares no memory with s.
func (s Space) Clone() *Space {
	s.Layout.Exclude, s.Layout.Missing = slices.Clone(s.Layout.Exclude), slices.Clone(s.Layout.Missing)
	s.Breaks, s.Reference, s.Brain = slices.Clone(s.Breaks), s.Reference.clone(), s.Brain.Clone()
	s.Nodes, s.Excluded = slices.Clone(s.Nodes), slices.Clone(s.Excluded)
	if s.Names, s.Voxels = slices.Clone(s.Names), slices.Clone(s.Voxels); s.Grid != nil {
		s.Grid = new(*s.Grid)
	}
	s.Blocks = slices.Clone(s.Blocks)
	for b, block := range s.Blocks {
		s.Blocks[b].Space = block.Space.Clone()
	}
	return &s
}

// Places is the number of values in a whole image or surface file, of which Voxels picks the features.
// For other kinds it is the number of features.
func (s *Space) Places() int {
	switch {
	case s.Brain != nil:
		return s.Brain.Size()
	case s.Grid != nil:
		return s.Grid.Size()
	}
	return s.Features
}

// Maps are named vectors of one value per feature.
type Maps struct {
	Names  []string
	Values *Matrix // maps × features
	// Background is the value of a place that is no feature, such as a voxel outside
	// the mask. It stands for no finding: 0 for a weight, and 1 for a p-value.
	Background float64
}

// Part returns a copy of the maps on some consecutive features.
func (m Maps) Part(features Span) Maps {
	m.Values = m.Values.View(0, m.Values.Rows, features.Lo, features.Hi).Clone()
	return m
}
