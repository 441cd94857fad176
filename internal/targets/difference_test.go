package targets

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
)

func TestMeasuresLeaveOutUnitsAsScoringAgainDoes(t *testing.T) {
	const samples = 48
	random := oracle.Random(1)
	units, foldOf, labels := make([]int, samples), make([]int, samples), make([]int, samples)
	for i := range units {
		units[i], labels[i] = int(math.Sqrt(float64(2*i))), min(1, i%3)
		foldOf[i] = units[i] % 3
	}
	noise := func(cols int) *data.Matrix {
		return linalg.Wrap(samples, cols, oracle.Noise(random, 1, samples*cols)[0])
	}
	for _, m := range measures {
		target := Target{Values: noise(1)}
		if m.Task == data.Classify {
			target = Target{Labels: labels, Classes: 2, ClassNames: []string{"case", "control"}}
		}
		p := Predictions{Samples: data.Indices(samples), Folds: foldOf, Outputs: noise(target.Outputs())}
		score := func(p Predictions) float64 {
			scores, _ := target.Kind().Score(p)
			return **m.In(&scores)
		}
		want := []float64{score(p)}
		for unit := range slices.Max(units) + 1 {
			own := slices.DeleteFunc(data.Indices(samples), func(i int) bool { return units[i] != unit })
			if m.class == nil || slices.Contains(data.Pick(labels, own), m.class(target.ClassNames)) {
				want = append(want, score(p.Without(own)))
			}
		}
		l := m.LeaveOut(target, p, units)
		oracle.Near(t, m.Key, append([]float64{l.Score()}, l.without...), want, 1e-12)
	}
}

// Where the models differ on few units, and all favour one, the sign test is exact.
func TestFewDiscordantUnitsProveLittle(t *testing.T) {
	const groups = 100
	measure, _ := MeasureNamed("accuracy")
	for _, size := range []int{1, 10} {
		target, units := Target{Labels: make([]int, groups*size), Classes: 2}, make([]int, groups*size)
		wrongIn := func(wrong int) LeftOut {
			outputs := linalg.New(len(units), 2)
			for i := range units {
				if units[i] = i / size; units[i] < wrong {
					outputs.Set(i, 1, 1)
				}
			}
			return measure.LeaveOut(target, OnAll(outputs), units)
		}
		for discordant := range 13 {
			d, _ := wrongIn(0).Less(wrongIn(discordant), 1)
			interval, p := d.Interval(0.95), d.P()
			exact := min(1, math.Pow(2, float64(1-discordant)))
			if p < exact/2 || p <= 0.05 != (exact <= 0.05) || p <= 0.05 != (interval[0] > 0) || interval[0] == interval[1] || discordant == 0 && p != 1 {
				t.Errorf("%d groups of %d: p is %v for %v, and the interval %v", discordant, size, p, exact, interval)
			}
		}
	}
}

func TestADifferenceOfMeansIsThePairedTestWithItsAllowances(t *testing.T) {
	const samples, widening = 20, 2.25
	errors := oracle.Noise(oracle.Random(2), 2, samples)
	measure, _ := MeasureNamed("mae")
	leftOut := func(errors []float64) LeftOut {
		return measure.LeaveOut(Target{Values: linalg.New(samples, 1)}, OnAll(linalg.Wrap(samples, 1, errors)), data.Indices(samples))
	}
	var mean, sizes, squares float64
	for i := range samples {
		d := math.Abs(errors[0][i]) - math.Abs(errors[1][i])
		mean, sizes, squares = mean+d/samples, sizes+math.Abs(d), squares+d*d
	}
	deviation := math.Sqrt(widening*(squares-samples*mean*mean)/(samples-1)/samples + 2*(squares*squares/sizes/sizes-squares/samples)/samples/samples)
	student := distuv.StudentsT{Mu: mean, Sigma: deviation, Nu: samples - 1}
	d, _ := leftOut(errors[0]).Less(leftOut(errors[1]), widening)
	interval, p := d.Interval(0.95), d.P()
	oracle.Near(t, "interval and p", []float64{interval[0], interval[1], p}, []float64{student.Quantile(0.025), student.Quantile(0.975), 2 * min(student.CDF(0), student.Survival(0))}, 1e-9)
}
