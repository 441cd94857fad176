package validate

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn/ridge"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/targets"
)

// spectra returns smooth curves under noise, each with an offset and a slope of its own, and what drives them.
func spectra(samples, features int, noise float64) (x data.Rows[float64], y []float64) {
	random := oracle.Random(1)
	x = oracle.Noise(random, samples, features)
	for _, row := range x {
		amounts, offset, slope := oracle.Noise(random, 1, 4)[0], 10*random.Float64(), 1+random.Float64()
		for j := range row {
			at := float64(j) / float64(features)
			row[j] = 50 + 20*math.Sin(5*at) + noise*row[j]
			for k, amount := range amounts {
				row[j] += 0.1 * amount * math.Cos(float64(7*k+9)*at)
			}
			row[j] = offset + slope*row[j]
		}
		y = append(y, amounts[0]+0.1*random.NormFloat64())
	}
	return x, y
}

// awkward gives features what a fit about the mean of all samples would get wrong.
func awkward(x data.Rows[float64]) {
	for i, row := range x {
		row[3], row[4], row[5], row[6] = 7.1, 7.1, math.NaN(), 30+1e-4*row[6]
		if i == 2 {
			row[4], row[6] = 90, 90 // so they are constant, or nearly, where this sample is held out
		}
	}
}

func withGaps(x data.Rows[float64]) {
	awkward(x)
	random := oracle.Random(2)
	for i, row := range x {
		row[random.IntN(len(row))], row[len(row)-1-i%5] = math.NaN(), math.Inf(1)
		if i%4 == 0 {
			row[8] = math.NaN() // which only some folds can use
		}
		if i%3 > 0 {
			row[9] = math.NaN()
		}
	}
}

func describe(t *testing.T, src data.Source, y []float64, steps string) Folds {
	samples, features := src.Dims()
	set := &data.Set{Source: src, Space: &data.Space{Features: features}, IDs: make([]string, samples)}
	f := Folds{Prep: oracle.Must(prep.Parse(steps)), Target: targets.Target{Values: linalg.Wrap(samples, 1, y)}}
	f.Set = oracle.Must(f.Prep.Fixed(t.Context(), set, nil))
	for i := range samples {
		f.Groups = append(f.Groups, i/2)
	}
	f.Splits = folds.Inner(samples, f.Groups, nil, 3, 1)
	return f
}

// outcome is what comes of a fold, by name.
type outcome map[string][]float64

// outcomes runs ridge on all samples, the outer folds, a point of the learning curve and a half.
func outcomes(ctx context.Context, described Folds, learner ridge.Learner) (*Folds, []outcome) {
	f := oracle.Must(described.Build(ctx, oracle.Must(gram.Compute(ctx, described.Set.Source))))
	first := f.Splits[0]
	splits := slices.Concat([]folds.Split{f.Whole.Split, {Train: first.Train[4:], Test: first.Test}, {Train: first.Train}}, f.Splits)
	return f, oracle.Must(Each(ctx, f, splits, func(ctx context.Context, _ int, fold *Fold) (outcome, error) {
		trained, view := oracle.Must(fold.Learn(ctx, learner)), fold.Views[0]
		o := outcome{"Gram matrix": view.Gram.Data, "products": view.Products.Data, "norms": view.Norms, "outputs": trained.Outputs().Data}
		for name, tensor := range fold.Reduced.Prep.Tensors() {
			if values, ok := tensor.(*[]float64); ok {
				for _, v := range *values {
					if math.IsNaN(v) {
						v = -1
					}
					o[name] = append(o[name], v)
				}
			}
		}
		for name, squared := range map[string]bool{"map": false, "squared map": true} {
			p := oracle.Must(fold.Project(ctx, 0, trained.Fit.Dual, squared))
			o[name] = fold.Reduced.Prep.Expand(oracle.Must(f.Summable(ctx, []gram.Projection{p}))[0].Done).Data
		}
		return o, nil
	}))
}

func requireAsSeparately(t *testing.T, described Folds, learner ridge.Learner) *Folds {
	t.Helper()
	f, got := outcomes(t.Context(), described, learner)
	if _, tight := outcomes(memory.With(t.Context(), 1), described, learner); !reflect.DeepEqual(tight, got) {
		t.Error("the results depend on the memory budget")
	}
	described.separately = true
	_, want := outcomes(t.Context(), described, learner)
	for s := range want {
		for name := range want[s] {
			oracle.Near(t, fmt.Sprint("split ", s, ": ", name), got[s][name], want[s][name], 1e-6)
		}
	}
	return f
}

func TestSharedPassesEqualSeparateFits(t *testing.T) {
	chains := []string{
		"scale", "log,snv,scale", "scale,snv", "impute=mean", "impute=min", "impute=min,scale", "scale,impute=min", "impute=mean,msc",
		"msc", "log,msc", "msc,scale", "top=20", "scale,top=20", "impute=min,scale,top=20,centre", "top=40,scale", "impute=min,pareto", "quantile,top=20",
	}
	for name, change := range map[string]func(data.Rows[float64]){"awkward": awkward, "gaps": withGaps} {
		for _, steps := range chains {
			t.Run(name+"/"+steps, func(t *testing.T) {
				x, y := spectra(24, 1100, 0.05)
				change(x)
				f := describe(t, x, y, steps)
				requireAsSeparately(t, f, ridge.Learner{})

				f.Confounds, f.Target = linalg.Wrap(24, 1, y), targets.Target{Classes: 3}
				for i := range x {
					f.Target.Labels = append(f.Target.Labels, i%3)
				}
				requireAsSeparately(t, f, ridge.Learner{})
			})
		}
	}
}

// There the order of the features can move separate fits by more than 1e-6, and so sets the tolerance.
func TestSharedPassesHoldAtTheWeakestDecay(t *testing.T) {
	for _, steps := range []string{"scale", "msc"} {
		for _, features := range []int{30, 300} {
			x, y := spectra(60, features, 1e-4)
			x[1] = slices.Clone(x[0])
			described := describe(t, x, y, steps)
			f, _ := outcomes(t.Context(), described, ridge.Learner{})
			if !f.scalesFeatures() && f.msc == nil {
				t.Errorf("%s takes no shortcut", steps)
			}
			learner := ridge.Learner{Decay: new(1e-9 * gram.Scale(f.Whole.Problem.Gram))}
			_, got := outcomes(t.Context(), described, learner)
			described.separately = true
			_, want := outcomes(t.Context(), described, learner)
			for _, row := range x {
				slices.Reverse(row)
			}
			_, reversed := outcomes(t.Context(), described, learner)
			for s := range reversed {
				slices.Reverse(reversed[s]["map"])
			}
			for _, name := range []string{"outputs", "map"} {
				if miss, rounding := largestMiss(got, want, name), largestMiss(reversed, want, name); !(miss <= max(1e-6, 5*rounding)) {
					t.Errorf("%s of %d features: %s off by %.1g, and by %.1g in reverse", steps, features, name, miss, rounding)
				}
			}
		}
	}
}

func largestMiss(got, want []outcome, name string) (miss float64) {
	for s := range want {
		miss = max(miss, floats.Distance(got[s][name], want[s][name], math.Inf(1))/floats.Norm(want[s][name], math.Inf(1)))
	}
	return miss
}

func TestMSCIsRefittedWhereASampleHasHardlyAnySlope(t *testing.T) {
	x, y := spectra(24, 300, 0.05)
	for j := range x[0] {
		x[0][j] = 1e-3*x[0][j] + float64(j%2)
	}
	if f := requireAsSeparately(t, describe(t, x, y, "msc"), ridge.Learner{}); f.msc != nil {
		t.Error("the folds are derived from a Gram matrix that one sample drowns")
	}
}

// Wide folds are multiplied in float32. Of less wide ones, only what differs from Whole is.
func TestScaledFoldsUseSingleOnlyWhereItIsHarmless(t *testing.T) {
	for samples, features := range map[int]int{120: 20_000, 400: 1600} {
		x, y := oracle.Noise(oracle.Random(1), samples, features), oracle.Noise(oracle.Random(2), 1, samples)[0]
		narrow := make(data.Rows[float32], samples)
		for i, row := range x {
			for j, v := range row {
				narrow[i] = append(narrow[i], float32(1000+v*float64(1+j%7)))
			}
			narrow[i][0] = 1e-6 * float32(row[0])
		}
		narrow[0][0] = 1 // which is far out only where it is held out
		f := requireAsSeparately(t, describe(t, narrow, y, "scale"), ridge.Learner{Decay: new(0.0)})
		for _, split := range f.Splits {
			if single := oracle.Must(f.Fold(t.Context(), split)).Reduced.Grams[0].Single(); single == (split.Test[0] == 0) {
				t.Errorf("with samples %v held out, float32 was kept: %v", split.Test, single)
			}
		}
	}
}
