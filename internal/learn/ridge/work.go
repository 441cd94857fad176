package ridge

import "example.org/sigspace/internal/learn"

// Work is counted in the operations of a matrix product. It goes by sizes alone, so that
// every machine takes the same way.
const (
	decompositionWork = 12 // times the cube of the samples
	scatteredWork     = 80 // to add one value from afar
	usualKnots        = 12
)

// Shares reports whether one decomposition for all training sets is less work than one for each,
// with so many further labelings.
func (l Learner) Shares(all learn.Problem, trains [][]int, labelings int) bool {
	samples, classes := all.Gram.Rows, all.Target.Classes
	n, coded := float64(samples), labelings*max(1, classes-1)
	perKnot := workOfTargets(samples, len(trains), coded)
	if classes > 0 && cellsFit(samples) {
		perKnot = min(perKnot, workOfCells(samples, samples, len(trains), float64(labelings)*n*n/float64(2*classes)))
	}
	apart, together := 0.0, decompositionWork*n*n*n+usualKnots*(n*n*n+perKnot)
	for _, train := range trains {
		m := float64(len(train))
		if apart += decompositionWork * m * m * m; m < n {
			apart += usualKnots * m * m * min(2*float64(coded), 2*m+float64(coded)) // as squaredImages chooses
		}
		together += usualKnots * (n - m) * (n - m) * n
	}
	return samples > learn.FewSamples && l.EffectiveParameters == 0 && together < apart
}

// workOfTargets is that of their left-out residuals in all folds, given B.
func workOfTargets(samples, folds, targets int) float64 {
	return float64(targets) * float64(samples) * float64(4*samples+folds*scatteredWork)
}

// workOfCells is that of the sums over so many pairs of cells in all folds, given B.
func workOfCells(samples, cells, folds int, pairs float64) float64 {
	return workOfTargets(samples, folds, cells) + float64(folds)*(float64(cells*cells)*float64(samples)+pairs*scatteredWork)
}
