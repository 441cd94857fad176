package explain

import (
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/validate"
)

// Stability is the stem of the map of how often the outer folds chose each feature.
const Stability = "stability"

// Selections counts the folds of a sparse model that chose each feature. Several goroutines may add to it.
type Selections struct {
	mu     sync.Mutex
	counts []float64
	folds  int
}

// Add counts a fold's features, if its fit is sparse.
func (s *Selections) Add(t validate.Trained) {
	features, sparse := t.Fit.Selected()
	if !sparse {
		return
	}
	chosen := make([]bool, len(t.Fold.Reduced.Grams[0].Mean))
	for _, j := range features {
		chosen[j] = true
	}
	chosen = t.Fold.Reduced.Prep.ExpandFlags(chosen)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.folds++; s.counts == nil {
		s.counts = make([]float64, len(chosen))
	}
	for j, is := range chosen {
		if is {
			s.counts[j]++
		}
	}
}

// Shares returns the share of the folds that chose each feature, or nil if none was sparse.
func (s *Selections) Shares() []float64 {
	if s.counts == nil {
		return nil
	}
	return floats.DivTo(make([]float64, len(s.counts)), s.counts, slices.Repeat([]float64{float64(s.folds)}, len(s.counts)))
}
