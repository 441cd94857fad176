package sigspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/gram"
	"example.org/sigspace/internal/linalg"
	"example.org/sigspace/learn/pca"
	"example.org/sigspace/validate"
)

// The methods of PCA.
const (
	Exact  = "exact"
	Sanger = "sanger" // the network of Hansen et al., section 2.2
)

// PCAOptions says which components to find. With a Target, they are also
// combined into one cross-validated pattern.
type PCAOptions struct {
	Study
	Components int    `json:"components,omitempty"` // by default, chosen by held-out error
	Method     string `json:"method,omitempty"`     // Exact by default
	// SSM asks for the Scaled Subprofile Model: logarithms, centred by sample and by feature.
	SSM bool `json:"ssm,omitempty"`
	// Reference is the class on which expression scores are standardised. By
	// default it is one with a name such as "control", or else the first.
	Reference string `json:"reference,omitempty"`
}

// Check reports options that are wrong whatever the data.
func (o PCAOptions) Check() error {
	switch {
	case o.Components < 0:
		return fmt.Errorf("--components %d: give a number above 0", o.Components)
	case o.Method != "" && o.Method != Exact && o.Method != Sanger:
		return fmt.Errorf("--method %s: choose %s or %s", o.Method, Exact, Sanger)
	case o.Target == "" && (o.Reference != "" || o.Folds != "" || o.Task != ""):
		return errors.New("--reference, --folds and --task belong to the pattern of a target; add --target")
	}
	return o.check()
}

// Decomposition describes principal components. Variances have the divisor samples − 1.
type Decomposition struct {
	Method   string    `json:"method"`
	SSM      bool      `json:"ssm"`
	Variance []float64 `json:"variance"` // of the training scores, which overstates that of new samples
	// VarianceHeldOut is nil for a component that the folds are too small to have.
	VarianceHeldOut []*float64 `json:"variance_held_out"`
	VarianceTotal   float64    `json:"variance_total"`
	HeldOutBy       string     `json:"held_out_by"`
	HeldOutError    []float64  `json:"held_out_error,omitempty"` // with 0, 1, 2, … components
	Reference       string     `json:"reference,omitempty"`      // the class whose expression has mean 0 and deviation 1
}

// PCA finds the principal components of a set, and what they explain of samples
// that were held out. Each component's largest weight is positive.
func PCA(ctx context.Context, set *Set, options PCAOptions) (*Result, error) {
	return principalComponents(ctx, set, options, nil)
}

func principalComponents(ctx context.Context, set *Set, options PCAOptions, earlier *gram.Gram) (*Result, error) {
	if err := cmp.Or(options.Check(), checkSize(set)); err != nil {
		return nil, err
	}
	study, err := readStudy(set, options.Study)
	if err != nil {
		return nil, err
	}
	pattern, err := newPattern(study, options)
	if err != nil {
		return nil, err
	}
	space, err := newSignalSpace(ctx, set, study.groups, options.SSM, earlier)
	if err != nil {
		return nil, err
	}
	components, err := space.decompose(ctx, options)
	if err != nil {
		return nil, err
	}
	dual := components.Dual
	if pattern != nil {
		if err := pattern.learn(ctx, space); err != nil {
			return nil, err
		}
		dual = linalg.Stack(dual, pattern.validated.Model.Dual)
	}
	result, err := space.newResult(ctx, request{PCA: &options}, dual)
	if err != nil {
		return nil, err
	}
	reportComponents(result, components, options)
	if pattern != nil {
		pattern.report(result, space.G)
	}
	return result, nil
}

func (s *signalSpace) decompose(ctx context.Context, options PCAOptions) (*pca.Result, error) {
	settings := pca.Settings{Components: options.Components, Sanger: options.Method == Sanger, Seed: options.Seed}
	components, err := pca.Analyse(ctx, s.G, s.groups.Of, settings)
	if err != nil || components.Gap*gram.Scale(s.G) >= s.Rounding {
		return components, err
	}
	// Rounding mixes components whose variances are this close.
	if s.Gram, err = gram.ComputeDouble(ctx, s.values); err != nil {
		return nil, err
	}
	return pca.Analyse(ctx, s.G, s.groups.Of, settings)
}

func reportComponents(r *Result, components *pca.Result, options PCAOptions) {
	saved, count := &r.Model.saved, components.Dual.Rows
	decomposition := &Decomposition{
		Method: cmp.Or(options.Method, Exact), SSM: options.SSM, Variance: components.Variance,
		VarianceTotal: components.Total, HeldOutBy: components.Scheme, HeldOutError: components.Error,
	}
	var heldOut []Coordinate
	for k := range count {
		if largestIsNegative(saved.weights.Row(k)) {
			floats.Scale(-1, saved.weights.Row(k))
			components.Flip(k)
		}
		name := fmt.Sprint("pc", k+1)
		saved.addCoordinate(name, 0)
		r.Coordinates = append(r.Coordinates, Coordinate{name, components.Scores.Col(k)})
		heldOut = append(heldOut, Coordinate{name + heldOutSuffix, components.HeldOutScores.Col(k)})
		decomposition.VarianceHeldOut = append(decomposition.VarianceHeldOut, validate.Defined(components.HeldOutVariance[k]))
	}
	r.Coordinates = append(r.Coordinates, heldOut...)
	r.Summary.Decomposition, r.Summary.Notes = decomposition, append(r.Summary.Notes, components.Notes...)
	r.addMaps("components", slices.Clone(saved.Forms), saved.weights.RowRange(0, count))
}

const heldOutSuffix = "_held_out"

// largestIsNegative gives the sign of the first of the largest weights, where
// ties within rounding count, so that the order of the samples cannot decide it.
func largestIsNegative(weights []float64) bool {
	largest := floats.Norm(weights, math.Inf(1))
	return weights[slices.IndexFunc(weights, func(w float64) bool { return math.Abs(w) >= largest*(1-1e-6) })] < 0
}
