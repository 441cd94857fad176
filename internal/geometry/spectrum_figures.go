package geometry

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/words"
)

// spectrum is features that lie along an axis.
type spectrum struct {
	*data.Space
	axis  []float64
	label string
}

// mostRead is the most features that are read out one by one.
const mostRead = 5000

func (s spectrum) figures(mean []float64, maps []figure.Map) []figure.Figure {
	const mostPoints = 60_000 // in all panels, for the page to stay small
	thinning := ""
	if len(s.axis) > figure.CurvePoints {
		thinning = fmt.Sprintf(" The line joins at most %s of %s, the least and the greatest of each stretch", words.Number(figure.CurvePoints), words.Count(len(s.axis), "feature"))
		thinning += words.If(len(s.axis) > mostRead, ", and only those are read out.", ".")
	}
	drawn := figure.Figure{Title: "Maps along the spectrum", Chooser: "Map", Wide: true,
		Caption: "Up to ten of the strongest peaks are labelled where there is room, among the significant features if there are any. The axis is that of the mean spectrum below." + thinning}
	kinds := figure.ByKind(maps)
	each := max(12, mostPoints/min(len(s.axis), figure.CurvePoints)/max(1, len(kinds)))
	var shown []figure.Map
	for _, kind := range kinds {
		shown = append(shown, kind[:min(each, len(kind))]...)
	}
	if len(shown) < len(maps) {
		drawn.Caption += fmt.Sprintf(" The menu has %d of %s, the first of each kind, and the table below has them all.", len(shown), words.Count(len(maps), "map"))
	}
	tested := func(m figure.Map) int { return min(len(m.P), 1) }
	slices.SortStableFunc(shown, func(a, b figure.Map) int { return tested(b) - tested(a) })
	for _, m := range shown {
		drawn.Panels = append(drawn.Panels, figure.Panel{Name: m.Label(), Body: s.mapChart(m)})
	}
	lowest := slices.Min(append(slices.DeleteFunc(slices.Clone(mean), math.IsNaN), 0))
	average := figure.Map{Kind: figure.Kind{Title: "mean", Scale: figure.Rising, Floor: lowest}, Values: mean}
	return []figure.Figure{drawn, figure.NewFigure("Mean spectrum", "Of the training samples, after any fixed preparation."+thinning, s.chart(average, figure.Black, nil)).Widened()}
}

// mapChart adds to a map's curve what is significant, and what its signs mean.
func (s spectrum) mapChart(m figure.Map) figure.Chart {
	p, baseline := m.P, figure.Guide{Name: m.FloorName, At: m.Floor, Colour: figure.Grey}
	if m.Scale == figure.PValues {
		p, baseline.At = m.Values, m.Strength(figure.Level)
	}
	bands := figure.Series{Name: fmt.Sprintf("corrected p ≤ %g", figure.Level), Mark: figure.Bands, Colour: figure.Orange}
	significant := func(j int) bool { return j >= 0 && j < len(p) && p[j] <= figure.Level }
	for j := range p {
		for _, beside := range []int{j - 1, j + 1} {
			if significant(j) && !significant(beside) {
				bands.X = append(bands.X, (s.axis[j]+s.axis[max(0, min(beside, len(p)-1))])/2)
			}
		}
	}
	var chart figure.Chart
	if bands.X != nil {
		chart = s.chart(m, figure.Blue, significant)
		chart.Series = slices.Insert(chart.Series, 0, bands)
	} else if chart = s.chart(m, figure.Blue, nil); p != nil {
		chart.Notes = []string{fmt.Sprintf("Nothing is significant at a corrected p of %g.", figure.Level)}
	}
	if m.Signs != nil {
		low, high := m.Signs(m.Name)
		chart.Notes = append(chart.Notes, fmt.Sprintf("Above 0: %s. Below 0: %s.", high, low))
	}
	chart.Guides = []figure.Guide{baseline}
	return chart
}

// chart draws a map with its readings, and labels its peaks among the eligible features, or all if that is nil.
func (s spectrum) chart(m figure.Map, colour figure.Colour, eligible func(feature int) bool) figure.Chart {
	values, measure := m.Plotted()
	line, peaks := figure.Curve("", colour, s.axis, values), figure.Series{Mark: figure.Labels}
	chart := figure.Chart{X: figure.Axis{Label: s.label}, Y: figure.Axis{Label: measure}, Flat: true}
	if m.Label() != m.Title {
		line.Name = m.Label()
	}
	size := 0.0
	if finite := slices.DeleteFunc(slices.Clone(values), math.IsNaN); len(finite) > 0 {
		size = slices.Max(finite) - slices.Min(finite)
	}
	for _, j := range s.peaks(m, eligible) {
		peaks.Add(s.axis[j], values[j], strconv.FormatFloat(s.axis[j], 'g', 6, 64))
		chart.Y.Include = append(chart.Y.Include, values[j]+math.Copysign(0.07*size, values[j])) // room for the label
	}
	read := data.Indices(len(values))
	if len(values) > mostRead {
		read = figure.Extremes(values)
	}
	for _, j := range read {
		if !math.IsNaN(values[j]) {
			chart.Readings.Add(s.axis[j], values[j], s.reading(m, j))
		}
	}
	chart.Series = []figure.Series{line, peaks}
	return chart
}

func (s spectrum) reading(m figure.Map, feature int) string {
	place := strings.TrimSpace(strconv.FormatFloat(s.axis[feature], 'g', 8, 64) + " " + s.XUnits)
	text := fmt.Sprintf("At %s: %s %s", place, m.Title, figure.Number(m.Values[feature]))
	if m.P != nil && m.Scale != figure.PValues {
		text += ", corrected p " + figure.Number(m.P[feature])
	}
	if m.Regions != nil && m.Regions[feature] != "" {
		text += ", in " + m.Regions[feature]
	}
	return text
}

// peaks lists the few strongest features that no eligible one of their sign beats within a fortieth of the spectrum.
func (s spectrum) peaks(m figure.Map, eligible func(feature int) bool) (peaks []int) {
	const most = 10
	strength := make([]float64, len(m.Values))
	for j, v := range m.Values {
		if eligible == nil || eligible(j) {
			strength[j] = m.Strength(v)
		}
	}
	if m.Peaks != nil { // a search has found its own
		peaks = slices.DeleteFunc(slices.Clone(m.Peaks), func(j int) bool { return strength[j] == 0 })
		return peaks[:min(most, len(peaks))]
	}
	reach, least := max(1, len(strength)/40), slices.Max(strength)/10
	beats := func(other, j int) bool {
		return other >= 0 && other < len(strength) && (m.Scale != figure.Signed || m.Values[other]*m.Values[j] > 0) &&
			(strength[other] > strength[j] || strength[other] == strength[j] && other < j)
	}
	for j, own := range strength {
		away := 1 // most features meet a stronger one at once
		for away <= reach && own > least && !beats(j-away, j) && !beats(j+away, j) {
			away++
		}
		if away > reach {
			peaks = append(peaks, j)
		}
	}
	slices.SortStableFunc(peaks, func(a, b int) int { return cmp.Compare(strength[b], strength[a]) })
	return peaks[:min(most, len(peaks))]
}
