// Package prep transforms samples before they are learned from.
//
// A [Chain] has two parts. The fixed steps, those before the first learned one,
// are applied once. The rest are fitted anew to each training fold.
//
// A value that is not finite is a gap: it stays NaN unless impute fills it, and no
// statistic counts it. A sample with too few values for a step loses the rest.
package prep

import (
	"context"
	"slices"
	"strings"

	"example.org/sigspace/data"
)

// Chain is a list of steps, run from left to right. The zero Chain does nothing.
type Chain struct{ steps []step }

// String returns the chain as Parse reads it.
func (c Chain) String() string {
	texts := make([]string, len(c.steps))
	for i, s := range c.steps {
		texts[i] = s.written()
	}
	return strings.Join(texts, ",")
}

// MarshalText implements [encoding.TextMarshaler], for model files.
func (c Chain) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (c *Chain) UnmarshalText(text []byte) (err error) {
	*c, err = Parse(string(text))
	return err
}

// GobEncode implements [encoding/gob.GobEncoder], for the steps of a cluster run.
func (c Chain) GobEncode() ([]byte, error) { return c.MarshalText() }

// GobDecode implements [encoding/gob.GobDecoder].
func (c *Chain) GobDecode(text []byte) error { return c.UnmarshalText(text) }

// Steps returns each step as a chain of its own.
func (c Chain) Steps() (steps []Chain) {
	for _, s := range c.steps {
		steps = append(steps, Chain{[]step{s}})
	}
	return steps
}

// Empty reports whether the chain has no steps.
func (c Chain) Empty() bool { return len(c.steps) == 0 }

// HasFixed reports whether any step comes before the learned ones.
func (c Chain) HasFixed() bool { return len(c.steps) > 0 && !c.steps[0].learned() }

// Learned reports whether any step is learned from data.
func (c Chain) Learned() bool { return slices.ContainsFunc(c.steps, step.learned) }

// Supervised reports whether any step is learned from the target.
func (c Chain) Supervised() bool { return slices.ContainsFunc(c.steps, step.supervised) }

// Spreading returns the first step after which a value depends on distant features of its sample, or "".
func (c Chain) Spreading() string {
	if i := slices.IndexFunc(c.steps, func(s step) bool { return s.mixesFeatures() && !s.is("savgol", "smooth") }); i >= 0 {
		return c.steps[i].written()
	}
	return ""
}

// Columns lists the columns of the sheet that the steps read.
func (c Chain) Columns() []string { return c.columns(func(step) bool { return true }) }

// Levels lists the columns within whose levels samples are detrended or z-scored.
func (c Chain) Levels() []string { return c.columns(step.wholeLevels) }

func (c Chain) columns(counts func(step) bool) (names []string) {
	for _, s := range c.steps {
		for _, name := range s.columns {
			if counts(s) && !slices.ContainsFunc(names, func(seen string) bool { return data.FoldName(seen) == data.FoldName(name) }) {
				names = append(names, name)
			}
		}
	}
	return names
}

// before splits steps at the first that matches, or else at their end.
func before(steps []step, matches func(step) bool) (head, rest []step) {
	if i := slices.IndexFunc(steps, matches); i >= 0 {
		return steps[:i], steps[i:]
	}
	return steps, nil
}

// FixedBut is Fixed with all but the listed features usable.
func (c Chain) FixedBut(ctx context.Context, set *data.Set, unusable []int32) (*data.Set, error) {
	if len(unusable) == set.Space.Features {
		return nil, ErrNoFeatureLeft
	}
	return c.Fixed(ctx, set, UsableBut(unusable, set.Space.Features))
}

// Fixed returns the set after the fixed steps, cut to its Kept samples. Only the
// usable features count, and the others become NaN. If usable is nil, all do. The result is set
// itself if nothing changes, and may be a view of it if there is no fixed step.
func (c Chain) Fixed(ctx context.Context, set *data.Set, usable []bool) (*data.Set, error) {
	if err := c.checkBlocks(set.Space.BlockNames()); err != nil {
		return nil, err
	}
	if set.Space.Blocks != nil {
		return c.fixedInBlocks(ctx, set, usable)
	}
	steps, _ := before(c.steps, step.learned)
	if len(steps) == 0 && set.Kept == nil {
		return set, nil
	}
	// Samples that are not kept stay only as long as a step needs whole levels.
	early, _ := before(steps, func(s step) bool { return s.name == "average" })
	for len(early) > 0 && !early[len(early)-1].wholeLevels() {
		early = early[:len(early)-1]
	}
	w := newWork(set, usable)
	if err := w.run(ctx, early); err != nil {
		return nil, err
	}
	if set.Kept != nil {
		w.keep(set.Kept)
	}
	if err := w.run(ctx, steps[len(early):]); err != nil {
		return nil, err
	}
	return &w.Set, nil
}
