package sigspace

import (
	"cmp"
	"context"
	"fmt"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn/subspace"
	"example.org/sigspace/internal/request"
)

// The methods of finding a subspace, after Blum and Kannan.
const (
	Refined = "refined" // an intersection of soft halfspaces, started from the moments
	Moments = "moments" // the mean difference and the least second moments
	Slices  = "slices"  // recursive slicing
)

// SubspaceOptions says what to find a subspace for. Only the study's Target is required.
type SubspaceOptions struct {
	Study
	Method    string `json:"method,omitempty"`    // by default Refined for two classes, else Moments
	Dimension int    `json:"dimension,omitempty"` // by default chosen, and then it may be 0
}

// Check reports options that are wrong whatever the data.
func (o SubspaceOptions) Check() error {
	_, err := o.request()
	return err
}

func (o SubspaceOptions) request() (request.Request, error) {
	all := o.options()
	all.Method, all.Dimension = o.Method, o.Dimension
	return request.New(request.Subspace, all)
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
	r, err := options.request()
	if err != nil {
		return nil, err
	}
	return findSubspace(ctx, set, r)
}

func findSubspace(ctx context.Context, set *Set, options request.Request) (*Result, error) {
	study, err := readStudy(ctx, set, options)
	if err != nil {
		return nil, err
	}
	if steps := options.Chain.Steps(); study.isTall() {
		switch last := len(steps) - 1; {
		case last >= 0 && steps[last].String() == "scale": // the search whitens, which does as much
			if options, err = options.WithoutLastStep(); err != nil {
				return nil, err
			}
			return findSubspace(ctx, set, options)
		case !study.chain.Learned() || study.chain.Imputes() && !study.chain.Supervised():
			return tallSubspace(ctx, study, options)
		}
		return nil, fmt.Errorf("--prep %s: with this many samples per feature the search streams them and weighs every feature itself; leave out the steps that are learned", options.Prep)
	}
	space, err := newSignalSpace(ctx, study, nil, nil)
	if err != nil {
		return nil, err
	}
	validated, err := space.validate(ctx, space.job(subspace.Wide{Settings: subspace.Settings{Method: subspace.Method(options.Method), Dimension: options.Dimension, Seed: options.Seed}}), "", nil)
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
	saved := r.Model.saved
	r.Summary.Model, r.Summary.Decay, r.Summary.EffectiveParameters = string(cmp.Or(found.Method, Refined)), nil, nil
	r.Summary.Relevance = &Relevance{Dimension: coordinates.Cols, Halfspaces: found.Halfspaces, Eigenvalues: found.Eigenvalues, NullEdge: found.NullEdge}
	for k := range coordinates.Cols {
		name := fmt.Sprint("direction_", k+1)
		saved.ScoreNames, saved.Coordinates = append(saved.ScoreNames, name), saved.Coordinates+1
		r.Coordinates = append(r.Coordinates, Coordinate{Name: name, Values: coordinates.Col(k)})
	}
	r.addMaps("basis", saved.ScoreNames, saved.Main.Prep.Expand(saved.Main.Weights))
}
