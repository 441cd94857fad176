package prep

import (
	"slices"

	"example.org/sigspace/data"
)

// Mixing returns the first step that works out a value from a sample's other features, or "" if there is none.
func (c Chain) Mixing() string {
	if i := slices.IndexFunc(c.steps, step.mixesFeatures); i >= 0 {
		return c.steps[i].text
	}
	return ""
}

// Selecting returns the steps up to the last top.
func (c Chain) Selecting() Chain {
	steps := c.steps
	for len(steps) > 0 && !steps[len(steps)-1].supervised() {
		steps = steps[:len(steps)-1]
	}
	return Chain{steps}
}

// Kept lists the features of a space that the fixed steps keep.
func (c Chain) Kept(space *data.Space) ([]int, error) {
	operations, err := c.Operations(space, nil)
	kept := data.Indices(space.Features)
	for _, o := range operations {
		if o.Kept != nil {
			kept = data.Pick(kept, o.Kept)
		}
	}
	return kept, err
}
