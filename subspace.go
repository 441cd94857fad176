package sigspace

import (
	"context"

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

// Subspace finds the few directions that the target depends on, learns inside
// them, and cross-validates the whole search. With many samples per feature it
// streams them and forms no samples × samples matrix.
func Subspace(ctx context.Context, set *Set, options SubspaceOptions) (*Result, error) {
	return analyse(ctx, set, options)
}
