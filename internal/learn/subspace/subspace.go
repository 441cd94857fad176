// Package subspace finds the few directions that a target depends on, says how
// many there are, and learns inside them, after Blum and Kannan, "Finding
// Relevant Subspaces in Neural Network Learning".
package subspace

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/words"
)

// Method is a way to find the subspace and to predict within it.
type Method string

// The methods. The empty one is Refined for two classes, and else Moments.
const (
	Refined Method = "refined" // an intersection of soft halfspaces, started from the moments
	Moments Method = "moments" // the mean difference and the least second moments
	Slices  Method = "slices"  // the moments again within each slice along a direction
)

// Title names the method in a sentence.
func (m Method) Title() string {
	return map[Method]string{
		Refined: "an intersection of soft halfspaces, started from the moments of Blum and Kannan",
		Moments: "the moments of the target's classes or slices, after Blum and Kannan",
		Slices:  "the recursive slicing of Blum and Kannan",
	}[m]
}

// Settings say how to search.
type Settings struct {
	Method    Method
	Dimension int // 0 to have it chosen
	Seed      uint64

	limited bool // whether the dimension is left to the inner folds of [Wide]
}

// Describe is as [learn.Kind.Describe], for the learner of tall data or else that of wide data. The method must be set.
func (s Settings) Describe(tall bool) string {
	text := "a rule within a subspace of relevant directions, which was found by " + s.Method.Title() + "."
	if !tall {
		text += " The search ran on leading principal components, whose number was chosen in an inner cross-validation."
	}
	if s.Dimension > 0 {
		return text + fmt.Sprintf(" The dimension was fixed at %d.", s.Dimension)
	}
	return text + " Directions were proposed if their moments exceeded those of shuffled targets, and only as many were kept as " +
		words.If(s.Method == Refined, "the fitted halfspaces needed.", "held-out training samples bore out.")
}

// Problem is what to learn from.
type Problem struct {
	learn.Features
	Target targets.Target // of the listed rows
	Groups []int          // likewise; nil or all distinct if samples are independent
}

// NullEdge is the evidence that shuffled labels stay below.
const NullEdge = 1

// Subspace is a subspace with a predictor inside it.
type Subspace struct {
	Mean []float64 // of the samples used; NaN for an ignored feature
	// Basis is dimension × features: orthonormal rows in the input's own coordinates,
	// most relevant first, each with its largest entry positive. It has no rows if no
	// relevant direction was found.
	Basis      *data.Matrix
	Rule       // from the coordinates Basis·(x − Mean) to outputs
	Method     Method
	Halfspaces int
	// Eigenvalues is the moments' evidence for each direction, largest first.
	Eigenvalues []float64
	Notes       []string
}

func (s *Subspace) asFit(target targets.Target) *learn.Fit {
	priorOffset := learn.PriorOffset(target)
	floats.Scale(cmp.Or(s.Sharpness, 1), priorOffset) // as the outputs are
	return &learn.Fit{Rule: s, PriorOffset: priorOffset, Decay: math.NaN(), EffectiveParameters: math.NaN(), Notes: s.Notes}
}

// Tall is the learner for data with many samples per feature, which it streams.
type Tall struct{ Settings }

// Fit implements [learn.Learner].
func (t Tall) Fit(ctx context.Context, problem learn.Problem) (*learn.Fit, error) {
	features, err := problem.Features(ctx, 0)
	if err != nil {
		return nil, err
	}
	found, err := Find(ctx, Problem{features, problem.Target, problem.Groups}, t.Settings)
	if err != nil {
		return nil, err
	}
	fit := found.asFit(problem.Target)
	fit.Weights, fit.Mean = found.Basis, found.Mean
	return fit, nil
}

// Find searches tall data, in time linear in the samples, of which there must be two or
// more. It keeps one float32 copy of them.
func Find(ctx context.Context, samples Problem, settings Settings) (*Subspace, error) {
	method, err := settings.methodFor(samples.Target)
	if err != nil {
		return nil, err
	}
	w, err := whiten(ctx, samples)
	if err != nil {
		return nil, err
	}
	if settings.Dimension > w.width {
		return nil, fmt.Errorf("dimension %d was asked for, but the samples vary in %d directions; ask for no more, or let it be chosen", settings.Dimension, w.width)
	}
	step := findDirectional
	if w.target.Classes == 2 {
		step = momentStep
	}
	found, err := step(ctx, w.cloud, sliceLabels(w.target), w.groups, settings.Seed)
	if err != nil {
		return nil, err
	}
	s := &Subspace{Mean: w.mean, Method: method, Eigenvalues: found.evidence}
	switch dimension := cmp.Or(settings.Dimension, found.relevant); {
	case dimension > found.directions.Rows:
		return nil, fmt.Errorf("dimension %d was asked for, but the target can be followed in %d directions; supply samples in which it differs, or let it be chosen", dimension, found.directions.Rows)
	case dimension == 0:
		s.Basis, s.Rule = linalg.New(0, len(w.mean)), priorRule(w.target)
	case method == Refined:
		err = s.refine(ctx, w, found, settings)
	default:
		err = s.learnWithin(ctx, w, found.directions.RowRange(0, dimension), settings)
	}
	return s, err
}

// learnWithin completes s with as many of the moments' directions as held-out samples bear out, and a rule on them.
func (s *Subspace) learnWithin(ctx context.Context, w *whitened, proposed *data.Matrix, settings Settings) (err error) {
	directions := proposed
	if settings.counts() {
		if directions, err = borneOut(ctx, w, proposed, settings.Seed); err != nil {
			return err
		}
	}
	if directions.Rows < proposed.Rows {
		s.Notes = fewerNote(proposed.Rows, directions.Rows)
	}
	var axes *data.Matrix
	s.Basis, axes = w.basis(directions)
	s.Rule, err = learnRule(ctx, settings, w.project(axes), w.target, w.groups)
	return err
}

func fewerNote(proposed, kept int) []string {
	return []string{fmt.Sprintf("The moments alone suggest dimension %d; held-out samples bear out %d.", proposed, kept)}
}

// counts reports whether the search is to check its dimension on held-out samples.
func (s Settings) counts() bool { return s.Dimension == 0 && !s.limited }

func (s Settings) methodFor(target targets.Target) (Method, error) {
	two := target.Classes == 2
	switch {
	case s.Method == "" && two:
		return Refined, nil
	case s.Method == "" || s.Method == Moments:
		return Moments, nil
	case !two:
		return "", fmt.Errorf("the method %s needs exactly two classes; choose moments", s.Method)
	}
	return s.Method, nil
}
