package figure

import (
	"math"
	"slices"
	"strconv"

	"example.org/sigspace/data"
)

// Axis is one direction of a chart.
type Axis struct {
	Label   string
	Log     bool
	Whole   bool      // ticks only at whole numbers
	Include []float64 // values that must be in range besides the data
}

// scale places an axis's values between two coordinates of a drawing.
type scale struct {
	Axis
	low, high float64 // in logarithms, if the axis is
	from, to  float64
}

func (a Axis) transform(v float64) float64 {
	if a.Log {
		return math.Log10(v)
	}
	return v
}

func (a Axis) fit(values []float64) scale {
	s := scale{Axis: a, low: math.Inf(1), high: math.Inf(-1)}
	for _, v := range slices.Concat(values, a.Include) {
		if v = a.transform(v); data.Finite(v) {
			s.low, s.high = min(s.low, v), max(s.high, v)
		}
	}
	if s.low > s.high {
		s.low, s.high = 0, 1
	}
	margin := 0.04 * (s.high - s.low)
	if margin <= 1e-9*math.Abs(s.high) {
		margin = max(0.05*math.Abs(s.high), 1e-9)
	}
	s.low, s.high = s.low-margin, s.high+margin
	return s
}

// share is how far along the axis a value lies, from 0 to 1.
func (s scale) share(v float64) float64 { return (s.transform(v) - s.low) / (s.high - s.low) }

func (s scale) place(v float64) float64 { return s.from + s.share(v)*(s.to-s.from) }

type tick struct {
	value float64
	text  string
}

// ticks returns at most about so many round values.
func (s scale) ticks(most int) (ticks []tick) {
	decades := s.high - s.low
	if s.Log && decades > 1 && decades <= 2.2 { // where even steps would crowd at the top, and powers would be too few
		for v := roundStep(math.Pow(10, s.low)); v <= math.Pow(10, s.high); v = roundStep(1.5 * v) {
			ticks = append(ticks, tick{v, Number(v)})
		}
		return ticks
	}
	low, high, powers := s.low, s.high, s.Log && decades > 1
	if s.Log && !powers {
		low, high = math.Pow(10, low), math.Pow(10, high)
	}
	step := roundStep((high - low) / float64(most))
	if powers || s.Whole {
		step = max(step, 1)
	}
	for i := math.Ceil(low / step); i*step <= high; i++ {
		v := i*step + 0 // not −0
		if powers {
			v = math.Pow(10, v)
		}
		text := Number(v)
		if !powers && step < 1e-3*math.Abs(v) { // four digits cannot tell the ticks apart
			text = strconv.FormatFloat(v, 'g', 10, 64)
		}
		ticks = append(ticks, tick{v, text})
	}
	if len(ticks) < 2 && most < 8 { // one number gives no scale
		return s.ticks(2 * most)
	}
	return ticks
}

// roundStep returns the least of 1, 2 or 5 times a power of ten that is at least step.
func roundStep(step float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(step)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= step {
			return factor * power
		}
	}
	return 10 * power
}
