package compare

import (
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/words"
)

// omitted names the samples that are not compared because of one result, though another scored them.
func omitted(all []predictions) (warnings []string) {
	for _, p := range all {
		ids := map[data.LeftOut][]string{}
		for _, o := range p.leftOut {
			if slices.ContainsFunc(all, func(other predictions) bool { return other.scores(o.id) }) {
				ids[o.reason] = append(ids[o.reason], o.id)
			}
		}
		for _, why := range []struct {
			reason data.LeftOut
			words  string
		}{
			{data.InTraining, "was trained on them"},
			{data.InTrainedGroup, "was trained on other samples of their groups"},
			{data.NoPrediction, "gave them no prediction. If they are the hard ones, that flatters it"},
			{data.NoLabel, "had no label for them"},
		} {
			if own := ids[why.reason]; own != nil {
				warnings = append(warnings, fmt.Sprintf("Every score here leaves out %s (%s), since %s %s.", words.Count(len(own), "sample"), words.Some(own), p.Name, why.words))
			}
		}
	}
	return warnings
}

// unlike says where results that can be paired answer different questions.
func unlike(a, b Result) (warnings []string) {
	if a.fixed || b.fixed {
		return nil
	}
	confounds := func(r Result) (columns []string) {
		for _, c := range r.Summary.Confounds {
			columns = append(columns, data.FoldName(c.Column))
		}
		return slices.Sorted(slices.Values(columns))
	}
	if !slices.Equal(confounds(a), confounds(b)) {
		warnings = append(warnings, fmt.Sprintf("%s and %s remove different confounds. A score gets no credit for what its confounds explain, so the difference shows what removing them costs, and not which model is better.", a.Name, b.Name))
	}
	training := func(r Result) string {
		if cross := r.Summary.Cross; cross != nil {
			return "the samples with " + cross.Train
		}
		return words.Count(r.Summary.Samples, "sample")
	}
	if training(a) != training(b) {
		warnings = append(warnings, fmt.Sprintf("The folds of %s learn from %s and those of %s from %s, so the difference is also one of training samples.", a.Name, training(a), b.Name, training(b)))
	}
	return warnings
}
