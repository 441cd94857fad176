// Package blend averages ridge models.
package blend

import (
	"context"
	"errors"

	"example.org/sigspace/data"
	"example.org/sigspace/learn"
)

// Learner fits a blend.
type Learner struct{ Views []string }

// Fit implements [learn.Learner].
func (l Learner) Fit(context.Context, learn.Problem) (*learn.Model, error) { return nil, errors.ErrUnsupported }

// LooksLikeSpectra reports whether the samples are smooth curves.
func LooksLikeSpectra(context.Context, *data.Set) (bool, error) { return false, nil }
