package input

import (
	"context"
	"errors"

	"example.org/sigspace/data"
)

func openTable(context.Context, Spec, *data.Sheet) (*data.Set, error) {
	return nil, errors.ErrUnsupported
}

func reopenTable(context.Context, []data.Origin, *data.Space) (*data.Set, error) {
	return nil, errors.ErrUnsupported
}
