package input

import (
	"context"
	"errors"
	"fmt"

	"example.org/sigspace/data"
)

// LackError reports a table without some of the features that it is to be lined up with.
type LackError struct {
	error
	offAxis []string // those features, if the message speaks of an axis instead
}

// OpenOwn is Open for a model that needs only the named features of spec.Like, unless
// own is nil. Tables that lack any of the others give a set of the named ones alone.
func OpenOwn(ctx context.Context, spec Spec, own []string) (*data.Set, error) {
	set, errWhole := Open(ctx, spec)
	if own == nil || !errors.As(errWhole, new(LackError)) {
		return set, errWhole
	}
	spec.Like, spec.Resample = ownSpace(spec.Like, own), false
	set, err := Open(ctx, spec)
	if lack := (LackError{}); errors.As(err, &lack) && lack.offAxis != nil {
		return nil, fmt.Errorf("%w; the model's own %d features would do, but it lacks %s", errWhole, len(own), data.List(lack.offAxis))
	}
	return set, err
}

// ownSpace has only the named features of a model's.
func ownSpace(model *data.Space, own []string) *data.Space {
	space := model.Clone()
	space.Features, space.Names = len(own), own
	space.Layout.Exclude = nil // whose places were those of the whole table
	return space
}
