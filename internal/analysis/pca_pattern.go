package analysis

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/pca"
	"example.org/sigspace/internal/learn/pcr"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/validate"
	"example.org/sigspace/internal/words"
)

// Pattern is the one combination of principal components that follows a target. A sample's
// expression of it is standardised on the reference class, and rises away from that class.
// For a continuous target it is standardised on all samples.
type Pattern struct {
	Reference           string
	Expression, HeldOut []float64 // of each sample, and in the fold that held it out
}

// referenceClass returns the named class, or else the likeliest one.
func referenceClass(target targets.Target, name string) (int, error) {
	classes := target.ClassNames
	if len(classes) > 2 {
		return 0, fmt.Errorf("a pattern parts two classes, and column %s has %s; keep two with --where", data.Quote(target.Names[0]), data.List(classes))
	}
	reference := targets.Control(classes)
	if name != "" {
		reference = slices.IndexFunc(classes, func(class string) bool { return data.FoldName(class) == data.FoldName(name) })
	}
	if reference < 0 {
		return 0, fmt.Errorf("--reference %s is no class of column %s; name one, or leave it out", name, data.Quote(target.Names[0]))
	}
	if !target.IsClass() {
		return 0, nil
	}
	if count := targets.ClassCounts(target.Labels, target.Classes)[reference]; count < 3 {
		return 0, fmt.Errorf("expression is standardised on class %s, which has %g samples and needs 3; add some, or choose another --reference", data.Quote(classes[reference]), count)
	}
	return reference, nil
}

// learnPattern validates the pattern, and makes its expression a linear score after those of the components.
func learnPattern(ctx context.Context, s Planned, f *validate.Folds, components *pca.Result) (l learned, err error) {
	reference, err := referenceClass(f.Target, s.Request.Reference)
	if err != nil {
		return l, err
	}
	express := func(t validate.Trained) *data.Matrix {
		mean, deviation := standard(t, reference)
		expression := t.Linear.Clone()
		floats.AddConst(-mean, expression.Data)
		floats.Scale(1/deviation, expression.Data)
		return expression
	}
	measure := func(_ context.Context, t validate.Trained) (*data.Matrix, error) { return express(t), nil }
	learner := pcr.Learner{Components: s.Request.Components}
	if l, err = crossValidate(ctx, f, learner, measure); err != nil {
		return l, err
	}
	p := &Pattern{Expression: express(l.validated.Whole).Data, HeldOut: slices.Repeat([]float64{math.NaN()}, f.Len())}
	heldOut := targets.Gather(f.Splits, l.measures)
	for row, i := range heldOut.Samples {
		p.HeldOut[i] = heldOut.Outputs.At(row, 0)
	}
	if f.Target.IsClass() {
		p.Reference = f.Target.ClassNames[reference]
	}

	// The linear score is changed to give the expression, and the head to undo that.
	fit, last := l.validated.Whole.Fit, components.Dual.Rows
	mean, deviation := standard(l.validated.Whole, reference)
	main := &learn.Fit{Dual: linalg.Stack(components.Dual, fit.Dual), Head: learn.Head{Weights: linalg.New(fit.Head.Weights.Rows, last+1), Intercept: slices.Clone(fit.Head.Intercept)}}
	floats.Scale(1/deviation, main.Dual.Row(last))
	for k, weight := range fit.Head.Weights.Col(0) {
		main.Head.Weights.Set(k, last, weight*deviation)
		main.Head.Intercept[k] += weight * mean
	}
	l.main, l.shift = main, append(make([]float64, last), -mean/deviation)
	l.model, l.title, l.description, l.own.Components = "pcr", "regression on the leading components", learner.Describe(), &Components{components, p}
	return l, nil
}

// standard returns the mean and the deviation of a fit's linear score over the reference
// samples that it was trained on. The deviation has the sign that makes the other class's
// expression the higher.
func standard(t validate.Trained, reference int) (mean, deviation float64) {
	var values []float64
	for i, value := range t.Fit.LinearScores(learn.Own(t.Fold.Views)).Data {
		if labels := t.Fold.Problem.Target.Labels; labels == nil || labels[i] == reference {
			values = append(values, value)
		}
	}
	if mean, deviation = stat.MeanStdDev(values, nil); deviation == 0 { // they coincide on the pattern
		deviation = 1
	}
	if reference == 1 {
		deviation = -deviation
	}
	return mean, deviation
}

// explainCount says why the pattern's number of components is not the number kept,
// or warns where a given number suits the folds and not the final pattern.
func explainCount(r request.Request, s *data.Scored, kept int) (notes words.Notes) {
	if r.Components == 0 {
		if s.Components == kept {
			return nil
		}
		return notes.With(words.Remark, "The two numbers of components answer different questions. Describing new samples takes %d (components_kept), a number chosen without the target. "+
			"Predicting %s takes %d (components), since the directions that follow a target need not be those that vary most.", kept, s.Target, s.Components)
	}
	// Least squares fits its own samples better than new ones, unless it lacks a
	// direction that the folds, with fewer groups, had among as many components.
	const margin = 0.1
	heldOut, training := s.Rows(), s.TrainingFit.Rows(s.Chance, data.ScoreIntervals{})
	if heldOut != nil && training != nil && heldOut[0].Value > training[0].Value+margin {
		return notes.WithGrave(words.Warning, "the held-out score may overstate the saved pattern",
			"The held-out score may overstate the saved pattern, whose %s on its own training samples is only %s: with %s it can miss a direction that the smaller folds reach. Raise --components, or leave it out.",
			training[0].Name, training[0].Format(training[0].Value), words.Count(s.Components, "component"))
	}
	return nil
}
