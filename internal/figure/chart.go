package figure

import (
	"html/template"
	"image"
	"math"
	"slices"

	"example.org/sigspace/data"
)

// Mark is how a series is drawn.
type Mark int

// The marks. A NaN breaks a line, and omits a point or a bar.
const (
	Points Mark = iota
	Line
	Dashes
	Bars
)

// Series is one set of marks.
type Series struct {
	Name     string // for the legend; may be empty
	Mark     Mark
	Colour   Colour
	X, Y     []float64
	Tips     []string // shown on hovering over each point or bar; may be nil
	Labelled bool     // writes the tips beside the points
	Width    float64  // of bars, along X
}

// Add appends a point.
func (s *Series) Add(x, y float64, tip string) {
	s.X, s.Y, s.Tips = append(s.X, x), append(s.Y, y), append(s.Tips, tip)
}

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
	Flat   bool // a low one, as for a spectrum
}

func (c Chart) markup(wide bool) template.HTML {
	width, height := float64(halfWidth), 320.0
	if wide {
		width = fullWidth
	}
	if c.Flat {
		height = 210
	}
	x, y := c.scales()
	yTicks, labelWidth := y.ticks(int(height/50)), 30.0
	for _, t := range yTicks {
		labelWidth = max(labelWidth, textWidth(t.text))
	}
	if wide {
		labelWidth = max(labelWidth, 56) // so that charts above one another line up
	}
	var legend, d drawing
	x.from, x.to = labelWidth+28, width-14
	y.from, y.to = height-42, 10+c.drawLegend(&legend, x.from, x.to)

	d.open(width, height)
	d.WriteString(legend.String())
	for _, t := range yTicks {
		d.add(`<path d="M%.1f %.1fH%.1f" stroke="%s"/>`, x.from, y.place(t.value), x.to, faint)
		d.text(x.from-6, y.place(t.value)+4, "end", t.text)
	}
	for _, t := range x.ticks(int(width / 65)) {
		d.add(`<path d="M%.1f %.1fv4" stroke="%s"/>`, x.place(t.value), y.from, quiet)
		d.text(x.place(t.value), y.from+17, "middle", t.text)
	}
	d.add(`<path d="M%.1f %.1fV%.1fH%.1f" fill="none" stroke="%s"/>`, x.from, y.to, y.from, x.to, quiet)
	d.text((x.from+x.to)/2, height-7, "middle", Shorten(c.X.Label, 60))
	d.upright(13, (y.from+y.to)/2, "middle", Shorten(c.Y.Label, int(height/8)))
	for _, s := range c.Series {
		s.draw(&d, x, y)
	}
	for _, g := range c.Guides {
		g.draw(&d, x, y)
	}
	return d.close()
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
	entries := slices.Clone(c.Series)
	for _, g := range c.Guides {
		entries = append(entries, Series{Name: g.Name, Mark: Dashes, Colour: g.Colour})
	}
	x := math.Inf(1)
	for _, s := range entries {
		name := Shorten(s.Name, 28)
		if name == "" {
			continue
		}
		if x+22+textWidth(name) > right {
			x, height = left, height+17
		}
		switch s.Mark {
		case Points, Bars:
			d.add(`<circle cx="%.1f" cy="%.1f" r="4" fill="%s"/>`, x+11, height-8, s.Colour)
		default:
			d.add(`<path d="M%.1f %.1fh16" stroke="%s" stroke-width="1.6" stroke-dasharray="%s"/>`, x, height-8, s.Colour, s.Mark.dashes())
		}
		d.text(x+20, height-4, "start", name)
		x += 30 + textWidth(name)
	}
	return height
}

func (m Mark) dashes() string {
	if m == Dashes {
		return "5 3"
	}
	return "none"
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

func (s Series) draw(d *drawing, x, y scale) {
	if s.Mark == Line || s.Mark == Dashes {
		s.drawLine(d, x, y)
		return
	}
	radius := max(1.8, min(4, 28/math.Sqrt(float64(len(s.X)+1))))
	d.add(`<g fill="%s" fill-opacity="0.8">`, s.Colour)
	for i := range s.X {
		px, py, tip := x.place(s.X[i]), y.place(s.Y[i]), ""
		if s.Tips != nil {
			tip = s.Tips[i]
		}
		switch {
		case !data.Finite(px + py):
		case s.Mark == Bars:
			left := x.place(s.X[i] - s.Width/2)
			d.add(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" data-tip="%s"/>`, left, min(py, y.place(0)), 1.9*(px-left), math.Abs(y.place(0)-py), tip)
		default:
			d.add(`<circle cx="%.1f" cy="%.1f" r="%.1f" data-tip="%s"/>`, px, py, radius, tip)
		}
	}
	d.add(`</g>`)
	if s.Labelled {
		s.drawLabels(d, x, y)
	}
}

// drawLabels writes each tip on the side of its point that has more room, unless an earlier one is in the way.
func (s Series) drawLabels(d *drawing, x, y scale) {
	var taken []image.Rectangle
	for i, tip := range s.Tips {
		text := Shorten(tip, 24)
		left, baseline := x.place(s.X[i])+7, y.place(s.Y[i])+4
		if left > (x.from+x.to)/2 {
			left -= 14 + textWidth(text)
		}
		box := image.Rect(int(left), int(baseline)-11, int(left+textWidth(text)), int(baseline))
		if data.Finite(left+baseline) && !slices.ContainsFunc(taken, box.Overlaps) {
			taken = append(taken, box)
			d.text(left+textWidth(text)/2, baseline, "middle", text)
		}
	}
}

func (s Series) drawLine(d *drawing, x, y scale) {
	d.add(`<path fill="none" stroke="%s" stroke-width="1.5" stroke-linejoin="round" stroke-linecap="round" stroke-dasharray="%s" d="`, s.Colour, s.Mark.dashes())
	verb := 'M'
	for i := range s.X {
		if px, py := x.place(s.X[i]), y.place(s.Y[i]); data.Finite(px + py) {
			d.add(`%c%.1f %.1f`, verb, px, py)
			verb = 'L'
		} else {
			verb = 'M'
		}
	}
	d.add(`"/>`)
}

// Histogram returns the bars that count values in equal bins, over a range that reaches to beside.
func Histogram(name string, values []float64, beside float64) Series {
	const bins = 60
	span := Axis{Include: []float64{beside}}.fit(values)
	bars := Series{Name: name, Mark: Bars, Colour: Grey, Width: (span.high - span.low) / bins, Y: make([]float64, bins)}
	for bin := range bins {
		bars.X = append(bars.X, span.low+(float64(bin)+0.5)*bars.Width)
	}
	for _, v := range values {
		if data.Finite(v) {
			bars.Y[int((v-span.low)/bars.Width)]++
		}
	}
	return bars
}

// Curve returns a line through the points, thinned to the least and the greatest
// of each run where there are more than a page can show.
func Curve(name string, colour Colour, x, y []float64) Series {
	const runs = 900
	line := Series{Name: name, Mark: Line, Colour: colour}
	length := (len(x) + runs - 1) / runs
	for start := 0; start < len(x); start += length {
		least, greatest := start, start
		for i := start; i < min(start+length, len(x)); i++ {
			if y[i] < y[least] {
				least = i
			} else if y[i] > y[greatest] {
				greatest = i
			}
		}
		first, second := min(least, greatest), max(least, greatest)
		if line.X, line.Y = append(line.X, x[first]), append(line.Y, y[first]); second != first {
			line.X, line.Y = append(line.X, x[second]), append(line.Y, y[second])
		}
	}
	line.X, line.Y = append(line.X, x[len(x)-1]), append(line.Y, y[len(y)-1])
	return line
}
