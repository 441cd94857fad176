package sigspace

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/pcr"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/validate"
	"example.org/sigspace/internal/words"
)

// referenceNames are taken for the reference class when none is named.
var referenceNames = []string{"control", "controls", "ctrl", "healthy", "normal", "hc", "nc", "cn", "reference", "baseline", "rest"}

// pattern is the one combination of principal components that follows a target.
// A sample's expression of it is standardised on the reference class, and rises
// away from that class; for an amount, it is standardised on all samples.
type pattern struct {
	*study
	components int
	reference  int
	validated  *validate.Result
	heldOut    []float64 // each sample's expression in the fold that held it out
}

// newPattern returns nil for a study with no target.
func newPattern(s *study, options request.Request) (*pattern, error) {
	if s.Target.Names == nil {
		return nil, nil
	}
	classes, wanted := s.Target.ClassNames, referenceNames
	if len(classes) > 2 {
		return nil, fmt.Errorf("a pattern parts two classes, and column %s has %s; keep two with --where", data.Quote(s.Target.Names[0]), data.List(classes))
	}
	if options.Reference != "" {
		wanted = []string{data.FoldName(options.Reference)}
	}
	reference := slices.IndexFunc(classes, func(class string) bool { return slices.Contains(wanted, data.FoldName(class)) })
	if reference < 0 && options.Reference != "" {
		return nil, fmt.Errorf("--reference %s is no class of column %s; name one, or leave it out", options.Reference, data.Quote(s.Target.Names[0]))
	}
	reference = max(reference, 0)
	others := slices.DeleteFunc(slices.Clone(s.Target.Labels), func(label int) bool { return label == reference })
	if count := len(s.Target.Labels) - len(others); s.Target.IsClass() && count < 3 {
		return nil, fmt.Errorf("expression is standardised on class %s, which has %d samples and needs 3; add some, or choose another --reference", data.Quote(classes[reference]), count)
	}
	return &pattern{study: s, components: options.Components, reference: reference}, nil
}

// learn validates the pattern, and adds its form to those of the components' model.
func (p *pattern) learn(ctx context.Context, space *signalSpace, components *learn.Fit) (err error) {
	p.heldOut = slices.Repeat([]float64{math.NaN()}, space.samples.Len())
	p.validated, err = space.validate(ctx, space.job(pcr.Learner{Components: p.components}), "pcr", func(fold *validate.Fold, model *learn.Fit) {
		mean, deviation := p.standard(fold, model)
		for j, value := range model.LinearScores(fold.Views).Data {
			p.heldOut[fold.Test[j]] = (value - mean) / deviation
		}
	})
	if err == nil {
		components.Dual = linalg.Stack(components.Dual, p.validated.Model.Dual)
	}
	return err
}

// standard returns the mean and the deviation of a model's form over the
// reference samples that it was trained on. The deviation has the sign that makes
// the other class's expression the higher.
func (p *pattern) standard(fold *validate.Fold, model *learn.Fit) (mean, deviation float64) {
	var values []float64
	for j, value := range model.LinearScores(fold.Own()).Data {
		if !p.Target.IsClass() || p.Target.Labels[fold.Train[j]] == p.reference {
			values = append(values, value)
		}
	}
	if mean, deviation = stat.MeanStdDev(values, nil); deviation == 0 { // they coincide on the pattern
		deviation = 1
	}
	if p.reference == 1 {
		deviation = -deviation
	}
	return mean, deviation
}

// report completes a result whose last form is the pattern's.
func (p *pattern) report(r *Result) {
	main, model := r.Model.saved.Main, p.validated.Model
	last := main.Width() - 1
	mean, deviation := p.standard(p.validated.Fold, model)

	// The form is changed to give the expression, and the head to undo that.
	main.Offset[last] -= mean
	main.ScaleScore(last, 1/deviation)
	main.Head = learn.Head{Weights: linalg.New(model.Head.Weights.Rows, last+1), Intercept: slices.Clone(model.Head.Intercept)}
	for k, weight := range model.Head.Weights.Col(0) {
		main.Head.Weights.Set(k, last, weight*deviation)
		main.Head.Intercept[k] += weight * mean
	}
	r.Model.saved.ScoreNames, r.Model.saved.Coordinates = append(r.Model.saved.ScoreNames, "expression"), last+1
	r.addMaps("pattern", p.Target.Names, main.Weights.RowRange(last, last+1))
	if r.Summary.Decay = nil; p.Target.IsClass() {
		r.Summary.Reference = p.Target.ClassNames[p.reference]
	}
	p.explainCount(&r.Summary)

	expression := model.LinearScores(p.validated.Fold.Own()).Data
	floats.AddConst(-mean, expression)
	floats.Scale(1/deviation, expression)
	r.Coordinates = append(r.Coordinates, Coordinate{Name: "expression", Values: expression}, Coordinate{Name: "expression" + heldOutSuffix, Values: p.heldOut})
}

// explainCount says why the pattern's number of components is not the number kept,
// or warns where a given number suits the folds and not the final pattern.
func (p *pattern) explainCount(s *Summary) {
	if p.components == 0 {
		if s.Components != s.ComponentsKept {
			s.note("The two numbers of components answer different questions. Describing new samples takes %d (components_kept), a number chosen without the target. "+
				"Predicting %s takes %d (components), since the directions that follow a target need not be those that vary most.", s.ComponentsKept, s.Target, s.Components)
		}
		return
	}
	// Least squares fits its own samples better than new ones, unless it lacks a
	// direction that the folds, with fewer groups, had among as many components.
	const margin = 0.1
	heldOut, training := s.Rows(), s.TrainingFit.Rows(s.Chance, data.ScoreIntervals{})
	if heldOut != nil && training != nil && heldOut[0].Value > training[0].Value+margin {
		s.Warnings = append(s.Warnings, fmt.Sprintf(
			"The held-out score may overstate the saved pattern, whose %s on its own training samples is only %s: with %s it can miss a direction that the smaller folds reach. Raise --components, or leave it out.",
			training[0].Name, training[0].Format(training[0].Value), words.Count(s.Components, "component")))
	}
}
