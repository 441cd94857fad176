package learn

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/targets"
)

// Slopes of 1 for one sample are that sample's inputs, so its scores are its products with the others.
func TestInnerInputsHaveTheProductsOfTheirFolds(t *testing.T) {
	const samples, k = gram.MostDecomposed + 10, 3
	confounds := linalg.New(samples, 3)
	for i := range samples {
		copy(confounds.Row(i), []float64{float64(i % 2), float64(i * i % 17), float64(i / (samples - 1))}) // the last is a level of one sample
	}
	for name, x := range oracle.ManyShapes(oracle.Random(1), samples) {
		for _, confounds := range []*data.Matrix{nil, confounds} {
			p := Problem{Gram: oracle.Products(x, x), Target: targets.Target{Values: linalg.New(samples, 1)}, Confounds: confounds}
			p.Gram = oracle.Must(gram.NewConfounding(confounds)).Remove(gram.Whole(p.Gram), confounds).Gram
			inner := oracle.Must(NewDescents(t.Context(), p, k, newProbe))
			heldOut := oracle.Must(inner.HeldOut(t.Context(), func(p probe) ([]*data.Matrix, error) {
				p.inputs.Scores(p.scores, p.weights)
				return []*data.Matrix{p.inputs.HeldOut(p.weights)}, nil
			}))[0]
			for f, split := range inner.Splits {
				_, views, err := p.Split(split)
				if err != nil {
					t.Fatal(err)
				}
				own, test, scale := views[0].Gram.Col(0), views[0].Products.Col(0), gram.Scale(views[0].Gram)
				floats.Scale(1/scale, own)
				floats.Scale(1/scale, test)
				floats.AddConst(1, own) // for the bias
				oracle.Near(t, name+": training", inner.Fits[f].scores.Data, own, 1e-9)
				oracle.Near(t, name+": held out", heldOut.PickRows(split.Test).Data, test, 1e-9)
			}
		}
	}
}

// probe has the inputs of the first training sample as its weights.
type probe struct {
	inputs          *Inputs
	weights, scores *data.Matrix
}

func newProbe(inputs *Inputs, _ targets.Target) probe {
	p := probe{inputs, linalg.New(1, len(inputs.Energy)), linalg.New(1, inputs.Samples())}
	p.scores.Set(0, 0, 1)
	inputs.Slopes(p.weights, p.scores)
	return p
}
