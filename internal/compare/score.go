package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats/scalar"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

// widening is Nadeau and Bengio's factor, 1 + tested/trained, by which the luck of the training samples adds to the
// variance that the tested ones show. Overlapping folds share that luck, so it does not average out over them.
func (p predictions) widening(measure targets.Measure) float64 {
	if p.fixed {
		return 1
	}
	tested, folds := float64(len(p.rows)), float64(slices.Max(p.folds)+1)
	ratio := tested / (float64(p.Summary.Samples) - tested)
	if model := p.scored.ScoredModel; model != nil {
		ratio = tested / float64(model.Samples)
	}
	if folds == 1 {
		return 1 + (1+measure.Shrinkage)*ratio
	}
	ratio = folds / (folds - 1)
	if cross := p.Summary.Cross; cross != nil { // the conditions share their groups, so more training samples lessen nothing
		ratio *= max(1, tested/float64(cross.TrainSamples))
	}
	// On noise, a pair of units adds the same luck to the score of each, which makes a few units look more alike than they are.
	units := float64(max(3, slices.Max(p.units)+1))
	return 1 + max((1+measure.Shrinkage)*ratio, units/(units-2))
}

// checkedScore returns the summary's, which the predictions must give.
func (p predictions) checkedScore(measure targets.Measure) (float64, error) {
	want, name := *measure.In(&p.scored.CV), measure.Row().Name
	if want == nil {
		return 0, fmt.Errorf("%s: has no %s for %s; choose another --score", p.Name, name, data.Quote(p.scored.Target))
	}
	if measure.ByProbability && slices.ContainsFunc(p.rows, func(o data.Outcome) bool { return len(o.Probabilities) != len(p.Summary.Classes) }) {
		return 0, fmt.Errorf("%s: has no held-out probabilities, which the %s needs; fit it again, or choose another --score", p.Name, name)
	}
	if got := p.leaveOut(measure).Score(); !scalar.EqualWithinAbsOrRel(got, *want, rounding, 100*rounding) {
		return 0, p.damaged("give %s %.6g, where its summary has %.6g", name, got, *want)
	}
	return *want, nil
}

func (p predictions) leaveOut(measure targets.Measure) targets.LeftOut {
	target, outputs := p.matrices(measure.ByProbability)
	return measure.LeaveOut(target, targets.Predictions{Samples: data.Indices(len(p.rows)), Folds: p.folds, Outputs: outputs}, p.units)
}

// matrices returns the rows as the scores take them. A classifier's outputs are its log
// probabilities, or else they mark the predicted class, which need not be the most probable.
func (p predictions) matrices(byProbability bool) (target targets.Target, outputs *data.Matrix) {
	target = targets.Target{Classes: len(p.classes), ClassNames: slices.Concat(p.Summary.Classes, p.newClasses)}
	if outputs = linalg.New(len(p.rows), target.Outputs()); !target.IsClass() {
		target.Values = linalg.New(len(p.rows), 1)
		for i, o := range p.rows {
			target.Values.Data[i], outputs.Data[i] = o.Observed.Number, o.Predicted.Number
		}
		return target, outputs
	}
	for i, o := range p.rows {
		if target.Labels = append(target.Labels, slices.Index(p.classes, o.Observed.Class)); !byProbability {
			outputs.Set(i, slices.Index(p.classes, o.Predicted.Class), 1)
			continue
		}
		for k, probability := range slices.Concat(o.Probabilities, make([]float64, len(p.newClasses))) {
			outputs.Set(i, k, math.Log(cmp.Or(probability, math.SmallestNonzeroFloat64)))
		}
	}
	return target, outputs
}
