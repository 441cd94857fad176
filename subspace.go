package sigspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn/subspace"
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
	return o.checkPlain()
}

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
}

// Subspace finds the few directions that the target depends on, learns inside
// them, and cross-validates the whole search. With many samples per feature it
// streams them and forms no samples × samples matrix.
func Subspace(ctx context.Context, set *Set, options SubspaceOptions) (*Result, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	study, err := readStudy(ctx, set, request{Subspace: &options})
	if err != nil {
		return nil, err
	}
	if steps := list(options.Prep); study.isTall() {
		switch last := len(steps) - 1; {
		case last >= 0 && strings.EqualFold(steps[last], "scale"): // the search whitens, which does as much
			options.Prep = strings.Join(steps[:last], ",")
			return Subspace(ctx, set, options)
		case !study.chain.Learned() || study.chain.Imputes() && !study.chain.Supervised():
			return tallSubspace(ctx, study, options)
		}
		return nil, fmt.Errorf("--prep %s: with this many samples per feature the search streams them and weighs every feature itself; leave out the steps that are learned", options.Prep)
	}
	space, err := newSignalSpace(ctx, study, nil, nil)
	if err != nil {
		return nil, err
	}
	validated, err := space.validate(ctx, space.job(subspace.Wide{Settings: options.settings()}), "", nil)
	if err != nil {
		return nil, err
	}
	if err := space.finish(ctx, validated.Fold, validated.Model); err != nil {
		return nil, err
	}
	reportSubspace(space.result, validated.Model.Rule.(subspace.WideRule).Subspace, validated.Model.LinearScores(validated.Fold.Own()))
	return space.result, nil
}

// reportSubspace completes a result whose forms are the basis that was found.
func reportSubspace(r *Result, found *subspace.Subspace, coordinates *data.Matrix) {
	saved := &r.Model.saved
	r.Summary.Model, r.Summary.Decay, r.Summary.EffectiveParameters = string(cmp.Or(found.Method, Refined)), nil, nil
	r.Summary.Relevance = &Relevance{Dimension: coordinates.Cols, Halfspaces: found.Halfspaces, Eigenvalues: found.Eigenvalues, NullEdge: found.NullEdge}
	for k := range coordinates.Cols {
		name := fmt.Sprint("direction_", k+1)
		saved.addCoordinate(name)
		r.Coordinates = append(r.Coordinates, Coordinate{name, coordinates.Col(k)})
	}
	r.addMaps("basis", saved.Forms, saved.Main.Prep.Expand(saved.Main.Weights))
}
