package shuffle

import (
	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
)

// NeedsWild reports whether the labelings can mistake unlike noise for an effect. They can if they break up a unit's
// labels, and with them any effect that it has of its own, or if a rare class may be noisier than the others.
func (e *Exchange) NeedsWild() bool {
	return e.WithinUnits() || e.flips != nil && e.groupsTrade() || e.target.IsClass() && !evenlyMixed(e.target)
}

// Wild returns a maker of the contrasts of each draw of a wild bootstrap, of which number 0 is the true one.
// It flips, unit by unit, the sign of what the blocks and the confounds leave of them. That makes no
// labels, so only a method that is linear in the contrasts can use it, but it keeps any unit whole.
func (e *Exchange) Wild() (func(draw int) *data.Matrix, error) {
	truth := e.target.Kind().Contrasts()
	nuisance, err := NewNuisance(truth.Rows, e.design.Confounds, e.design.Nesting.Blocks)
	if err != nil {
		return nil, err
	}
	residuals, units := nuisance.Residual(truth.Transposed()).Transposed(), folds.Members(truth.Rows, e.design.Nesting.Units())
	return func(draw int) *data.Matrix {
		contrasts, random := truth.Clone(), e.random(-1-draw)
		for _, unit := range units {
			if draw == 0 || random.IntN(2) == 0 {
				continue
			}
			for _, i := range unit {
				floats.AddScaled(contrasts.Row(i), -2, residuals.Row(i))
			}
		}
		return contrasts
	}, nil
}
