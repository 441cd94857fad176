// Package input turns the files that a user names into a set of samples, and
// writes maps back in the same form.
package input

import (
	"context"
	"errors"
	"io"

	"example.org/sigspace/data"
)

// Open reads the samples that spec names.
func Open(ctx context.Context, spec Spec) (*data.Set, error) { return nil, errors.ErrUnsupported }

// Reopen reads samples again, in the order of origins, lined up with space.
func Reopen(ctx context.Context, origins []data.Origin, space *data.Space) (*data.Set, error) {
	return nil, errors.ErrUnsupported
}

// MapExtension ends the name of a file that WriteMaps fills.
func MapExtension(space *data.Space) string { return "" }

// WriteMaps writes maps × features in the form that the samples came in.
func WriteMaps(w io.Writer, space *data.Space, names []string, maps *data.Matrix) error {
	return errors.ErrUnsupported
}
