package validate

import (
	"context"
	"errors"

	"example.org/sigspace/learn"
)

// Permutation is the outcome of a permutation test of one target.
type Permutation struct {
	P          float64   `json:"p"`
	Count      int       `json:"count"` // of labelings other than the true one
	Exhaustive bool      `json:"exhaustive"`
	Scheme     string    `json:"scheme"`    // in words
	Statistic  string    `json:"statistic"` // in words; higher is better
	Observed   float64   `json:"observed"`
	Null       []float64 `json:"-"` // the statistic of each other labeling
	Notes      []string  `json:"-"`
}

// Permute tests each target.
func (j Job) Permute(_ context.Context, _ int, _ bool) ([]Permutation, error) {
	return nil, errors.New("not written yet")
}

// NullTargets returns the labelings that Permute tries.
func (j Job) NullTargets(_ int, _ bool) ([]learn.Target, error) {
	return nil, errors.New("not written yet")
}
