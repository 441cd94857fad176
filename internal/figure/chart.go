package figure

import (
	"cmp"
	"html/template"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"example.org/sigspace/data"
)

// Guide is a dashed line across a chart.
type Guide struct {
	Name     string
	At       float64
	Vertical bool
	Colour   Colour
}

// Chart is series on two axes.
type Chart struct {
	X, Y   Axis
	Series []Series
	Guides []Guide
	Flat   bool     // a low one, as for a spectrum
	Legend string   // the variable whose levels the series are
	Notes  []string // short lines under the legend, which a saved figure keeps
	// Readings, if it has points, are read out one at a time by their X: that under the pointer, or by the arrow keys.
	Readings Series
}

// frame places a chart's two scales in a drawing, below any legend.
type frame struct {
	x, y          scale
	width, height float64
}

// numbersInset is the room that the label and the gaps take beside the numbers on the left.
const numbersInset = 28

// frame leaves at least some room for the numbers on the left.
func (c Chart) frame(width, room float64) frame {
	f := frame{width: width, height: 310}
	if c.Flat {
		f.height = 220
	}
	f.x, f.y = c.scales()
	for _, t := range f.y.ticks(int(f.height / 50)) {
		room = max(room, textWidth(t.text))
	}
	f.x.from, f.x.to, f.y.from, f.y.to = room+numbersInset, width-14, f.height-42, 10
	return f
}

// markup of a wide chart holds a second drawing, which chart.js shows on a narrow screen.
func (c Chart) markup(wide bool) template.HTML {
	var d drawing
	d.add(`<div class="chart"`)
	f := c.frame(halfWidth, 30)
	if wide {
		const room = 56 // so that charts above one another line up
		d.add(` data-narrow="%s"`, packJSON(c.draw(c.frame(halfWidth, room))))
		f = c.frame(fullWidth, room)
	}
	if c.Readings.X != nil {
		d.add(` data-readings="%s"`, packJSON(c.packReadings(f)))
	}
	d.add(`>%s</div>`, c.draw(f))
	return d.done()
}

// reading is what chart.js reads. Its place is in shares of the axes.
type reading struct {
	X    float32 `json:"x"`
	Y    float32 `json:"y"`
	Text string  `json:"text"`
}

func (c Chart) packReadings(f frame) (all []reading) {
	for i, text := range c.Readings.Tips {
		if x, y := f.x.share(c.Readings.X[i]), f.y.share(c.Readings.Y[i]); data.Finite(x + y) {
			all = append(all, reading{float32(math.Round(1e5*x) / 1e5), float32(math.Round(500*y) / 500), text})
		}
	}
	slices.SortStableFunc(all, func(a, b reading) int { return cmp.Compare(a.X, b.X) })
	return all
}

func (c Chart) draw(f frame) template.HTML {
	var legend, d drawing
	top := c.drawLegend(&legend, f.x.from, f.x.to)
	d.open(f.width, top+f.height)
	d.add(`<g class="legend">%s</g>`, legend.done())
	d.add(`<g class="plot" transform="translate(0 %.0f)" data-frame="%.1f %.1f %.1f %.1f">`, top, f.x.from, f.x.to, f.y.from, f.y.to)
	d.add(`<g class="up">%s</g><g class="across">%s</g>`, f.drawY(), f.drawX())
	d.add(`<path d="M%.1f %.1fV%.1fH%.1f" fill="none" stroke="%s"/>`, f.x.from, f.y.to, f.y.from, f.x.to, quiet)
	radius := c.radius()
	for _, s := range c.Series {
		s.draw(&d, f.x, f.y, radius)
	}
	for _, g := range c.Guides {
		g.draw(&d, f.x, f.y)
	}
	d.add(`</g>`)
	return d.close()
}

// radius is that of the points, which shrink as they crowd. Shapes need more room than discs do.
func (c Chart) radius() float64 {
	points, least := 1, 1.8
	for _, s := range c.Series {
		if s.Mark == Points {
			points += len(s.X)
		}
		if s.Colour >= Colours {
			least = 3.2
		}
	}
	return max(least, min(4, 50/math.Sqrt(float64(points))))
}

func (f frame) drawX() template.HTML {
	var d drawing
	for _, t := range f.x.ticks(int(f.width / 65)) {
		d.add(`<path d="M%.1f %.1fv4" stroke="%s"/>`, f.x.place(t.value), f.y.from, quiet)
		d.text(f.x.place(t.value), f.y.from+17, "middle", t.text)
	}
	d.text((f.x.from+f.x.to)/2, f.height-7, "middle", Shorten(f.x.Label, 60))
	return d.done()
}

func (f frame) drawY() template.HTML {
	var d drawing
	for _, t := range f.y.ticks(int(f.height / 50)) {
		d.add(`<path d="M%.1f %.1fH%.1f" stroke="%s"/>`, f.x.from, f.y.place(t.value), f.x.to, faint)
		d.text(f.x.from-6, f.y.place(t.value)+4, "end", t.text)
	}
	d.upright(13, (f.y.from+f.y.to)/2, "middle", Shorten(f.y.Label, int(f.height/7)))
	return d.done()
}

func (c Chart) scales() (x, y scale) {
	var xs, ys []float64
	for _, s := range c.Series {
		xs, ys = append(xs, s.X...), append(ys, s.Y...)
		if s.Mark == Bars && len(s.X) > 0 {
			xs, ys = append(xs, s.X[0]-s.Width/2, s.X[len(s.X)-1]+s.Width/2), append(ys, 0)
		}
	}
	for _, g := range c.Guides {
		if g.Vertical {
			xs = append(xs, g.At)
		} else {
			ys = append(ys, g.At)
		}
	}
	return c.X.fit(xs), c.Y.fit(ys)
}

// drawLegend names the series and guides above the chart, and returns the height taken.
func (c Chart) drawLegend(d *drawing, left, right float64) (height float64) {
	const line = 17
	entries, most := slices.Clone(c.Series), int((right-left-22)/textWidth("0"))
	for _, g := range c.Guides {
		entries = append(entries, Series{Name: g.Name, Mark: Dashes, Colour: g.Colour})
	}
	x := math.Inf(1)
	if title := Shorten(c.Legend, most); title != "" {
		d.add(`<text x="%.1f" y="%d" font-weight="bold">%s</text>`, left, line-4, title)
		x, height = left+1.1*textWidth(title)+10, line
	}
	for _, s := range entries {
		name := Shorten(s.Name, most)
		if name == "" {
			continue
		}
		if x+22+textWidth(name) > right {
			x, height = left, height+line
		}
		s.drawKey(d, x, height-8)
		d.text(x+20, height-4, "start", name)
		x += 30 + textWidth(name)
	}
	for _, note := range c.Notes {
		for _, part := range wrap(note, most+8) {
			height += line
			d.text(left, height-4, "start", part)
		}
	}
	return height
}

// wrap breaks a text at its spaces into lines of at most so many letters.
func wrap(text string, most int) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && utf8.RuneCountInString(lines[last]+word) < most {
			lines[last] += " " + word
		} else {
			lines = append(lines, Shorten(word, most))
		}
	}
	return lines
}

func (g Guide) draw(d *drawing, x, y scale) {
	x0, y0, x1, y1 := x.from, y.place(g.At), x.to, y.place(g.At)
	if g.Vertical {
		x0, y0, x1, y1 = x.place(g.At), y.from, x.place(g.At), y.to
	}
	if data.Finite(x0 + y0) {
		d.add(`<path d="M%.1f %.1fL%.1f %.1f" stroke="%s" stroke-width="1.6" stroke-dasharray="%s"/>`, x0, y0, x1, y1, g.Colour, Dashes.dashes())
	}
}
