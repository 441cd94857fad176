package request

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/input"
	"example.org/sigspace/internal/learn/sparse"
	"example.org/sigspace/internal/learn/subspace"
)

// Limits and defaults of the options.
const (
	MaxHidden           = 1000
	MaxRepeats          = 1000
	MaxPermutations     = 1_000_000
	DefaultPermutations = 1000
)

// The methods of PCA.
const (
	Exact  = "exact"
	Sanger = "sanger"
)

const ssmSteps = "log,centre"

func (r Request) check() error {
	d := r.Design
	switch {
	case d.Targets == nil && r.Analysis != PCA:
		return errors.New("--target is missing; name the column to learn")
	case r.Analysis.Searches() && len(d.Targets) > 1:
		return errors.New("several targets are for fit; give one --target")
	case r.Analysis != Fit && !r.Analysis.Searches() && (len(d.Targets) > 1 || r.Confounds != ""):
		return errors.New("several targets, and confounds, are for fit; give one --target")
	case r.Task != "" && r.Task != data.Regress && r.Task != data.Classify:
		return fmt.Errorf("--task %s: choose %s or %s", r.Task, data.Regress, data.Classify)
	case r.Components < 0:
		return fmt.Errorf("--components %d: give a number above 0", r.Components)
	}
	if err := CheckPermutations(r.Permutations); err != nil {
		return err
	}
	for _, target := range d.Targets {
		if slices.ContainsFunc(d.Confounds, func(c string) bool { return strings.EqualFold(c, target) }) {
			return fmt.Errorf("--confound %s is the target; leave it out", target)
		}
	}
	switch r.Analysis {
	case PCA:
		return r.checkPCA()
	case Subspace:
		return r.checkSubspace()
	case Searchlight, Regions:
		return r.checkSearch()
	}
	return r.checkFit()
}

// CheckPermutations reports a number that is out of range. Nil asks for the default.
func CheckPermutations(count *int) error {
	if count != nil && (*count < 0 || *count > MaxPermutations) {
		return fmt.Errorf("--permutations %d: give from 0 to %d", *count, MaxPermutations)
	}
	return nil
}

func (r Request) checkFit() error {
	switch {
	case r.Kind().New == nil:
		return fmt.Errorf("--model %s: choose one of %s", r.Model, strings.Join(Models(), ", "))
	case r.Decay != nil && r.EffectiveParameters != 0:
		return errors.New("--decay and --effective-parameters set the same thing; give only one")
	case r.Decay != nil && !nonNegative(*r.Decay):
		return fmt.Errorf("--decay %g: give a finite number, 0 or more", *r.Decay)
	case !nonNegative(r.EffectiveParameters):
		return fmt.Errorf("--effective-parameters %g: give a finite number above 0", r.EffectiveParameters)
	case r.Hidden < 0 || r.Hidden > MaxHidden:
		return fmt.Errorf("--hidden %d: give from 1 to %d units", r.Hidden, MaxHidden)
	case !(r.L1Ratio >= 0 && r.L1Ratio <= 1):
		return fmt.Errorf("--l1-ratio %g: give a number above 0, and at most 1, which is the lasso", r.L1Ratio)
	case r.Repeats < 0 || r.Repeats > MaxRepeats:
		return fmt.Errorf("--repeats %d: give from 1 to %d", r.Repeats, MaxRepeats)
	case (r.Train != "" || r.Test != "") && (input.ColumnOf(r.Train) == "" || input.ColumnOf(r.Test) == ""):
		return errors.New("--train and --test go together, each as COL=VALUE: the condition to learn in, and the one to score in")
	case r.MaxFeatures < 0 || r.MaxFeatures > sparse.MostFeatures:
		return fmt.Errorf("--max-features %d: give from 1 to %d", r.MaxFeatures, sparse.MostFeatures)
	}
	return cmp.Or(
		r.applies("--decay", r.Decay != nil), r.applies("--effective-parameters", r.EffectiveParameters > 0),
		r.applies("--hidden", r.Hidden > 0), r.applies("--components", r.Components > 0),
		r.applies("--l1-ratio", r.L1Ratio > 0), r.applies("--max-features", r.MaxFeatures > 0), r.applies("--standardise", r.Standardise != nil))
}

func (r Request) applies(flag string, given bool) error {
	if given && !slices.Contains(r.Kind().Flags, flag) {
		return fmt.Errorf("%s does not apply to %s; leave it out, or give --model %s", flag, r.Kind().Name, strings.Join(Models(flag), " or "))
	}
	return nil
}

func nonNegative(v float64) bool { return v >= 0 && !math.IsInf(v, 1) }

func (r Request) checkPCA() error {
	switch {
	case r.Method != "" && r.Method != Exact && r.Method != Sanger:
		return fmt.Errorf("--method %s: choose %s or %s", r.Method, Exact, Sanger)
	case r.Target == "" && (r.Reference != "" || r.Folds != "" || r.Task != ""):
		return errors.New("--reference, --folds and --task belong to the pattern of a target; add --target")
	}
	for _, step := range list(r.Prep) {
		name, _, _ := strings.Cut(strings.ToLower(step), "=")
		if name = name[strings.IndexByte(name, ':')+1:]; r.SSM && !slices.Contains([]string{"clip", "smooth", "range", "average", "reference"}, name) {
			return fmt.Errorf("--ssm takes logarithms and centres them after --prep, so %s would spoil it; only clip, smooth, range, reference and average go with it", step)
		}
	}
	if r.Chain.Supervised() {
		return errors.New("--prep top chooses features by the target, and components must not depend on it; leave it out")
	}
	return nil
}

func (r Request) checkSubspace() error {
	switch {
	case r.Dimension < 0:
		return fmt.Errorf("--dimension %d: give a number above 0", r.Dimension)
	case !slices.Contains([]subspace.Method{"", subspace.Refined, subspace.Moments, subspace.Slices}, subspace.Method(r.Method)):
		return fmt.Errorf("--method %s: choose %s, %s or %s", r.Method, subspace.Refined, subspace.Moments, subspace.Slices)
	}
	return nil
}

func (r Request) checkSearch() error {
	switch {
	case r.Analysis == Searchlight && (r.Radius == 0 || !nonNegative(r.Radius)):
		return errors.New("give --radius a number above 0: millimetres for brain images, or the axis's unit for spectra")
	case r.Chain.Supervised():
		return fmt.Errorf("--prep top chooses where to look by the target, which is what %s is to show; leave it out", r.Analysis)
	}
	return nil
}
