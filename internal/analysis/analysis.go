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
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/prep"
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

// Prepared is a set before and after its fixed preparation.
type Prepared struct {
	Given    *data.Set // as the caller has it, and may close it
	Raw, Set *data.Set
	Unusable []int32 // the raw features that the fixed steps ignore
}

// Prepare applies the steps that come before any learned one.
func Prepare(ctx context.Context, set *data.Set, chain prep.Chain) (p Prepared, err error) {
	p.Given = set
	if p.Raw, err = set.Checked(); err != nil {
		return p, err
	}
	if p.Unusable, err = findUnusable(ctx, chain, p.Raw); err == nil {
		p.Set, err = chain.FixedBut(ctx, p.Raw, p.Unusable)
	}
	return p, err
}

func findUnusable(ctx context.Context, chain prep.Chain, raw *data.Set) ([]int32, error) {
	if raw.Space.Blocks != nil {
		return unusableInBlocks(ctx, chain, raw)
	}
	if chain.Empty() {
		return nil, nil
	}
	extent, err := data.Survey(ctx, raw.Source)
	return chain.Unusable(extent.Present, len(raw.IDs)), err
}

// Underlay returns what maps are shown with: the mean, but for images that
// preparation may have robbed of their anatomy, the mean of a few raw ones. Prepared is the space of the mean.
func Underlay(raw *data.Set, chain prep.Chain, prepared *data.Space, mean []float64) ([]float64, error) {
	if raw.Space.Blocks != nil {
		return underlayOfBlocks(raw, chain, prepared, mean)
	}
	if chain.Empty() || geometry.Of(raw.Space).InRow() {
		return mean, nil
	}
	var block data.Block
	samples, src := data.SpreadOut(len(raw.IDs), 8), raw.Source
	if space := raw.Space; space.Reference != nil && len(mean) < space.Features {
		src = data.Columns(src, slices.DeleteFunc(data.Indices(space.Features), func(j int) bool { return space.Reference.Added(space.Voxels[j]) }))
	}
	if err := data.Choose(src, samples).Read(&block, data.Span{Hi: len(samples)}, data.Span{Hi: len(mean)}); err != nil {
		return nil, err
	}
	rows := linalg.New(len(samples), len(mean))
	for i := range samples {
		block.Row(rows.Row(i), i)
	}
	return rows.ColMeans(), nil
}
