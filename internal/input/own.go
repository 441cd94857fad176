package input

import (
	"context"
	"errors"

	"example.org/sigspace/data"
)

// LackError reports a table without some of the features that it is to be lined up with.
type LackError struct {
	error
	byName error // names those features, if the message speaks of an axis instead
}

// OpenOwn is Open for a model that needs only the named features of spec.Like, unless
// own is nil. Tables that lack any of the others give a set of the named ones alone.
func OpenOwn(ctx context.Context, spec Spec, own []string) (*data.Set, error) {
	set, err := Open(ctx, spec)
	if own == nil || !errors.As(err, new(LackError)) {
		return set, err
	}
	spec.Like, spec.Resample = ownSpace(spec.Like, own), false
	set, err = Open(ctx, spec)
	if lack := (LackError{}); errors.As(err, &lack) && lack.byName != nil { // a few points make no axis
		return nil, lack.byName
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
