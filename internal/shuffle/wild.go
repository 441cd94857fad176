package shuffle

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/targets"
)

// NeedsWild reports whether the labelings can mistake unlike noise for an effect, as where a rare class is the noisier
// one, or each unit has an effect of its own. They cannot if they only change signs: those of whole
// units, or of samples or groups that fall into two classes of about one size.
func (e *Exchange) NeedsWild() bool {
	if e.flips != nil {
		return e.groupsTrade()
	}
	if e.WithinUnits() || e.target.Classes != 2 || e.design.Confounds != nil {
		return true
	}
	counts := targets.ClassCounts(e.target.Labels, 2)
	return slices.Max(counts) > 1.1*slices.Min(counts)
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
