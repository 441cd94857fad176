package sigspace

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/pca"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/validate"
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
	// Components is the number to keep, and to combine into the pattern. By default
	// the first is chosen by held-out error, and the second is tuned for the target.
	Components int    `json:"components,omitempty"`
	Method     string `json:"method,omitempty"` // Exact by default
	// SSM asks for the Scaled Subprofile Model: logarithms, centred by sample and by feature.
	SSM bool `json:"ssm,omitempty"`
	// Reference is the class on which expression scores are standardised. By
	// default it is one with a name such as "control", or else the first.
	Reference string `json:"reference,omitempty"`
}

// Check reports options that are wrong whatever the data.
func (o PCAOptions) Check() error {
	_, err := o.request()
	return err
}

func (o PCAOptions) request() (request.Request, error) {
	all := o.options()
	all.Components, all.Method, all.SSM, all.Reference = o.Components, o.Method, o.SSM, o.Reference
	return request.New(request.PCA, all)
}

// Decomposition describes principal components. Variances have the divisor samples − 1.
type Decomposition struct {
	Method string `json:"method"`
	SSM    bool   `json:"ssm"`
	// ComponentsKept describe the samples, whatever the target. A pattern has its own
	// number, in [Scored.Components].
	ComponentsKept int       `json:"components_kept"`
	Variance       []float64 `json:"variance"` // of the training scores, which overstates that of new samples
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
	r, err := options.request()
	if err != nil {
		return nil, err
	}
	return principalComponents(ctx, set, r, nil)
}

func principalComponents(ctx context.Context, set *Set, options request.Request, earlier *gram.Gram) (*Result, error) {
	study, err := readStudy(ctx, set, options)
	if err != nil {
		return nil, err
	}
	pattern, err := newPattern(study, options)
	if err != nil {
		return nil, err
	}
	space, err := newSignalSpace(ctx, study, nil, earlier)
	if err != nil {
		return nil, err
	}
	fold, components, err := space.decompose(ctx, options)
	if err != nil {
		return nil, err
	}
	model := &learn.Fit{Dual: components.Dual}
	if pattern == nil {
		err = space.placeWithoutTarget(ctx)
	} else {
		err = pattern.learn(ctx, space, model)
	}
	if err != nil {
		return nil, err
	}
	if err := space.finish(ctx, fold, model); err != nil {
		return nil, err
	}
	reportComponents(space.result, components, options)
	if pattern != nil {
		pattern.report(space.result)
	}
	return space.result, nil
}

func (s *signalSpace) decompose(ctx context.Context, options request.Request) (*validate.Fold, *pca.Result, error) {
	fold, err := s.samples.Fold(ctx, s.samples.Everyone(), targets.Target{})
	if err != nil {
		return nil, nil, err
	}
	settings := pca.Settings{Components: options.Components, Sanger: options.Method == Sanger, Seed: options.Seed}
	if s.samples.Refits() {
		settings.Refit = func(split folds.Split) (gram.Fold, error) {
			refitted, err := s.samples.Fold(ctx, split, targets.Target{})
			if err != nil {
				return gram.Fold{}, err
			}
			return refitted.Views[0], nil
		}
	}
	g := fold.Form.Grams[0]
	var components *pca.Result
	err = s.whileRecording(ctx, func() (err error) {
		components, err = pca.Analyse(ctx, g.G, s.Groups.Of, settings)
		return err
	})
	if err != nil || components.Gap*gram.Scale(g.G) >= g.Rounding {
		return fold, components, err
	}
	// Rounding mixes components whose variances are this close.
	if g, err = gram.ComputeDouble(ctx, fold.Form.Values[0]); err != nil {
		return nil, nil, err
	}
	fold.Form.Grams[0] = g
	components, err = pca.Analyse(ctx, g.G, s.Groups.Of, settings)
	return fold, components, err
}

func reportComponents(r *Result, components *pca.Result, options request.Request) {
	saved, count := r.Model.saved, components.Dual.Rows
	decomposition := &Decomposition{
		Method: cmp.Or(options.Method, Exact), SSM: options.SSM, ComponentsKept: count, Variance: components.Variance,
		VarianceTotal: components.Total, HeldOutBy: components.Scheme, HeldOutError: components.Error,
	}
	var heldOut []Coordinate
	for k := range count {
		if largestIsNegative(saved.Main.Weights.Row(k)) {
			saved.Main.ScaleScore(k, -1)
			components.Flip(k)
		}
		name := fmt.Sprint("pc", k+1)
		saved.ScoreNames, saved.Coordinates = append(saved.ScoreNames, name), saved.Coordinates+1
		r.Coordinates = append(r.Coordinates, Coordinate{Name: name, Values: components.Scores.Col(k)})
		heldOut = append(heldOut, Coordinate{Name: name + heldOutSuffix, Values: components.HeldOutScores.Col(k)})
		decomposition.VarianceHeldOut = append(decomposition.VarianceHeldOut, data.Defined(components.HeldOutVariance[k]))
	}
	r.Coordinates = append(r.Coordinates, heldOut...)
	r.Summary.Decomposition, r.Summary.Notes = decomposition, append(r.Summary.Notes, components.Notes...)
	r.addMaps("components", slices.Clone(saved.ScoreNames), saved.Main.Weights.RowRange(0, count))
}

const heldOutSuffix = "_held_out"

// largestIsNegative gives the sign of the first of the largest weights, where
// ties within rounding count, so that the order of the samples cannot decide it.
func largestIsNegative(weights []float64) bool {
	largest := 0.0
	for _, w := range weights { // several times faster than floats.Norm
		if math.Abs(w) > largest {
			largest = math.Abs(w)
		}
	}
	return weights[slices.IndexFunc(weights, func(w float64) bool { return math.Abs(w) >= largest*(1-1e-6) })] < 0
}
