package sigspace

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/blend"
	"example.org/sigspace/internal/learn/kernel"
	"example.org/sigspace/internal/learn/logistic"
	"example.org/sigspace/internal/learn/net"
	"example.org/sigspace/internal/learn/pls"
	"example.org/sigspace/internal/learn/ridge"
)

// The models.
const (
	Ridge    = "ridge"
	Network  = "net"
	Logistic = "logistic"
	PLS      = "pls"
	Kernel   = "kernel" // ridge with an RBF kernel
	Auto     = "auto"   // a blend of linear and kernel ridge, on several preparations
)

var models = []learn.Kind{ridge.Kind, net.Kind, logistic.Kind, pls.Kind, kernel.Kind, blend.Kind}

// Limits and defaults of the options.
const (
	MaxHidden           = 1000
	MaxPermutations     = 1_000_000
	DefaultPermutations = 1000
)

// FitOptions says what to learn and how. Only the study's Target is required.
// A setting that is not given is tuned inside each fold.
type FitOptions struct {
	Study
	Model string `json:"model,omitempty"` // Ridge by default

	Decay               *float64 `json:"decay,omitempty"`
	EffectiveParameters float64  `json:"effective_parameters,omitempty"` // sets the decay
	Hidden              int      `json:"hidden,omitempty"`               // the network's hidden units
	Components          int      `json:"components,omitempty"`           // of PLS

	// Permutations is by default DefaultPermutations for ridge, and none for other models.
	Permutations *int `json:"permutations,omitempty"`
	MapP         bool `json:"map_p,omitempty"` // test each feature by permutation too
	// Brief leaves out the learning curve and the split-half map, which cost further fits.
	Brief bool `json:"-"`
}

var errNoTarget = errors.New("--target is missing; name the column to learn")

// Check reports options that are wrong whatever the data.
func (o FitOptions) Check() error {
	switch {
	case len(list(o.Target)) == 0:
		return errNoTarget
	case o.kind().New == nil:
		return fmt.Errorf("--model %s: choose one of %s", o.Model, strings.Join(taking(""), ", "))
	case o.Decay != nil && o.EffectiveParameters != 0:
		return errors.New("--decay and --effective-parameters set the same thing; give only one")
	case o.Decay != nil && !nonNegative(*o.Decay):
		return fmt.Errorf("--decay %g: give a finite number, 0 or more", *o.Decay)
	case !nonNegative(o.EffectiveParameters):
		return fmt.Errorf("--effective-parameters %g: give a finite number above 0", o.EffectiveParameters)
	case o.Hidden < 0 || o.Hidden > MaxHidden:
		return fmt.Errorf("--hidden %d: give from 1 to %d units", o.Hidden, MaxHidden)
	case o.Components < 0:
		return fmt.Errorf("--components %d: give a number above 0", o.Components)
	case o.Permutations != nil && (*o.Permutations < 0 || *o.Permutations > MaxPermutations):
		return fmt.Errorf("--permutations %d: give from 0 to %d", *o.Permutations, MaxPermutations)
	}
	return cmp.Or(
		o.only("--decay", o.Decay != nil), o.only("--effective-parameters", o.EffectiveParameters > 0),
		o.only("--hidden", o.Hidden > 0), o.only("--components", o.Components > 0),
		o.check())
}

func (o FitOptions) only(flag string, given bool) error {
	if models := taking(flag); given && !slices.Contains(models, o.model()) {
		return fmt.Errorf("%s does not apply to %s; leave it out, or give --model %s", flag, o.model(), strings.Join(models, " or "))
	}
	return nil
}

func nonNegative(v float64) bool { return v >= 0 && !math.IsInf(v, 1) }

func (o FitOptions) model() string { return cmp.Or(o.Model, Ridge) }

func (o FitOptions) permutations() int {
	switch {
	case o.Permutations != nil:
		return *o.Permutations
	case o.kind().Permutations:
		return DefaultPermutations
	}
	return 0
}

func taking(flag string) (names []string) {
	for _, kind := range models {
		if flag == "" || slices.Contains(kind.Flags, flag) {
			names = append(names, kind.Name)
		}
	}
	return names
}

func (o FitOptions) kind() learn.Kind {
	if i := slices.Index(taking(""), o.model()); i >= 0 {
		return models[i]
	}
	return learn.Kind{}
}
