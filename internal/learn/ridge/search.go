package ridge

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/parallel"
)

// How closely, as a share of the least one, left-out errors must be known to rank them. The
// first target is the true one, whose choice has to be that of measuring every decay.
const (
	firstTolerance = 1e-8
	tolerance      = 1e-6
)

// leastBound is the rounding of the interpolation itself.
const leastBound = 1e-13

// mostCondition is that of g + λI up to which shared work equals a refit to well within 1e-6.
const mostCondition = 1e8

func condition(spectrum *gram.Spectrum, decay float64) float64 {
	return spectrum.Values[0] / (spectrum.Values[len(spectrum.Values)-1] + decay)
}

// tuning is one fold's choice among its decays.
type tuning struct {
	decays []float64
	limit  float64 // an error beyond which no decay is of use

	chosen []int // for each target; it may be −1 if no decay comes under the limit
	unsure bool  // whether rounding may have decided for the first target
}

// measureFunc returns folds × the listed targets: the left-out errors at one decay.
type measureFunc func(decay float64, targets []int) (*data.Matrix, error)

// search chooses, for each fold and target, the decay with the least left-out error. A decay
// that rounding has spoiled is passed over, with all weaker ones.
//
// It measures the errors at a few decays, the knots, and interpolates the rest. The next knot is
// the decay with the widest bound among those that can still win. Only undecided targets are measured.
func search(spectrum *gram.Spectrum, folds []*tuning, targets int, measure measureFunc) error {
	count, curves := len(folds[0].decays), make([][]curve, len(folds))
	var all []float64
	for f, fold := range folds {
		fold.chosen, all = make([]int, targets), append(all, fold.decays...)
		curves[f] = slices.Repeat([]curve{{open: 1<<count - 1, wanted: 1<<count - 1, limit: fold.limit}}, targets)
	}
	if count == 1 {
		return nil
	}
	basis, spoiled := newInterpolation(spectrum, all), 0.0
	for {
		undecided, wanted := stillWanted(curves, count)
		if wanted == nil {
			break
		}
		knot := wanted[floats.MaxIdx(data.Pick(basis.bounds, wanted))]
		measured, err := measure(all[knot], undecided)
		if err != nil {
			return err
		}
		var earlier []float64 // the knot's weights, before it is one
		bound := basis.bounds[knot]
		if floats.HasNaN(measured.Data) {
			spoiled = all[knot]
		} else {
			earlier = basis.add(knot)
		}
		parallel.Each(len(folds), func(_, f int) {
			usable, estimates := floats.Count(func(decay float64) bool { return decay > spoiled }, folds[f].decays), make([]float64, count)
			for n, t := range undecided {
				c := &curves[f][t]
				if c.wanted == 0 {
					continue
				}
				if earlier != nil {
					c.add(measured.At(f, n), earlier, bound)
				}
				c.open &= 1<<usable - 1
				folds[f].chosen[t] = c.narrow(basis, f*count, estimates, t == 0)
			}
		})
	}
	for f, fold := range folds {
		weakest := bits.Len64(curves[f][0].open) - 1 // of those that could win
		fold.unsure = spoiled > 0 || weakest >= 0 && condition(spectrum, fold.decays[weakest]) > mostCondition
	}
	return nil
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
	coefficients []float64 // in Newton's form: at each knot, the error less its interpolation from the earlier ones
	largest      float64   // of the errors, and of the misses at the knots over their bounds
	limit        float64
	open, wanted uint64 // a bit for each decay that can still win, and for those of them whose bounds are too wide
}

// add takes the error at a knot, and the weights and the bound that the knot had.
func (c *curve) add(measured float64, earlier []float64, bound float64) {
	missed := measured - floats.Dot(earlier, c.coefficients)
	c.coefficients, c.largest = append(c.coefficients, missed), max(c.largest, measured)
	if bound > leastBound {
		c.largest = max(c.largest, math.Abs(missed)/bound)
	}
}

// narrow closes the decays that are surely beaten, and returns the best so far. The fold's
// decays are those of the basis from start on.
func (c *curve) narrow(basis *interpolation, start int, estimates []float64, first bool) int {
	weights, bounds, rounding := basis.weights[start:], basis.bounds[start:], basis.rounding[start:]
	const safety = 4 // since the curve's terms can be larger than their sum
	if c.wanted = c.open; c.coefficients == nil {
		return 0
	}
	size, least := safety*c.largest, math.Inf(1)
	for d := range estimates {
		if estimates[d] = math.NaN(); c.open>>d&1 == 1 {
			estimates[d] = floats.Dot(weights[d], c.coefficients)
			least = min(least, estimates[d]+size*bounds[d])
		}
	}
	allowed := tolerance * least
	if first {
		allowed = firstTolerance * least
	}
	for d, estimate := range estimates {
		if estimate-size*bounds[d] > min(least, c.limit)+(tolerance+rounding[d])*math.Abs(least) {
			c.open &^= 1 << d
			estimates[d] = math.NaN()
		}
		if size*bounds[d] <= allowed || bounds[d] < leastBound {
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
