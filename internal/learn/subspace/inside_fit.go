package subspace

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

const (
	termBlock   = 256  // samples whose terms are held at a time
	pilotSize   = 3000 // samples, or samples of each side, on which the long search is run
	pilotSteps  = 40
	finalSteps  = 6
	settledGain = 1e-3 // of the cost; a step that gains less ends the search
	// A weak prior on the decays keeps them from 0 where the classes do not overlap.
	priorTerms, priorSquares = 0.02, 1e-4
)

// termFit finds the weights of one output by Newton's method. Each degree has
// its own decay, which MacKay's evidence rule sets between the steps, so that
// degrees which the samples do not support fade away.
type termFit struct {
	*expansion
	coordinates *data.Matrix
	y           []float64 // standardised values, or 1 in the class and 0 outside
	logistic    bool
	precision   float64 // of the noise in a continuous target
	weights     []float64
	decays      [mostDegree + 1]float64
}

func newTermFit(e *expansion, coordinates *data.Matrix) *termFit {
	f := &termFit{expansion: e, coordinates: coordinates, precision: 1, weights: make([]float64, len(e.terms))}
	for g := range f.decays {
		f.decays[g] = math.Pow(4, float64(g)-2)
	}
	f.decays[0] = 0.01 // enough to keep the odds of an absent class finite
	return f
}

func (f *termFit) continuous(ctx context.Context, y []float64) ([]float64, error) {
	axis, all := newAxis(y), data.Indices(len(y))
	for _, v := range y {
		f.y = append(f.y, axis.standard(v))
	}
	err := f.train(ctx, spaced(all), 0)
	floats.Scale(axis.Spread, f.weights)
	f.weights[0] += axis.Mean
	return f.weights, err
}

// class draws its pilot from each side apart, so as not to miss a rare one.
// That changes the log odds by a known constant.
func (f *termFit) class(ctx context.Context, labels []int, class int) ([]float64, error) {
	f.y, f.logistic = make([]float64, len(labels)), true
	var sides [2][]int
	for i, label := range labels {
		if label == class {
			f.y[i] = 1
		}
		sides[int(f.y[i])] = append(sides[int(f.y[i])], i)
	}
	thinning := func(side []int) float64 { return math.Log(max(1, float64(len(side))/pilotSize)) }
	pilot := slices.Concat(spaced(sides[0]), spaced(sides[1]))
	return f.weights, f.train(ctx, pilot, thinning(sides[1])-thinning(sides[0]))
}

// spaced returns up to pilotSize of the samples, evenly spread.
func spaced(samples []int) []int { return data.Pick(samples, data.SpreadOut(len(samples), pilotSize)) }

// train searches on the pilot, then shifts the constant and finishes on all samples.
func (f *termFit) train(ctx context.Context, pilot []int, shift float64) error {
	if err := f.descend(ctx, pilot, pilotSteps); err != nil || len(pilot) == len(f.y) {
		return err
	}
	f.weights[0] += shift
	return f.descend(ctx, data.Indices(len(f.y)), finalSteps)
}

func (f *termFit) descend(ctx context.Context, samples []int, steps int) error {
	for range steps {
		loss, gradient, covariance := f.derivatives(samples)
		for t, term := range f.terms {
			gradient[t] += f.decays[term.degree] * f.weights[t]
			// The relative part outweighs rounding where terms coincide.
			covariance.Row(t)[t] += f.decays[term.degree] + 1e-10*covariance.At(t, t)
		}
		if err := linalg.InvertPositive(covariance); err != nil {
			return err
		}
		cost := loss + f.penalty()
		newLoss := f.step(samples, linalg.Mul(linalg.Wrap(1, len(gradient), gradient), covariance).Data, cost)
		gain := cost - newLoss - f.penalty()
		if calm := f.reweigh(covariance, newLoss, len(samples)); ctx.Err() != nil || calm && gain < settledGain*cost {
			break
		}
	}
	return ctx.Err()
}

// step subtracts as much of move from the weights as lowers the cost, and returns the loss.
func (f *termFit) step(samples []int, move []float64, cost float64) float64 {
	from, values := slices.Clone(f.weights), make([]float64, len(f.terms))
	for size := 1.0; ; size /= 2 {
		floats.AddScaledTo(f.weights, from, -size, move)
		sum := 0.0
		for _, i := range samples {
			loss, _, _ := f.miss(values, i)
			sum += loss
		}
		if sum+f.penalty() <= cost*(1+1e-9) || size < 1e-9 {
			return sum
		}
	}
}

// miss fills in a sample's terms, and returns its loss with two derivatives by the output.
func (f *termFit) miss(values []float64, sample int) (loss, slope, curvature float64) {
	f.fill(values, f.coordinates.Row(sample))
	output, y := floats.Dot(values, f.weights), f.y[sample]
	if !f.logistic {
		return f.precision * (output - y) * (output - y) / 2, f.precision * (output - y), f.precision
	}
	logSum := logOnePlusExp(output)
	p := math.Exp(output - logSum)
	return logSum - y*output, p - y, p * (1 - p)
}

func (f *termFit) derivatives(samples []int) (sum float64, gradient []float64, hessian *data.Matrix) {
	gradient, hessian = make([]float64, len(f.terms)), linalg.New(len(f.terms), len(f.terms))
	block := linalg.New(min(termBlock, len(samples)), len(f.terms))
	for part := range slices.Chunk(samples, termBlock) {
		for r, i := range part {
			loss, slope, curvature := f.miss(block.Row(r), i)
			sum += loss
			floats.AddScaled(gradient, slope, block.Row(r))
			floats.Scale(math.Sqrt(curvature), block.Row(r))
		}
		filled := block.RowRange(0, len(part))
		linalg.AddProduct(hessian, 1, filled, linalg.Transpose, filled, linalg.AsIs)
	}
	return sum, gradient, hessian
}

func (f *termFit) penalty() (sum float64) {
	for t, term := range f.terms {
		sum += f.decays[term.degree] * f.weights[t] * f.weights[t] / 2
	}
	return sum
}

// reweigh sets each decay to the number of its weights that the samples determine,
// over their sum of squares. It reports whether the decays that matter stood still.
func (f *termFit) reweigh(covariance *data.Matrix, loss float64, samples int) (calm bool) {
	var determined, squares [mostDegree + 1]float64
	for t, term := range f.terms {
		determined[term.degree] += max(0, 1-f.decays[term.degree]*covariance.At(t, t))
		squares[term.degree] += f.weights[t] * f.weights[t]
	}
	change := 0.0
	for g := 1; g <= mostDegree; g++ {
		decay := (determined[g] + priorTerms) / (squares[g] + priorSquares*priorTerms)
		change = max(change, min(1, determined[g])*math.Abs(math.Log(decay/f.decays[g])))
		f.decays[g] = decay
	}
	if !f.logistic {
		const leastNoise = 1e-8
		precision := 1 / max(leastNoise, 2*loss/f.precision/max(1, float64(samples)-floats.Sum(determined[:])))
		change, f.precision = max(change, math.Abs(math.Log(precision/f.precision))), precision
	}
	return change < 0.1
}
