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
	for _, learnt := range [][]float64{step.Mean, step.Fill} {
		for j, v := range learnt {
			b.usable[j] = b.usable[j] && data.Finite(v)
		}
	}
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
	case "reference":
		x = b.Op("Div", x, b.regionMean(x, step.Region))
		fallthrough
	case "range", "top":
		b.usable = data.Pick(b.usable, step.Kept)
		return b.pick(x, b.Ints(step.Kept...)), nil
	case "scale", "pareto":
		return b.Op("Mul", b.Op("Sub", x, b.vector(step.Mean)), b.vector(step.Factor)), nil
	case "impute": // a feature whose fill is NaN is left out
		fill := b.vector(step.Fill)
		return b.Op("Where", b.finite(b.Op("Sub", x, fill)), x, fill), nil
	case "msc":
		return b.msc(x, b.vector(step.Mean)), nil
	case "baseline", "emsc":
		return b.lessPolynomial(x, step)
	case "quantile":
		return b.quantile(b.markGaps(x), step.Quantiles), nil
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

// regionMean refuses a scan that lacks most of the region, or whose mean there is not above 0.
func (b *builder) regionMean(x onnx.Value, region []int) onnx.Value {
	x = b.pick(x, b.Ints(region...))
	present, usable := b.finite(x), data.Count(data.Pick(b.usable, region))
	mean := b.average(x, present)
	b.refuse(b.Op("Less", b.count(present), b.scalar(float64(usable)/2)))
	b.refuse(b.Op("LessOrEqual", mean, b.scalar(0)))
	return mean
}

// lessPolynomial is baseline or emsc. It refuses a sample with gaps, which would need polynomials of its own.
func (b *builder) lessPolynomial(x onnx.Value, step prep.Operation) (onnx.Value, error) {
	basis := prep.Polynomials(step.Places, b.usable, step.Order)
	if basis == nil {
		return "", errStep(step, "too few features have values; lower ORDER, and fit again")
	}
	rows, columns := b.Doubles(basis.Data, basis.Rows, basis.Cols), b.Doubles(basis.Transposed().Data, basis.Cols, basis.Rows)
	fit := func(v onnx.Value) onnx.Value { return b.Op("MatMul", b.Op("MatMul", v, columns), rows) }
	dot := func(u, v onnx.Value) onnx.Value { return b.Op("ReduceSum", b.Op("Mul", u, v), b.Ints(1)) }
	usable := b.finite(b.markGaps(b.Doubles(make([]float64, basis.Cols), 1, basis.Cols)))
	x = b.Op("Where", usable, x, b.scalar(0))
	b.refuseGaps(x)
	left := b.Op("Sub", x, fit(x))
	onlyRounding := b.Op("LessOrEqual", dot(left, left), b.Op("Mul", dot(x, x), b.scalar(prep.Unfitted*prep.Unfitted)))
	if step.Name == "emsc" {
		b.refuse(onlyRounding)
		reference := b.Op("Where", usable, b.vector(step.Mean), b.scalar(0))
		level := fit(reference)
		shape := b.Op("Sub", reference, level)
		return b.markGaps(b.Op("Add", b.Op("Div", left, b.Op("Div", dot(left, shape), dot(shape, shape))), level)), nil
	}
	left = b.Op("Where", onlyRounding, b.scalar(0), left)
	polynomial, below := b.scalar(0), left
	for range prep.BaselineRounds - 1 {
		below = b.Op("Min", below, polynomial)
		polynomial = fit(below)
	}
	return b.markGaps(b.Op("Sub", left, polynomial)), nil
}

// quantile finds the mean rank of ties by ranking from either end: TopK takes ties in the order of
// their features both times, so that what the one rank is too high the other is too low.
func (b *builder) quantile(x onnx.Value, quantiles []float64) onnx.Value {
	present, all := b.finite(x), b.Ints(len(b.usable))
	ranks := func(x onnx.Value) onnx.Value {
		ascending := onnx.Attributes{"axis": 1, "largest": 0}
		_, order := b.OpOfTwo("TopK", ascending, b.Op("Where", present, x, b.scalar(math.Inf(1))), all)
		_, ranks := b.OpOfTwo("TopK", ascending, b.double(order), all)
		return b.double(ranks)
	}
	highest, last := b.Op("Sub", b.count(present), b.scalar(1)), b.scalar(float64(len(quantiles)-1))
	b.refuse(b.Op("Less", highest, b.scalar(1)))
	rank := b.Op("Div", b.Op("Add", ranks(x), b.Op("Sub", highest, ranks(b.Op("Neg", x)))), b.scalar(2))
	place := b.Op("Div", b.Op("Mul", b.Op("Where", present, rank, b.scalar(0)), last), b.Op("Max", highest, b.scalar(1)))
	whole := b.OpWith("Cast", onnx.Attributes{"to": int(onnx.Int64)}, place)
	table := b.vector(append(slices.Clip(quantiles), quantiles[len(quantiles)-1]))
	below, above := b.Op("Gather", table, whole), b.Op("Gather", table, b.Op("Add", whole, b.Ints(1)))
	between := b.Op("Add", below, b.Op("Mul", b.Op("Sub", place, b.double(whole)), b.Op("Sub", above, below)))
	return b.Op("Where", present, between, b.scalar(math.NaN()))
}

// savgol filters each stretch of the axis from its first usable feature to its last. It bridges no missing values.
func (b *builder) savgol(x onnx.Value, step prep.Operation) (onnx.Value, error) {
	var parts []onnx.Value
	for _, stretch := range step.Stretches {
		usable := b.usable[stretch.Lo:stretch.Hi]
		first, width := slices.Index(usable, true), data.Count(usable)
		if width < stretch.Filter.Rows || slices.Contains(usable[first:first+width], false) {
			return "", errStep(step, "the training samples have gaps for it to bridge; fill them in, or put a range without gaps before it, and fit again")
		}
		part := b.columns(x, stretch.Lo+first, stretch.Lo+first+width)
		b.refuseGaps(part)
		origin := b.columns(part, 0, 1) // taken out, so that a flat sample stays exactly flat
		part = b.filter(b.Op("Sub", part, origin), width, stretch.Filter)
		if step.Derivative == 0 {
			part = b.Op("Add", part, origin)
		}
		parts = append(parts, b.Op("Pad", part, b.Ints(0, first, 0, len(usable)-first-width), b.scalar(math.NaN())))
	}
	return b.OpWith("Concat", alongRows, parts...), nil
}

// filter sums shifted copies, since runtimes lack a Conv in float64.
func (b *builder) filter(x onnx.Value, width int, weights *data.Matrix) onnx.Value {
	if width == weights.Rows {
		return b.times(x, weights.Transposed())
	}
	window, half, middle := weights.Rows, weights.Rows/2, b.scalar(0)
	for k, weight := range weights.Row(half) {
		middle = b.Op("Add", middle, b.Op("Mul", b.columns(x, k, k+width-window+1), b.scalar(weight)))
	}
	left := b.times(b.columns(x, 0, window), weights.RowRange(0, half).Transposed())
	right := b.times(b.columns(x, width-window, width), weights.RowRange(half+1, window).Transposed())
	return b.OpWith("Concat", alongRows, left, middle, right)
}
