package geometry

import (
	"io"
	"slices"
	"strings"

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

// Figures gives each block its own, since their units differ. Two hemispheres of one measure are drawn together.
func (s blockSpace) Figures(mean []float64, maps []figure.Map, rankBy *data.Matrix) (figures []figure.Figure) {
	spans, each := s.Spans(), make([][]figure.Figure, len(s.Blocks))
	for b, span := range spans {
		own := pickMaps(maps, featuresOf(span))
		for k := range own {
			if own[k].Stem != "" {
				own[k].Stem += "." + s.Blocks[b].Name
			}
		}
		each[b] = Of(s.Blocks[b].Space).Figures(mean[span.Lo:span.Hi], own, rankBy.View(0, rankBy.Rows, span.Lo, span.Hi))
		for i := range each[b] {
			each[b][i].Title += ": block " + s.Blocks[b].Name
		}
	}
	for left, block := range s.Blocks {
		right := slices.IndexFunc(s.Blocks, func(other data.NamedSpace) bool { return mirrored(block.Name, other.Name) })
		if right < 0 || len(each[left]) == 0 || len(each[right]) == 0 {
			continue
		}
		l, leftDrawn := each[left][0].Panels[0].Body.(figure.Surfaces)
		if r, rightDrawn := each[right][0].Panels[0].Body.(figure.Surfaces); leftDrawn && rightDrawn {
			features := slices.Concat(featuresOf(spans[left]), featuresOf(spans[right]))
			both := figure.Surfaces{Surfaces: l.Beside(r), Maps: pickMaps(maps, features)}
			each[left][0], each[right] = surfaceFigure(both), each[right][1:]
			each[left][0].Title += ": blocks " + block.Name + " and " + s.Blocks[right].Name
		}
	}
	return slices.Concat(each...)
}

// mirrored reports whether two names differ only in that the first says left where the second says right.
func mirrored(left, right string) bool {
	left, right = strings.ToLower(left), strings.ToLower(right)
	for i := range left {
		for _, sides := range [][2]string{{"left", "right"}, {"l", "r"}} {
			if rest, found := strings.CutPrefix(left[i:], sides[0]); found && left[:i]+sides[1]+rest == right {
				return true
			}
		}
	}
	return false
}

func featuresOf(span data.Span) []int { return data.Indices(span.Hi)[span.Lo:] }

func pickMaps(maps []figure.Map, features []int) []figure.Map {
	picked := make([]figure.Map, len(maps))
	for k, m := range maps {
		picked[k] = m.Pick(features)
	}
	return picked
}
