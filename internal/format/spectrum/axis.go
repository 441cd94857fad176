// Package spectrum lines up values that were measured along a numeric axis,
// such as wavelengths.
package spectrum

import (
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"example.org/sigspace/data"
)

// rounding is how far a point may move, as a share of the step beside it, and
// still be the same point. It is the share that voxels are allowed.
const rounding = 0.01

// Axis is the positions of a spectrum's values.
type Axis []float64

// ParseAxis reads the names of features as positions. It is nil unless all are
// numbers, with a decimal point or comma; ok reports whether they are in order too.
func ParseAxis(names []string) (axis Axis, ok bool) {
	axis = make(Axis, len(names))
	for i, name := range names {
		var err error
		if axis[i], err = strconv.ParseFloat(strings.Replace(name, ",", ".", 1), 64); err != nil {
			return nil, false
		}
	}
	return axis, len(axis) >= 2 && axis.Disorder() < 0
}

// Names writes each position in the shortest form that reads back exactly.
func (a Axis) Names() []string {
	names := make([]string, len(a))
	for i, x := range a {
		names[i] = strconv.FormatFloat(x, 'f', -1, 64)
	}
	return names
}

// Disorder returns the first point that keeps the axis from being finite and
// strictly ascending or descending, or -1. The other methods need an axis in
// order, of at least two points.
func (a Axis) Disorder() int {
	for i, x := range a {
		if !data.Finite(x) || i > 0 && (x == a[i-1] || x > a[i-1] != (a[1] > a[0])) {
			return i
		}
	}
	return -1
}

// Gaps lists the points that follow a step of more than five times the usual one
// nearby, as where a band was cut out. An axis out of order has none.
func (a Axis) Gaps() (gaps []int) {
	if a.Disorder() >= 0 {
		return nil
	}
	const factor, reach = 5, 5
	var steps []float64
	for i := 1; i < len(a); i++ {
		steps = steps[:0]
		for k := max(1, i-reach); k <= min(len(a)-1, i+reach); k++ {
			steps = append(steps, math.Abs(a[k]-a[k-1]))
		}
		if slices.Sort(steps); math.Abs(a[i]-a[i-1]) > factor*steps[len(steps)/2] {
			gaps = append(gaps, i)
		}
	}
	return gaps
}

// near reports whether x is point i, up to rounding.
func (a Axis) near(i int, x float64) bool {
	step := math.Inf(1)
	if i > 0 {
		step = math.Abs(a[i] - a[i-1])
	}
	if i+1 < len(a) {
		step = min(step, math.Abs(a[i+1]-a[i]))
	}
	return math.Abs(x-a[i]) <= rounding*step
}

// Interpolation takes values from one axis to another.
type Interpolation struct {
	// Outside counts the points of the new axis that lie beyond the ends of the old.
	Outside int
	// Between counts those that lie between two of its points.
	Between int

	points int       // of the old axis
	before []int     // the old point at or before each new one; -1 outside
	share  []float64 // of the way from there to the next
}

// Interpolate plans linear interpolation. Only from need be in order, either way. A
// point that both have, up to rounding, keeps its value exactly.
func Interpolate(from, to Axis) *Interpolation {
	p := &Interpolation{points: len(from), before: make([]int, len(to)), share: make([]float64, len(to))}
	ascends := from[0] < from[len(from)-1]
	for i, x := range to {
		next := sort.Search(len(from), func(k int) bool { return from[k] > x == ascends })
		switch {
		case next > 0 && from.near(next-1, x):
			p.before[i] = next - 1
		case next < len(from) && from.near(next, x):
			p.before[i] = next
		case next == 0 || next == len(from):
			p.before[i] = -1
			p.Outside++
		default:
			p.before[i], p.share[i] = next-1, (x-from[next-1])/(from[next]-from[next-1])
			p.Between++
		}
	}
	return p
}

// SamePoints reports whether two axes in order have the same points, up to rounding, in either direction.
func (p *Interpolation) SamePoints() bool {
	return len(p.before) == p.points && p.Between+p.Outside == 0 && len(slices.Compact(slices.Clone(p.before))) == p.points
}

// Apply returns values on the new axis, and NaN outside the old one.
func (p *Interpolation) Apply(values []float64) []float64 {
	moved := make([]float64, len(p.before))
	for i, k := range p.before {
		switch {
		case k < 0:
			moved[i] = math.NaN()
		case p.share[i] == 0:
			moved[i] = values[k]
		default:
			// The conversion forbids a fused multiply-add, so that every CPU gives the same bits.
			moved[i] = values[k] + float64(p.share[i]*(values[k+1]-values[k]))
		}
	}
	return moved
}
