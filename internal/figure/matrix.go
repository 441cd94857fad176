package figure

import (
	"fmt"
	"html/template"
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/kernel"
)

const (
	// mostCells is the most that a side of a matrix is drawn with. More could not be told apart.
	mostCells = 400
	// mostTipped is the most nodes for which every cell has a tooltip.
	mostTipped = 24
	// shades is the number of colours on each side of 0. Few make a small picture.
	shades = 24
)

// Matrix shows a map of edges as a symmetric matrix with named nodes.
type Matrix struct {
	Space     *data.Space
	Values    []float64
	Strongest []int // the edges to ring, where the nodes are many
}

// merged is the number of nodes in a row of the picture.
func (m Matrix) merged() int { return (len(m.Space.Nodes) + mostCells - 1) / mostCells }

// Caption says how to read the matrices of the space.
func (m Matrix) Caption() string {
	caption := "Each is scaled to its own largest size. The diagonal, and edges without a value, are grey."
	if k := m.merged(); k > 1 {
		caption += fmt.Sprintf(" A cell stands for %d × %[1]d edges, and shows the one of largest size.", k)
	}
	if len(m.Space.Nodes) <= mostTipped {
		return caption + " Point at a cell to see its edge."
	}
	return caption + " Rings mark any edges that are the strongest; point at one to see its name."
}

func (m Matrix) markup(bool) template.HTML {
	const longestLabel, lineHeight, widestCell = 28, 12.5, 40
	labels, margin := m.Space.NodeLabels(), 0.0
	for i, label := range labels {
		labels[i] = Shorten(label, longestLabel)
		margin = max(margin, 1.15*textWidth(labels[i])+10) // names of regions are often in capitals
	}
	nodes := float64(len(labels))
	side := min(widestCell*nodes, 720)
	cell, left, top := side/nodes, max(margin, (fullWidth-side)/2), 50.0
	largest := largestSize(m.Values)

	var d drawing
	d.open(fullWidth, top+side+margin+4)
	d.colourBar(left+side/2, 6, Number(0-largest), Number(largest))
	d.add(`<g transform="translate(%.1f %.1f)" font-size="11">`, left, top)
	m.drawCells(&d, side, largest)
	every := int(math.Ceil(lineHeight / cell))
	for i := 0; i < len(labels); i += every {
		at := (float64(i) + 0.5) * cell
		d.add(`<path d="M0 %.1fh-4M%.1[1]f %.1fv4" stroke="%s"/>`, at, side, quiet)
		d.text(-7, at+4, "end", labels[i])
		d.upright(at+4, side+7, "end", labels[i])
	}
	d.add(`<rect width="%.1f" height="%.1[1]f" fill="none" stroke="%s"/>`, side, quiet)
	m.drawTips(&d, cell)
	d.add(`</g>`)
	return d.close()
}

// drawCells holds one triangle, and mirrors it. The page may have other matrices, so the values give it its id.
func (m Matrix) drawCells(d *drawing, side, largest float64) {
	pixels, id := m.triangle(largest), fmt.Sprintf("edges-%x", xxh3.Hash(kernel.Bytes(m.Values)))
	whole := side * float64(pixels.Rect.Dx()*m.merged()) / float64(len(m.Space.Nodes)) // the last cell may stand for fewer nodes
	d.add(`<rect width="%.1f" height="%.1[1]f" fill="%s"/>`, side, Grey)
	d.add(`<clipPath id="%s-frame"><rect width="%.1f" height="%.1[2]f"/></clipPath><g id="%[1]s" clip-path="url(#%[1]s-frame)">`, id, side)
	d.image("", 0, 0, whole, whole, pixels)
	d.add(`</g><use href="#%s" transform="matrix(0 1 1 0 0 0)"/>`, id)
}

// triangle colours the cells above the diagonal that have a value, and leaves the rest clear.
func (m Matrix) triangle(largest float64) *image.Paletted {
	palette := color.Palette{color.Transparent}
	for shade := -shades; shade <= shades; shade++ {
		palette = append(palette, diverging(float64(shade)/shades))
	}
	k := m.merged()
	cells := (len(m.Space.Nodes) + k - 1) / k
	pixels, sizes := image.NewPaletted(image.Rect(0, 0, cells, cells), palette), make([]float64, cells*cells)
	for feature, edge := range m.Space.Edges() {
		if v, at := m.Values[feature], edge.A/k*cells+edge.B/k; data.Finite(v) && math.Abs(v) >= sizes[at] {
			sizes[at], pixels.Pix[at] = math.Abs(v), uint8(1+shades+math.Round(shades*(v/max(largest, math.SmallestNonzeroFloat64))))
		}
	}
	return pixels
}

// drawTips names every edge of a small matrix, and the strongest of a large one.
func (m Matrix) drawTips(d *drawing, cell float64) {
	small := len(m.Space.Nodes) <= mostTipped
	d.add(`<g fill="none" pointer-events="all">`)
	for feature, edge := range m.Space.Edges() {
		if !small && !slices.Contains(m.Strongest, feature) {
			continue
		}
		tip, a, b := m.Space.Names[feature]+": "+Number(m.Values[feature]), float64(edge.A)*cell, float64(edge.B)*cell
		if small {
			d.add(`<path d="M%.0f %.0fh%.0fv%.0[3]fh-%.0[3]fzM%.0[2]f %.0[1]fh%.0[3]fv%.0[3]fh-%.0[3]fz" data-tip="%s"/>`, a, b, cell, tip)
		} else { // in one triangle, so that the other shows the map alone
			d.add(`<circle cx="%.1f" cy="%.1f" r="%.1f" stroke="%s" data-tip="%s"/>`, a+cell/2, b+cell/2, max(5, 0.45*cell), ink, tip)
		}
	}
	d.add(`</g>`)
}
