// Package blend averages ridge fits, linear and RBF, on several views of the
// samples. With few samples that is steadier than picking the best of them.
package blend

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/kernel"
	"example.org/sigspace/internal/learn/ridge"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/targets"
)

// Kind declares the model.
var Kind = learn.Kind{
	Name: "auto", Title: "a blend of linear and RBF ridge regressions", Views: views,
	New: func(s learn.Settings) learn.Learner { return Learner{s.Views} },
	Working: func(s learn.Settings, samples, outputs int) int { // each member keeps its coefficients and held-out scores
		return kernel.Kind.Working(s, samples, outputs) + 2*len(kernels)*(1+len(s.Views))*samples*outputs
	},
	PerFold: func(s learn.Settings) int { return 2*len(kernels)*(1+len(s.Views)) + ridge.Kind.PerFold(s) },
}

const (
	// A member's weight is its error to the power −samples/temper. At 2 it would be a
	// Gaussian likelihood, which trusts the noisy errors too much.
	temper = 8
	// A member with less than this part of the best one's weight is dropped.
	negligible = 0.05
)

// kernels are tried on each view. Widths are in multiples of the view's scale.
var kernels = []struct {
	name  string
	width float64
}{{"linear", 0}, {"wide RBF", 8}, {"RBF", 2}}

// Learner blends every view of its problem.
type Learner struct {
	Views []prep.Chain // that made view 1, 2, …
}

type member struct {
	*kernel.Candidate
	data.BlendShare
}

// Fit implements [learn.Learner]. The fit's effective parameters are the weighted
// mean of its members', and its decay and tuning are those of the heaviest.
func (l Learner) Fit(ctx context.Context, problem learn.Problem) (*learn.Fit, error) {
	if problem.Like != nil {
		return kernel.Refit(problem)
	}
	fits, err := l.blend(ctx, problem, [][]int{data.Indices(problem.Gram.Rows)})
	if err != nil {
		return nil, err
	}
	return fits[0], nil
}

// FitFolds implements [learn.FoldLearner].
func (l Learner) FitFolds(ctx context.Context, all learn.Problem, trains [][]int) ([]*learn.Fit, error) {
	return kernel.Share(all, trains, func(trains [][]int) ([]*learn.Fit, error) { return l.blend(ctx, all, trains) })
}

func (l Learner) blend(ctx context.Context, all learn.Problem, trains [][]int) ([]*learn.Fit, error) {
	members, fits := make([][]member, len(trains)), make([]*learn.Fit, len(trains))
	limits := slices.Repeat([]float64{math.Inf(1)}, len(trains)) // at which a member becomes negligible
	for view := range 1 + len(all.Views) {
		name := "as given"
		if view > 0 {
			name = l.Views[view-1].String()
		}
		for _, k := range kernels {
			candidates, err := kernel.Learner{}.Solve(ctx, all, trains, limits, view, k.width)
			if err != nil {
				return nil, err
			}
			for t, candidate := range candidates {
				members[t] = append(members[t], member{candidate, data.BlendShare{Name: name + ", " + k.name}})
				limits[t] = min(limits[t], candidate.Error*math.Pow(negligible, -temper/float64(len(trains[t]))))
			}
		}
	}
	return fits, parallel.For(ctx, len(trains), func(_, t int) error {
		fits[t] = average(weigh(members[t], len(trains[t])), all.Target.Pick(trains[t]))
		return nil
	})
}

// weigh returns the members that matter, heaviest first, with weights that sum to 1.
func weigh(members []member, samples int) []member {
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(a.Error, b.Error) })
	members[0].Weight = 1
	kept, total := 1, 1.0
	for ; kept < len(members); kept++ {
		weight := math.Pow(members[0].Error/members[kept].Error, float64(samples)/temper)
		if math.IsNaN(weight) || weight < negligible {
			break
		}
		members[kept].Weight, total = weight, total+weight
	}
	for i := range kept {
		members[i].Weight /= total
	}
	return members[:kept]
}

// average scales the members' terms in place. The head is calibrated on the
// average of their left-out predictions.
func average(members []member, target targets.Target) *learn.Fit {
	first := members[0]
	mean := ridge.Solution{
		Dual: first.Dual, Mean: first.Mean, Decay: first.Decay, Tuning: first.Tuning,
		HeldOut: linalg.New(first.HeldOut.Rows, first.HeldOut.Cols),
	}
	terms, shares := make([]learn.Term, len(members)), make([]data.BlendShare, len(members))
	for i, m := range members {
		floats.AddScaled(mean.HeldOut.Data, m.Weight, m.HeldOut.Data)
		mean.EffectiveParameters += m.Weight * m.EffectiveParameters
		floats.Scale(m.Weight, m.Term.Dual.Data)
		floats.Scale(m.Weight, m.Term.Offset)
		terms[i], shares[i] = m.Term, m.BlendShare
	}
	fit := mean.Fit(target, true)
	fit.Blend = shares
	if len(terms) > 1 || terms[0].View != 0 || terms[0].Width != 0 {
		fit.Dual, fit.Terms = nil, terms
	}
	return fit
}
