package sigspace

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/validate"
)

// clearPriorOffset is the log of the ratio of two classes, 1.5, from which a reader would
// notice that the predicted class is not always the most probable one.
const clearPriorOffset = 0.4

// Scores holds those of R², RMSE, accuracy, balanced accuracy and AUC that apply.
type Scores = data.Scores

// Learned describes a model and its validation.
type Learned struct {
	Task       Task     `json:"task"`
	Classes    []string `json:"classes,omitempty"`
	Model      string   `json:"model"`
	Validation string   `json:"validation"` // the outer folds, in words
	Folds      int      `json:"folds"`
	// Unit is the column whose levels count as independent in intervals; empty if samples do.
	Unit  string `json:"unit,omitempty"`
	Units int    `json:"units"`
	// With several targets, each is scored in Targets, and Scored has only their mean R².
	Scored
	Targets []Scored `json:"targets,omitempty"`
}

// Scored is the evidence about one target.
type Scored struct {
	Target string `json:"target"`
	// The settings of the final model; nil or empty where it has none.
	Decay               *float64          `json:"decay"`
	EffectiveParameters *float64          `json:"effective_parameters"`
	Components          int               `json:"components,omitempty"`
	Blend               []data.BlendShare `json:"blend,omitempty"`

	CV          Scores              `json:"cv"`                     // on held-out samples
	CVInterval  data.ScoreIntervals `json:"cv_interval"`            // 95%, from resampling groups
	Chance      Scores              `json:"chance"`                 // of each fold's training mean, or of the best single class
	TrainingFit Scores              `json:"training_fit"`           // optimistic: not an estimate for new samples
	Confounds   *ConfoundScores     `json:"cv_confounds,omitempty"` // nil without confounds

	PermutationP      *float64          `json:"permutation_p"` // nil without permutations
	Permutations      int               `json:"permutations"`
	PermutationScheme string            `json:"permutation_scheme,omitempty"`
	Permutation       *data.Permutation `json:"-"`

	Tuning        []data.Trial      `json:"tuning,omitempty"`
	LearningCurve []data.CurvePoint `json:"learning_curve,omitempty"`
}

// ConfoundScores sets the features beside the confounds, on the same held-out samples
// as CV, which scores only what is left of the features without the confounds.
type ConfoundScores struct {
	Alone        Scores `json:"alone"`
	WithFeatures Scores `json:"with_features"`
	Added        Scores `json:"added"` // the second less the first
}

// BesideConfounds states the main score of the confounds alone, and what the features
// add. It is empty without confounds.
func (s *Scored) BesideConfounds() string {
	if s.Confounds == nil || s.Rows() == nil {
		return ""
	}
	main := func(scores Scores) data.ScoreRow { return scores.Rows(s.Chance, s.CVInterval)[0] }
	alone, both := main(s.Confounds.Alone), main(s.Confounds.WithFeatures)
	return fmt.Sprintf("%s %s from the confounds alone and %s with the features, which add %s", alone.Name, alone.Format(alone.Value), both.Format(both.Value), both.Format(both.Value-alone.Value))
}

// Rows lists the held-out scores that are defined, the main one first.
func (s *Scored) Rows() []data.ScoreRow { return s.CV.Rows(s.Chance, s.CVInterval) }

// Each returns the evidence about each target, however many there are.
func (l *Learned) Each() []*Scored {
	if l.Targets == nil {
		return []*Scored{&l.Scored}
	}
	each := make([]*Scored, len(l.Targets))
	for t := range each {
		each[t] = &l.Targets[t]
	}
	return each
}

// Value is a class or a number.
type Value = data.Value

// report adds the evidence about a validated model to a result.
func (s *study) report(r *Result, name string, validated *validate.Result) {
	target, saved := s.Target, r.Model.saved
	saved.Task, saved.Targets, saved.Classes = target.Kind().Task(), target.Names, target.ClassNames
	learned := &Learned{Task: target.Kind().Task(), Classes: target.ClassNames, Model: name, Validation: s.Plan.Scheme, Folds: len(s.Plan.Splits)}
	unit, of := s.Plan.Nesting.Group, s.Plan.Nesting.Groups
	if r.tested = unit; s.Plan.Nesting.Blocks != nil {
		unit, of = s.Plan.Nesting.Block, s.Plan.Nesting.Blocks
	}
	if s.Plan.Nesting.ByBlocks() {
		r.tested = unit
	}
	learned.Unit, learned.Units = unit, len(folds.Members(len(of), of))
	r.Summary.Learned, r.Summary.Notes = learned, slices.Concat(r.Summary.Notes, s.Plan.Notes, validated.Model.Notes)
	r.HeldOut, r.TrainingFit, r.heldOut = s.outcomes(validated.HeldOut, true), s.outcomes(validated.Training, false), validated.HeldOut
	if saved.PriorOffset = validated.Model.PriorOffset; saved.PriorOffset != nil && floats.Max(saved.PriorOffset)-floats.Min(saved.PriorOffset) > clearPriorOffset {
		r.Summary.note("The classes are unbalanced, so the prediction is the class whose probability has risen most above its share of the samples.")
	}
	defer func() { saved.Evidence = learned.inWords() }()
	if len(target.Names) == 1 {
		learned.Scored = s.score(target.Names[0], target, validated.Model, validated.HeldOut, validated.Training)
		return
	}
	sum := 0.0
	for t, name := range target.Names {
		scored := s.score(name, target.Column(t), validated.Model.Parts[t], validated.HeldOut.Column(t), validated.Training.Column(t))
		if learned.Targets = append(learned.Targets, scored); scored.CV.R2 != nil {
			sum += *scored.CV.R2
		}
	}
	learned.Target, learned.CV.R2 = strings.Join(target.Names, ","), new(sum/float64(len(target.Names)))
}

func (l *Learned) inWords() string {
	var p paragraph
	for _, scored := range l.Each() {
		if scored.Rows() != nil {
			p.say("For %s, the model's %s.", scored.Target, scoreInWords(scored))
		}
	}
	return strings.Join(p, " ")
}

func (s *study) score(name string, target targets.Target, model *learn.Fit, heldOut, training targets.Predictions) Scored {
	scored := Scored{
		Target: name, Decay: data.Defined(model.Decay), EffectiveParameters: data.Defined(model.EffectiveParameters),
		Components: model.Components, Blend: model.Blend, Tuning: model.Tuning,
		CVInterval: targets.Intervals(target, heldOut, s.Plan.Nesting),
	}
	scored.CV, scored.Chance = target.Kind().Score(heldOut)
	scored.TrainingFit, _ = target.Kind().Score(training)
	return scored
}

func (s *study) outcomes(p targets.Predictions, heldOut bool) []Outcome {
	outcomes := make([]Outcome, 0, len(p.Samples)*len(s.Target.Names))
	for t, name := range s.Target.Names {
		for row, i := range p.Samples {
			outcome := Outcome{ID: s.set.IDs[i], Target: name, Predicted: s.Target.Kind().Decide(p.Outputs.Row(row), t), Observed: s.Target.Kind().Observed(i, t)}
			if heldOut {
				outcome.Fold = s.Plan.Splits[p.Folds[row]].Name
			}
			outcomes = append(outcomes, outcome)
		}
	}
	return outcomes
}
