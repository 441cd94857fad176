package pca

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

const (
	mostSteps = 20000 // per unit; a few hundred are usual on flat spectra
	settled   = 1e-13 // length of the last update, relative to the unit's eigenvalue
	agreement = 1e-5  // the largest angle by which a unit may miss its component
)

// sanger trains Sanger's network in signal space (Hansen et al., section 2.2)
// and returns the first count components, which it checks against whole.
// Unit j has coefficients γⱼ, outputs yⱼ = gγⱼ and
// the update δγⱼ ∝ yⱼ − Σₖ≤ⱼ (yⱼ·yₖ)γₖ. No unit depends on a later one, so they
// are trained in turn. The γ are kept at unit length, where the update is
// yⱼ − Σₖ≤ⱼ (yⱼ·γₖ)γₖ once the earlier units have settled.
func sanger(ctx context.Context, g *data.Matrix, whole Basis, count int, seed uint64) (_ Basis, err error) {
	random := rand.New(rand.NewPCG(seed, 0x5a96e4))
	values, units := make([]float64, count), linalg.New(count, g.Rows)
	for j := range count {
		for i := range g.Rows {
			units.Set(j, i, random.NormFloat64())
		}
		if values[j], err = trainLast(ctx, g, units.RowRange(0, j+1)); err != nil {
			return Basis{}, err
		}
	}
	if err := confirm(units, whole); err != nil {
		return Basis{}, err
	}
	return exactBasis(values, units), nil
}

// trainLast trains the last of the units and returns its eigenvalue. Each update
// gets the momentum that makes successive directions conjugate, and the step
// along it that gives the outputs the most variance.
func trainLast(ctx context.Context, g, units *data.Matrix) (float64, error) {
	n, earlier, gamma := g.Rows, units.View(0, units.Rows-1, 0, g.Rows), units.Row(units.Rows-1)
	work := linalg.New(6, n)
	y, update, previous, momentum, direction, response := work.Row(0), work.Row(1), work.Row(2), work.Row(3), work.Row(4), work.Row(5)
	decorrelate(gamma, earlier)
	floats.Scale(1/floats.Norm(gamma, 2), gamma)
	outputs(y, g, gamma)
	for step := range mostSteps {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		value := floats.Dot(gamma, y)
		floats.AddScaledTo(update, y, -value, gamma)
		decorrelate(update, units)
		size := floats.Dot(update, update)
		if math.Sqrt(size) <= settled*value {
			return value, nil
		}
		if step > 0 { // Polak and Ribière's factor
			floats.Scale(max(0, size-floats.Dot(update, previous))/floats.Dot(previous, previous), momentum)
		}
		copy(previous, update)
		floats.Add(momentum, update)
		decorrelate(momentum, units)
		length := floats.Norm(momentum, 2)
		floats.ScaleTo(direction, 1/length, momentum)
		outputs(response, g, direction)

		sin, cos := math.Sincos(math.Atan2(2*floats.Dot(direction, update), value-floats.Dot(direction, response)) / 2)
		turn(momentum, cos, gamma, -sin*length)
		turn(gamma, cos, direction, sin)
		turn(y, cos, response, sin)
	}
	return 0, notConverged(units.Rows)
}

// outputs sets y to gγ.
func outputs(y []float64, g *data.Matrix, gamma []float64) {
	clear(y)
	linalg.AddProduct(linalg.Wrap(len(y), 1, y), 1, g, linalg.AsIs, linalg.Wrap(len(y), 1, gamma), linalg.AsIs)
}

// turn replaces x by a·x + b·y.
func turn(x []float64, a float64, y []float64, b float64) {
	floats.Scale(a, x)
	floats.AddScaled(x, b, y)
}

// decorrelate takes from x its mean and its parts along the units.
func decorrelate(x []float64, units *data.Matrix) {
	floats.AddConst(-floats.Sum(x)/float64(len(x)), x)
	for k := range units.Rows {
		floats.AddScaled(x, -floats.Dot(x, units.Row(k)), units.Row(k))
	}
}

// confirm checks the units against the components that holding out has needed
// anyway, and gives them their signs, which the held-out scores follow. Among
// tied components any direction is right.
func confirm(units *data.Matrix, whole Basis) error {
	cosines := linalg.MulT(units, whole.Dual)
	for j, own := range whole.Values[:units.Rows] {
		stray, beyond, tied := 0.0, 1.0, false
		for k, value := range whole.Values {
			square := value * cosines.At(j, k) * cosines.At(j, k)
			if tied = math.Abs(value-own) <= 1e-9*own; !tied {
				stray += square
			}
			beyond -= square
		}
		if !tied { // or else the tie may go on past the last
			stray += beyond
		}
		if math.IsNaN(stray) || stray > agreement*agreement {
			return notConverged(j + 1)
		}
		floats.Scale(math.Copysign(1, cosines.At(j, j)), units.Row(j))
	}
	return nil
}

func notConverged(component int) error {
	return fmt.Errorf("--method sanger: component %d: the network did not converge; ask for fewer --components or leave out --method", component)
}
