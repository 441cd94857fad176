// Package analysis takes samples to a result, by stages that each return a new value:
//
//	Set → Prepared → Planned → Gram → Fitted → projected maps → Result
//
// [Run] goes through them in one process. A cluster runs the same stages, and shares
// out the two that pass over all features.
package analysis

import (
	"cmp"
	"context"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/provenance"
	"example.org/sigspace/internal/request"
)

// Run analyses a set. Earlier, if not nil, is the Gram matrix of its leading samples,
// which need not be multiplied again.
func Run(ctx context.Context, set *data.Set, r request.Request, earlier *gram.Gram) (*Result, error) {
	if r.Crosses() {
		return crossDecode(ctx, set, r)
	}
	prepared, err := Prepare(ctx, set, r.Chain)
	if err != nil {
		return nil, err
	}
	if steps := r.Chain.Steps(); isTall(prepared.Set, r) && steps != nil && steps[len(steps)-1].String() == "scale" {
		if r, err = r.WithoutLastStep(); err != nil { // the search whitens, which does as much
			return nil, err
		}
		return Run(ctx, set, r, nil)
	}
	planned, err := Plan(ctx, prepared, r)
	if err != nil {
		return nil, err
	}
	g, err := planned.reduce(ctx, earlier)
	if err != nil {
		return nil, err
	}
	var fitted Fitted
	var checksums []string
	err = parallel.For(ctx, 2, func(_, job int) (err error) { // decompositions leave cores idle
		if job == 0 {
			fitted, err = planned.Fit(ctx, g)
		} else if !planned.tall() {
			checksums, err = provenance.Checksums(ctx, prepared.Raw.Source)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	projected, err := fitted.Project(ctx, prepared.Set.Source, 0)
	if err := cmp.Or(err, memory.Unchanged(data.Files(prepared.Raw.Origins))); err != nil {
		return nil, err
	}
	return fitted.Result(prepared, r, projected, checksums)
}
