package sigspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"example.org/sigspace/gram"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/learn"
	"example.org/sigspace/learn/net"
	"example.org/sigspace/learn/ridge"
)

// The models.
const (
	Ridge   = "ridge"
	Network = "net"
)

// MaxHidden is the most hidden units that a network can have.
const MaxHidden = 1000

// FitOptions says what to learn and how. Only the study's Target is required.
type FitOptions struct {
	Study
	Model string `json:"model,omitempty"` // Ridge by default

	// The decay is tuned inside each fold, unless one of these two sets it.
	Decay               *float64 `json:"decay,omitempty"`
	EffectiveParameters float64  `json:"effective_parameters,omitempty"`

	Hidden int `json:"hidden,omitempty"` // the network's hidden units
}

// Check reports options that are wrong whatever the data.
func (o FitOptions) Check() error {
	switch {
	case o.Target == "":
		return errNoTarget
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
	_, err := o.learner()
	return cmp.Or(o.check(), err)
}

func nonNegative(v float64) bool { return v >= 0 && !math.IsInf(v, 1) }

func (o FitOptions) learner() (learn.Learner, error) {
	switch o.Model {
	case "", Ridge:
		return ridge.Learner{Decay: o.Decay, EffectiveParameters: o.EffectiveParameters}, nil
	case Network:
		return net.Learner{Hidden: o.Hidden, Decay: o.Decay, EffectiveParameters: o.EffectiveParameters}, nil
	}
	return nil, fmt.Errorf("--model %s: choose %s or %s", o.Model, Ridge, Network)
}

// Fit learns the target from all samples of the set, and cross-validates the
// whole procedure, tuning included. It reads the values three times, and all
// else costs nothing per feature. The model's alarm uses the set while it is open.
func Fit(ctx context.Context, set *Set, options FitOptions) (*Result, error) {
	return fit(ctx, set, options, nil)
}

func fit(ctx context.Context, set *Set, options FitOptions, earlier *gram.Gram) (*Result, error) {
	if err := cmp.Or(options.Check(), checkSize(set)); err != nil {
		return nil, err
	}
	study, err := readStudy(set, options.Study)
	if err != nil {
		return nil, err
	}
	space, err := newSignalSpace(ctx, set, study.groups, false, earlier)
	if err != nil {
		return nil, err
	}
	learner, _ := options.learner()
	validated, err := study.validate(ctx, space, learner)
	if err != nil {
		return nil, err
	}
	result, err := space.newResult(ctx, request{Fit: &options}, validated.Model.Dual)
	if err != nil {
		return nil, err
	}
	study.report(result, cmp.Or(options.Model, Ridge), validated)
	saved := &result.Model.saved
	saved.Forms = formNames(study.target, validated.Model)
	result.addMaps("weights", saved.Forms, saved.weights)
	return result, nil
}

func formNames(target *design.Target, model *learn.Model) []string {
	switch {
	case model.Forms != nil:
		return model.Forms
	case target.Task == Regress:
		return []string{target.Name}
	}
	// Two classes share one map, which points to the second.
	return target.ClassNames[target.Classes-model.Dual.Rows:]
}
