// Package prep transforms samples before they are learned from.
//
// A [Chain] has two parts. The fixed steps, those before the first learned one,
// are applied once. The rest are fitted anew to each training fold.
package prep

import (
	"context"
	"errors"

	"example.org/sigspace/data"
)

// Chain is a list of steps, run from left to right. The zero Chain does nothing.
type Chain struct{}

// Parse reads steps separated by commas, such as "log,scale".
func Parse(text string) (Chain, error) {
	if text != "" {
		return Chain{}, errors.New("not written yet")
	}
	return Chain{}, nil
}

// Empty reports whether the chain has no steps.
func (c Chain) Empty() bool { return true }

// Learned reports whether any step is learned from data.
func (c Chain) Learned() bool { return false }

// Supervised reports whether any step is learned from the target.
func (c Chain) Supervised() bool { return false }

// Columns lists the columns of the sheet that the steps read.
func (c Chain) Columns() []string { return nil }

// Levels lists the columns within whose levels samples are detrended or z-scored.
func (c Chain) Levels() []string { return nil }

// Fixed returns the set after the fixed steps, cut to its Kept samples. Only the
// usable features count, and the others become NaN. If usable is nil, they are
// those that are finite in every sample. The result is set itself if nothing changes.
func (c Chain) Fixed(_ context.Context, set *data.Set, _ []bool) (*data.Set, error) { return set, nil }

// Target is what a supervised step learns from, for all samples: amounts, or else classes.
type Target struct {
	Values *data.Matrix
	Labels []int
}

// Fitted holds the steps after the fixed ones, as learned from some samples. It
// is saved as JSON and tensors. A nil Fitted does nothing.
type Fitted struct{}

// Fit learns from the listed samples of a set that Fixed returned, of whose features only the usable count.
func (c Chain) Fit(_ context.Context, _ *data.Set, _ []bool, _ []int, _ Target) (*Fitted, error) {
	return nil, nil
}

// Apply returns a set that Fixed returned after the remaining steps, which may drop features.
func (f *Fitted) Apply(_ context.Context, set *data.Set) (*data.Set, error) { return set, nil }

// Expand puts maps of the features that Apply keeps among zeros for those that it drops.
func (f *Fitted) Expand(maps *data.Matrix) *data.Matrix { return maps }

// Tensors names the large arrays, each a *[]float64 or a *[]int32, which the JSON leaves out.
func (f *Fitted) Tensors() map[string]any { return nil }

// Consistent reports whether steps read from a file can be applied to so many features.
func (f *Fitted) Consistent(_ int) bool { return true }
