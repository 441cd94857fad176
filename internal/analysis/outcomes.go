package analysis

import (
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/targets"
)

// outcomes lists the predicted samples for one target after another.
func outcomes(ids []string, target targets.Target, p targets.Predictions) []data.Outcome {
	all, kind := make([]data.Outcome, 0, len(p.Samples)*len(target.Names)), target.Kind()
	for t, name := range target.Names {
		for row, i := range p.Samples {
			all = append(all, data.Outcome{ID: ids[i], Target: name, Observed: kind.Observed(i, t), Predicted: kind.Decide(p.Outputs.Row(row), t)})
		}
	}
	return all
}

// heldOutOutcomes is outcomes with each sample's fold, group and probabilities.
func heldOutOutcomes(ids []string, d design.Design, p targets.Predictions) []data.Outcome {
	all, units := outcomes(ids, d.Target, p), d.UnitNames()
	for k := range all {
		row := k % len(p.Samples)
		if all[k].Fold = d.Plan.Splits[p.Folds[row]].Name; units != nil {
			all[k].Group = units[p.Samples[row]]
		}
	}
	if d.Target.IsClass() {
		for row, probabilities := range data.MatrixRows(p.Probabilities()) {
			all[row].Probabilities = slices.Clip(probabilities)
		}
	}
	return all
}
