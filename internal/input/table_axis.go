package input

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

// pointName fits a number with words before or after it.
var pointName = regexp.MustCompile(`^(\D*?)-?\d+(?:[.,]\d+)?(\D*)$`)

var (
	isPointPrefix = matcher(`^(wl|wn|nm|wave[a-z]*)[ _.]?$`)
	isPointUnit   = matcher(`^[ _(\[]*(nm|cm-1|ppm)[)\]]?$`)
)

// findAxis marks the names that are points of a spectrum, and returns nil unless most are. Whole
// numbers that rise by leaps are codes, such as genes', and those that count from 0 or 1 are places.
// With anyWords, a long axis may have any words around its numbers, as abs_900 has.
func findAxis(names []string, anyWords bool) []bool {
	if start := 1000; len(names) == 0 || (len(names) > 2*start && findAxis(names[:start], anyWords) == nil) {
		return nil
	}
	words := pointName.FindStringSubmatch(names[len(names)*2/3])
	if words == nil {
		return nil
	}
	prefix, suffix := words[1], words[2]
	if prefix == "X." { // R's spelling of a minus
		prefix = "X"
	}
	onAxis := make([]bool, len(names))
	var points []float64
	for i, name := range names {
		number, starts := strings.CutPrefix(name, prefix)
		number, ends := strings.CutSuffix(number, suffix)
		// R and pandas spell a negative or repeated point with further dots.
		onAxis[i] = starts && ends && hasDigit(number) && strings.Trim(number, "0123456789.,+-eE") == ""
		if !onAxis[i] {
			continue
		}
		if value, err := parseEitherMark(number); err == nil {
			points = append(points, value)
		}
	}
	isSpectral := isPointPrefix(prefix) || isPointUnit(suffix)
	isPlain := suffix == "" && (prefix == "" || prefix == "X")
	switch {
	case len(points) < 3 || 2*len(points) <= len(names) || (countsUp(points[:3]) && !isSpectral):
	case !isSpectral && !isPlain && (!anyWords || len(points) < 10 || stepsByOne(points) && points[0] < 100 || !isSteady(points)):
	case isSteady(points) || (isMonotone(points) && !allWhole(points)):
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

// countsUp reports whether values are 0, 1, 2, … or 1, 2, 3, ….
func countsUp(values []float64) bool { return stepsByOne(values) && (values[0] == 0 || values[0] == 1) }

func isWhole(value float64) bool { return value == math.Trunc(value) }

func allWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(value float64) bool { return !isWhole(value) })
}
