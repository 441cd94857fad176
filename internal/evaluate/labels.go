package evaluate

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/words"
)

// observe reads each sample's label. A class takes the model's spelling, or that of its first sample.
func (c cohort) observe(column string) (observed []data.Value, err error) {
	col, err := c.Sheet.Column(column)
	if err != nil {
		return nil, err
	}
	labelled := slices.DeleteFunc(data.Indices(len(c.IDs)), func(i int) bool { return data.IsMissing(c.Sheet.Cell(i, col)) })
	observed = slices.Repeat([]data.Value{{Number: math.NaN()}}, len(c.IDs))
	if c.model.Task == data.Regress {
		numbers, err := c.Sheet.Pick(labelled).Numbers(column)
		for k, number := range numbers {
			observed[labelled[k]].Number = number
		}
		return observed, err
	}
	spelling := map[string]string{}
	for _, class := range c.model.Classes {
		spelling[design.LevelKey(class)] = class
	}
	for _, i := range labelled {
		class := c.Sheet.Cell(i, col)
		if spelling[design.LevelKey(class)] == "" {
			spelling[design.LevelKey(class)] = class
		}
		if !slices.Contains(c.model.Classes, class) { // of which two may differ only in case
			class = spelling[design.LevelKey(class)]
		}
		observed[i] = data.Value{Class: class}
	}
	return observed, nil
}

func isLabel(v data.Value) bool { return v.Class != "" || !math.IsNaN(v.Number) }

// AsTarget returns the labels of some rows, and the model's outputs for them. Any class that
// the model never saw follows its own, with a probability of 0.
func AsTarget(m *modelfile.Model, column string, rows []data.TestedPrediction) (targets.Target, targets.Predictions) {
	target := targets.Target{Names: []string{column}}
	if m.Task == data.Regress {
		outputs := linalg.New(len(rows), 1)
		target.Values = outputs.Clone()
		for i, row := range rows {
			target.Values.Data[i], outputs.Data[i] = row.Observed.Number, row.Number
		}
		return target, targets.OnAll(outputs)
	}
	var others []string
	for _, row := range rows {
		if !slices.Contains(m.Classes, row.Observed.Class) {
			others = append(others, row.Observed.Class)
		}
	}
	others, _ = data.Levels(others)
	target.ClassNames = slices.Concat(m.Classes, others)
	target.Classes = len(target.ClassNames)
	p, offset := targets.OnAll(linalg.New(len(rows), target.Classes)), make([]float64, target.Classes)
	copy(offset, m.PriorOffset)
	p.PriorOffsets = [][]float64{offset}
	for i, row := range rows {
		const logOfZero = -750 // below that of any float64, and finite
		target.Labels = append(target.Labels, slices.Index(target.ClassNames, row.Observed.Class))
		for k, probability := range slices.Concat(row.Probabilities, make([]float64, len(others))) {
			p.Outputs.Set(i, k, max(math.Log(probability), logOfZero)+offset[k])
		}
	}
	return target, p
}

// classNotes says how the cohort's classes differ from the model's. It fails if they share none.
func (c cohort) classNotes(target targets.Target) (notes words.Notes, err error) {
	column, known := target.Names[0], len(c.model.Classes)
	counts := targets.ClassCounts(target.Labels, target.Classes)
	if others := target.ClassNames[known:]; len(others) > 0 {
		strangers := int(floats.Sum(counts[known:]))
		if strangers == len(target.Labels) {
			return nil, c.Sheet.ColumnError(column, "it has %s, but the model's classes are %s; spell the labels as in training, or name another column with --target", data.List(others), data.List(c.model.Classes))
		}
		notes = notes.WithGrave(words.Warning, "the cohort has a class that the model never saw",
			"The model never saw the class of %s (%s), and the scores count each as an error. Correct the spelling, or score the others with --where %s.",
			words.Count(strangers, "sample"), data.List(others), words.Shell(column+"!="+strings.Join(others, ",")))
	}
	var lacking []string
	for k, class := range c.model.Classes {
		if counts[k] == 0 {
			lacking = append(lacking, class)
		}
	}
	if lacking != nil {
		notes = notes.With(words.Worry, "No scored sample is of class %s. The scores and their chance levels are those of the other classes, and cannot be set beside the model's own.", data.List(lacking))
	}
	return notes, nil
}
