package sigspace

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/validate"
)

// Result is a model with the evidence about it.
type Result struct {
	Summary Summary
	Model   *Model
	// Maps holds images in feature space by the stem of their file, such as "weights".
	Maps map[string]Maps
	// HeldOut has a row for each sample that a fold held out, in the set's order.
	HeldOut []Outcome
	// TrainingFit is the model on its own training samples. It shows whether the
	// model can express the target, and says nothing about new samples.
	TrainingFit []Outcome
	// Coordinates places the samples on the directions that were found, if any.
	Coordinates []Coordinate

	ids, files []string // of the samples
}

// Maps are named vectors of one value per feature. They are read-only.
type Maps struct {
	Names  []string
	Values *data.Matrix // maps × features
}

func (r *Result) addMaps(stem string, names []string, values *data.Matrix) {
	if r.Maps == nil {
		r.Maps = map[string]Maps{}
	}
	r.Maps[stem], r.Summary.Maps[stem] = Maps{names, values}, names
}

// Coordinate is one number for each sample, in the set's order; NaN where a sample has none.
type Coordinate struct {
	Name   string
	Values []float64
}

// Outcome sets a prediction beside the truth.
type Outcome struct {
	ID                  string
	Fold                string // empty in the training fit
	Observed, Predicted Value
}

// Value is a class or, where Class is empty, a number.
type Value struct {
	Class  string
	Number float64
}

// decide turns a model's outputs for one sample into its prediction.
func decide(outputs []float64, classes []string) Value {
	if classes == nil {
		return Value{Number: outputs[0]}
	}
	return Value{Class: classes[floats.MaxIdx(outputs)]}
}

// Scores holds those of R², RMSE, accuracy, balanced accuracy and AUC that apply.
type Scores = validate.Scores

// Summary is the content of summary.json.
type Summary struct {
	Samples         int `json:"samples"`
	Features        int `json:"features"`          // that the model uses
	FeaturesLeftOut int `json:"features_left_out"` // for not being finite in every sample
	Groups          int `json:"groups,omitempty"`

	*Learned       // nil without a target
	*Decomposition // nil but for PCA
	*Relevance     // nil but for Subspace

	Maps       map[string][]string `json:"maps"`                 // the names of the maps in each file
	Outliers   []string            `json:"outliers,omitempty"`   // training samples far from all others
	Duplicates [][]string          `json:"duplicates,omitempty"` // sets of identical samples
	Precision  string              `json:"precision"`            // of the kernels that made the Gram matrix
	Seed       uint64              `json:"seed"`
	Warnings   []string            `json:"warnings,omitempty"` // reasons to distrust the scores
	Notes      []string            `json:"notes,omitempty"`
}

func (s *Summary) note(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

// Learned describes a model of a target, and its validation.
type Learned struct {
	Target  string   `json:"target"`
	Task    Task     `json:"task"`
	Classes []string `json:"classes,omitempty"`

	Model               string   `json:"model"`
	Decay               *float64 `json:"decay"`                // nil if the model has none
	EffectiveParameters *float64 `json:"effective_parameters"` // nil if too costly to compute

	Validation  string `json:"validation"` // the outer folds, in words
	Folds       int    `json:"folds"`
	CV          Scores `json:"cv"`           // on held-out samples
	Chance      Scores `json:"chance"`       // of giving every held-out sample the best single answer
	TrainingFit Scores `json:"training_fit"` // optimistic: not an estimate for new samples
}
