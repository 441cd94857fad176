// Package blend averages ridge fits, linear and RBF, on several views of the samples, and a
// lasso. With few samples that is steadier than picking the best of them.
package blend

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/kernel"
	"example.org/sigspace/internal/learn/ridge"
	"example.org/sigspace/internal/learn/sparse"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/words"
)

// Kind declares the model.
var Kind = learn.Kind{
	Name: "auto", Title: "a blend of linear, RBF and sparse regressions", Survey: survey, Curved: true,
	Describe: describe,
	New:      func(s learn.Settings) learn.Learner { return Learner{s.Surveyed} },
	Working: func(s learn.Settings, samples, outputs int) int { // each member keeps its coefficients and held-out scores
		return max(kernel.Kind.Working(s, samples, outputs), sparse.Working(mostSparse, samples, outputs)) + valuesPerSample(s)*samples*outputs
	},
	PerFold: func(s learn.Settings) int { return valuesPerSample(s) + ridge.Kind.PerFold(s) },
}

func describe(s learn.Settings, classes bool) string {
	members := []string{"linear ridge regression", "ridge regression with Gaussian (RBF) kernels"}
	if s.MixedUnits {
		members = append(members, "ridge regression on standardised features")
	}
	if !s.Preselected {
		members = append(members, "the lasso")
	}
	text := "a weighted average of candidate models: " + words.And(members...) + "." + learn.CodedClasses(classes)
	var views []string
	for _, view := range s.Views {
		views = append(views, "by "+view.Describe(&data.Space{})[0].Description) // no view depends on the space
	}
	if views != nil {
		text += " Further candidates learned from the samples as prepared " + words.Or(views...) + "."
	}
	return text + " Each candidate was tuned, and weighted, by its squared error in an inner cross-validation."
}

func valuesPerSample(s learn.Settings) int { return 2 * (2 + len(kernels)*(1+len(s.Views))) }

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
type Learner struct{ learn.Surveyed }

type member struct {
	*kernel.Candidate
	data.BlendShare
}

// Fit implements [learn.Learner]. The fit's effective parameters are the weighted
// mean of its members', and its decay and tuning are those of the heaviest.
func (l Learner) Fit(ctx context.Context, problem learn.Problem) (*learn.Fit, error) {
	if problem.Like != nil {
		return l.refit(ctx, problem)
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

// refit is [kernel.Refit], with the primal members of the leading view at their same shares.
func (l Learner) refit(ctx context.Context, problem learn.Problem) (*learn.Fit, error) {
	fit, err := kernel.Refit(problem)
	if err != nil {
		return nil, err
	}
	view, _ := problem.Like.LeadingView()
	for _, m := range l.primalMembers(problem) {
		for _, share := range problem.Like.Blend {
			if share.Name != l.name(view, m.name) {
				continue
			}
			candidates, err := m.solve(ctx, problem, [][]int{data.Indices(problem.Gram.Rows)}, nil, 0)
			if err != nil {
				return nil, err
			}
			fit.Terms = append(fit.Terms, candidates[0].Term.Scaled(share.Weight))
		}
	}
	return fit, nil
}

func (l Learner) name(view int, member string) string {
	if view == 0 {
		return "as given, " + member
	}
	return l.Views[view-1].String() + ", " + member
}

func (l Learner) blend(ctx context.Context, all learn.Problem, trains [][]int) ([]*learn.Fit, error) {
	members, fits := make([][]member, len(trains)), make([]*learn.Fit, len(trains))
	limits := slices.Repeat([]float64{math.Inf(1)}, len(trains)) // at which a member becomes negligible
	enter := func(name string, candidates []*kernel.Candidate) {
		for t, candidate := range candidates {
			members[t] = append(members[t], member{candidate, data.BlendShare{Name: name}})
			limits[t] = min(limits[t], candidate.Error*math.Pow(negligible, -temper/float64(len(trains[t]))))
		}
	}
	for view := range 1 + len(all.Views) {
		for _, k := range kernels {
			candidates, err := kernel.Learner{}.Solve(ctx, all, trains, limits, view, k.width)
			if err != nil {
				return nil, err
			}
			enter(l.name(view, k.name), candidates)
		}
	}
	view := 0
	if l.Counts {
		view = min(1, len(all.Views))
	}
	for _, m := range l.primalMembers(all) {
		candidates, err := m.solve(ctx, all, trains, limits, view)
		if err != nil {
			return nil, err
		}
		enter(l.name(view, m.name), candidates)
	}
	return fits, parallel.For(ctx, len(trains), func(_, t int) error {
		weigh(members[t], len(trains[t]))
		fits[t] = average(members[t], all.Target.Pick(trains[t]))
		return nil
	})
}

// weigh gives the members that matter weights that sum to 1. An RBF kernel that does no better than the
// linear one of its view gets none: it would only tie the model to its training samples. The ridge
// fits are many and alike, so together they weigh against the lasso only as the best of them does.
func weigh(members []member, samples int) {
	best := slices.MinFunc(members, func(a, b member) int { return cmp.Compare(a.Error, b.Error) })
	var linear, lasso, ridges, bestRidge float64
	for n, m := range members {
		weight := 1.0
		if m.Error > best.Error {
			weight = math.Pow(best.Error/m.Error, float64(samples)/temper)
		}
		if m.Term.Width == 0 {
			linear = m.Error
		}
		switch {
		case weight < negligible || m.Term.Width > 0 && m.Error >= linear:
		case m.isLasso():
			members[n].Weight, lasso = weight, weight
		default:
			members[n].Weight, ridges, bestRidge = weight, ridges+weight, max(bestRidge, weight)
		}
	}
	for n, m := range members {
		if members[n].Weight /= lasso + bestRidge; m.Weight > 0 && !m.isLasso() {
			members[n].Weight *= bestRidge / ridges
		}
	}
}

func (m member) isLasso() bool { return strings.HasSuffix(m.Name, lassoName) }

// average blends the members that have weight, heaviest first. The head is calibrated on the
// average of their left-out predictions.
func average(all []member, target targets.Target) *learn.Fit {
	members := slices.DeleteFunc(slices.Clone(all), func(m member) bool { return m.Weight == 0 })
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(b.Weight, a.Weight) })
	first := members[0]
	mean := ridge.Solution{Mean: first.Mean, Decay: first.Decay, Tuning: first.Tuning, HeldOut: linalg.New(first.HeldOut.Rows, first.HeldOut.Cols)}
	terms, shares := make([]learn.Term, len(members)), make([]data.BlendShare, len(members))
	for i, m := range members {
		floats.AddScaled(mean.HeldOut.Data, m.Weight, m.HeldOut.Data)
		mean.EffectiveParameters += m.Weight * m.EffectiveParameters
		terms[i], shares[i] = m.Term.Scaled(m.Weight), m.BlendShare
	}
	fit := withTerms(&mean, target, terms...)
	fit.Blend = shares
	for _, m := range all {
		candidate := learn.Candidate{BlendShare: m.BlendShare}
		if m.HeldOut != nil {
			candidate.Fit = withTerms(m.Solution, target, m.Term)
		}
		fit.Candidates = append(fit.Candidates, candidate)
	}
	return fit
}

// withTerms returns the fit of a solution whose linear scores are the sum of some terms.
func withTerms(s *ridge.Solution, target targets.Target, terms ...learn.Term) *learn.Fit {
	fit := s.Fit(target, true)
	if only := terms[0]; len(terms) == 1 && only.View == 0 && only.Width == 0 && !only.Primal() {
		fit.Dual = only.Dual
	} else {
		fit.Dual, fit.Terms = nil, terms
	}
	return fit
}
