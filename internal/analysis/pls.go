package analysis

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/validate"
)

// TrainingSuffix ends the name of a coordinate that each sample has from a fit that knew its target.
const TrainingSuffix = "_training"

// PLSComponent is one of a fit to all samples.
type PLSComponent struct {
	data.PLSComponent
	Column int // of the target
	Scores []float64
}

// plsComponents lists those of each target in turn. It is nil for other models.
func plsComponents(whole validate.Trained) (all []PLSComponent) {
	problem := whole.Fold.Problem
	for t, fit := range whole.Fit.PerTarget() {
		if fit.Scores == nil {
			continue
		}
		y, prefix := problem.Target.Column(t).Kind().Code().Clone(), ""
		if y.AddToRows(-1, y.ColMeans()); problem.Target.Columns() > 1 {
			prefix = problem.Target.Names[t] + "_"
		}
		withX, withY := linalg.Mul(fit.Scores, problem.Gram), linalg.Mul(fit.Scores, y)
		for k, scores := range data.MatrixRows(fit.Scores) {
			square := floats.Dot(scores, scores)
			all = append(all, PLSComponent{Column: t, Scores: scores, PLSComponent: data.PLSComponent{
				Name:      fmt.Sprint(prefix, "pls", k+1),
				VarianceX: floats.Dot(withX.Row(k), scores) / square / problem.Gram.Trace(),
				VarianceY: floats.Dot(withY.Row(k), withY.Row(k)) / square / floats.Dot(y.Data, y.Data),
			}})
		}
	}
	return all
}

// plsScores returns the components' names, and their scores as coordinates.
func plsScores(components []PLSComponent) (names []string, scores []data.Coordinate) {
	for _, c := range components {
		names, scores = append(names, c.Name), append(scores, data.Coordinate{Name: c.Name + TrainingSuffix, Values: c.Scores})
	}
	return names, scores
}
