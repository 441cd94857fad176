package geometry

import (
	"math"
	"regexp"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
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
