package figure

import (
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
	Bands  // shade the chart from each X to the next, in pairs, and have no Y
	Labels // write the tips over the points, or under those below 0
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

func (m Mark) dashes() string {
	if m == Dashes {
		return "5 3"
	}
	return "none"
}

// drawKey draws the series' sign in a legend.
func (s Series) drawKey(d *drawing, x, y float64) {
	switch s.Mark {
	case Points, Bars:
		d.add(`<g %s>`, s.Colour.paint())
		s.Colour.drawPoint(d, x+11, y, 4, "")
		d.add(`</g>`)
	case Bands:
		d.add(`<rect x="%.1f" y="%.1f" width="14" height="10" fill="%s" fill-opacity="%g"/>`, x+2, y-5, s.Colour, bandOpacity)
	default:
		d.add(`<path d="M%.1f %.1fh16" stroke="%s" stroke-width="1.6" stroke-dasharray="%s"/>`, x, y, s.Colour, s.Mark.dashes())
	}
}

func (s Series) draw(d *drawing, x, y scale, radius float64) {
	switch s.Mark {
	case Line, Dashes:
		s.drawLine(d, x, y)
	case Bands:
		s.drawBands(d, x, y)
	case Labels:
		s.drawLabels(d, x, y)
	default:
		s.drawMarks(d, x, y, radius)
		if s.Labelled {
			s.drawLabels(d, x, y)
		}
	}
}

func (s Series) drawMarks(d *drawing, x, y scale, radius float64) {
	d.add(`<g class="marks" %s fill-opacity="0.8">`, s.Colour.paint())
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
			s.Colour.drawPoint(d, px, py, radius, tip)
		}
	}
	d.add(`</g>`)
}

const bandOpacity = 0.25

// drawBands is one path, so that bands which touch are no darker. None is too thin to see.
func (s Series) drawBands(d *drawing, x, y scale) {
	d.add(`<path class="bands" fill="%s" fill-opacity="%g" d="`, s.Colour, bandOpacity)
	for ends := range slices.Chunk(s.X, 2) {
		from, to := x.place(ends[0]), x.place(ends[1])
		width := max(1.5, math.Abs(to-from))
		d.add(`M%.1f %.0fh%.1fV%.0fh-%.1[3]fz`, (from+to-width)/2, y.to, width, y.from)
	}
	d.add(`"/>`)
}

// drawLabels writes each tip by its point, unless an earlier one is in the way. That of a drawn point goes on the side that has more room.
func (s Series) drawLabels(d *drawing, x, y scale) {
	var taken []image.Rectangle
	d.add(`<g class="labels">`)
	for i, tip := range s.Tips {
		text := Shorten(tip, 24)
		left, baseline := x.place(s.X[i])+7, y.place(s.Y[i])+4
		if s.Mark == Labels {
			left = max(x.from, min(left-7-textWidth(text)/2, x.to-textWidth(text)))
			if baseline -= 9; s.Y[i] < 0 {
				baseline += 19
			}
		} else if left > (x.from+x.to)/2 {
			left -= 14 + textWidth(text)
		}
		box := image.Rect(int(left), int(baseline)-11, int(left+textWidth(text))+3, int(baseline))
		if data.Finite(left+baseline) && !slices.ContainsFunc(taken, box.Overlaps) {
			taken = append(taken, box)
			d.text(left+textWidth(text)/2, baseline, "middle", text)
		}
	}
	d.add(`</g>`)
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

// CurvePoints is the most points that a curve is drawn with, besides its ends.
const CurvePoints = 1800

// Curve returns a line through the points that [Extremes] keeps.
func Curve(name string, colour Colour, x, y []float64) Series {
	kept := Extremes(y)
	return Series{Name: name, Mark: Line, Colour: colour, X: data.Pick(x, kept), Y: data.Pick(y, kept)}
}

// Extremes lists all values if they are few, and else the ends and the least and the greatest of each run.
func Extremes(y []float64) []int {
	if len(y) <= CurvePoints {
		return data.Indices(len(y))
	}
	kept, length := []int{0}, (2*len(y)+CurvePoints-1)/CurvePoints
	for start := 0; start < len(y); start += length {
		least, greatest := start, start
		for i := start; i < min(start+length, len(y)); i++ {
			if y[i] < y[least] || math.IsNaN(y[least]) {
				least = i
			}
			if y[i] > y[greatest] || math.IsNaN(y[greatest]) {
				greatest = i
			}
		}
		kept = append(kept, min(least, greatest), max(least, greatest))
	}
	return slices.Compact(append(kept, len(y)-1))
}
