package sigspace

import (
	"context"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/evaluate"
	"example.org/sigspace/internal/input"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/report"
)

// EvaluateOptions says how a model is tested on a labelled cohort. None is required.
type EvaluateOptions struct {
	// Target is the column of the labels, or one for each of the model's targets, with
	// commas between. By default they are named as in training.
	Target string
	// Group is the column whose levels count as independent, or "none". By default it is the model's, if the sheet has that.
	Group string
	// KeepGroups scores new samples of the groups that the model was trained on, which are otherwise left out.
	KeepGroups   bool
	By           string // a column for each of whose levels the scores are given too
	Permutations *int   // by default DefaultPermutations
	Seed         uint64
	NoAlarm      bool
	TrainingData string // the folder that the training files have moved to
}

// Check reports options that are wrong whatever the model and the data.
func (o EvaluateOptions) Check() error { return evaluate.Options(o).Check() }

// Evaluation is a model's test on a labelled cohort.
type Evaluation struct {
	Summary data.Evaluated
	// Predictions has a row for each target and sample, whether it is scored or not.
	Predictions []data.TestedPrediction

	rest *evaluate.Result
}

// Evaluate reads a labelled cohort, and tests a model on it as [Model.Evaluate] does.
func Evaluate(ctx context.Context, model *Model, in Input, options EvaluateOptions) (_ *Evaluation, err error) {
	defer parallel.CatchFault()(&err)
	set, err := evaluate.Read(ctx, model.saved, input.Spec(in), evaluate.Options(options))
	if err != nil {
		return nil, err
	}
	defer set.Close()
	return model.Evaluate(ctx, set, options)
}

// Evaluate scores the model on a set such as [Model.Predict] takes, whose sheet has the labels; see
// docs/evaluate.md. It leaves out the samples that the model was trained on and the rest of their groups,
// and fails if none is left.
func (m *Model) Evaluate(ctx context.Context, set *Set, options EvaluateOptions) (_ *Evaluation, err error) {
	defer parallel.CatchFault()(&err)
	r, err := evaluate.Run(ctx, m.saved, set, evaluate.Options(options))
	if err != nil {
		return nil, err
	}
	return &Evaluation{r.Summary, r.Predictions, r}, nil
}

// Save writes the evaluation to a new folder, which appears whole or not at all. Of the
// options, Force, NoReport and Command apply.
func (e *Evaluation) Save(ctx context.Context, dir string, options SaveOptions) error {
	whole := *e.rest
	whole.Summary, whole.Predictions = e.Summary, e.Predictions
	return report.SaveEvaluation(ctx, &whole, dir, report.Options(options))
}
