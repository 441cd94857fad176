package learn

import "example.org/sigspace/data"

// Target is what is to be learned: numbers, or else classes.
type Target struct {
	Values  *data.Matrix // samples × targets; nil for classes
	Labels  []int        // each sample's class, in [0, Classes); nil for numbers
	Classes int
}

// IsClass reports whether the target is a class.
func (t Target) IsClass() bool { return t.Values == nil }

// Outputs is the number of values that a model of the target gives per sample.
func (t Target) Outputs() int {
	if t.IsClass() {
		return t.Classes
	}
	return t.Values.Cols
}

// Pick returns the target of the listed samples.
func (t Target) Pick(samples []int) Target {
	if t.IsClass() {
		return Target{Labels: data.Pick(t.Labels, samples), Classes: t.Classes}
	}
	return Target{Values: t.Values.PickRows(samples)}
}

// Column returns one of several numeric targets. Classes are a single target.
func (t Target) Column(column int) Target {
	if t.IsClass() {
		return t
	}
	return Target{Values: t.Values.View(0, t.Values.Rows, column, column+1).Clone()}
}

// Numbers returns each sample's class, or else its first amount.
func (t Target) Numbers() []float64 {
	if !t.IsClass() {
		return t.Values.Col(0)
	}
	numbers := make([]float64, len(t.Labels))
	for i, label := range t.Labels {
		numbers[i] = float64(label)
	}
	return numbers
}
