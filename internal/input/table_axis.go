package input

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// pointName fits a point of a spectrum: a number, perhaps with R's X before it, or with a unit.
var pointName = regexp.MustCompile(`(?i)^((?:x|wl|wn|nm|w|wave[a-z]*)[ _.]?)?-?\d+(?:[.,]\d+)?([ _]?(?:nm|cm-1|ppm))?$`)

// findAxis marks the names that are points of a spectrum, and returns nil unless most are. Whole
// numbers that rise by leaps are codes, such as genes', and those that count from 0 or 1 are places.
func findAxis(names []string) []bool {
	if len(names) == 0 {
		return nil
	}
	affixes := pointName.FindStringSubmatch(names[len(names)*2/3])
	if affixes == nil {
		return nil
	}
	onAxis := make([]bool, len(names))
	var points []float64
	for i, name := range names {
		number, starts := strings.CutPrefix(name, affixes[1])
		number, ends := strings.CutSuffix(number, affixes[2])
		if value, err := strconv.ParseFloat(strings.Replace(number, ",", ".", 1), 64); starts && ends && err == nil && !math.IsNaN(value) {
			onAxis[i], points = true, append(points, value)
		}
	}
	isSpectral := len(affixes[1]) > 1 || affixes[2] != ""
	if len(points) < 3 || 2*len(points) <= len(names) || (counts(points) && !isSpectral) {
		return nil
	}
	if isSteady(points) || (isMonotone(points) && !allWhole(points)) {
		return onAxis
	}
	return nil
}

// isAxis reports whether numbers count or order what they head, as row numbers
// and wavelengths do, in a way that the data beside them do not.
func isAxis(numbers, beside []float64) bool {
	switch n := len(numbers); {
	case n < 3 || !isMonotone(numbers):
		return false
	case n < 5: // so few may be regular by chance
		return isEven(numbers) && allWhole(numbers) && !slices.ContainsFunc(beside, isWhole)
	case isEven(numbers):
		return !isEven(beside) || (allWhole(numbers) && !allWhole(beside))
	default:
		return n >= 8 && (!isMonotone(beside) || isSteady(numbers) && !isSteady(beside))
	}
}

func isMonotone(values []float64) bool {
	for i := 1; i < len(values); i++ {
		if !((values[i]-values[i-1])*(values[1]-values[0]) > 0) {
			return false
		}
	}
	return true
}

// isEven reports whether values rise or fall in equal steps, give or take rounding.
func isEven(values []float64) bool {
	for i := 1; i < len(values); i++ {
		if step := values[1] - values[0]; !(math.Abs(values[i]-values[i-1]-step) < 0.02*math.Abs(step)) {
			return false
		}
	}
	return true
}

// isSteady reports whether nearly every step is about the one before it. That allows for a grating's drift, and for gaps.
func isSteady(values []float64) bool {
	odd := 0
	for i := 2; i < len(values); i++ {
		ratio := (values[i] - values[i-1]) / (values[i-1] - values[i-2])
		odd += count(!(ratio >= 0.5 && ratio <= 2))
	}
	return 8*odd < len(values)-1
}

func stepsByOne(values []float64) bool {
	return len(values) > 1 && values[1]-values[0] == 1 && allWhole(values) && isEven(values)
}

// counts reports whether values are 0, 1, 2, … or 1, 2, 3, ….
func counts(values []float64) bool { return stepsByOne(values) && (values[0] == 0 || values[0] == 1) }

func isWhole(value float64) bool { return value == math.Trunc(value) }

func allWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(value float64) bool { return !isWhole(value) })
}
