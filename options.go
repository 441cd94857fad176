package sigspace

import (
	"errors"
	"fmt"
	"math"

	"example.org/sigspace/internal/design"
	"example.org/sigspace/learn"
	"example.org/sigspace/learn/net"
	"example.org/sigspace/learn/ridge"
)

// Task says whether a target is a number or a class.
type Task = design.Task

// The tasks.
const (
	Regress  = design.Regress
	Classify = design.Classify
)

// The models.
const (
	Ridge   = "ridge"
	Network = "net"
)

// FitOptions says what to learn and how to validate it. Only Target is required.
type FitOptions struct {
	Target string `json:"target"`          // the column to learn
	Task   Task   `json:"task,omitempty"`  // by default, decided by the target's values
	Group  string `json:"group,omitempty"` // the column of what must be held out whole, such as a subject
	Folds  string `json:"folds,omitempty"` // a column of outer folds, or their number
	Model  string `json:"model,omitempty"` // Ridge by default

	// The decay is tuned inside each fold, unless one of these two sets it.
	Decay               *float64 `json:"decay,omitempty"`
	EffectiveParameters float64  `json:"effective_parameters,omitempty"`

	Hidden int    `json:"hidden,omitempty"` // the network's hidden units
	Seed   uint64 `json:"seed"`
}

// MaxHidden is the most hidden units that a network can have.
const MaxHidden = 1000

// Check reports options that are wrong whatever the data.
func (o FitOptions) Check() error {
	switch {
	case o.Target == "":
		return errors.New("--target is missing; name the column to learn")
	case o.Task != "" && o.Task != Regress && o.Task != Classify:
		return fmt.Errorf("--task %s: choose %s or %s", o.Task, Regress, Classify)
	case o.Decay != nil && o.EffectiveParameters != 0:
		return errors.New("--decay and --effective-parameters set the same thing; give only one")
	case o.Decay != nil && !nonNegative(*o.Decay):
		return fmt.Errorf("--decay %g: give a finite number, 0 or more", *o.Decay)
	case !nonNegative(o.EffectiveParameters):
		return fmt.Errorf("--effective-parameters %g: give a finite number above 0", o.EffectiveParameters)
	case o.Hidden < 0 || o.Hidden > MaxHidden:
		return fmt.Errorf("--hidden %d: give from 1 to %d units", o.Hidden, MaxHidden)
	case o.Hidden > 0 && o.Model != Network:
		return errors.New("--hidden belongs to the network; add --model net")
	}
	if _, err := design.ParseFolds(o.Folds, o.Seed); err != nil {
		return err
	}
	_, err := o.learner()
	return err
}

func nonNegative(v float64) bool { return v >= 0 && !math.IsInf(v, 1) }

// Claim returns in with the columns that the options name set apart, so that
// they may be columns of the data table and are never taken for features.
func (o FitOptions) Claim(in Input) Input {
	in.Targets, in.Columns = []string{o.Target}, nil
	request, _ := design.ParseFolds(o.Folds, o.Seed)
	for _, column := range []string{o.Group, request.Column} {
		if column != "" {
			in.Columns = append(in.Columns, column)
		}
	}
	return in
}

func (o FitOptions) learner() (learn.Learner, error) {
	switch o.Model {
	case "", Ridge:
		return ridge.Learner{Decay: o.Decay, EffectiveParameters: o.EffectiveParameters}, nil
	case Network:
		return net.Learner{Hidden: o.Hidden, Decay: o.Decay, EffectiveParameters: o.EffectiveParameters}, nil
	}
	return nil, fmt.Errorf("--model %s: choose %s or %s", o.Model, Ridge, Network)
}
