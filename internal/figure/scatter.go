package figure

import (
	"fmt"
	"html/template"
	"math"
	"slices"

	"example.org/sigspace/data"
)

// Scatter shows samples on two of their coordinates. The reader chooses those and the colouring, and may pick out one level.
type Scatter struct {
	IDs         []string
	Samples     []int        // to show
	Coordinates []Coordinate // it opens with the first two
	Colourings  []Colouring  // at least one
}

// Coordinate is a number for each sample.
type Coordinate struct {
	Name string
	Axis
	Values []float64
}

// Colouring sorts the samples into levels.
type Colouring struct {
	Name   string // of the variable, which is empty if there is one level
	Levels []string
	Of     []int
}

// Plot returns a chart of some samples. X, y and ids have an entry for every sample.
func (c Colouring) Plot(axes Chart, samples []int, x, y []float64, ids []string) Chart {
	series := make([]Series, len(c.Levels))
	for level, name := range c.Levels {
		if series[level].Colour = Colour(level); len(c.Levels) <= Symbols {
			series[level].Name = name
		}
	}
	for _, i := range samples {
		tip := ids[i]
		if c.Name != "" {
			tip += " (" + c.Name + ": " + c.Levels[c.Of[i]] + ")"
		}
		series[c.Of[i]].Add(x[i], y[i], tip)
	}
	if axes.Legend, axes.Series = c.Name, append(series, axes.Series...); len(c.Levels) > Symbols {
		axes.Notes = append(slices.Clip(axes.Notes), fmt.Sprintf("Its %d levels are too many to list, and share %d symbols.", len(c.Levels), Symbols))
	}
	return axes
}

// packedScatter is what scatter.js reads. Apart from it come the shares of its axis at which each coordinate puts each sample.
type packedScatter struct {
	Names  []string        `json:"names"`
	Across []template.HTML `json:"across"`
	Up     []template.HTML `json:"up"`
	// Of each colouring:
	Colourings []string   `json:"colourings"`
	Levels     [][]string `json:"levels"`
	Of         [][]int    `json:"of"`
}

// markup has a drawing of the first two coordinates for each colouring. For others scatter.js moves the points and changes the axes.
func (s Scatter) markup(bool) template.HTML {
	x, y := s.Coordinates[0], s.Coordinates[1]
	samples := slices.DeleteFunc(slices.Clone(s.Samples), func(i int) bool { return !data.Finite(x.Values[i] + y.Values[i]) })
	frameOf := func(x, y Coordinate, room float64) frame {
		return Chart{X: x.Axis, Y: y.Axis, Series: []Series{{X: data.Pick(x.Values, samples), Y: data.Pick(y.Values, samples)}}}.frame(halfWidth, room)
	}
	var all packedScatter
	var shares []float64
	room := 30.0
	for _, c := range s.Coordinates {
		room = frameOf(c, c, room).x.from - numbersInset
	}
	for _, c := range s.Coordinates {
		f := frameOf(c, c, room)
		all.Names, all.Across, all.Up = append(all.Names, c.Name), append(all.Across, f.drawX()), append(all.Up, f.drawY())
		for _, i := range samples {
			shares = append(shares, math.Round(4096*f.x.share(c.Values[i]))/4096)
		}
	}
	var drawings drawing
	for k, c := range s.Colourings {
		all.Colourings, all.Levels, all.Of = append(all.Colourings, c.Name), append(all.Levels, c.Levels), append(all.Of, data.Pick(c.Of, samples))
		if svg := c.Plot(Chart{}, samples, x.Values, y.Values, s.IDs).draw(frameOf(x, y, room)); k == 0 {
			drawings.add(`%s`, svg)
		} else {
			drawings.add(`<template>%s</template>`, svg)
		}
	}
	var d drawing
	d.add(`<div class="scatter" data-scatter="%s" data-shares="%s">%s</div>`, packJSON(all), packNumbers(shares), drawings.done())
	return d.done()
}
