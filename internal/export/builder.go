package export

import (
	"math"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/onnx"
)

// builder is a graph whose values have a row for each sample.
type builder struct {
	onnx.Graph
	usable  []bool     // the present features that had values in training
	refused onnx.Value // a flag for each sample
}

var alongRows = onnx.Attributes{"axis": 1}

func (b *builder) scalar(v float64) onnx.Value   { return b.Doubles([]float64{v}) }
func (b *builder) vector(v []float64) onnx.Value { return b.Doubles(v, len(v)) }

func (b *builder) double(x onnx.Value) onnx.Value {
	return b.OpWith("Cast", onnx.Attributes{"to": int(onnx.Double)}, x)
}

func (b *builder) times(x onnx.Value, m *data.Matrix) onnx.Value {
	return b.Op("MatMul", x, b.Doubles(m.Data, m.Rows, m.Cols))
}

func (b *builder) columns(x onnx.Value, lo, hi int) onnx.Value {
	return b.Op("Slice", x, b.Ints(lo), b.Ints(hi), b.Ints(1))
}

func (b *builder) pick(x, columns onnx.Value) onnx.Value {
	return b.OpWith("Gather", alongRows, x, columns)
}

func (b *builder) finite(x onnx.Value) onnx.Value {
	return b.Op("Less", b.Op("Abs", x), b.scalar(math.Inf(1)))
}

func (b *builder) count(flags onnx.Value) onnx.Value {
	return b.Op("ReduceSum", b.double(flags), b.Ints(1))
}

// average is each sample's mean over the values that are present.
func (b *builder) average(x, present onnx.Value) onnx.Value {
	return b.Op("Div", b.Op("ReduceSum", b.Op("Where", present, x, b.scalar(0)), b.Ints(1)), b.count(present))
}

// refuse withholds the answers for samples of which any flag is set.
func (b *builder) refuse(flags onnx.Value) {
	refused := b.Op("Greater", b.count(flags), b.scalar(0))
	if b.refused != "" {
		refused = b.Op("Or", b.refused, refused)
	}
	b.refused = refused
}

func (b *builder) refuseGaps(x onnx.Value) { b.refuse(b.Op("Not", b.finite(x))) }

// markGaps turns infinities, and the features that are not usable, into NaN.
func (b *builder) markGaps(x onnx.Value) onnx.Value {
	if data.Count(b.usable) < len(b.usable) {
		blanks := make([]float64, len(b.usable))
		for j, ok := range b.usable {
			if !ok {
				blanks[j] = math.NaN()
			}
		}
		x = b.Op("Add", x, b.vector(blanks))
	}
	return b.Op("Where", b.finite(x), x, b.scalar(math.NaN()))
}
