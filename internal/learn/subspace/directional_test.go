package subspace

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/simulate"
	"example.org/sigspace/internal/targets"
)

func allOf(x *data.Matrix, target targets.Target, groups []int) Problem {
	return Problem{learn.Features{Source: data.MatrixRows(x), Rows: data.Indices(x.Rows), Origin: make([]float64, x.Cols)}, target, groups}
}

func TestDirectionalKernelMatchesItsDefinition(t *testing.T) {
	const samples, features = 60, 3
	x, target := threeShape.draw(1, samples, features)
	c := newCloud(samples, features)
	narrowTo(c.values, x.Data)
	k := oracle.Must(newContraster(t.Context(), c))
	got := oracle.Must(k.bySlice(t.Context(), target.Labels)).kernel()

	white := func(i int) *mat.VecDense { // but for a shift, which differences cancel
		z := mat.NewVecDense(features, nil)
		for a := range features {
			for j := range features {
				z.SetVec(a, z.AtVec(a)+k.transform.At(a, j)*float64(k.pull[i]*(c.row(i)[j]-k.centre[j])))
			}
		}
		return z
	}
	want, members := mat.NewDense(features, features, nil), folds.Members(samples, target.Labels)
	for _, first := range members {
		for _, second := range members {
			pairs, gap := float64(len(first)*len(second)), mat.NewDense(features, features, []float64{2, 0, 0, 0, 2, 0, 0, 0, 2})
			for _, i := range first {
				for _, j := range second {
					difference := white(i)
					difference.SubVec(difference, white(j))
					gap.RankOne(gap, -1/pairs, difference, difference)
				}
			}
			var square mat.Dense
			square.Mul(gap, gap)
			floats.AddScaled(want.RawMatrix().Data, pairs/(2*samples*samples), square.RawMatrix().Data)
		}
	}
	oracle.Near(t, "kernel", got.Data, want.RawMatrix().Data, 1e-5)
}

func TestDirectionalFindsPlantedSubspaces(t *testing.T) {
	const features = 12
	for _, s := range []shape{threeShape, lineShape, squareShape, productShape} {
		planted := simulate.Drawn{Relevant: linalg.Identity(features).RowRange(0, s.dimension)}
		fresh, truth := s.draw(99, 500, features)
		for seed := range 3 {
			x, target := s.draw(seed, 3000, features)
			fit := oracle.Must(Find(t.Context(), allOf(x, target, nil), Settings{}))
			coordinates, shift := linalg.MulT(fresh, fit.Basis), linalg.MulT(linalg.Wrap(1, features, fit.Mean), fit.Basis)
			angle, missed := planted.Angle(fit.Basis), shortfall(truth, fresh.Rows, func(i int) []float64 {
				floats.Sub(coordinates.Row(i), shift.Data)
				return fit.Outputs(coordinates.Row(i))
			})
			if t.Log(s.name, angle, missed); fit.Basis.Rows != s.dimension || angle > 12 || missed > 0.08 {
				t.Errorf("%s, seed %d: dimension %d, %.1f° off, error %.3f", s.name, seed, fit.Basis.Rows, angle, missed)
			}
		}
	}
}

// unrelated returns samples and a target that has nothing to do with them. Groups
// of more than one sample share an offset and a target.
func unrelated(s shape, seed, samples, features, groupSize int) (x *data.Matrix, target targets.Target, groups []int) {
	x, _ = s.draw(3*seed, samples, features)
	offsets, _ := s.draw(3*seed+1, samples/groupSize, features)
	_, target = s.draw(3*seed+2, samples/groupSize, s.dimension)
	if groupSize == 1 {
		return x, target, nil
	}
	for i := range samples {
		groups = append(groups, i/groupSize)
		floats.Add(x.Row(i), offsets.Row(groups[i]))
	}
	return x, target.Pick(groups), groups
}

func TestDirectionalFindsNothingInUnrelatedTargets(t *testing.T) {
	const seeds = 100
	for _, s := range []shape{threeShape, squareShape} {
		for _, groupSize := range []int{1, 8} {
			found := 0
			for seed := range seeds {
				fit := oracle.Must(Find(t.Context(), allOf(unrelated(s, seed, 240, 6, groupSize)), Settings{Seed: uint64(seed)}))
				found += min(1, fit.Basis.Rows)
			}
			if t.Log(s.name, groupSize, found); 20*found > seeds {
				t.Errorf("%s, groups of %d: a direction in %d of %d seeds", s.name, groupSize, found, seeds)
			}
		}
	}
}

func TestSlicesOfAContinuousTargetKeepTiesTogether(t *testing.T) {
	for _, c := range []struct{ values, cuts []float64 }{
		{[]float64{6, 5, 4, 3, 2, 1}, []float64{2.5, 4.5}},
		{[]float64{0, 0, 0, 0, 0, 1}, []float64{0.5}},
		{[]float64{0, 1, 1, 1, 1, 1}, []float64{0.5}},
		{[]float64{math.Pi, math.Pi}, nil},
	} {
		if got := quantileCuts(c.values, 3); !slices.Equal(got, c.cuts) {
			t.Errorf("%v: cuts %v, want %v", c.values, got, c.cuts)
		}
	}
}
