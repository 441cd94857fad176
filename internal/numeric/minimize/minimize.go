// Package minimize finds a local minimum of a smooth function by L-BFGS.
package minimize

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// history is the number of past steps from which L-BFGS estimates curvature.
const history = 10

// Vectors is the number of vectors as long as x that a descent holds.
const Vectors = 2*history + 12

// Objective returns the loss at x and overwrites gradient with its gradient.
type Objective func(x, gradient []float64) float64

// Settings say how to descend and when to stop.
type Settings struct {
	// Curvature, if not nil, is a positive estimate of the Hessian's diagonal. It
	// changes the way down, never the function. Nil stands for all ones.
	Curvature []float64
	// Rotation, if not nil, gives the coordinates in which Curvature is stated.
	Rotation *Rotation
	// Tolerance ends the descent once Σ gradient²/Curvature, twice the gain that a
	// Newton step promises, is at most Tolerance·|loss|.
	Tolerance float64
	MaxSteps  int
}

// Result describes where a descent ended.
type Result struct {
	Loss  float64
	Steps int
	// Converged is false if the steps ran out while the loss could still be lowered.
	Converged bool
}

// LBFGS moves x downhill, never to a point whose loss is higher or NaN. Its only
// error is that of ctx. It steps gonum's method itself, because the goroutines
// of optimize.Minimize cost more than a small objective does.
func LBFGS(ctx context.Context, objective Objective, x []float64, settings Settings) (Result, error) {
	if settings.Rotation != nil {
		return settings.Rotation.descend(ctx, objective, x, settings)
	}
	d := newDescent(objective, x, settings.Curvature)
	result, fresh := Result{Loss: d.at.F}, true
	for d.steep(settings.Tolerance) {
		if err := ctx.Err(); err != nil || result.Steps >= settings.MaxSteps {
			return result, err
		}
		switch {
		case d.step(fresh) && d.at.F < result.Loss:
			floats.MulTo(x, d.at.X, d.unit)
			result.Loss, fresh = d.at.F, false
			result.Steps++
		case fresh: // not even the gradient leads down: rounding has the last word
			result.Converged = true
			return result, nil
		default:
			d.moveTo(x)
			fresh = true
		}
	}
	result.Converged = true
	return result, nil
}

// descent is L-BFGS in coordinates x/unit, in which the curvature is about 1.
type descent struct {
	objective Objective
	unit, x   []float64
	at        optimize.Location
	direction newtonFirst
	method    optimize.LinesearchMethod
}

// newtonFirst is L-BFGS that trusts the curvature for its first trial step, where
// gonum's would go a distance of 1 however near or far the minimum is.
type newtonFirst struct {
	optimize.LBFGS
	promised float64 // the fall in the loss that the slope promises for a whole step
}

func (n *newtonFirst) InitDirection(at *optimize.Location, direction []float64) float64 {
	n.LBFGS.InitDirection(at, direction)
	n.promised = -floats.Dot(at.Gradient, direction)
	return 1
}

func (n *newtonFirst) NextDirection(at *optimize.Location, direction []float64) float64 {
	n.LBFGS.NextDirection(at, direction)
	n.promised = -floats.Dot(at.Gradient, direction)
	return 1
}

func newDescent(objective Objective, x, curvature []float64) *descent {
	d := &descent{
		objective: objective,
		unit:      slices.Repeat([]float64{1}, len(x)),
		x:         make([]float64, len(x)),
		at:        optimize.Location{X: make([]float64, len(x)), Gradient: make([]float64, len(x))},
		direction: newtonFirst{LBFGS: optimize.LBFGS{Store: history}},
	}
	d.method = optimize.LinesearchMethod{NextDirectioner: &d.direction, Linesearcher: &optimize.MoreThuente{DecreaseFactor: 1e-4}}
	for i, c := range curvature {
		d.unit[i] = 1 / math.Sqrt(c)
	}
	d.moveTo(x)
	return d
}

func (d *descent) moveTo(x []float64) {
	floats.DivTo(d.at.X, x, d.unit)
	d.evaluate()
}

func (d *descent) evaluate() {
	d.at.F = d.objective(floats.MulTo(d.x, d.at.X, d.unit), d.at.Gradient)
	floats.Mul(d.at.Gradient, d.unit)
}

// steep reports whether the gradient is finite and beyond the tolerance.
func (d *descent) steep(tolerance float64) bool {
	gain := floats.Dot(d.at.Gradient, d.at.Gradient)
	return gain > tolerance*math.Abs(d.at.F) && !math.IsInf(gain, 0)
}

// step does one line search, along the gradient if fresh, and reports success.
func (d *descent) step(fresh bool) bool {
	const maxTrials = 30
	next, wall := d.method.Iterate, d.at.F+math.Abs(d.at.F)+1
	rounding := 0x1p-52 * math.Abs(d.at.F)
	if fresh {
		next = d.method.Init
	}
	for trial := range maxTrials {
		operation, err := next(&d.at)
		if err != nil || operation == optimize.MajorIteration {
			return err == nil
		}
		if d.direction.promised <= float64(trial+1)*rounding { // a search would only chase the loss's last bits
			return false
		}
		d.evaluate()
		if !(d.at.F < math.Inf(1)) { // the search can back away only from a finite loss
			d.at.F = wall
			clear(d.at.Gradient)
		}
		next = d.method.Iterate
	}
	return false
}

// Effort says how far a descent goes: for at most so many rounds of so many
// steps, each round with a new estimate of the curvature.
type Effort struct {
	Tolerance     float64
	Rounds, Steps int
}

// InRounds repeats LBFGS until it converges or the effort is spent, and returns
// the last round's result. Curvature is called before each round.
func InRounds(ctx context.Context, objective Objective, x []float64, curvature func() ([]float64, *Rotation, error), effort Effort) (result Result, err error) {
	for range effort.Rounds {
		settings := Settings{Tolerance: effort.Tolerance, MaxSteps: effort.Steps}
		if settings.Curvature, settings.Rotation, err = curvature(); err == nil {
			result, err = LBFGS(ctx, objective, x, settings)
		}
		if err != nil || result.Converged {
			break
		}
	}
	return result, err
}
