package explain

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/validate"
)

// gradient returns each linear score's gradient with respect to the features, averaged
// over the training samples. Gradients in different views do not add up, so a blend's is
// that of its leading view. The note says what the maps are.
func gradient(whole validate.Trained) (all []coefficients, note string) {
	parts := whole.Fit.PerTarget()
	notes := []string{"The weights are the model's gradient, averaged over the training samples."}
	for k, part := range parts {
		view, share := part.LeadingView()
		if part.Blend != nil {
			notes = append(notes, blendNote(part, view, share, k, len(parts)))
		}
		all = append(all, gradientOf(whole.Fold, part, view))
	}
	return all, strings.Join(notes, " ")
}

// gradientOf returns the mean gradient in a view of a fit to a fold.
func gradientOf(fold *validate.Fold, fit *learn.Fit, view int) coefficients {
	return coefficients{view, meanGradient(fit, view, fold.Problem.View(view)), fit.PrimalWeights(view, len(fold.Reduced.Grams[view].Mean))}
}

func blendNote(fit *learn.Fit, view int, share float64, target, targets int) string {
	name := fit.Blend[slices.IndexFunc(fit.AsTerms(), func(t learn.Term) bool { return t.View == view })].Name
	subject := "They"
	if targets > 1 {
		subject = fmt.Sprintf("For target %d they", target+1)
	}
	return fmt.Sprintf("%s are those of the view %s, which bears %.0f%% of the blend.", subject, data.Quote(name[:strings.LastIndex(name, ",")]), 100*share)
}

// meanGradient returns linear scores × samples, the dual coefficients of each linear score's mean
// gradient in a view whose Gram matrix is g, without its primal terms. At xᵢ an RBF term's gradient is
// (2/width) Σⱼ aⱼ kᵢⱼ (xⱼ − xᵢ).
func meanGradient(fit *learn.Fit, view int, g *data.Matrix) *data.Matrix {
	terms := fit.AsTerms()
	mean := linalg.New(len(terms[0].Offset), g.Rows)
	for _, term := range terms {
		if term.View != view || term.Primal() {
			continue
		}
		if term.Width == 0 {
			floats.Add(mean.Data, term.Dual.Clone().Data)
			continue
		}
		k := term.Kernel(gram.Whole(g))
		pull := k.ColMeans()
		linalg.AddProduct(mean, -2/term.Width/float64(g.Rows), term.Dual, linalg.AsIs, k, linalg.AsIs)
		for r := range mean.Rows {
			for j, a := range term.Dual.Row(r) {
				mean.Row(r)[j] += 2 / term.Width * a * pull[j]
			}
		}
	}
	return mean
}

// unitSlopes returns samples × hidden units: the derivative of tanh at each sample.
func unitSlopes(fit *learn.Fit, g *data.Matrix) *data.Matrix {
	slopes := linalg.MulT(g, fit.Dual)
	for i := range slopes.Rows {
		for j, bias := range fit.Head.HiddenBias {
			activity := math.Tanh(slopes.At(i, j) + bias)
			slopes.Set(i, j, 1-activity*activity)
		}
	}
	return slopes
}

// sensitivity is for one map: the length of the outputs' derivative by each
// feature, as a root mean square over the training samples. Several targets count
// in their own standard deviations, and a blend in its leading view. It is nil for
// a model without hidden units or RBF terms.
func sensitivity(ctx context.Context, whole validate.Trained) (all []coefficients, err error) {
	fold, fit := whole.Fold, whole.Fit
	if fit.Head.HiddenBias == nil && !slices.ContainsFunc(fit.Terms, func(t learn.Term) bool { return t.Width > 0 }) {
		return nil, nil
	}
	units := outputUnits(fold.Problem.Target)
	for _, part := range fit.PerTarget() {
		weights := part.Head.Weights.Clone()
		for o := range weights.Rows {
			divide(weights.Row(o), units[o])
		}
		units = units[weights.Rows:]
		view, _ := part.LeadingView()
		rows, err := gradientRows(ctx, part, weights, view, fold.Problem.View(view))
		if err != nil {
			return nil, err
		}
		floats.Scale(1/math.Sqrt(float64(len(fold.Train))), rows.Data)
		if all = append(all, coefficients{view: view, dual: rows}); part.Head.HiddenBias == nil {
			mean := gradientOf(fold, part, view)
			if mean.dual = linalg.Mul(weights, mean.dual); mean.primal != nil {
				mean.primal = linalg.Mul(weights, mean.primal)
			}
			all = append(all, mean)
		}
	}
	return all, nil
}

func outputUnits(target targets.Target) []float64 {
	units := slices.Repeat([]float64{1}, target.Outputs())
	if !target.IsClass() && len(units) > 1 {
		for o := range units {
			units[o] = stat.StdDev(target.Values.Col(o), nil)
		}
	}
	return units
}

// gradientRows returns dual coefficients whose maps have the same sum of squares as
// the gradients of every output at every sample, but are at most one per sample. Without
// hidden units the gradients are taken less their mean, which the linear terms alone add to.
func gradientRows(ctx context.Context, fit *learn.Fit, weights *data.Matrix, view int, g *data.Matrix) (*data.Matrix, error) {
	if fit.Head.HiddenBias != nil {
		slopes := unitSlopes(fit, g)
		moment := linalg.TMul(slopes, slopes)
		floats.Mul(moment.Data, linalg.TMul(weights, weights).Data)
		root, err := squareRoot(moment)
		if err != nil {
			return nil, err
		}
		return linalg.Mul(root, fit.Dual), nil
	}
	if weights.Cols == 1 { // as for two classes, whose outputs have the same gradient but for its length
		weights = linalg.Wrap(1, 1, []float64{floats.Norm(weights.Col(0), 2)})
	}
	terms := slices.DeleteFunc(slices.Clone(fit.AsTerms()), func(t learn.Term) bool { return t.View != view || t.Width == 0 })
	kernels, moment := make([]*data.Matrix, len(terms)), linalg.New(g.Rows, g.Rows)
	for t, term := range terms {
		kernels[t] = term.Kernel(gram.Whole(g))
	}
	for o := range weights.Rows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		gradients := linalg.New(g.Rows, g.Rows)
		for t, term := range terms {
			addGradients(gradients, term.Width, kernels[t], linalg.Mul(weights.RowRange(o, o+1), term.Dual).Row(0))
		}
		if gradients.AddToRows(-1, gradients.ColMeans()); weights.Rows == 1 {
			return gradients, nil
		}
		linalg.AddLowerProduct(moment, 1, gradients, linalg.Transpose, gradients, linalg.AsIs)
	}
	moment.MirrorLower()
	return squareRoot(moment)
}

// addGradients adds to row i the dual coefficients of the gradient of Σⱼ aⱼ k(x, xⱼ) at xᵢ.
func addGradients(gradients *data.Matrix, width float64, k *data.Matrix, a []float64) {
	for i := range gradients.Rows {
		row := gradients.Row(i)
		for j, similarity := range k.Row(i) {
			pull := 2 / width * a[j] * similarity
			row[j] += pull
			row[i] -= pull
		}
	}
}

// squareRoot returns an R with RᵀR = moment.
func squareRoot(moment *data.Matrix) (*data.Matrix, error) {
	values, vectors, err := linalg.EigenSym(moment)
	if err != nil {
		return nil, err
	}
	for k, value := range values {
		floats.Scale(math.Sqrt(max(value, 0)), vectors.Row(k))
	}
	return vectors, nil
}
