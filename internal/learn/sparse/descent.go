package sparse

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/numeric/linalg"
)

// response is what some training samples' outputs are to fit.
type response struct {
	values *data.Matrix     // outputs × samples, for squared error
	loss   *learn.ClassLoss // in their place, for classes
	absent []bool           // the outputs of classes that no sample has, which are left as they start
}

// measure returns the mean loss of outputs × samples, and sets residuals to its downward slopes, times the samples.
func (r response) measure(outputs, residuals *data.Matrix) float64 {
	if r.loss == nil {
		floats.SubTo(residuals.Data, r.values.Data, outputs.Data)
		return linalg.Dot(residuals.Data, residuals.Data) / float64(2*outputs.Cols)
	}
	copy(residuals.Data, outputs.Data)
	sum := r.loss.Of(residuals)
	floats.Scale(-1, residuals.Data)
	return sum / float64(outputs.Cols)
}

// curvature is the loss's second derivative by an output, given its residual.
func (r response) curvature(residual float64) float64 {
	if r.loss == nil {
		return 1
	}
	const least = 1e-9 // keeps a sure mistake from asking for an endless step
	return max(least, math.Abs(residual)*(1-math.Abs(residual)))
}

// descent minimises the penalised loss on a working set of features by Newton's method, one
// output at a time, as Friedman, Hastie and Tibshirani (2010) do.
type descent struct {
	response
	features           *data.Matrix // working set × samples, standardised
	weights            *data.Matrix // outputs × working set
	intercepts         []float64
	outputs, residuals *data.Matrix // outputs × samples
	meanLoss           float64

	correlated bool      // whether coordinate descent has proved too slow
	room       []float64 // for the rows of a quadratic
}

func newDescent(r response, features, weights *data.Matrix, intercepts []float64) *descent {
	d := &descent{response: r, features: features, weights: weights, intercepts: slices.Clone(intercepts), outputs: linalg.Mul(weights, features)}
	for k, intercept := range intercepts {
		floats.AddConst(intercept, d.outputs.Row(k))
	}
	d.residuals = linalg.New(d.outputs.Rows, d.outputs.Cols)
	d.meanLoss = d.measure(d.outputs, d.residuals)
	return d
}

// minimise reports whether it has met every optimality condition to the tolerance. It settles the
// weights that are free before it looks at the whole working set again.
func (d *descent) minimise(ctx context.Context, p penalty, tolerance float64, mostRounds int) bool {
	free, fresh := d.free(p), true
	for round := 0; round < mostRounds && ctx.Err() == nil; round++ {
		met := true
		for k := range free {
			if (d.absent == nil || !d.absent[k]) && d.improve(k, free[k], p, tolerance) {
				met = false
			}
		}
		if met && fresh {
			return true
		}
		if fresh = met || d.loss == nil || round%8 == 7; fresh { // squared error takes one step
			free = d.free(p)
		}
	}
	return false
}

// free lists, for each output, the features that have a weight or want one.
func (d *descent) free(p penalty) [][]int {
	free, slopes := make([][]int, d.weights.Rows), make([]float64, d.features.Rows)
	for k := range free {
		kernel.DotRows(slopes, d.features.Data, d.features.Stride, d.residuals.Row(k))
		for j, weight := range d.weights.Row(k) {
			if weight != 0 || p.violation(0, slopes[j]/float64(d.outputs.Cols)) > 0 {
				free[k] = append(free[k], j)
			}
		}
	}
	return free
}

// improve steps along one output's free weights, unless they are optimal. It reports whether it did.
func (d *descent) improve(k int, free []int, p penalty, tolerance float64) bool {
	weights, residuals, samples := d.weights.Row(k), d.residuals.Row(k), float64(d.outputs.Cols)
	worst := math.Abs(floats.Sum(residuals)) / samples
	if d.loss == nil { // centring has settled the intercept
		worst = 0
	}
	free = slices.DeleteFunc(slices.Clone(free), func(j int) bool {
		violation := p.violation(weights[j], linalg.Dot(d.features.Row(j), residuals)/samples)
		worst = max(worst, violation)
		return weights[j] == 0 && violation <= 0
	})
	if worst <= tolerance {
		return false
	}
	q, means, shift := d.approximate(k, free, p)
	if d.loss != nil { // there is no use in solving an approximation exactly
		tolerance = max(tolerance, worst/10)
	}
	if !d.correlated && !q.descend(tolerance/2) { // which has given weight to too many
		q, _, _ = d.approximate(k, free, p)
		d.correlated = true
	}
	if d.correlated {
		q.solve(tolerance / 2)
	}

	step, change := make([]float64, len(weights)), make([]float64, len(residuals))
	for n, j := range free {
		step[j] = q.weights[n] - weights[j]
		shift -= step[j] * means[n]
		linalg.SubtractMultiple(change, -step[j], d.features.Row(j))
	}
	floats.AddConst(shift, change)
	d.advance(k, p, step, shift, change)
	return true
}

// approximate returns the quadratic that matches the loss along one output's free weights. The intercept
// is solved for: it moves by shift, less each weight's change times its feature's weighted mean.
func (d *descent) approximate(k int, free []int, p penalty) (q quadratic, means []float64, shift float64) {
	residuals, samples := d.residuals.Row(k), d.outputs.Cols
	curvatures, roots := make([]float64, samples), make([]float64, samples)
	for i, residual := range residuals {
		curvatures[i] = d.curvature(residual)
		roots[i] = math.Sqrt(curvatures[i] / float64(samples))
	}
	d.room = slices.Grow(d.room[:0], len(free)*samples)
	q = quadratic{p, linalg.Wrap(len(free), samples, d.room), data.Pick(d.weights.Row(k), free), make([]float64, samples)}
	total := floats.Sum(curvatures)
	means, shift = make([]float64, len(free)), floats.Sum(residuals)/total
	for i, residual := range residuals {
		q.residual[i] = (residual/curvatures[i] - shift) * roots[i]
	}
	for n, j := range free {
		if d.loss == nil { // the curvatures are equal, and the features centred
			floats.ScaleTo(q.rows.Row(n), roots[0], d.features.Row(j))
			continue
		}
		means[n] = linalg.Dot(d.features.Row(j), curvatures) / total
		floats.MulTo(q.rows.Row(n), d.features.Row(j), roots)
		linalg.SubtractMultiple(q.rows.Row(n), means[n], roots)
	}
	return q, means, shift
}

// advance takes the longest of a step, its half, its quarter and so on that does not raise the penalised loss.
func (d *descent) advance(k int, p penalty, step []float64, shift float64, change []float64) {
	const rounding, shortest = 1e-14, 1e-9
	weights, outputs, before := slices.Clone(d.weights.Row(k)), slices.Clone(d.outputs.Row(k)), d.meanLoss+p.of(d.weights.Row(k))
	for length := 1.0; ; length /= 2 {
		floats.AddScaledTo(d.weights.Row(k), weights, length, step)
		floats.AddScaledTo(d.outputs.Row(k), outputs, length, change)
		if d.meanLoss = d.measure(d.outputs, d.residuals); d.meanLoss+p.of(d.weights.Row(k)) <= before*(1+rounding) || length < shortest {
			d.intercepts[k] += length * shift
			return
		}
	}
}

// active lists the features that have a weight in some output.
func (d *descent) active() (features []int) {
	for j := range d.weights.Cols {
		for k := range d.weights.Rows {
			if d.weights.At(k, j) != 0 {
				features = append(features, j)
				break
			}
		}
	}
	return features
}
