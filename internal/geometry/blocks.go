package geometry

import (
	"io"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
)

// blockSpace sets other spaces side by side, and leaves each its own formats and figures.
type blockSpace struct{ *data.Space }

func (blockSpace) Name() string { return "several blocks" }

func (blockSpace) InRow() bool { return false }

func (s blockSpace) Consistent() bool {
	unsound := func(b data.NamedSpace) bool { return !Of(b.Space).Consistent() || b.Space.Kind == data.Blocks }
	return data.CheckBlockNames(s.BlockNames()) == nil && !slices.ContainsFunc(s.Blocks, unsound) && s.Spans()[len(s.Blocks)-1].Hi == s.Features
}

func (s blockSpace) Describe(feature int) string {
	block, own := s.Locate(feature)
	return Of(block.Space).Describe(own) + " of block " + block.Name
}

func (s blockSpace) Label(feature int) string {
	block, own := s.Locate(feature)
	return block.Name + ":" + Of(block.Space).Label(own)
}

// LinedUp takes features that have only positions for those of one block after another.
func (s blockSpace) LinedUp(other *data.Space) bool {
	if other.Blocks == nil {
		return other.Names == nil && other.Grid == nil
	}
	return slices.EqualFunc(s.Blocks, other.Blocks, func(a, b data.NamedSpace) bool {
		return a.Name == b.Name && a.Space.Features == b.Space.Features && Of(a.Space).LinedUp(b.Space)
	})
}

func (s blockSpace) MapFiles() (files []MapFile) {
	for b, span := range s.Spans() {
		for _, own := range Of(s.Blocks[b].Space).MapFiles() {
			files = append(files, mapFile(s.Space, "."+s.Blocks[b].Name+own.Extension, func(w io.Writer, maps data.Maps) error {
				return own.Write(w, maps.Part(span))
			}))
		}
	}
	return files
}

func (s blockSpace) Figures(mean []float64, maps []figure.Map, rankBy *data.Matrix) (figures []figure.Figure) {
	for b, span := range s.Spans() {
		own, features := slices.Clone(maps), data.Indices(span.Hi)[span.Lo:]
		for k := range own {
			own[k] = own[k].Pick(features)
		}
		for _, drawn := range Of(s.Blocks[b].Space).Figures(mean[span.Lo:span.Hi], own, rankBy.View(0, rankBy.Rows, span.Lo, span.Hi)) {
			drawn.Title += ": block " + s.Blocks[b].Name
			figures = append(figures, drawn)
		}
	}
	return figures
}
