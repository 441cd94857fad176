package prep

import (
	"fmt"
	"slices"

	"example.org/sigspace/data"
)

// Operation is a step with its numbers worked out, for carrying it out elsewhere.
type Operation struct {
	Step, Name string    // such as "clip=1:" and "clip"
	Lo, Hi     float64   // of clip; infinite if left out
	Kept       []int     // of range, reference and top: the features that stay
	Region     []int     // of reference: the features whose mean divides
	Derivative int       // of savgol
	Stretches  []Stretch // of savgol
	Order      int       // of baseline and emsc
	Places     []float64 // of those too: the features' places on the axis
	// The rest are as in Stage.
	Mean, Factor, Fill, Quantiles []float64
}

// Operations lists the fixed steps, as they apply to a space, then the fitted ones, and then those of any further chains.
func (c Chain) Operations(space *data.Space, fitted *Fitted, further ...Chain) ([]Operation, error) {
	steps, _ := before(c.steps, step.learned)
	if fitted != nil {
		learnt, _ := fitted.steps()
		steps = slices.Concat(steps, learnt)
	}
	for _, chain := range further {
		steps = slices.Concat(steps, chain.steps)
	}
	w, operations := &work{Set: data.Set{Space: space}}, make([]Operation, len(steps))
	for k, s := range steps {
		var err error
		if operations[k], err = w.operation(s); err != nil {
			return nil, fmt.Errorf("--prep %s: %w", s.text, err)
		}
	}
	return operations, nil
}

// operation describes a step, and leaves w with the space that follows it.
func (w *work) operation(s step) (o Operation, err error) {
	o = Operation{Step: s.text, Name: s.name, Mean: s.learnt.Mean, Factor: s.learnt.Factor, Fill: s.learnt.Fill, Quantiles: s.learnt.Quantiles}
	switch s.name {
	case "clip":
		o.Lo, o.Hi = s.lo, s.hi
	case "range":
		o.Kept, err = w.keepRanges(s)
	case "reference":
		o.Region, o.Kept, err = s.referenceIn(w.Space)
	case "savgol":
		o.Derivative = s.filter.derivative
		o.Stretches, _, err = s.filter.stretches(w.Space)
	case "baseline", "emsc":
		o.Order = s.order
		o.Places, err = axisFor(w.Space, s.order)
	case "top":
		for _, j := range s.learnt.Picked {
			o.Kept = append(o.Kept, int(j))
		}
	}
	return o, err
}
