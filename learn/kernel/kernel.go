// Package kernel is ridge regression with a radial basis function kernel.
package kernel

import (
	"context"
	"errors"

	"example.org/sigspace/learn"
)

// Learner fits RBF ridge.
type Learner struct{ Decay *float64 }

// Fit implements [learn.Learner].
func (l Learner) Fit(context.Context, learn.Problem) (*learn.Model, error) {
	return nil, errors.ErrUnsupported
}
