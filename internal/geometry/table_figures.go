package geometry

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/words"
)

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

// Spectra reports whether the samples of a space, which have the given mean, are spectra.
func Spectra(space *data.Space, mean []float64) bool {
	if space.Kind != data.Table && space.Kind != data.Array {
		return false
	}
	axis, _ := spectralAxis(space, mean)
	return axis != nil
}

func spectrumFigures(axis []float64, label string, mean []float64, maps []figure.Map) []figure.Figure {
	x := figure.Axis{Label: label}
	drawn := figure.Figure{Title: "Maps along the spectrum", Chooser: "Map", Wide: true, Caption: "On the same axis as the mean spectrum below."}
	for _, m := range maps {
		values, measure := m.Plotted()
		drawn.Panels = append(drawn.Panels, figure.Panel{Name: m.Label(), Body: figure.Chart{
			X: x, Y: figure.Axis{Label: measure}, Flat: true, Guides: []figure.Guide{{Colour: figure.Grey}},
			Series: []figure.Series{figure.Curve(m.Name, figure.Blue, axis, values)},
		}})
	}
	chart := figure.Chart{X: x, Y: figure.Axis{Label: "mean"}, Flat: true, Series: []figure.Series{figure.Curve("", figure.Black, axis, mean)}}
	return []figure.Figure{drawn, figure.NewFigure("Mean spectrum", "Of the training samples, after any fixed preparation.", chart).Widened()}
}

// LargestFeatures lists at most so many features, by their largest size in any of the maps.
func LargestFeatures(by *data.Matrix, most int) []int {
	size := make([]float64, by.Cols)
	for k := range by.Rows {
		for j, v := range by.Row(k) {
			size[j] = max(size[j], math.Abs(v))
		}
	}
	least := slices.Sorted(slices.Values(size))[max(0, len(size)-most)]
	order := slices.DeleteFunc(data.Indices(len(size)), func(j int) bool { return size[j] < least || size[j] == 0 })
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(size[b], size[a]) })
	return order[:min(most, len(order))]
}

// rankedFigure tabulates the features that are largest in by, with their value in each map.
func rankedFigure(space *data.Space, by *data.Matrix, maps []figure.Map) figure.Figure {
	const rows, columns = 200, 9
	maps = maps[:min(columns, len(maps))]
	table := figure.Table{Columns: []string{"Rank", "Feature"}, Numeric: []bool{true, false}}
	for _, kind := range figure.ByKind(maps) {
		for _, m := range kind {
			heading := m.Title
			if len(kind) == len(maps) {
				heading = m.Name
			} else if len(kind) > 1 {
				heading += ": " + m.Name
			}
			table.Columns, table.Numeric = append(table.Columns, figure.Shorten(heading, 24)), append(table.Numeric, true)
		}
	}
	regions := figure.RegionsOf(maps)
	if regions != nil {
		table.Columns, table.Numeric = append(table.Columns, "Regions"), append(table.Numeric, false)
	}
	for rank, j := range LargestFeatures(by, rows) {
		row := []string{strconv.Itoa(rank + 1), strconv.Itoa(j + 1)}
		if space.Names != nil {
			row[1] = space.Names[j]
		}
		for _, m := range maps {
			row = append(row, figure.Number(m.Values[j]))
		}
		if regions != nil {
			row = append(row, regions[j])
		}
		table.Rows = append(table.Rows, row)
	}
	return figure.NewFigure("Leading features", "The "+words.Count(len(table.Rows), "feature")+" of largest size. Click a heading to sort.", table).Widened()
}
