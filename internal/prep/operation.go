package prep

import (
	"fmt"
	"slices"

	"example.org/sigspace/data"
)

// Operation is a step with its numbers worked out, for carrying it out elsewhere.
type Operation struct {
	Step, Name         string       // such as "clip=1:" and "clip"
	Lo, Hi             float64      // of clip; infinite if left out
	Kept               []int        // of range and top: the features that stay
	Filter             *data.Matrix // of savgol: for each place in the window, the window's weights
	Derivative         int          // of savgol
	Stretches          []data.Span  // of savgol: the runs of features that are filtered apart
	Mean, Factor, Fill []float64    // of scale, msc and impute, as in Stage
}

// Operations lists the fixed steps, as they apply to a space, and then the fitted ones.
func (c Chain) Operations(space *data.Space, fitted *Fitted) ([]Operation, error) {
	steps, _ := before(c.steps, step.learned)
	if fitted != nil {
		learnt, _ := fitted.steps()
		steps = slices.Concat(steps, learnt)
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
	o = Operation{Step: s.text, Name: s.name, Mean: s.learnt.Mean, Factor: s.learnt.Factor, Fill: s.learnt.Fill}
	switch s.name {
	case "clip":
		o.Lo, o.Hi = s.lo, s.hi
	case "range":
		places, _ := placesOf(w.Space)
		o.Kept = between(places, s.lo, s.hi)
		w.narrow(o.Kept)
	case "savgol":
		o.Derivative = s.filter.derivative
		o.Stretches, _ = s.filter.stretches(w.Space)
		o.Filter, err = s.filter.weights()
	case "top":
		for _, j := range s.learnt.Picked {
			o.Kept = append(o.Kept, int(j))
		}
	}
	return o, err
}
