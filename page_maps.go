package sigspace

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/words"
)

func mapsIntro(maps map[string]Maps) string {
	var meanings []string
	for _, kind := range mapKinds {
		if _, ok := maps[kind.stem]; ok {
			meanings = append(meanings, kind.meaning)
		}
	}
	return strings.Join(meanings, " ")
}

// shownMaps returns the leading maps of each kind, as many as keep the page small.
func (r *Result) shownMaps() (shown []figure.Map) {
	const values, mostOfAKind = 3_000_000, 11
	each := max(1, min(mostOfAKind, values/(r.Space.Features*max(1, len(r.Maps)))))
	rows := r.distinctForms()
	for _, kind := range mapKinds {
		maps, count := r.Maps[kind.stem], 0
		for k, name := range maps.Names {
			if rows != nil && slices.Equal(maps.Names, r.Model.saved.Forms) {
				name = rows[k]
			}
			if name != "" && count < each {
				shown, count = append(shown, kind.displayed(name, maps.Values.Row(k))), count+1
			}
		}
	}
	return shown
}

// displayed returns a map on a scale where its background is 0, which a report leaves blank.
func (kind mapKind) displayed(name string, values []float64) figure.Map {
	if !kind.pValues {
		return figure.Map{Group: kind.stem, Name: name, Values: values}
	}
	logs := make([]float64, len(values))
	for j, p := range values {
		logs[j] = math.Log10(1 / p)
	}
	return figure.Map{Group: "−log₁₀ p", Name: name, Values: logs}
}

// distinctForms names a network's hidden units, where one that coincides with an
// earlier one is named with it and has no name of its own. It is nil for other models.
func (r *Result) distinctForms() []string {
	if r.Summary.Learned == nil || r.Summary.Model != Network {
		return nil
	}
	weights := r.Maps["weights"]
	names := slices.Clone(weights.Names)
	for k := range names {
		for earlier := range k {
			a, b := weights.Values.Row(earlier), weights.Values.Row(k)
			if names[earlier] != "" && math.Abs(floats.Dot(a, b)) >= 0.999*floats.Norm(a, 2)*floats.Norm(b, 2) {
				if floats.Norm(b, 2) > 0 {
					names[earlier] += " = " + names[k]
				}
				names[k] = ""
				break
			}
		}
	}
	return names
}

// mapFigures shows maps in the form of their features. Ranked is their table, if they have one.
func mapFigures(space *data.Space, mean []float64, maps []figure.Map, ranked func() figure.Figure) []figure.Figure {
	const rest = " The files hold every map, exactly."
	switch {
	case len(maps) == 0:
		return nil
	case space.Kind == data.Image:
		viewer := figure.Viewer{Space: space, Mean: mean, Maps: maps, Unoriented: !space.Grid.Oriented()}
		return []figure.Figure{figure.NewFigure("Brain maps", "Over the mean image, with the subject's left on the left. Click or drag to move, or click a peak."+rest, viewer).Widened()}
	case space.Kind == data.Picture:
		drawn := figure.Figure{Title: "Maps as pictures", Chooser: "Kind", Wide: true, Caption: "Each map is scaled to its own largest size; of colour pictures, the red, green and blue channels are stacked." + rest}
		for _, kind := range byGroup(maps) {
			drawn.Panels = append(drawn.Panels, figure.Panel{Name: kind[0].Group, Body: figure.Gallery{Space: space, Mean: mean, Maps: kind}})
		}
		return []figure.Figure{drawn}
	}
	if axis, label := spectralAxis(space, mean); axis != nil {
		return spectrumFigures(axis, label, mean, maps)
	}
	return []figure.Figure{ranked()}
}

func byGroup(maps []figure.Map) (groups [][]figure.Map) {
	for i, m := range maps {
		if i == 0 || m.Group != maps[i-1].Group {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], m)
	}
	return groups
}

var numberInName = regexp.MustCompile(`^\D*?(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)`)

// spectralAxis returns the position of each feature if they lie along a curve:
// their names are numbers in order, or the mean is smooth.
func spectralAxis(space *data.Space, mean []float64) (axis []float64, label string) {
	finite := slices.DeleteFunc(slices.Clone(mean), math.IsNaN)
	smooth := len(finite) >= 20 && stat.Correlation(finite[1:], finite[:len(finite)-1], nil) > 0.9
	plain := space.Names != nil
	for _, name := range space.Names {
		match := numberInName.FindStringSubmatch(name)
		if match == nil || match[1] != name && !smooth {
			return nil, ""
		}
		position, _ := strconv.ParseFloat(match[1], 64)
		axis, plain = append(axis, position), plain && match[1] == name
	}
	ordered := true
	for j := 2; j < len(axis); j++ {
		ordered = ordered && (axis[j]-axis[j-1])*(axis[1]-axis[0]) > 0
	}
	switch {
	case space.XUnits == "1/cm":
		return axis, "Wavenumber (1/cm)"
	case space.XUnits != "":
		return axis, "Position (" + space.XUnits + ")"
	case plain && ordered && (smooth || axis[0] > 1):
		return axis, "Wavelength or wavenumber, as in the file"
	case !smooth || !ordered:
		return nil, ""
	case axis == nil:
		axis = floats.Span(make([]float64, len(mean)), 1, float64(len(mean)))
	}
	return axis, "Feature"
}

func spectrumFigures(axis []float64, label string, mean []float64, maps []figure.Map) []figure.Figure {
	x := figure.Axis{Label: label}
	drawn := figure.Figure{Title: "Maps along the spectrum", Chooser: "Map", Wide: true, Caption: "On the same axis as the mean spectrum below."}
	for _, m := range maps {
		drawn.Panels = append(drawn.Panels, figure.Panel{Name: m.Group + ": " + m.Name, Body: figure.Chart{
			X: x, Y: figure.Axis{Label: m.Group}, Flat: true, Guides: []figure.Guide{{Colour: figure.Grey}},
			Series: []figure.Series{figure.Curve(m.Name, figure.Blue, axis, m.Values)},
		}})
	}
	chart := figure.Chart{X: x, Y: figure.Axis{Label: "mean"}, Flat: true, Series: []figure.Series{figure.Curve("", figure.Black, axis, mean)}}
	return []figure.Figure{drawn, figure.NewFigure("Mean spectrum", "Of the training samples, after any fixed preparation.", chart).Widened()}
}

// rankedFigure tabulates the features that are largest in by, with their value in each map.
func rankedFigure(space *data.Space, by *data.Matrix, maps []figure.Map) figure.Figure {
	const rows, columns = 200, 9
	maps = maps[:min(columns, len(maps))]
	table := figure.Table{Columns: []string{"Rank", "Feature"}, Numeric: []bool{true, false}}
	for _, kind := range byGroup(maps) {
		for _, m := range kind {
			heading := m.Group
			if len(kind) == len(maps) {
				heading = m.Name
			} else if len(kind) > 1 {
				heading += ": " + m.Name
			}
			table.Columns, table.Numeric = append(table.Columns, figure.Shorten(heading, 24)), append(table.Numeric, true)
		}
	}
	for rank, j := range largestFeatures(by, rows) {
		row := []string{strconv.Itoa(rank + 1), strconv.Itoa(j + 1)}
		if space.Names != nil {
			row[1] = space.Names[j]
		}
		for _, m := range maps {
			row = append(row, figure.Number(m.Values[j]))
		}
		table.Rows = append(table.Rows, row)
	}
	return figure.NewFigure("Leading features", "The "+words.Count(len(table.Rows), "feature")+" of largest size. Click a heading to sort.", table).Widened()
}

func (r *Result) rankingFigure() func() figure.Figure {
	return func() figure.Figure { return rankedFigure(r.Space, r.leadingMaps(), r.shownMaps()) }
}
