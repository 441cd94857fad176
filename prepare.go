package sigspace

import (
	"context"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/cluster"
	"example.org/sigspace/internal/prep"
)

// Prepare returns a set after those of the steps, such as "log,snv", that come
// before any learned one. It is valid while set is open. An analysis does this
// itself, so call it only to see what the analysis will see.
func Prepare(ctx context.Context, set *Set, steps string) (*Set, error) {
	chain, err := prep.Parse(steps)
	if err != nil {
		return nil, err
	}
	p, err := prepare(ctx, set, chain)
	if err != nil {
		return nil, err
	}
	return p.set, nil
}

// prepared is a set before and after its fixed preparation.
type prepared struct {
	raw, set *Set
	chain    prep.Chain
	unusable []int32 // the raw features that the fixed steps ignore
}

func prepare(ctx context.Context, raw *Set, chain prep.Chain) (p *prepared, err error) {
	if _, err := raw.Checked(); err != nil {
		return nil, err
	}
	p = &prepared{raw: raw, chain: chain}
	if steps, ok := raw.Source.(*cluster.Samples); ok {
		if p.set = steps.Prepared; !p.chain.Empty() {
			p.unusable = steps.Unusable
		}
		return p, nil
	}
	if p.unusable, err = findUnusable(ctx, p.chain, raw); err != nil {
		return nil, err
	}
	p.set, err = chain.FixedBut(ctx, raw, p.unusable)
	return p, err
}

func findUnusable(ctx context.Context, chain prep.Chain, raw *Set) ([]int32, error) {
	if chain.Empty() {
		return nil, nil
	}
	extent, err := data.Survey(ctx, raw.Source)
	return chain.Unusable(extent.Present, len(raw.IDs)), err
}
