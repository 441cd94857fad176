package data

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Repeats has the held-out scores of several deals of the outer folds. Their spread shows how much a score owes
// to the deal. It is no interval, since every deal has the same samples.
type Repeats struct {
	Count int      `json:"count"`
	Mean  Scores   `json:"mean"`
	SD    Scores   `json:"sd"`
	Min   Scores   `json:"min"`
	Max   Scores   `json:"max"`
	Each  []Scores `json:"each"` // the first is [Scored.CV]
}

// NewRepeats sums up two deals or more. A score that one of them leaves undefined is nil.
func NewRepeats(each []Scores) *Repeats {
	r := &Repeats{Count: len(each), Each: each}
	for k := range r.Mean.fields() {
		var values []float64
		for _, scores := range each {
			if value := *scores.fields()[k]; value != nil {
				values = append(values, *value)
			}
		}
		if len(values) == len(each) {
			mean, sd := stat.MeanStdDev(values, nil)
			*r.Mean.fields()[k], *r.SD.fields()[k], *r.Min.fields()[k], *r.Max.fields()[k] = &mean, &sd, new(slices.Min(values)), new(slices.Max(values))
		}
	}
	return r
}

// OverRepeats states the spread of the main score. It is empty without repeats.
func (s *Scored) OverRepeats() string {
	r := s.Repeats
	if r == nil || r.Mean.Rows(s.Chance, s.CVInterval) == nil {
		return ""
	}
	main := func(scores Scores) string {
		row := scores.Rows(s.Chance, s.CVInterval)[0]
		return row.Format(row.Value)
	}
	return fmt.Sprintf("a mean %s of %s over %d deals of the folds (SD %s, from %s to %s)", s.Rows()[0].Name, main(r.Mean), r.Count, main(r.SD), main(r.Min), main(r.Max))
}
