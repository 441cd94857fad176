package compare

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/words"
)

// paired returns each result's predictions of one target: all, and row for row those of the samples that every result scored.
func paired(results []Result, target string) (whole, common []predictions, err error) {
	whole, common = make([]predictions, len(results)), make([]predictions, len(results))
	leftOut := map[string]bool{}
	for k, r := range results {
		if whole[k], err = newPredictions(r, target); err != nil {
			return nil, nil, err
		}
		for _, o := range whole[k].leftOut {
			leftOut[o.id] = true
		}
	}
	for k, r := range results {
		common[k] = whole[k].without(leftOut)
		for _, differ := range []func(a, b predictions) string{otherSamples, otherObserved, otherFolds, otherGroups} {
			if reason := differ(common[0], common[k]); reason != "" {
				return nil, nil, unpaired(results[0], r, reason)
			}
		}
	}
	if len(common[0].rows) == 0 {
		return nil, nil, errors.New("each sample is left out by some result; evaluate the models on samples that are new to all of them")
	}
	return whole, common, nil
}

func unpaired(a, b Result, reason string) error {
	return fmt.Errorf("%s and %s cannot be paired: %s", a.Name, b.Name, reason)
}

func sameTargets(a, b Result) error {
	names := func(r Result) (names []string) {
		for _, scored := range r.Summary.Each() {
			names = append(names, scored.Target)
		}
		return slices.Sorted(slices.Values(names))
	}
	switch {
	case !slices.EqualFunc(names(a), names(b), strings.EqualFold):
		return unpaired(a, b, fmt.Sprintf("one predicts %s and the other %s; give both the same --target", data.List(names(a)), data.List(names(b))))
	case a.Summary.Task != b.Summary.Task:
		return unpaired(a, b, "one predicts classes and the other numbers; give both the same --task")
	case !slices.Equal(a.Summary.Classes, b.Summary.Classes):
		return unpaired(a, b, fmt.Sprintf("one has the classes %s and the other %s; give both the same sheet and --where", data.List(a.Summary.Classes), data.List(b.Summary.Classes)))
	}
	return nil
}

func otherSamples(a, b predictions) string {
	var parts []string
	for _, side := range [][2]predictions{{a, b}, {b, a}} {
		var only []string
		for _, o := range side[0].rows {
			if !side[1].scores(o.ID) {
				only = append(only, data.Quote(o.ID))
			}
		}
		if only != nil {
			parts = append(parts, fmt.Sprintf("only %s scored %s (%s)", side[0].Name, words.Count(len(only), "sample"), words.Some(only)))
		}
	}
	if parts == nil {
		return ""
	}
	return strings.Join(parts, ", and ") + "; give both the same samples under the same ids, with one sheet, --where and --folds"
}

func otherObserved(a, b predictions) string {
	for i, o := range a.rows {
		own, other := o.Observed, b.rows[i].Observed
		if own.Class != other.Class || math.Abs(own.Number-other.Number) > rounding*math.Abs(own.Number) {
			return fmt.Sprintf("sample %s is observed as %s in one and %s in the other; give both the same sheet", data.Quote(o.ID), quoted(own), quoted(other))
		}
	}
	return ""
}

func quoted(v data.Value) string {
	if v.Class != "" {
		return data.Quote(v.Class)
	}
	return fmt.Sprint(v.Number)
}

func otherFolds(a, b predictions) string {
	if slices.Equal(a.folds, b.folds) {
		return ""
	}
	if a.fixed != b.fixed {
		return "one is a test of a saved model and the other a cross-validation; evaluate both models on one cohort, or fit both in the same folds"
	}
	if a.Summary.Validation == b.Summary.Validation && a.Summary.Seed != b.Summary.Seed {
		return fmt.Sprintf("their folds were dealt with the seeds %d and %d; give both the same --seed", a.Summary.Seed, b.Summary.Seed)
	}
	return fmt.Sprintf("their folds differ (%s, and %s), as for %s; give both the same --group and --seed, or the same column as --folds",
		a.Summary.Validation, b.Summary.Validation, parted(a.rows, a.folds, b.folds))
}

func otherGroups(a, b predictions) string {
	if slices.Equal(a.units, b.units) {
		return ""
	}
	return fmt.Sprintf("their groups differ, as for %s; give both the same --group and --folds", parted(a.rows, a.units, b.units))
}

// parted names two samples that only one of two different partitions, made by [partition], keeps together.
func parted(rows []data.Outcome, a, b []int) string {
	i := 0
	for a[i] == b[i] {
		i++
	}
	earlier := slices.Index(a, min(a[i], b[i]))
	return fmt.Sprintf("samples %s and %s, which are together in only one", data.Quote(rows[earlier].ID), data.Quote(rows[i].ID))
}
