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
	p, err := prepare(ctx, set, steps)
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

func prepare(ctx context.Context, raw *Set, steps string) (p *prepared, err error) {
	if raw.Source == nil {
		return nil, data.ErrClosed
	}
	p = &prepared{raw: raw}
	if p.chain, err = prep.Parse(steps); err != nil {
		return nil, err
	}
	if steps, ok := raw.Source.(*cluster.Samples); ok {
		if p.set = steps.Prepared; !p.chain.Empty() {
			p.unusable = steps.Unusable
		}
		return p, nil
	}
	if p.unusable, err = findUnusable(ctx, p.chain, raw); err != nil {
		return nil, err
	}
	p.set, err = applyFixed(ctx, p.chain, raw, p.unusable)
	return p, err
}

func findUnusable(ctx context.Context, chain prep.Chain, raw *Set) ([]int32, error) {
	if chain.Empty() {
		return nil, nil
	}
	extent, err := data.Survey(ctx, raw.Source)
	return chain.Unusable(extent.Present, len(raw.IDs)), err
}

func applyFixed(ctx context.Context, chain prep.Chain, raw *Set, unusable []int32) (*Set, error) {
	usable := prep.UsableBut(unusable, raw.Space.Features)
	if len(unusable) == len(usable) {
		return nil, errNoFeatureLeft
	}
	return chain.Fixed(ctx, raw, usable)
}
