package sparse

import (
	"math"
	"slices"
)

// choice is a ladder's best step, on its way to an exact solution with no more features than are allowed.
type choice struct {
	*ladder
	step int

	final      solution
	kept, lost float64 // the weakest L1 penalty that is known to keep few enough features, and one that is not, or 0
	tried      float64
	left       int // halvings of the interval between those
}

// newChoice starts on the exact solution. If the limit on the features is what ended the ladder, and it is
// wanted, the choice goes on between the last two steps, to come as near to the limit as it can.
func newChoice(l *ladder, toLimit bool) *choice {
	const halvings = 7
	c := &choice{ladder: l, step: l.best(), final: l.own().solutions[0], kept: l.penalties[0].l1, left: halvings}
	if toLimit && c.step == len(l.errors)-1 && l.limited {
		c.lost = l.penalties[c.step+1].l1
	}
	c.own().solutions = slices.Clone(c.own().solutions[:c.step+1])
	c.own().working = union(c.own().working, c.own().last().features)
	if c.step > 0 {
		c.try(l.penalties[c.step].l1)
	} else {
		c.next()
	}
	return c
}

func (c *choice) try(l1 float64) {
	c.tried, c.own().pending, c.own().accuracy = l1, []penalty{c.at(l1)}, exact
}

// next takes note of the solution that was tried, and tries another if that may come nearer to the limit.
func (c *choice) next() {
	if c.own().pending != nil {
		return
	}
	if c.tried > 0 && len(c.own().last().features) <= c.most {
		c.final, c.kept = c.own().last(), c.tried
	} else if c.tried > 0 {
		c.lost = c.tried
	}
	if c.tried = 0; c.lost > 0 && c.left > 0 && len(c.final.features) < c.most {
		c.left--
		c.try(math.Sqrt(c.kept * c.lost))
	}
}
