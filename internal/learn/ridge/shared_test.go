package ridge

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/targets"
)

// cohorts are large enough for several batches of units.
func cohorts() map[string][][]float64 {
	const samples = 132
	random := oracle.Random(1)
	shapes := map[string][][]float64{"tall": oracle.Noise(random, samples, 12), "nearly square": oracle.Noise(random, samples, 115)}
	for _, name := range []string{"wide", "duplicates", "steep", "outlier"} {
		shapes[name] = oracle.Noise(random, samples, 200)
	}
	copy(shapes["duplicates"][1], shapes["duplicates"][0])
	copy(shapes["duplicates"][77], shapes["duplicates"][4])
	floats.Scale(300, shapes["outlier"][9])
	for _, row := range shapes["steep"] {
		for j := range row {
			row[j] *= math.Pow(0.9, float64(j))
		}
	}
	return shapes
}

// designs change a plain problem.
var designs = map[string]func(p *learn.Problem){
	"plain":  func(*learn.Problem) {},
	"groups": func(p *learn.Problem) { p.Groups = numbered(p, func(i int) int { return i / 2 * (i % 5) % 61 }) },
	"classes": func(p *learn.Problem) {
		p.Target = targets.Target{Classes: 3, Labels: numbered(p, func(i int) int { return int(math.Abs(p.Target.Values.At(i, 0))) % 3 })}
	},
	"confounds": func(p *learn.Problem) { // an age, a site that is also a group, and a site of one sample
		p.Groups, p.Confounds = numbered(p, func(i int) int { return i / 3 }), linalg.New(p.Gram.Rows, 3)
		for i := range p.Gram.Rows {
			p.Confounds.Set(i, 0, math.Sin(float64(i))+p.Target.Values.At(i, 0))
			p.Confounds.Set(i, 1, float64(1-min(1, i/3)))
		}
		p.Confounds.Set(20, 2, 1)
	},
}

func numbered(p *learn.Problem, number func(i int) int) []int {
	numbers := make([]int, p.Gram.Rows)
	for i := range numbers {
		numbers[i] = number(i)
	}
	return numbers
}

// designed returns a problem as validation makes it, and the outer splits.
func designed(x [][]float64, y []float64, design string) (learn.Problem, []folds.Split) {
	p := regression(x, y)
	designs[design](&p)
	p, _, _ = p.Split(folds.Split{Train: data.Indices(len(x))})
	return p, folds.Inner(len(x), p.Groups, p.Target.Labels, 6, 1)
}

var unlimited = slices.Repeat([]float64{math.Inf(1)}, 6)

func trainsOf(splits []folds.Split) (trains [][]int) {
	for _, split := range splits {
		trains = append(trains, split.Train)
	}
	return trains
}

// compareWithRefitting returns the number of folds that had no decomposition of their own.
func compareWithRefitting(t *testing.T, what string, l Learner, p learn.Problem, splits []folds.Split) (shared int) {
	t.Helper()
	for s, got := range oracle.Must(l.SolveFolds(t.Context(), p, p.Gram, nil, trainsOf(splits), slices.Repeat(unlimited[:1], len(splits)))) {
		part, views, _ := p.Split(splits[s])
		want := oracle.Must(l.Solve(t.Context(), part, part.Gram, nil, true))
		if want.Decay > 1e-6*gram.Scale(p.Gram) { // weaker ones can tie
			oracle.Near(t, what+": decay", []float64{got.Decay}, []float64{want.Decay}, 1e-9)
		}
		oracle.Near(t, what+": error", []float64{got.Error}, []float64{want.Error}, 1e-6)
		oracle.Near(t, what+": predictions", linalg.MulT(views[0].Products, got.Dual).Data, linalg.MulT(views[0].Products, want.Dual).Data, 1e-6)
		oracle.Near(t, what+": left out", got.HeldOut.Data, want.HeldOut.Data, 1e-6)
		oracle.Near(t, what+": mean", got.Mean, want.Mean, 1e-12)
		if math.IsNaN(got.EffectiveParameters) {
			shared++
		}
	}
	return shared
}

func TestOneDecompositionEqualsRefitting(t *testing.T) {
	for shape, x := range cohorts() {
		for design := range designs {
			t.Run(shape+", "+design, func(t *testing.T) {
				t.Parallel()
				for _, noise := range []float64{1e-4, 0.05, 1, 30} {
					y := oracle.Noise(oracle.Random(2), 1, len(x))[0]
					for i := range y {
						y[i] = noise*y[i] + x[i][0] + 2*x[i][3]
					}
					p, splits := designed(x, y, design)
					shared := compareWithRefitting(t, fmt.Sprint("tuned, noise ", noise), Learner{}, p, splits)
					if noise == 1 && shape != "outlier" && shared < 4 {
						t.Errorf("only %d of 6 folds shared the decomposition", shared)
					}
					if noise == 1 {
						for _, power := range []float64{math.Inf(-1), -9, -7, -6, -5, 0} {
							compareWithRefitting(t, fmt.Sprint("decay 1e", power), Learner{Decay: new(gram.Scale(p.Gram) * math.Pow(10, power))}, p, splits)
						}
					}
				}
			})
		}
	}
}

func TestOneDecompositionEqualsRefittingOnRealSpectra(t *testing.T) {
	file := oracle.Must(os.Open(oracle.RealData(t, "gasoline", "spectra.csv")))
	defer func() { _ = file.Close() }()
	var x [][]float64
	var y []float64
	for _, record := range oracle.Must(csv.NewReader(file).ReadAll())[1:] {
		var row []float64
		for _, cell := range record[1:] {
			row = append(row, oracle.Must(strconv.ParseFloat(cell, 64)))
		}
		x, y = append(x, row), append(y, row[150]/row[300])
	}
	for design := range designs {
		if design == "classes" {
			continue
		}
		p, splits := designed(x, y, design)
		for _, l := range []Learner{{}, {Decay: new(1e-9 * gram.Scale(p.Gram))}} {
			if shared := compareWithRefitting(t, design, l, p, splits); shared < 4 {
				t.Errorf("%s: only %d of 6 folds shared the decomposition", design, shared)
			}
		}
	}
}

// Groups that stand far from each other magnify rounding, as duplicates in two folds do at weak decays.
func TestFloat32IsUsedOnlyWhereItIsHarmless(t *testing.T) {
	for shape, harmless := range map[string]bool{"noise": true, "duplicates": false, "far groups": false} {
		t.Run(shape, func(t *testing.T) {
			t.Parallel()
			random := oracle.Random(7)
			x, offsets, y := oracle.Noise(random, singleSamples, 1500), oracle.Noise(random, singleSamples/4, 1500), make([]float64, singleSamples)
			for i := range x {
				if y[i] = floats.Sum(x[i][:900])/20 + random.NormFloat64(); shape == "far groups" {
					floats.AddScaled(x[i], 300, offsets[i/4])
				}
			}
			groups := make([]int, len(x))
			for i := range groups {
				groups[i] = i / 4
			}
			splits := folds.Inner(len(x), groups, nil, 6, 1)[:2]
			if shape == "duplicates" {
				copy(x[splits[0].Test[0]], x[splits[0].Train[0]])
			}
			p := regression(x, y)
			p.Groups = groups
			compareWithRefitting(t, shape, Learner{}, p, splits)

			s, decay, b := &shared{all: p, g: p.Gram}, 1e-7*gram.Scale(p.Gram), linalg.New(len(x), len(x))
			if err := errors.Join(s.decompose(t.Context(), nil), fill[float64](t.Context(), b, s.inverseAt(decay))); err != nil {
				t.Fatal(err)
			}
			s.solutions = make([]*Solution, 2)
			lot := oracle.Must(s.newFolds(t.Context(), trainsOf(splits), []int{0, 1}, nil))
			labelings := []targets.Target{p.Target}
			for _, values := range oracle.Noise(random, singleTargets, len(x)) {
				labelings = append(labelings, targets.Target{Values: linalg.Wrap(len(x), 1, values)})
			}
			want := oracle.Must(s.errors(t.Context(), lot, b, labelings))
			for _, count := range []int{1, len(labelings)} {
				if got := oracle.Must(s.errorsInSingle(t.Context(), lot, b, s.inverseAt(decay), labelings[:count])); got != nil != harmless {
					t.Errorf("%d labelings: float32 used is %v", count, got != nil)
				} else if got != nil {
					oracle.Near(t, "errors", got.Data, want.View(0, 2, 0, count).Clone().Data, 1e-7)
				}
			}
		})
	}
}

// Each group's direction is its own alone, which makes the weak decays' errors noisy and flat.
func TestRepeatedRowsEqualRefitting(t *testing.T) {
	for seed := range 20 {
		random := oracle.Random(seed)
		rows, x, y := oracle.Noise(random, 20, 60), make([][]float64, 150), make([]float64, 150)
		for i := range x {
			x[i], y[i] = rows[i%20], floats.Sum(rows[i%20][:30])+random.NormFloat64()
		}
		p := regression(x, y)
		p.Groups = numbered(&p, func(i int) int { return i % 20 })
		compareWithRefitting(t, fmt.Sprint("seed ", seed), Learner{}, p, folds.Inner(150, p.Groups, nil, 10, 1))
	}
}

func TestSeveralLotsOfFoldsEqualRefitting(t *testing.T) {
	x := cohorts()["wide"][:70]
	p, _ := designed(x, oracle.Noise(oracle.Random(2), 1, 70)[0], "plain")
	if shared := compareWithRefitting(t, "leaving one out", Learner{}, p, folds.Inner(70, nil, nil, 70, 1)); shared < 70 {
		t.Errorf("only %d folds shared the decomposition", shared)
	}
}

func TestOnlySolutionsBeyondTheirLimitAreDropped(t *testing.T) {
	x, y := cohorts()["steep"], oracle.Noise(oracle.Random(2), 1, 132)[0]
	for design := range designs {
		p, splits := designed(x, y, design)
		limits, want := make([]float64, 6), oracle.Must(Learner{}.SolveFolds(t.Context(), p, p.Gram, nil, trainsOf(splits), unlimited))
		for f := range limits {
			limits[f] = want[f].Error * []float64{1.000001, 0.5}[f%2]
		}
		for f, got := range oracle.Must(Learner{}.SolveFolds(t.Context(), p, p.Gram, nil, trainsOf(splits), limits)) {
			if shared := math.IsNaN(want[f].EffectiveParameters); f%2 == 0 && got.Decay != want[f].Decay || f%2 == 1 && shared && got.Dual != nil {
				t.Errorf("%s, fold %d: error %g under a limit of %g", design, f, got.Error, limits[f])
			}
		}
	}
}

func TestAFoldLearnsNothingFromTheTargetsThatItHoldsOut(t *testing.T) {
	x := cohorts()["wide"]
	y := slices.Clone(x[0][:len(x)])
	for i := range y {
		y[i] += 2 * x[i][1]
	}
	p, splits := designed(x, y, "groups")
	before := oracle.Must(Learner{}.SolveFolds(t.Context(), p, p.Gram, nil, trainsOf(splits), unlimited))[0]
	for _, i := range splits[0].Test {
		p.Target.Values.Set(i, 0, 1000*float64(i))
	}
	after := oracle.Must(Learner{}.SolveFolds(t.Context(), p, p.Gram, nil, trainsOf(splits), unlimited))[0]
	oracle.Near(t, "coefficients", after.Dual.Data, before.Dual.Data, 0)
}

// Classes that are renamed in each of a few blocks have few cells, and shuffled ones have many.
func TestLabelingsEqualRefitting(t *testing.T) {
	const classes, count = 11, 300
	random := oracle.Random(3)
	relabel := map[string]func(n int) targets.Target{
		"continuous": func(n int) targets.Target {
			return targets.Target{Values: linalg.Wrap(n, 1, oracle.Noise(random, 1, n)[0])}
		},
		"shuffled": func(n int) targets.Target {
			labels := random.Perm(n)
			for i := range labels {
				labels[i] %= classes
			}
			return targets.Target{Labels: labels, Classes: classes}
		},
		"renamed": func(n int) (target targets.Target) {
			for target.Classes = classes; len(target.Labels) < n; {
				for _, class := range random.Perm(classes) {
					target.Labels = append(target.Labels, class, class, class)
				}
			}
			return target
		},
	}
	for _, shape := range []string{"wide", "tall", "steep"} {
		x := cohorts()[shape]
		for kind, draw := range relabel {
			for _, design := range []string{"groups", "confounds"} {
				p, splits := designed(x, oracle.Noise(random, 1, len(x))[0], design)
				labelings, rows := make([]targets.Target, count), make([]*data.Matrix, count)
				for n := range labelings {
					labelings[n] = draw(len(x))
					rows[n] = labelings[n].Kind().Contrasts().Transposed()
				}
				p.Target = labelings[0]
				s := oracle.Must(Learner{}.share(t.Context(), p, p.Gram, trainsOf(splits), labelings, nil))
				if cells := newCells(labelings); kind != "continuous" && !cells.repay(len(s.folds), count) {
					t.Errorf("%s classes do not sum over cells", kind)
				}
				y := linalg.Stack(rows[count-3:]...)
				residuals := oracle.Must(s.Residuals(t.Context(), count-3, y, rows[0].Rows))
				for _, f := range s.folds {
					split := splits[f.place]
					for n, labeling := range labelings[count-3:] {
						oracle.Near(t, fmt.Sprint(shape, kind, design), residuals[f.place].RowRange(n*rows[0].Rows, (n+1)*rows[0].Rows).Data, refitContrasts(t, p, split, labeling), 1e-6)
					}
				}
			}
		}
	}
}

// refitContrasts returns the contrasts × test samples that a tuned refit and the confounds leave.
func refitContrasts(t *testing.T, p learn.Problem, split folds.Split, labeling targets.Target) []float64 {
	t.Helper()
	p.Target = targets.Target{Values: labeling.Kind().Contrasts()}
	part, views, _ := p.Split(split)
	solution, y := oracle.Must(Learner{}.Solve(t.Context(), part, part.Gram, nil, false)), p.Target.Values.Transposed()
	_, baseline := oracle.Must(gram.NewConfounding(part.Confounds)).Predict(y, split.Train, p.Confounds.PickRows(split.Test), len(split.Test))
	missed := y.Pick(data.Indices(y.Rows), split.Test).Data
	floats.Sub(missed, baseline.Data)
	floats.Sub(missed, linalg.MulT(solution.Dual, views[0].Products).Data)
	return missed
}

func TestDualEqualsTheSolution(t *testing.T) {
	for shape, x := range cohorts() {
		for design := range designs {
			p, _ := designed(x, oracle.Noise(oracle.Random(2), 1, len(x))[0], design)
			for _, decay := range []float64{0, 1e-9 * gram.Scale(p.Gram), 1e-4 * gram.Scale(p.Gram), 50} {
				want := oracle.Must(Learner{Decay: &decay}.Solve(t.Context(), p, p.Gram, nil, false)).Dual
				oracle.Near(t, fmt.Sprint(shape, design, decay), linalg.Mul(oracle.Must(Dual(p, p.Gram, decay)), p.Gram).Data, linalg.Mul(want, p.Gram).Data, 1e-6)
			}
		}
	}
}
