package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
)

// Head turns the values h of a model's linear forms into its outputs:
// Weights·h + Intercept, or Weights·tanh(h + HiddenBias) + Intercept. An output
// is a target in its own units, or a class's log probability plus a constant.
type Head struct {
	HiddenBias []float64    // one per form; nil for a linear model
	Weights    *data.Matrix // outputs × forms
	Intercept  []float64    // one per output
}

// Apply maps samples × forms to samples × outputs.
func (h Head) Apply(forms *data.Matrix) *data.Matrix {
	outputs := linalg.New(forms.Rows, h.Weights.Rows)
	units := make([]float64, forms.Cols)
	for i := range forms.Rows {
		copy(units, forms.Row(i))
		for j, bias := range h.HiddenBias {
			units[j] = math.Tanh(units[j] + bias)
		}
		for k, intercept := range h.Intercept {
			outputs.Set(i, k, intercept+floats.Dot(h.Weights.Row(k), units))
		}
	}
	return outputs
}

// Predict returns samples × outputs, given the samples' centred products with
// the training samples.
func (m *Model) Predict(products *data.Matrix) *data.Matrix {
	return m.Outputs(linalg.MulT(products, m.Dual))
}

// FormsOf returns the forms of a fold's test samples, given each view of it.
func (m *Model) FormsOf(views []gram.Fold) *data.Matrix {
	if m.Terms != nil {
		return SumTerms(m.Terms, views)
	}
	return linalg.MulT(views[0].Products, m.Dual)
}

// PredictFold is Predict for any model, with terms or without.
func (m *Model) PredictFold(views []gram.Fold) *data.Matrix { return m.Outputs(m.FormsOf(views)) }

// MeanOutputs returns the mean of the outputs for the training samples of a fold's views.
func (m *Model) MeanOutputs(views []gram.Fold) []float64 {
	return m.PredictFold(Own(views)).ColMeans()
}

// PredictCentred is PredictFold less MeanOutputs.
func (m *Model) PredictCentred(views []gram.Fold) *data.Matrix {
	outputs, mean := m.PredictFold(views), m.MeanOutputs(views)
	for i := range outputs.Rows {
		floats.Sub(outputs.Row(i), mean)
	}
	return outputs
}

// Own returns a fold's views with its training samples as the test ones.
func Own(views []gram.Fold) []gram.Fold {
	own := make([]gram.Fold, len(views))
	for v, view := range views {
		own[v] = gram.Whole(view.Gram)
	}
	return own
}

// Decide adds the handicap to samples × outputs, so that the largest is the class
// that the model decides on.
func (m *Model) Decide(outputs *data.Matrix) *data.Matrix {
	for i := 0; m.Handicap != nil && i < outputs.Rows; i++ {
		floats.Add(outputs.Row(i), m.Handicap)
	}
	return outputs
}

// Outputs maps samples × forms to samples × outputs.
func (m *Model) Outputs(forms *data.Matrix) *data.Matrix {
	if m.Rule == nil {
		return m.Head.Apply(forms)
	}
	var outputs []float64
	for i := range forms.Rows {
		outputs = append(outputs, m.Rule.Outputs(forms.Row(i))...)
	}
	return linalg.Wrap(forms.Rows, len(outputs)/max(1, forms.Rows), outputs)
}

// Softmax replaces one sample's class outputs by probabilities. It returns the
// log of the normalising sum, so that log pₖ = outputₖ − logSum exactly.
func Softmax(outputs []float64) (logSum float64) {
	largest, sum := floats.Max(outputs), 0.0
	for k, v := range outputs {
		outputs[k] = math.Exp(v - largest)
		sum += outputs[k]
	}
	floats.Scale(1/sum, outputs)
	return largest + math.Log(sum)
}
