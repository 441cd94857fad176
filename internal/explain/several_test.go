package explain

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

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
		both := run(t, x, targets.Target{Values: values}, learn.Each{Learner: learner}, validate.Folds{}, nil).z(t)
		for k := range 2 {
			single := run(t, x, continuous(values.Col(k)), learner, validate.Folds{}, nil).z(t)
			oracle.Near(t, "Z", both.Row(k), single.Row(0), 1e-8)
		}
	}
}

func TestBlendIsDrawnInItsLeadingView(t *testing.T) {
	x, y := simulate(5, 80, 60, 2)
	for i, row := range x {
		floats.Scale(math.Exp(2*math.Sin(float64(i))), row)
	}
	recipe := validate.Folds{Views: []prep.Chain{oracle.Must(prep.Parse("snv"))}}
	maps, _, note := run(t, x, continuous(y), blend.Learner{Surveyed: learn.Surveyed{Views: recipe.Views}}, recipe, nil).maps(t)
	gradient, z := maps[Weights], maps[Reproducibility]
	if !strings.Contains(note, "snv") || floats.MaxIdx(gradient.Row(0)) >= planted || floats.MaxIdx(z.Row(0)) >= planted {
		t.Errorf("note %q, gradient %.2f, Z %.1f", note, gradient.Row(0), z.Row(0))
	}
}

func TestEmptyMapsDoNotCorrelate(t *testing.T) {
	x, y := simulate(6, 20, 30, 0)
	for i := range x {
		x[i] = x[0]
	}
	maps, correlation, _ := run(t, x, continuous(y), ridge.Learner{}, validate.Folds{}, nil).maps(t)
	if z := maps[Reproducibility]; correlation[0] != 0 || floats.Norm(z.Data, 1) != 0 {
		t.Errorf("correlation %v, Z %v", correlation, z.Data)
	}
}

// A feature's gaps take each half's own mean, so its maps cannot wait for the shared pass.
// Filling them by a learned step, which projects every feature at once, must give the same.
func TestHalvesFillTheirOwnGaps(t *testing.T) {
	x, y := simulate(7, 40, 900, 1)
	for i := range 5 {
		x[3*i][2], x[i][800+i] = math.NaN(), math.NaN()
	}
	learner := net.Learner{Hidden: 1, Decay: new(0.1)} // which has as many halvings either way
	patched := run(t, x, continuous(y), learner, validate.Folds{}, nil).z(t)
	atOnce := run(t, x, continuous(y), learner, validate.Folds{Prep: oracle.Must(prep.Parse("impute=mean"))}, nil).z(t)
	oracle.Near(t, "Z", patched.Row(0), atOnce.Row(0), 1e-5)
}
