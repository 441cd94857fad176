package sigspace

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/gram"
	"example.org/sigspace/internal/linalg"
	"example.org/sigspace/learn"
	"example.org/sigspace/learn/pcr"
	"example.org/sigspace/validate"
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
}

// newPattern returns nil for a study with no target.
func newPattern(s *study, options PCAOptions) (*pattern, error) {
	if s.target == nil {
		return nil, nil
	}
	classes, wanted := s.target.ClassNames, referenceNames
	if len(classes) > 2 {
		return nil, fmt.Errorf("a pattern parts two classes, and column %s has %s; keep two with --where", data.Quote(s.target.Name), data.List(classes))
	}
	if options.Reference != "" {
		wanted = []string{data.FoldName(options.Reference)}
	}
	reference := slices.IndexFunc(classes, func(class string) bool { return slices.Contains(wanted, data.FoldName(class)) })
	if reference < 0 && options.Reference != "" {
		return nil, fmt.Errorf("--reference %s is no class of column %s; name one, or leave it out", options.Reference, data.Quote(s.target.Name))
	}
	return &pattern{study: s, components: options.Components, reference: max(reference, 0)}, nil
}

func (p *pattern) learn(ctx context.Context, space *signalSpace) (err error) {
	p.validated, err = p.validate(ctx, space, pcr.Learner{Components: p.components})
	return err
}

// standard returns the mean and the deviation of a model's form over the
// reference samples among those that it was trained on, with Gram matrix g. The
// deviation has the sign that makes the other class's expression the higher.
func (p *pattern) standard(model *learn.Model, g *data.Matrix, trained []int) (mean, deviation float64) {
	var values []float64
	for j, value := range linalg.MulT(model.Dual, g).Data {
		if !p.target.IsClass() || p.target.Labels[trained[j]] == p.reference {
			values = append(values, value)
		}
	}
	mean, deviation = stat.MeanStdDev(values, nil)
	if p.reference == 1 {
		deviation = -deviation
	}
	return mean, deviation
}

// report completes a result whose last form is the pattern's.
func (p *pattern) report(r *Result, g *data.Matrix) {
	p.study.report(r, "pcr", p.validated)
	r.Summary.Decay = nil
	saved, model := &r.Model.saved, p.validated.Model
	last := saved.weights.Rows - 1
	mean, deviation := p.standard(model, g, data.Indices(g.Rows))
	if deviation == 0 { // the reference samples coincide on the pattern
		deviation = 1
	}

	// The form is scaled to give the expression, and the head to undo that.
	floats.Scale(1/deviation, saved.weights.Row(last))
	saved.addCoordinate("expression", -mean/deviation)
	saved.head.Weights = linalg.New(model.Head.Weights.Rows, last+1)
	for k, weight := range model.Head.Weights.Col(0) {
		saved.head.Weights.Set(k, last, weight*deviation)
	}
	r.addMaps("pattern", []string{p.target.Name}, saved.weights.RowRange(last, last+1))
	if p.target.IsClass() {
		r.Summary.Reference = p.target.ClassNames[p.reference]
	}

	expression := linalg.MulT(model.Dual, g).Data
	floats.AddConst(-mean, expression)
	floats.Scale(1/deviation, expression)
	r.Coordinates = append(r.Coordinates, Coordinate{"expression", expression}, Coordinate{"expression" + heldOutSuffix, p.heldOutExpression(g)})
}

func (p *pattern) heldOutExpression(g *data.Matrix) []float64 {
	expression := slices.Repeat([]float64{math.NaN()}, g.Rows)
	for f, split := range p.plan.Splits {
		fold, model := gram.Split(g, split.Train, split.Test), p.validated.Folds[f]
		mean, deviation := p.standard(model, fold.Gram, split.Train)
		for j, value := range linalg.MulT(model.Dual, fold.Products).Data {
			expression[split.Test[j]] = (value - mean) / deviation
		}
	}
	return expression
}
