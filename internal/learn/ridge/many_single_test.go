package ridge

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
)

func TestImagesAreInSingleOnlyWhereItIsHarmless(t *testing.T) {
	const samples, width = singleSamples + 3, 2
	for name, change := range map[string]func(operator, targets *data.Matrix){
		"plain":     func(_, _ *data.Matrix) {},
		"overflow":  func(_, targets *data.Matrix) { floats.Scale(1e40, targets.Row(20)) },
		"underflow": func(_, targets *data.Matrix) { floats.Scale(1e-43, targets.Row(20)) },
		"cancelling": func(operator, targets *data.Matrix) {
			floats.AddConst(1e4, targets.Data)
			for i := range operator.Rows {
				floats.AddConst(-floats.Sum(operator.Row(i))/samples, operator.Row(i))
			}
		},
	} {
		random := oracle.Random(1)
		operator, targets := linalg.New(samples, samples), linalg.New(batchTargets+5, samples)
		for _, m := range []*data.Matrix{operator, targets} {
			for k := range m.Data {
				m.Data[k] = random.NormFloat64()
			}
		}
		change(operator, targets)
		rows := data.Indices(targets.Rows)[3:]
		squares := oracle.Must(new(singleImages).squares(t.Context(), operator, targets, rows, width))
		if (squares != nil) != (name == "plain") {
			t.Fatalf("%s: float32 was kept: %v", name, squares != nil)
		}
		for n, got := range squares {
			want, tolerance := 0.0, 1e-7
			for i := range operator.Rows {
				image := floats.Dot(operator.Row(i), targets.Row(rows[n]))
				want += image * image
			}
			if n < width {
				tolerance = 1e-13
			}
			oracle.Near(t, name, []float64{got / want}, []float64{1}, tolerance)
		}
	}
}
