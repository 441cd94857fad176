package targets

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/numeric/linalg"
)

// classes is a target of classes. A model's outputs are their log probabilities, plus a constant.
type classes Target

func readClasses(sheet *data.Sheet, column string, cells []string) (Target, error) {
	names, labels := data.LevelsBy(cells, data.WithoutZeros)
	if len(names) < 2 {
		return Target{}, sheet.ColumnError(column, "every sample is %s; select two classes or more", data.Quote(cells[0]))
	}
	return Target{Labels: labels, Classes: len(names), ClassNames: names}, nil
}

func (classes) Task() data.Task         { return data.Classify }
func (c classes) OutputNames() []string { return c.ClassNames }
func (c classes) Observed(sample, _ int) data.Value {
	return data.Value{Class: c.ClassNames[c.Labels[sample]]}
}
func (c classes) Decide(outputs []float64, _ int) data.Value {
	return data.Value{Class: c.ClassNames[floats.MaxIdx(outputs)]}
}

func (c classes) Teaches(other Target) bool {
	return !slices.ContainsFunc(other.Labels, func(label int) bool { return !slices.Contains(c.Labels, label) })
}

func (c classes) Numbers() []float64 {
	numbers := make([]float64, len(c.Labels))
	for i, label := range c.Labels {
		numbers[i] = float64(label)
	}
	return numbers
}

// Code is +1 for a class and −1 for the rest. Two classes need only the second one's column.
func (c classes) Code() *data.Matrix {
	codes := linalg.Identity(c.Classes)
	floats.Scale(2, codes.Data)
	if floats.AddConst(-1, codes.Data); c.Classes == 2 {
		codes = codes.View(0, 2, 1, 2)
	}
	return codes.PickRows(c.Labels)
}

func (c classes) Contrasts() *data.Matrix { return c.helmert().PickRows(c.Labels) }

func (c classes) Expected(outputs *data.Matrix) *data.Matrix {
	for i := range outputs.Rows {
		linalg.Softmax(outputs.Row(i))
	}
	return linalg.Mul(outputs, c.helmert())
}

// helmert returns Helmert's orthonormal codes. They give the same squared
// errors as a column for each class, with one column fewer.
func (c classes) helmert() *data.Matrix {
	codes := linalg.New(c.Classes, c.Classes-1)
	for k := 1; k < c.Classes; k++ {
		unit := 1 / math.Sqrt(float64(k*(k+1)))
		for class := range k {
			codes.Set(class, k-1, -unit)
		}
		codes.Set(k, k-1, float64(k)*unit)
	}
	return codes
}

// ClassCounts returns the number of labels of each class.
func ClassCounts(labels []int, classes int) []float64 {
	counts := make([]float64, classes)
	for _, label := range labels {
		counts[label]++
	}
	return counts
}

// tally counts each class's samples and those that are predicted right, and has the recall of each class with samples.
func (c classes) tally(p Predictions) (counts, hits, recalls []float64) {
	counts, hits = make([]float64, c.Classes), make([]float64, c.Classes)
	for i, label := range data.Pick(c.Labels, p.Samples) {
		counts[label]++
		if floats.MaxIdx(p.Outputs.Row(i)) == label {
			hits[label]++
		}
	}
	for class, count := range counts {
		if count > 0 {
			recalls = append(recalls, hits[class]/count)
		}
	}
	return counts, hits, recalls
}

func (c classes) Headline(p Predictions) float64 {
	_, _, recalls := c.tally(p)
	return stat.Mean(recalls, nil)
}

// Score takes for chance the best scores open to one answer for every sample.
func (c classes) Score(p Predictions) (scores, chance data.Scores) {
	target := Target(c).Pick(p.Samples)
	counts, hits, recalls := c.tally(p)
	var areas []float64
	logProbabilities := p.logProbabilities()
	byFold := folds.Members(len(p.Folds), p.Folds)
	for class := range counts {
		if area := areaUnderCurve(logProbabilities, target.Labels, class, byFold); !math.IsNaN(area) {
			areas = append(areas, area)
		}
	}
	total := floats.Sum(counts)
	scores = data.Scores{
		Accuracy:         new(floats.Sum(hits) / total),
		BalancedAccuracy: new(stat.Mean(recalls, nil)),
		AUC:              data.Defined(stat.Mean(areas, nil)),
	}
	chance = data.Scores{Accuracy: new(slices.Max(counts) / total), BalancedAccuracy: new(1 / float64(len(recalls))), AUC: new(0.5)}
	if c.Classes == 2 {
		positive := Positive(c.ClassNames)
		negative := 1 - positive
		scores.Sensitivity, scores.Specificity = data.Defined(hits[positive]/counts[positive]), data.Defined(hits[negative]/counts[negative])
		// One answer for all would make either of them 1, so their chance is that of the same answers, dealt at random.
		called := (hits[positive] + counts[negative] - hits[negative]) / total
		chance.Sensitivity, chance.Specificity = new(called), new(1-called)
	}
	return scores, chance
}

// controlNames are those of a class that others are measured against.
var controlNames = []string{"control", "controls", "ctrl", "healthy", "normal", "hc", "nc", "cn", "reference", "baseline", "rest"}

// Control returns the first class that is named as controls are, or else the first of all.
func Control(classNames []string) int {
	return max(0, slices.IndexFunc(classNames, func(class string) bool { return slices.Contains(controlNames, data.FoldName(class)) }))
}

// Positive returns the one of two classes that sensitivity is of.
func Positive(classNames []string) int { return 1 - Control(classNames) }

// PositiveName is the name of that class. It is empty unless there are two.
func PositiveName(classNames []string) string {
	if len(classNames) != 2 {
		return ""
	}
	return classNames[Positive(classNames)]
}
