package figure

import (
	"encoding/json"
	"html/template"
	"math"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/parallel"
)

// Viewer shows brain maps in three planes over the mean image, with the
// subject's left on the left.
type Viewer struct {
	Space *data.Space
	Mean  []float64
	Maps  []Map
	Peaks [][]int // the features to list for each map
}

// volumes is what viewer.js reads.
type volumes struct {
	box
	Underlay    []byte      `json:"underlay"`
	Palette     [][4]int    `json:"palette"`
	Maps        []packedMap `json:"maps"`
	Regions     []string    `json:"regions,omitempty"`
	RegionBytes [][]byte    `json:"regionBytes,omitempty"`
}

type peak struct {
	Voxel [3]int  `json:"voxel"`
	Value float64 `json:"value"`
}

type packedMap struct {
	Group   string  `json:"group"`
	Name    string  `json:"name"`
	Largest float64 `json:"largest"`
	Bytes   []byte  `json:"bytes"`
	Peaks   []peak  `json:"peaks"`
}

func (v Viewer) pack() volumes {
	all := volumes{box: newBox(v.Space), Maps: make([]packedMap, len(v.Maps))}
	all.Underlay = all.pack(v.Mean, greyScale(v.Mean))
	all.Regions, all.RegionBytes = all.packRegions(RegionsOf(v.Maps))
	for i := range 255 {
		c := diverging(float64(i-127) / 127)
		all.Palette = append(all.Palette, [4]int{int(c.R), int(c.G), int(c.B), 255})
	}
	parallel.Each(len(v.Maps), func(_, i int) {
		m := v.Maps[i]
		largest := largestSize(m.Values)
		level := func(value float64) byte {
			if share := value / largest; data.Finite(share) {
				return byte(int8(math.Round(127 * share)))
			}
			return 0
		}
		all.Maps[i] = packedMap{Group: m.Title, Name: m.Name, Largest: largest, Bytes: all.pack(m.Values, level)}
		for _, j := range v.Peaks[i] {
			all.Maps[i].Peaks = append(all.Maps[i].Peaks, peak{all.place(j), m.Values[j]})
		}
	})
	return all
}

func (v Viewer) markup(bool) template.HTML {
	all, siblings, together := v.pack(), map[string]int{}, 0
	var d drawing
	d.add(`<div class="viewer"><div class="controls"><label>Map <select>`)
	for _, m := range v.Maps {
		siblings[m.Title]++
		together = max(together, siblings[m.Title])
		d.add(`<option>%s: %s</option>`, m.Title, m.Name)
	}
	d.add(`</select></label><label>Hide below <input type="range" min="0" max="100" value="25"> <output></output></label></div>`)
	v.drawPlanes(&d, all.box, together)
	d.add(`<table><thead><tr><th class="number">Peak x (mm)</th><th class="number">y</th><th class="number">z</th><th class="number">Value</th>`)
	if all.Regions != nil {
		d.add(`<th>Region</th>`)
	}
	d.add(`</tr></thead><tbody></tbody></table>`)
	text, _ := json.Marshal(all) // of finite numbers; it escapes <, so no name can end the script
	d.add(`<script type="application/json">%s</script></div>`, text)
	return d.done()
}

// drawPlanes lays out the three planes to one scale and, if so many maps go
// together, an axial slice of each.
func (v Viewer) drawPlanes(d *drawing, b box, together int) {
	const margin, tallest, perRow = 26.0, 330.0, 8
	var size [3]float64
	for axis := range size {
		size[axis] = float64(b.Shape[axis]) * b.Spacing[axis]
	}
	zoom := min((fullWidth-6*margin)/(size[1]+2*size[0]), tallest/max(size[1], size[2]))
	height := zoom * max(size[1], size[2])
	small := min(110/size[0], 130/size[1])
	top, rows := height+96, 0
	if together > 1 {
		rows = (together + perRow - 1) / perRow
	}
	d.open(fullWidth, top+float64(rows)*(small*size[1]+24))

	x := (fullWidth - zoom*(size[1]+2*size[0]) - 4*margin) / 2
	for _, axes := range [][2]int{{1, 2}, {0, 2}, {0, 1}} {
		w, h := zoom*size[axes[0]], zoom*size[axes[1]]
		sides := [][2]string{{"L", "R"}, {"P", "A"}}[axes[0]]
		if !v.Space.Grid.Oriented() {
			sides = [2]string{"?", "?"}
		}
		d.add(`<g class="plane" data-axes="%d%d">`, axes[0], axes[1])
		d.image("", x, 4+(height-h)/2, w, h, nil)
		d.add(`<path stroke="#00c896" stroke-width="0.8" stroke-opacity="0.8" pointer-events="none"/>`)
		d.add(`<text class="place" x="%.1f" y="%.1f" text-anchor="middle"></text></g>`, x+w/2, height+22)
		d.add(`<g font-weight="bold" font-size="14">`)
		d.text(x-5, height/2+9, "end", sides[0])
		d.text(x+w+5, height/2+9, "start", sides[1])
		d.add(`</g>`)
		x += w + 2*margin
	}
	d.colourBar(230, height+46, "", "")
	d.add(`<rect class="hidden-range" y="%.1f" height="12" fill="#9aa5ad"/><text class="reading" x="%d" y="%.1f" text-anchor="end"></text>`, height+46, fullWidth-10, height+56)
	d.add(`<text class="region" x="%d" y="%.1f" text-anchor="end" font-weight="bold"></text>`, fullWidth-10, height+74)
	for i := range min(together, rows*perRow) {
		x, y := float64(i%perRow)*fullWidth/perRow, top+float64(i/perRow)*(small*size[1]+24)
		d.add(`<g class="thumbnail" data-axes="01">`)
		d.image("", x, y, small*size[0], small*size[1], nil)
		d.text(x+small*size[0]/2, y+small*size[1]+14, "middle", "")
		d.add(`</g>`)
	}
	d.add(`</svg>`)
}
