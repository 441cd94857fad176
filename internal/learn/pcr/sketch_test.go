package pcr

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/pca"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/targets"
)

// cohort has independent features with the given deviations, of which one sets the target.
type cohort struct {
	samples, features int
	deviation         func(j float64) float64
	relevant          int
	groups            int  // each with a component of its own, ahead of the others
	quick             bool // a sketch must suffice
}

func spikes(j float64) float64 { return 1 + 10*max(0, 8-j) }

// The numbers of samples from which the small sketches and the large one are tried.
const few, many = pca.ManySamples, samplesPerDirection * largeSketch

var cohorts = map[string]cohort{
	"spiked":        {few, 3000, spikes, 4, 0, true},
	"unrelated":     {few, 3000, func(float64) float64 { return 1 }, -1, 0, true},
	"power law":     {many, 1000, func(j float64) float64 { return 1 / (1 + j) }, 30, 0, true},
	"tall":          {few, 40, func(j float64) float64 { return 1 / (1 + j) }, 30, 0, true},
	"steep, deep":   {many, 400, func(j float64) float64 { return math.Pow(0.96, j) }, 260, 0, false},
	"behind groups": {few, 3000, spikes, 6, 130, false},
}

func (c cohort) problem() learn.Problem {
	n := c.samples
	random := oracle.Random(1)
	x, y := oracle.Noise(random, n, c.features), oracle.Noise(random, 1, n)[0]
	own, problem := oracle.Noise(random, c.groups, c.features), learn.Problem{Target: targets.Target{Values: linalg.Wrap(n, 1, y)}}
	deviations, samples := make([]float64, c.features), linalg.New(n, c.features)
	for j := range deviations {
		deviations[j] = c.deviation(float64(j))
	}
	for i, row := range x {
		if c.relevant >= 0 {
			y[i] += 2 * row[c.relevant]
		}
		floats.MulTo(samples.Row(i), row, deviations)
		if c.groups > 0 {
			problem.Groups = append(problem.Groups, i%c.groups)
			floats.AddScaled(samples.Row(i), 8, own[i%c.groups])
		}
	}
	problem.Gram = linalg.Gram(samples.AddToRows(-1, samples.ColMeans()))
	return problem
}

func TestSketchesChooseAsComponentsDo(t *testing.T) {
	for name, c := range cohorts {
		problem := c.problem()
		y := problem.Target.Values.Data
		fit, want := oracle.Must(Learner{}.Fit(t.Context(), problem)), oracle.Must(Learner{}.chooseExactly(t.Context(), problem, y))
		if fit.Components != len(want.basis.Values) {
			t.Fatalf("%s: %d components, want %d", name, fit.Components, len(want.basis.Values))
		}
		_, slopes := regress(want.basis, y)
		oracle.Near(t, name, fit.Dual.Data, combine(want.basis, slopes).Data, 1e-6)
		if chosen := fit.Components - 1; c.relevant >= 0 {
			oracle.Near(t, name, []float64{fit.Tuning[chosen].Error}, []float64{want.trials[chosen].Error}, 1e-6)
		}
		if c.quick && len(fit.Tuning) == mostTuned {
			t.Errorf("%s: no sketch sufficed", name)
		}
	}
}
