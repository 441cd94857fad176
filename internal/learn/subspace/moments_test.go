package subspace

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/simulate"
)

// The positive region is a box about the origin, so its mean says nothing.
func TestTheoremOne(t *testing.T) {
	p := simulate.Halfspaces{
		Features: 8, Samples: 60_000,
		Normals: [][]float64{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}, Thresholds: []float64{0.8, 0.8, 1.3, 1.3},
	}
	d := p.Draw(1, 0)
	moment := func(direction []float64) (mean float64) {
		for i, x := range d.X {
			product := 0.0
			for j, v := range x {
				product += direction[j] * float64(v)
			}
			mean += float64(d.Labels[i]) * product * product
		}
		return mean / float64(data.Count(isClass(d.Labels, 1)))
	}
	found := oracle.Must(momentStep(t.Context(), &cloud{p.Samples, p.Features, slices.Concat(d.X...)}, d.Labels, nil, 1))
	basis := found.directions.RowRange(0, 2).Clone().Orthonormalise()
	if angle := d.Angle(basis); found.relevant != 2 || angle > 2 {
		t.Fatalf("%d directions, %g° from the relevant subspace", found.relevant, angle)
	}
	least := moment(basis.Row(0))
	for _, other := range oracle.Noise(oracle.Random(1), 10, p.Features) {
		frame := linalg.Stack(d.Relevant, linalg.Wrap(1, p.Features, other)).Orthonormalise()
		if floats.Scale(1/floats.Norm(other, 2), other); moment(other) <= least {
			t.Errorf("a random direction has moment %g, below the least, %g", moment(other), least)
		}
		// The moment must grow as the square of the irrelevant part.
		for _, part := range []float64{0.25, 0.5, 0.75, 1} {
			direction := floats.ScaleTo(make([]float64, p.Features), math.Sqrt(1-part*part), basis.Row(0))
			floats.AddScaled(direction, part, frame.Row(2))
			if growth := (moment(direction) - least) / (part * part); growth < 0.7 || growth > 1.1 {
				t.Errorf("irrelevant part %g: the moment grows by %g times its square", part, growth)
			}
		}
	}
}

func TestMomentsFindTheSubspace(t *testing.T) {
	expectMedians(t, problemNamed("B"), Moments, 3, 4.5, 4)
	for _, inputs := range []simulate.Inputs{simulate.Ball, simulate.Gaussian, simulate.HeavyTailed} {
		p := problemNamed("C")
		p.Inputs = inputs
		expectMedians(t, p, Moments, 3, 10, 6)
	}
}

// null is a problem whose labels say nothing of the samples.
type null struct {
	samples, features int
	inputs            simulate.Inputs
	share             float64 // of class 1
	groupSize         int
	// spread is how far a group's share of class 1 is from the others': 1 for one label per group.
	spread float64
}

func (n null) draw(seed uint64) Problem {
	p := simulate.Halfspaces{Features: n.features, Samples: n.samples, Inputs: n.inputs, Normals: [][]float64{{1}}, Thresholds: []float64{0}}
	d, random := p.Draw(seed, 0), rand.New(rand.NewPCG(seed, 1))
	samples := trainingOf(p, d)
	centres, leanings := oracle.Noise(random, n.samples, n.features), random.Perm(n.samples/max(1, n.groupSize))
	for i, x := range d.X {
		share := n.share
		if n.groupSize > 0 {
			group := i / n.groupSize
			samples.Groups = append(samples.Groups, group)
			share += n.spread * (float64(leanings[group]%2) - 0.5)
			for j := range x {
				x[j] += float32(centres[group][j])
			}
		}
		if d.Labels[i] = 0; random.Float64() < share {
			d.Labels[i] = 1
		}
	}
	return samples
}

func TestShuffledLabelsGiveDimensionZero(t *testing.T) {
	const seeds = 200
	for name, n := range map[string]null{
		"ball":                {samples: 500, features: 10, share: 0.5},
		"heavy tails":         {samples: 500, features: 10, share: 0.5, inputs: simulate.HeavyTailed},
		"skewed, unbalanced":  {samples: 500, features: 10, share: 0.05, inputs: simulate.Skewed},
		"five per feature":    {samples: 100, features: 20, share: 0.3, inputs: simulate.Gaussian},
		"tiny":                {samples: 20, features: 4, share: 0.5, inputs: simulate.Skewed},
		"one feature":         {samples: 30, features: 1, share: 0.5, inputs: simulate.Gaussian},
		"saturated":           {samples: 20, features: 30, share: 0.5, inputs: simulate.Gaussian},
		"one label per group": {samples: 400, features: 10, share: 0.5, groupSize: 20, spread: 1},
		"four groups":         {samples: 200, features: 5, share: 0.5, groupSize: 50, spread: 1},
		"mixed groups":        {samples: 400, features: 10, share: 0.5, groupSize: 20},
		"leaning groups":      {samples: 400, features: 10, share: 0.5, groupSize: 10, spread: 0.7},
	} {
		alarms := 0
		for seed := range uint64(seeds) {
			m := oracle.Must(Find(t.Context(), n.draw(seed), Settings{Seed: seed}))
			if m.Basis.Rows > 0 {
				alarms++
			} else if !m.Consistent(0, 2) || floats.Count(func(e float64) bool { return !(e <= NullEdge) }, m.Eigenvalues) > 0 {
				t.Fatalf("%s, seed %d: %+v", name, seed, m)
			}
		}
		t.Logf("%s: %d of %d", name, alarms, seeds)
		if alarms > seeds/20 {
			t.Errorf("%s: a direction in %d of %d seeds", name, alarms, seeds)
		}
	}
}

func TestSignalIsFoundInFewAndInGroupedSamples(t *testing.T) {
	for _, n := range []null{
		{samples: 30, features: 1, share: 0.5},
		{samples: 40, features: 8, share: 0.5},
		{samples: 400, features: 5, share: 0.5, groupSize: 10, spread: 1},
		{samples: 200, features: 30, share: 0.5, groupSize: 20},
	} {
		for seed := range uint64(10) {
			samples := n.draw(seed)
			for i, x := range samples.Source.(data.Rows[float32]) {
				x[0] += 5 * float32(samples.Target.Labels[i])
			}
			if m := oracle.Must(Find(t.Context(), samples, Settings{Seed: seed})); m.Basis.Rows != 1 || m.Basis.At(0, 0) < 0.5 {
				t.Errorf("%+v, seed %d: basis %v, evidence %v", n, seed, m.Basis, m.Eigenvalues)
			}
		}
	}
}
