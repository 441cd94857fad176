package prep

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/spectrum"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/numeric/linalg"
)

// The limits within which a Savitzky–Golay filter is quick and well conditioned.
const maxWindow, maxOrder = 1001, 12

type savgol struct{ window, order, derivative int }

func parseSavgol(argument string) (s savgol, err error) {
	parts := strings.Split(argument, ":")
	if len(parts) != 3 {
		return s, errors.New("three numbers are needed, such as 17:2:1")
	}
	for i, field := range []*int{&s.window, &s.order, &s.derivative} {
		if *field, err = strconv.Atoi(strings.TrimSpace(parts[i])); err != nil || *field < 0 {
			return s, fmt.Errorf("%s is not a whole number from 0 up", data.Quote(parts[i]))
		}
	}
	switch {
	case s.window%2 == 0 || s.window < 3 || s.window > maxWindow:
		return s, fmt.Errorf("WINDOW must be odd, from 3 to %d", maxWindow)
	case s.order >= s.window || s.order > maxOrder:
		return s, fmt.Errorf("ORDER must be below WINDOW, and at most %d", maxOrder)
	case s.derivative > s.order:
		return s, errors.New("DERIVATIVE must be at most ORDER")
	}
	return s, nil
}

func (s savgol) bind(w *work) (func() rowFunc, error) {
	features := w.Space.Features
	if !geometry.Of(w.Space).InRow() {
		return nil, errUnsuited("savgol", w.Space)
	}
	if s.window > features {
		return nil, fmt.Errorf("the window is wider than the %d features; narrow it", features)
	}
	stretches, crossed, err := s.stretches(w.Space)
	if len(stretches) > 1 {
		w.Notes = append(w.Notes, fmt.Sprintf("savgol filtered each of the %d stretches between the gaps in the axis by itself", len(stretches)))
	}
	if crossed != nil {
		w.warn("savgol filtered across the gaps in the axis before %s, which distorts the values near them; name the stretches with range=LO:HI+LO:HI",
			data.List(data.Pick(w.Space.Names, crossed)))
	}
	var narrow []string
	for _, stretch := range stretches {
		if stretch.Len() < s.window {
			narrow = append(narrow, w.Space.Names[stretch.Lo])
		}
	}
	if narrow != nil {
		w.warn("savgol narrowed its window to fit the stretches of the axis that start at %s", data.List(narrow))
	}
	return func() rowFunc {
		scratch := make([]float64, features)
		return func(row []float64) error {
			for _, stretch := range stretches {
				s.filter(row[stretch.Lo:stretch.Hi], scratch, stretch.Filter)
			}
			return nil
		}
	}, err
}

// Stretch is a run of features that savgol filters by itself.
type Stretch struct {
	data.Span
	Filter *data.Matrix // for each place in the window, the window's weights
}

// stretches cuts the features between ranges, and at the gaps in their axis. Crossed lists the
// features after the gaps of a space that is not to be split at them.
func (s savgol) stretches(space *data.Space) (stretches []Stretch, crossed []int, err error) {
	places, _ := geometry.Places(space)
	var ends []int
	start := 0
	for _, end := range append(slices.Clip(space.Breaks), space.Features) {
		for _, gap := range spectrum.Axis(places[start:end]).Gaps() {
			if space.SplitAtGaps {
				ends = append(ends, start+gap)
			} else {
				crossed = append(crossed, start+gap)
			}
		}
		ends, start = append(ends, end), end
	}
	filters := map[int]*data.Matrix{} // by their window
	start = 0
	for _, end := range ends {
		window := min(s.window, end-start)
		if filters[window] == nil {
			if filters[window], err = (savgol{window, min(s.order, window-1), s.derivative}).weights(); err != nil {
				return nil, nil, err
			}
		}
		stretches, start = append(stretches, Stretch{data.Span{Lo: start, Hi: end}, filters[window]}), end
	}
	return stretches, crossed, nil
}

// weights has a row for each place in the window, which gives the derivative
// there of the polynomial that fits the window best.
func (s savgol) weights() (*data.Matrix, error) {
	half := float64(max(1, s.window-1)) / 2
	powers, slopes := mat.NewDense(s.window, s.order+1, nil), mat.NewDense(s.window, s.order+1, nil)
	for i := range s.window {
		t := float64(i)/half - 1
		for k := range s.order + 1 {
			powers.Set(i, k, math.Pow(t, float64(k)))
			slope := math.Pow(t, float64(max(0, k-s.derivative)))
			for d := range s.derivative {
				slope *= float64(k-d) / half
			}
			slopes.Set(i, k, slope)
		}
	}
	// The shortest weights that are exact for polynomials are those of least squares.
	var columns mat.Dense
	if err := columns.Solve(powers.T(), slopes.T()); err != nil {
		return nil, err
	}
	return linalg.Wrap(s.window, s.window, mat.DenseCopyOf(columns.T()).RawMatrix().Data), nil
}

// filter takes the first and last values that are there for the edges, and bridges the gaps
// between.
func (s savgol) filter(row, scratch []float64, weights *data.Matrix) {
	for len(row) > 0 && !data.Finite(row[0]) {
		row = row[1:]
	}
	for len(row) > 0 && !data.Finite(row[len(row)-1]) {
		row = row[:len(row)-1]
	}
	n, window, half := len(row), weights.Rows, weights.Rows/2
	if n < window {
		floats.AddConst(math.NaN(), row)
		return
	}
	origin := row[0] // taken out, so that a flat sample stays exactly flat
	gaps := bridge(scratch[:n], row, origin)
	if n > 2*half { // an even window is that of a whole stretch, and has no middle
		convolve(row[half:n-half], weights.Row(half), scratch, 1)
	}
	for i := range half {
		row[i] = floats.Dot(weights.Row(i), scratch[:window])
		row[n-1-i] = floats.Dot(weights.Row(window-1-i), scratch[n-window:n])
	}
	if s.derivative == 0 {
		floats.AddConst(origin, row)
	}
	for _, j := range gaps {
		row[j] = math.NaN()
	}
}

// bridge sets out to row − origin, with straight lines across the gaps, which it lists.
func bridge(out, row []float64, origin float64) (gaps []int) {
	last := 0
	for j, v := range row {
		if !data.Finite(v) {
			gaps = append(gaps, j)
			continue
		}
		out[j] = v - origin
		for k := last + 1; k < j; k++ {
			out[k] = out[last] + (out[j]-out[last])*float64(k-last)/float64(j-last)
		}
		last = j
	}
	return gaps
}

// convolve sets out[j] to Σ weights[k]·in[j + k·stride].
func convolve(out, weights, in []float64, stride int) {
	clear(out)
	kernel.SubtractRows(out, len(weights), weights, 1, in, stride, -1)
}
