package sigspace

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/validate"
)

// Result is a model with the evidence about it.
type Result struct {
	Summary Summary
	Model   *Model
	// HeldOut has a row for each sample that a fold held out, in the set's order.
	HeldOut []Outcome
	// TrainingFit is the model on its own training samples. It shows whether the
	// model can express the target, and says nothing about new samples.
	TrainingFit []Outcome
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

// Scores holds those of R², RMSE, accuracy, balanced accuracy and AUC that apply.
type Scores = validate.Scores

// Summary is the content of summary.json.
type Summary struct {
	Samples         int      `json:"samples"`
	Features        int      `json:"features"`          // that the model uses
	FeaturesLeftOut int      `json:"features_left_out"` // for not being finite in every sample
	Groups          int      `json:"groups,omitempty"`
	Target          string   `json:"target"`
	Task            Task     `json:"task"`
	Classes         []string `json:"classes,omitempty"`

	Model               string   `json:"model"`
	Decay               float64  `json:"decay"`
	EffectiveParameters *float64 `json:"effective_parameters"` // nil if too costly to compute
	Maps                []string `json:"maps"`                 // the weight maps, in their order in the file

	Validation  string `json:"validation"` // the outer folds, in words
	Folds       int    `json:"folds"`
	CV          Scores `json:"cv"`           // on held-out samples
	Chance      Scores `json:"chance"`       // of giving every held-out sample the best single answer
	TrainingFit Scores `json:"training_fit"` // optimistic: not an estimate for new samples

	Precision string   `json:"precision"` // of the kernels that made the Gram matrix
	Seed      uint64   `json:"seed"`
	Warnings  []string `json:"warnings,omitempty"` // reasons to distrust the scores
	Notes     []string `json:"notes,omitempty"`
}

func newResult(model *Model, space *signalSpace, study *study, validated *validate.Result) *Result {
	target := study.target
	summary := Summary{
		Samples: space.G.Rows, Features: space.features, FeaturesLeftOut: len(space.Mean) - space.features,
		Target: target.Name, Task: target.Task, Classes: target.ClassNames,
		Model: model.saved.Options.Model, Maps: model.saved.Maps,
		Decay: validated.Model.Decay, EffectiveParameters: validate.Defined(validated.Model.EffectiveParameters),
		Validation: study.plan.Scheme, Folds: len(study.plan.Splits),
		Precision: "float64", Seed: model.saved.Options.Seed,
		Warnings: study.warnings,
		Notes:    slices.Concat(space.notes, study.plan.Notes, validated.Model.Notes, model.AlarmNotes()),
	}
	if study.groups.Column != "" {
		summary.Groups = len(study.groups.Names)
	}
	if space.Single {
		summary.Precision = "float32"
	}
	summary.CV, summary.Chance = validate.Score(target.Target, validated.HeldOut)
	summary.TrainingFit, _ = validate.Score(target.Target, validated.Training)

	result := &Result{
		Summary: summary, Model: model,
		HeldOut:     study.outcomes(space.set, validated.HeldOut),
		TrainingFit: study.outcomes(space.set, validated.Training),
	}
	for i, fold := range validated.HeldOut.Folds {
		result.HeldOut[i].Fold = study.plan.Splits[fold].Name
	}
	return result
}

func (s *study) outcomes(set *data.Set, p validate.Predictions) []Outcome {
	outcomes := make([]Outcome, len(p.Samples))
	for row, i := range p.Samples {
		outcomes[row] = Outcome{ID: set.IDs[i], Predicted: decide(p.Outputs.Row(row), s.target.ClassNames)}
		if s.target.IsClass() {
			outcomes[row].Observed.Class = s.target.ClassNames[s.target.Labels[i]]
		} else {
			outcomes[row].Observed.Number = s.target.Values.At(i, 0)
		}
	}
	return outcomes
}

// decide turns a model's outputs for one sample into its prediction.
func decide(outputs []float64, classes []string) Value {
	if classes == nil {
		return Value{Number: outputs[0]}
	}
	return Value{Class: classes[floats.MaxIdx(outputs)]}
}
