package sigspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/linalg"
	"example.org/sigspace/subspace"
	"example.org/sigspace/validate"
)

// The methods of finding a subspace, after Blum and Kannan.
const (
	Refined = subspace.Refined // an intersection of soft halfspaces, started from the moments
	Moments = subspace.Moments // the mean difference and the least second moments
	Slices  = subspace.Slices  // recursive slicing
)

// SubspaceOptions says what to find a subspace for. Only the study's Target is required.
type SubspaceOptions struct {
	Study
	Method    subspace.Method `json:"method,omitempty"`    // by default Refined for two classes, else Moments
	Dimension int             `json:"dimension,omitempty"` // by default chosen, and then it may be 0
}

// Check reports options that are wrong whatever the data.
func (o SubspaceOptions) Check() error {
	switch {
	case o.Target == "":
		return errNoTarget
	case o.Dimension < 0:
		return fmt.Errorf("--dimension %d: give a number above 0", o.Dimension)
	case !slices.Contains([]subspace.Method{"", Refined, Moments, Slices}, o.Method):
		return fmt.Errorf("--method %s: choose %s, %s or %s", o.Method, Refined, Moments, Slices)
	}
	return o.check()
}

var errNoTarget = errors.New("--target is missing; name the column to learn")

func (o SubspaceOptions) settings() subspace.Settings {
	return subspace.Settings{Method: o.Method, Dimension: o.Dimension, Seed: o.Seed}
}

// Relevance describes a relevant subspace.
type Relevance struct {
	Dimension  int `json:"dimension"`
	Halfspaces int `json:"halfspaces"` // of the refined method; else 0
	// Eigenvalues above NullEdge are more than shuffled labels would give.
	Eigenvalues []float64 `json:"eigenvalues"`
	NullEdge    float64   `json:"null_edge"`
	// Components is the number of leading principal components that were searched
	// in wide data, and 0 where all features were.
	Components int `json:"components,omitempty"`
}

// Subspace finds the few directions that the target depends on, learns inside
// them, and cross-validates the whole search. With many samples per feature it
// streams them and forms no samples × samples matrix.
func Subspace(ctx context.Context, set *Set, options SubspaceOptions) (*Result, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	tall := isTall(set)
	if !tall {
		if err := checkSize(set); err != nil {
			return nil, err
		}
	}
	study, err := readStudy(set, options.Study)
	if err != nil {
		return nil, err
	}
	if tall {
		return tallSubspace(ctx, set, study, options)
	}
	space, err := newSignalSpace(ctx, set, study.groups, false, nil)
	if err != nil {
		return nil, err
	}
	validated, err := study.validate(ctx, space, subspace.Wide{Settings: options.settings()})
	if err != nil {
		return nil, err
	}
	result, err := space.newResult(ctx, request{Subspace: &options}, validated.Model.Dual)
	if err != nil {
		return nil, err
	}
	found := validated.Model.Rule.(subspace.WideRule)
	reportSubspace(result, study, validated, found.Model, linalg.MulT(space.G, validated.Model.Dual))
	result.Summary.Components = found.Components
	return result, nil
}

// reportSubspace completes a result whose forms are the basis that was found.
func reportSubspace(r *Result, study *study, validated *validate.Result, found *subspace.Model, coordinates *data.Matrix) {
	study.report(r, string(cmp.Or(found.Method, Refined)), validated)
	saved := &r.Model.saved
	saved.Rule = &found.Rule
	r.Summary.Decay, r.Summary.EffectiveParameters = nil, nil
	r.Summary.Relevance = &Relevance{Dimension: coordinates.Cols, Halfspaces: found.Halfspaces, Eigenvalues: found.Eigenvalues, NullEdge: found.NullEdge}
	for k := range coordinates.Cols {
		name := fmt.Sprint("direction_", k+1)
		saved.addCoordinate(name, 0)
		r.Coordinates = append(r.Coordinates, Coordinate{name, coordinates.Col(k)})
	}
	if coordinates.Cols > 0 {
		r.addMaps("basis", saved.Forms, saved.weights)
	}
}
