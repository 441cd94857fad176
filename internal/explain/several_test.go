package explain

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/blend"
	"example.org/sigspace/internal/learn/net"
	"example.org/sigspace/internal/learn/ridge"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/validate"
)

func TestEachTargetKeepsItsOwnZ(t *testing.T) {
	x, y := simulate(4, 40, 60, 1)
	values := linalg.New(40, 2)
	for i, row := range x {
		copy(values.Row(i), []float64{y[i], row[30] - row[31]})
	}
	for _, learner := range []learn.Learner{ridge.Learner{}, net.Learner{Hidden: 2, Decay: new(0.1)}, blend.Learner{}} {
		job, result := run(t, x, targets.Target{Values: values}, learn.Each{Learner: learner}, validate.Recipe{}, nil)
		both, _, _ := Reproducibility(t.Context(), job, result)
		for k := range 2 {
			job, result = run(t, x, amounts(values.Col(k)), learner, validate.Recipe{}, nil)
			single, _, _ := Reproducibility(t.Context(), job, result)
			oracle.Near(t, "Z", both.Row(k), single.Row(0), 1e-8)
		}
	}
}

func TestBlendIsDrawnInItsLeadingView(t *testing.T) {
	x, y := simulate(5, 80, 60, 2)
	for i, row := range x {
		floats.Scale(math.Exp(2*math.Sin(float64(i))), row)
	}
	recipe := validate.Recipe{Views: []prep.Chain{oracle.Must(prep.Parse("snv"))}}
	job, result := run(t, x, amounts(y), blend.Learner{Views: recipe.Views}, recipe, nil)
	easel := validate.NewEasel(result.Fold.Form)
	var gradient *data.Matrix
	note := oracle.Must(Gradient(t.Context(), easel, result, func(m *data.Matrix) { gradient = m }))
	oracle.Must(0, easel.Draw(t.Context()))
	z, _, _ := Reproducibility(t.Context(), job, result)
	if !strings.Contains(note, "snv") || floats.MaxIdx(gradient.Row(0)) >= planted || floats.MaxIdx(z.Row(0)) >= planted {
		t.Errorf("note %q, gradient %.2f, Z %.1f", note, gradient.Row(0), z.Row(0))
	}
}

func TestEmptyMapsDoNotCorrelate(t *testing.T) {
	x, y := simulate(6, 20, 30, 0)
	for i := range x {
		x[i] = x[0]
	}
	job, result := run(t, x, amounts(y), ridge.Learner{}, validate.Recipe{}, nil)
	if z, correlation, _ := Reproducibility(t.Context(), job, result); correlation[0] != 0 || floats.Norm(z.Data, 1) != 0 {
		t.Errorf("correlation %v, Z %v", correlation, z.Data)
	}
}
