package figure

import (
	"html/template"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/parallel"
)

// Surfaces shows maps on meshes, each from its two sides. The page holds the finished
// views and not the meshes, so its size hardly depends on their number of vertices.
type Surfaces struct {
	Surfaces []Surface
	Maps     []Map
}

// Surface is a mesh with the feature at each of its vertices, or -1 where there is none.
type Surface struct {
	data.Structure
	Features []int32
}

// Beside returns the surfaces of two drawings, for maps in which the features of the second follow those of the first.
func (s Surfaces) Beside(other Surfaces) []Surface {
	all := slices.Clone(s.Surfaces)
	for _, surface := range other.Surfaces {
		surface.Features = slices.Clone(surface.Features)
		for vertex, feature := range surface.Features {
			if feature >= 0 {
				surface.Features[vertex] += int32(len(s.Maps[0].Values))
			}
		}
		all = append(all, surface)
	}
	return all
}

const viewWidth, viewHeight = 430, 280 // in pixels

// view looks at a surface along one axis of the world.
type view struct {
	Surface
	name               string
	across, up, toward int     // axes: to the right of the page, to its top, and to the reader
	sign               float64 // -1 if across and toward run against their axes
}

// views lists those of each surface: from outside, and then from the midline.
func (s Surface) views() []view {
	fromLeft, fromRight := view{s, "from the left", 1, 2, 0, -1}, view{s, "from the right", 1, 2, 0, 1}
	switch low, high := bounds(s.Mesh); {
	case low[2] == high[2]:
		return []view{{s, "flat", 0, 1, 2, 1}}
	case s.Name == data.LeftCortex:
		fromLeft.name, fromRight.name = "lateral", "medial"
	case s.Name == data.RightCortex:
		fromLeft.name, fromRight.name = "medial", "lateral"
		return []view{fromRight, fromLeft}
	}
	return []view{fromLeft, fromRight}
}

// arranged puts the views in two columns: a pair of hemispheres side by side, and else each surface in a row.
func (s Surfaces) arranged() (views []view) {
	order := func(s Surface) int { return -slices.Index([]string{data.RightCortex, data.LeftCortex}, s.Name) }
	for _, surface := range slices.SortedStableFunc(slices.Values(s.Surfaces), func(a, b Surface) int { return order(a) - order(b) }) {
		views = append(views, surface.views()...)
	}
	if len(views) >= 4 && views[0].name == "lateral" && views[2].name == "lateral" {
		views[1], views[2] = views[2], views[1]
	}
	return views
}

// How a pixel finds its value, in rising order of what that costs. Neighbours mostly share a vertex.
const (
	noValue byte = iota
	asToTheLeft
	asAbove
	nextValue
)

// surfaceLayout is what mesh.js reads.
type surfaceLayout struct {
	Shape [3]int       `json:"shape"`
	Views []viewLabels `json:"views"`
	Light []byte       `json:"light"`
	Links []byte       `json:"links"`
}

type viewLabels struct {
	Title string   `json:"title"`
	Sides []string `json:"sides,omitempty"`
}

func (v view) labels() viewLabels {
	labels := viewLabels{Title: v.Title() + ", " + v.name}
	if v.across == 1 {
		if labels.Sides = []string{"P", "A"}; v.sign < 0 {
			slices.Reverse(labels.Sides)
		}
	}
	return labels
}

func (s Surfaces) markup(bool) template.HTML {
	views := s.arranged()
	c := newCanvas(viewWidth, len(views)*viewHeight)
	parallel.Each(len(views), func(_, i int) { c.draw(views[i], i*viewHeight) })
	links, shown := make([]byte, len(c.features)), []int32{}
	for i, feature := range c.features {
		switch {
		case feature < 0:
		case i > 0 && feature == c.features[i-1]:
			links[i] = asToTheLeft
		case i >= c.width && feature == c.features[i-c.width]:
			links[i] = asAbove
		default:
			links[i], shown = nextValue, append(shown, feature)
		}
	}
	layout := surfaceLayout{Shape: [3]int{viewWidth, viewHeight, len(views)}, Light: gzipped(c.light), Links: gzipped(links)}
	for _, v := range views {
		layout.Views = append(layout.Views, v.labels())
	}
	return mapDrawing{class: "surfaces", layout: layout, thing: "feature", maps: s.Maps, cells: cellsOf(shown), overAnatomy: true}.markup()
}
