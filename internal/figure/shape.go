package figure

import (
	"fmt"
	"html/template"
)

// shapes are the corners of the points after the disc, for a radius of 1.
var shapes = [][]float64{
	{0, -1.3, 1.2, 0.9, -1.2, 0.9},
	{-0.9, -0.9, 0.9, -0.9, 0.9, 0.9, -0.9, 0.9},
	{-0.35, -1.3, 0.35, -1.3, 0.35, -0.35, 1.3, -0.35, 1.3, 0.35, 0.35, 0.35, 0.35, 1.3, -0.35, 1.3, -0.35, 0.35, -1.3, 0.35, -1.3, -0.35, -0.35, -0.35},
	{0, -1.4, 1, 0, 0, 1.4, -1, 0},
	{0, 1.3, 1.2, -0.9, -1.2, -0.9},
}

// Symbols is the number of classes whose points differ. After each run of colours the shape changes, and each shape comes full and hollow.
const Symbols = Colours * 2 * 6

func (c Colour) hollow() bool { return c/Colours%2 == 1 }

// paint is the attributes of a group of points.
func (c Colour) paint() template.HTMLAttr {
	if c.hollow() {
		return template.HTMLAttr(fmt.Sprintf(`fill="none" stroke="%s" stroke-width="1.4" pointer-events="all"`, c))
	}
	return template.HTMLAttr(fmt.Sprintf(`fill="%s"`, c))
}

func (c Colour) drawPoint(d *drawing, x, y, radius float64, tip string) {
	// A hollow run takes the next shape, so that the second run already differs from the first in both ways.
	run := int(c % Symbols / Colours)
	if shape := (run + run/(len(shapes)+1)) % (len(shapes) + 1); shape == 0 {
		d.add(`<circle cx="%.1f" cy="%.1f" r="%.1f"`, x, y, radius)
	} else {
		d.add(`<polygon transform="translate(%.1f %.1f)" points="`, x, y)
		for _, v := range shapes[shape-1] {
			d.add(`%.2g `, v*radius)
		}
		d.add(`"`)
	}
	if tip != "" {
		d.add(` data-tip="%s"`, tip)
	}
	d.add(`/>`)
}
