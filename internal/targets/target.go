// Package targets holds what is to be learned, and says for each kind of target how
// it is read, coded, scored and decided.
package targets

import "example.org/sigspace/data"

// Target is what is to be learned: continuous values, or else classes.
type Target struct {
	Names      []string     // of its columns; several only if it is continuous
	Values     *data.Matrix // samples × columns; nil for classes
	Labels     []int        // each sample's class, in [0, Classes); nil unless it has classes
	Classes    int
	ClassNames []string // in natural order
}

// Kind is a target with what its kind does in its own way.
type Kind interface {
	Task() data.Task
	// OutputNames names the values that a model gives for each sample.
	OutputNames() []string
	// Numbers returns one number for each sample, which is equal where their targets are.
	Numbers() []float64
	// Code returns samples × codes: the numbers that a regression learns.
	Code() *data.Matrix
	// Contrasts returns samples × contrasts, whose squared errors measure a prediction.
	Contrasts() *data.Matrix
	// Expected turns samples × outputs into the contrasts that they predict, and may overwrite them.
	Expected(outputs *data.Matrix) *data.Matrix
	// Teaches reports whether these samples show enough to predict those of the other target.
	Teaches(other Target) bool
	// Observed returns a sample's value in a column.
	Observed(sample, column int) data.Value
	// Decide returns the value in a column that one sample's outputs predict.
	Decide(outputs []float64, column int) data.Value
	// Score compares predictions with a target of one column. It also returns the scores of chance.
	Score(p Predictions) (scores, chance data.Scores)
	// Headline is only the R² or the balanced accuracy, which cost far less than the AUC of many classes.
	Headline(p Predictions) float64

	// scoreLevel completes a level, which has its intervals, given its predictions.
	scoreLevel(level *data.LevelScores, p Predictions)
	// intervals takes a prediction for each of the target's samples.
	intervals(j jackknife, p Predictions) data.ScoreIntervals
	// overlap multiplies the variance of a cross-validated score, on its worse side and on its
	// better one. Each fold's samples train the other folds' models, which ties their errors
	// together in a way that resampling the predictions cannot see. The figures are set by simulation.
	overlap(samples int) (worse, better float64)
}

// Kind returns the target as one of its kind.
func (t Target) Kind() Kind {
	if t.IsClass() {
		return classes(t)
	}
	return continuous(t)
}

// IsClass reports whether the target has classes.
func (t Target) IsClass() bool { return t.Classes > 0 }

// Columns is the number of the target's columns, each of which is scored by itself.
func (t Target) Columns() int {
	if t.Values == nil {
		return 1
	}
	return t.Values.Cols
}

// Outputs is the number of values that a model of the target gives per sample.
func (t Target) Outputs() int { return max(t.Classes, t.Columns()) }

// Pick returns the target of the listed samples.
func (t Target) Pick(samples []int) Target {
	t.Values, t.Labels = t.Values.PickRows(samples), data.Pick(t.Labels, samples)
	return t
}

// Column returns the target of one column.
func (t Target) Column(column int) Target {
	if t.Columns() > 1 {
		t.Names, t.Values = data.Pick(t.Names, []int{column}), t.Values.View(0, t.Values.Rows, column, column+1).Clone()
	}
	return t
}
