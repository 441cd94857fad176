package ridge

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

// How closely, as a share of the least one, left-out errors must be known to rank them. The
// first target is the true one, whose choice has to be that of measuring every decay.
const (
	firstTolerance = 1e-8
	tolerance      = 1e-6
)

// measureFunc returns folds × the listed targets: the left-out errors at one decay.
type measureFunc func(decay float64, targets []int) (*data.Matrix, error)

// search returns, for each fold and target, the index of the fold's decay with the least
// left-out error. It is false if rounding spoiled a decay, which is then passed over with all
// weaker ones. Limits, if not nil, has an error for each fold beyond which no decay is of use: the
// index may be −1 if none comes under it.
//
// It measures the errors at a few decays, the knots, and interpolates the rest. Each knot
// is the least known of the decays that can still win, and only undecided targets are measured.
func search(spectrum *gram.Spectrum, decays [][]float64, limits []float64, targets int, measure measureFunc) (chosen [][]int, sound bool, err error) {
	count := len(decays[0])
	chosen, curves := make([][]int, len(decays)), make([][]curve, len(decays))
	for f := range chosen {
		chosen[f] = make([]int, targets)
	}
	if count == 1 {
		return chosen, true, nil
	}
	for f := range curves {
		start := curve{open: 1<<count - 1, wanted: 1<<count - 1, limit: math.Inf(1)}
		if limits != nil {
			start.limit = limits[f]
		}
		curves[f] = slices.Repeat([]curve{start}, targets)
	}
	all := slices.Concat(decays...)
	basis, floor := newInterpolation(spectrum, all), 0.0
	for {
		undecided, wanted := stillWanted(curves, count)
		knot := basis.leastKnown(wanted)
		if knot < 0 {
			return chosen, floor == 0, nil
		}
		measured, err := measure(all[knot], undecided)
		if err != nil {
			return nil, false, err
		}
		var earlier []float64 // the knot's weights, before it is one
		if floats.HasNaN(measured.Data) {
			floor = all[knot]
		} else {
			earlier = basis.add(knot)
		}
		parallel.Each(len(decays), func(_, f int) {
			usable, estimates := floats.Count(func(decay float64) bool { return decay > floor }, decays[f]), make([]float64, count)
			for n, t := range undecided {
				c := &curves[f][t]
				if c.wanted == 0 {
					continue
				}
				if earlier != nil {
					c.add(measured.At(f, n), earlier)
				}
				c.open &= 1<<usable - 1
				chosen[f][t] = c.narrow(basis.weights[f*count:], basis.doubt[f*count:], estimates, t == 0)
			}
		})
	}
}

// stillWanted lists the targets that are undecided in some fold, and the decays, numbered
// through all folds, that they need to know better.
func stillWanted(curves [][]curve, count int) (targets, decays []int) {
	wanted := make([]uint64, len(curves))
	for t := range curves[0] {
		var some uint64
		for f := range curves {
			wanted[f], some = wanted[f]|curves[f][t].wanted, some|curves[f][t].wanted
		}
		if some != 0 {
			targets = append(targets, t)
		}
	}
	for d := range len(curves) * count {
		if wanted[d/count]>>(d%count)&1 == 1 {
			decays = append(decays, d)
		}
	}
	return targets, decays
}

// curve is what is known of one target's left-out error in one fold, as the decay varies.
type curve struct {
	surprises    []float64 // at each knot, the error less what the earlier knots foretold
	largest      float64   // of the errors
	limit        float64
	open, wanted uint64 // a bit for each decay that can still win, and for those of them in doubt
}

func (c *curve) add(measured float64, earlier []float64) {
	c.surprises, c.largest = append(c.surprises, measured-floats.Dot(earlier, c.surprises)), max(c.largest, measured)
}

// narrow closes the decays that are surely beaten, and returns the best so far.
func (c *curve) narrow(weights [][]float64, doubt, estimates []float64, first bool) int {
	const safety = 4 // since the curve's terms can be larger than their sum
	if c.wanted = c.open; c.surprises == nil {
		return 0
	}
	size, least := safety*c.largest, math.Inf(1)
	for d := range estimates {
		if estimates[d] = math.NaN(); c.open>>d&1 == 1 {
			estimates[d] = floats.Dot(weights[d], c.surprises)
			least = min(least, estimates[d]+size*doubt[d])
		}
	}
	allowed := tolerance * least
	if first {
		allowed = firstTolerance * least
	}
	for d, estimate := range estimates {
		if estimate-size*doubt[d] > min(least, c.limit)+tolerance*math.Abs(least) {
			c.open &^= 1 << d
			estimates[d] = math.NaN()
		}
		if size*doubt[d] <= allowed || doubt[d] < 1e-13 { // which is rounding
			c.wanted &^= 1 << d
		}
	}
	if c.wanted &= c.open; c.open&(c.open-1) == 0 && least <= c.limit { // one is left, and of use
		c.wanted = 0
	}
	if c.open == 0 && least > c.limit {
		return -1
	}
	return leastError(estimates)
}

// interpolation gives any target's left-out error at every decay from that at the knots.
//
// A left-out residual is a constant plus multiples of s/(s+λ) over the eigenvalues s of
// the remaining samples, which interlace those of all. Such curves and their squares span
// few dimensions, and Gram–Schmidt on their values at the knots finds the weights.
type interpolation struct {
	rest    *data.Matrix // decays × typical curves: what the knots leave unexplained
	weights [][]float64  // for each decay, of the surprise at each knot
	doubt   []float64    // the largest of each decay's rest
}

func newInterpolation(spectrum *gram.Spectrum, decays []float64) *interpolation {
	least, largest := spectrum.Values[spectrum.Rank-1], spectrum.Values[0]
	if spectrum.Rank < len(spectrum.Values) { // leaving out samples can then shrink the least one
		least *= 1e-4
	}
	poles := floats.LogSpan(make([]float64, 16+int(6*math.Log10(largest/least))), least, largest)
	in := &interpolation{linalg.New(len(decays), 1+2*len(poles)), make([][]float64, len(decays)), make([]float64, len(decays))}
	for d, decay := range decays {
		row := in.rest.Row(d)
		row[0] = 1
		for k, s := range poles {
			kept := s / (s + decay)
			row[1+2*k], row[2+2*k] = kept, kept*kept
		}
		in.doubt[d] = 1
	}
	return in
}

// leastKnown returns that one of some decays, or −1 of none. Of equals it takes the first.
func (in *interpolation) leastKnown(decays []int) int {
	if len(decays) == 0 {
		return -1
	}
	return decays[floats.MaxIdx(data.Pick(in.doubt, decays))]
}

// add makes a decay a knot, and returns the weights that it had.
func (in *interpolation) add(knot int) []float64 {
	earlier, pivot := append([]float64{}, in.weights[knot]...), slices.Clone(in.rest.Row(knot))
	length := floats.Dot(pivot, pivot)
	for d := range in.weights {
		row := in.rest.Row(d)
		share := floats.Dot(row, pivot) / length
		floats.AddScaled(row, -share, pivot)
		in.weights[d], in.doubt[d] = append(in.weights[d], share), max(floats.Max(row), -floats.Min(row))
	}
	return earlier
}
