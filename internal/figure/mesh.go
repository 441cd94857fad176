package figure

import (
	"encoding/json"
	"html/template"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/parallel"
)

// Surfaces shows maps on meshes, each from its two sides. The page holds the finished
// views and not the meshes, so its size hardly depends on their number of vertices.
type Surfaces struct {
	Surfaces []Surface // left before right
	Maps     []Map
}

// Surface is a mesh with the feature at each of its vertices, or -1 where there is none.
type Surface struct {
	data.Structure
	Features []int32
}

const (
	viewWidth, viewHeight = fullWidth / 2, 310 // in pixels, with the margins
	meshLevels            = 31                 // colours on each side of 0
)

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
	for _, surface := range s.Surfaces {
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

// surfacePicture is what mesh.js reads.
type surfacePicture struct {
	Width   int         `json:"width"`
	Light   []byte      `json:"light"`
	Links   []byte      `json:"links"`
	Palette [][3]uint8  `json:"palette"`
	Maps    []packedMap `json:"maps"`
}

func (s Surfaces) pack(views []view, height int) surfacePicture {
	c := newCanvas(fullWidth, height)
	parallel.Each(len(views), func(_, i int) { c.draw(views[i], i%2*viewWidth, i/2*viewHeight) })
	links, shown := make([]byte, len(c.features)), []int32(nil)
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
	picture := surfacePicture{Width: c.width, Light: gzipped(c.light), Links: gzipped(links), Maps: make([]packedMap, len(s.Maps))}
	for level := -meshLevels; level <= meshLevels; level++ {
		colour := diverging(float64(level) / meshLevels)
		picture.Palette = append(picture.Palette, [3]uint8{colour.R, colour.G, colour.B})
	}
	parallel.Each(len(s.Maps), func(_, i int) {
		m, levels := s.Maps[i], make([]byte, len(shown))
		largest := largestSize(m.Values)
		for k, feature := range shown {
			if share := m.Values[feature] / largest; data.Finite(share) {
				levels[k] = byte(int8(math.Round(meshLevels * share)))
			}
		}
		picture.Maps[i] = packedMap{Group: m.Title, Name: m.Name, Largest: largest, Bytes: gzipped(levels)}
	})
	return picture
}

func (s Surfaces) markup(bool) template.HTML {
	views := s.arranged()
	height := (len(views) + 1) / 2 * viewHeight
	var d drawing
	d.add(`<div class="surfaces"><div class="controls"><label>Map <select>`)
	for _, m := range s.Maps {
		d.add(`<option>%s: %s</option>`, m.Title, m.Name)
	}
	d.add(`</select></label><label>Hide below <input type="range" min="0" max="100" value="25"> <output></output></label></div>`)
	d.open(fullWidth, float64(height+44))
	d.add(`<image class="views" width="%d" height="%d"/>`, fullWidth, height)
	for i, v := range views {
		x, y := float64(i%2*viewWidth), float64(i/2*viewHeight)
		d.add(`<g class="view"><g font-weight="bold">`)
		d.text(x+viewWidth/2, y+15, "middle", v.Title()+", "+v.name)
		d.add(`</g>`)
		if ends := []string{"P", "A"}; v.across == 1 {
			if v.sign < 0 {
				slices.Reverse(ends)
			}
			d.text(x+16, y+viewHeight/2+12, "middle", ends[0])
			d.text(x+viewWidth-16, y+viewHeight/2+12, "middle", ends[1])
		}
		d.add(`</g>`)
	}
	d.colourBar(230, float64(height+8), "", "")
	d.add(`<rect class="hidden-range" y="%d" height="12" fill="#d2d2d2"/><text class="reading" x="%d" y="%d" text-anchor="end"></text></svg>`, height+8, fullWidth-10, height+18)
	text, _ := json.Marshal(s.pack(views, height)) // of finite numbers; it escapes <, so no name can end the script
	d.add(`<script type="application/json">%s</script></div>`, text)
	return d.done()
}
