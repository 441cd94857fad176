package export

import (
	"fmt"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/onnx"
	"example.org/sigspace/internal/prep"
)

// prepare applies one step.
func (b *builder) prepare(x onnx.Value, step prep.Operation) (onnx.Value, error) {
	switch step.Name {
	case "log":
		return b.log(x), nil
	case "log2":
		return b.Op("Div", b.log(x), b.scalar(math.Ln2)), nil
	case "log10":
		return b.Op("Div", b.log(x), b.scalar(math.Ln10)), nil
	case "log1p":
		return b.log1p(x), nil
	case "logcpm":
		return b.logCPM(x), nil
	case "clip": // the operator Clip need not keep a NaN
		lo, hi := b.scalar(step.Lo), b.scalar(step.Hi)
		return b.Op("Where", b.Op("Less", x, lo), lo, b.Op("Where", b.Op("Greater", x, hi), hi, x)), nil
	case "centre":
		return b.Op("Sub", x, b.mean(x, b.finite(x))), nil
	case "snv":
		s := b.spreadOf(x)
		return b.Op("Div", s.centred, s.deviation), nil
	case "unit":
		present := b.spreadOf(x).present
		return b.Op("Div", x, b.Op("Sqrt", b.Op("Mul", b.average(b.Op("Mul", x, x), present), b.count(present)))), nil
	case "range", "top":
		b.usable = data.Pick(b.usable, step.Kept)
		return b.pick(x, b.Ints(step.Kept...)), nil
	case "scale":
		return b.Op("Mul", b.Op("Sub", x, b.vector(step.Mean)), b.vector(step.Factor)), nil
	case "impute": // a feature whose fill is NaN is left out
		fill := b.vector(step.Fill)
		return b.Op("Where", b.finite(b.Op("Sub", x, fill)), x, fill), nil
	case "msc":
		return b.msc(x, b.vector(step.Mean)), nil
	case "savgol":
		return b.savgol(x, step)
	case "smooth":
		return "", errStep(step, "it is not written as a graph; smooth the images beforehand and fit without it")
	}
	return "", errStep(step, "it needs the other samples of a level, and a graph takes each alone; prepare the data beforehand and fit without it")
}

func errStep(step prep.Operation, why string) error {
	return fmt.Errorf("--prep %s cannot be exported: %s", step.Step, why)
}

func (b *builder) log(x onnx.Value) onnx.Value {
	b.refuse(b.Op("LessOrEqual", x, b.scalar(0)))
	return b.Op("Log", x)
}

// log1p makes up for the rounding of 1 + x, which would lose a small x.
func (b *builder) log1p(x onnx.Value) onnx.Value {
	sum := b.Op("Add", x, b.scalar(1))
	lost := b.Op("Sub", x, b.Op("Sub", sum, b.scalar(1)))
	return b.Op("Add", b.log(sum), b.Op("Div", lost, sum))
}

func (b *builder) logCPM(x onnx.Value) onnx.Value {
	total := b.Op("ReduceSum", b.Op("Where", b.finite(x), x, b.scalar(0)), b.Ints(1))
	b.refuse(b.Op("Less", x, b.scalar(0)))
	b.refuse(b.Op("LessOrEqual", total, b.scalar(0)))
	share := b.Op("Div", b.Op("Add", x, b.scalar(prep.PriorCount)), b.Op("Add", total, b.scalar(2*prep.PriorCount)))
	return b.Op("Div", b.Op("Log", b.Op("Mul", share, b.scalar(1e6))), b.scalar(math.Ln2))
}

// mean is average with its rounding corrected, so that a flat sample is seen to be flat.
func (b *builder) mean(x, present onnx.Value) onnx.Value {
	rough := b.average(x, present)
	return b.Op("Add", rough, b.average(b.Op("Sub", x, rough), present))
}

type spread struct{ present, centred, deviation onnx.Value }

// spreadOf measures each sample, and refuses a flat one.
func (b *builder) spreadOf(x onnx.Value) (s spread) {
	s.present = b.finite(x)
	mean := b.mean(x, s.present)
	s.centred = b.Op("Sub", x, mean)
	s.deviation = b.Op("Sqrt", b.average(b.Op("Mul", s.centred, s.centred), s.present))
	b.refuse(b.Op("LessOrEqual", s.deviation, b.Op("Mul", b.Op("Abs", mean), b.scalar(prep.Flat))))
	return s
}

func (b *builder) msc(x, reference onnx.Value) onnx.Value {
	s := b.spreadOf(x)
	level := b.average(reference, s.present)
	shape := b.Op("Sub", reference, level)
	slope := b.Op("Div", b.average(b.Op("Mul", shape, s.centred), s.present), b.average(b.Op("Mul", shape, shape), s.present))
	return b.Op("Add", b.Op("Div", s.centred, slope), level)
}

// savgol filters each stretch of the axis from its first usable feature to its last. It bridges no missing values.
func (b *builder) savgol(x onnx.Value, step prep.Operation) (onnx.Value, error) {
	var parts []onnx.Value
	for _, stretch := range step.Stretches {
		usable := b.usable[stretch.Lo:stretch.Hi]
		first, width := slices.Index(usable, true), data.Count(usable)
		if width < step.Filter.Rows || slices.Contains(usable[first:first+width], false) {
			return "", errStep(step, "the training samples have gaps for it to bridge; fill them in, or put a range without gaps before it, and fit again")
		}
		part := b.columns(x, stretch.Lo+first, stretch.Lo+first+width)
		b.refuseGaps(part)
		origin := b.columns(part, 0, 1) // taken out, so that a flat sample stays exactly flat
		part = b.filter(b.Op("Sub", part, origin), width, step.Filter)
		if step.Derivative == 0 {
			part = b.Op("Add", part, origin)
		}
		parts = append(parts, b.Op("Pad", part, b.Ints(0, first, 0, len(usable)-first-width), b.scalar(math.NaN())))
	}
	return b.OpWith("Concat", alongRows, parts...), nil
}

// filter sums shifted copies, since runtimes lack a Conv in float64.
func (b *builder) filter(x onnx.Value, width int, weights *data.Matrix) onnx.Value {
	window, half, middle := weights.Rows, weights.Rows/2, b.scalar(0)
	for k, weight := range weights.Row(half) {
		middle = b.Op("Add", middle, b.Op("Mul", b.columns(x, k, k+width-window+1), b.scalar(weight)))
	}
	left := b.times(b.columns(x, 0, window), weights.RowRange(0, half).Transposed())
	right := b.times(b.columns(x, width-window, width), weights.RowRange(half+1, window).Transposed())
	return b.OpWith("Concat", alongRows, left, middle, right)
}
