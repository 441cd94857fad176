package prep

import (
	"slices"
)

// leading splits the steps after the fixed ones where they cease to be fitted one feature
// at a time: after msc, or after any of impute, scale or pareto, and top in that order.
func (c Chain) leading() (steps, rest []step) {
	_, rest = before(c.steps, step.learned)
	for _, names := range [][]string{{"impute"}, {"scale", "pareto"}, {"top"}, {"msc"}} {
		if len(rest) > 0 && rest[0].is(names...) && (!rest[0].is("msc") || steps == nil) {
			steps, rest = append(steps, rest[0]), rest[1:]
		}
	}
	return steps, rest
}

// SharesPass reports whether a [SharedFit] can fit the first learned step.
func (c Chain) SharesPass() bool {
	steps, _ := c.leading()
	return len(steps) > 0
}

// ScalesFeatures reports whether the fixed steps are followed by just impute, scale or pareto, or both in that order.
func (c Chain) ScalesFeatures() bool {
	steps, rest := c.leading()
	return len(steps) > 0 && len(rest) == 0 && !c.Supervised() && !c.ScalesSamples()
}

// ScalesSamples reports whether the fixed steps are followed by just msc.
func (c Chain) ScalesSamples() bool {
	steps, rest := c.leading()
	return len(steps) > 0 && len(rest) == 0 && steps[0].name == "msc"
}

// FirstKeepsAtMost reports whether top keeps at most so many features before any learned step copies the samples.
func (c Chain) FirstKeepsAtMost(features int) bool {
	steps, _ := c.leading()
	return slices.ContainsFunc(steps, func(s step) bool { return s.supervised() && s.count <= features })
}
