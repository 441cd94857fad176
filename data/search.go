package data

import (
	"fmt"
	"strings"

	"example.org/sigspace/internal/words"
)

// Search describes a searchlight, or the regions of an atlas, as a whole.
type Search struct {
	Score  string  `json:"score"` // "balanced accuracy" or "R²"
	Chance float64 `json:"chance"`
	// Thing is what was scored, in the singular: a sphere, disc, window or region.
	Thing  string  `json:"thing"`
	Radius float64 `json:"radius,omitempty"`
	Unit   string  `json:"unit,omitempty"` // of the radius
	Count  int     `json:"count"`
	// The features in the smallest and in the largest.
	FewestFeatures int `json:"fewest_features"`
	MostFeatures   int `json:"most_features"`
	// SecondTest is one that the p-values passed beside the permutations, if any, and SecondUnit the column of its units.
	SecondTest string `json:"second_test,omitempty"`
	SecondUnit string `json:"second_unit,omitempty"`
	// Significant counts those with a corrected p of at most 0.05. It is nil without permutations.
	Significant *int    `json:"significant"`
	Leading     []Place `json:"leading"` // a few peaks or regions, the significant ones first
}

// InWords says what was scored, as in "55,441 spheres of radius 9 mm".
func (s Search) InWords() string {
	if s.Radius == 0 {
		return words.Count(s.Count, s.Thing)
	}
	unit := s.Unit
	if s.Radius == 1 && (unit == "pixels" || unit == "features") {
		unit = strings.TrimSuffix(unit, "s")
	}
	return fmt.Sprintf("%s of radius %g %s", words.Count(s.Count, s.Thing), s.Radius, unit)
}

// Sizes says how many features each has.
func (s Search) Sizes() string {
	if s.FewestFeatures == s.MostFeatures {
		return words.Count(s.MostFeatures, "feature")
	}
	return words.Number(s.FewestFeatures) + " to " + words.Count(s.MostFeatures, "feature")
}

// Place is a region, or a peak of a searchlight, with its held-out score.
type Place struct {
	Region   string      `json:"region,omitempty"`
	Centre   string      `json:"centre,omitempty"`   // of a peak, as its feature is named
	Position *[3]float64 `json:"position,omitempty"` // of a peak in a brain image, in millimetres
	Features int         `json:"features"`
	// Score is honest for a place that was named beforehand. That of the best of many is optimistic.
	Score float64  `json:"score"`
	P     *float64 `json:"p_corrected"` // over all places; nil without permutations
}

// Where says where the place is.
func (p Place) Where() string {
	where := p.Centre
	if at := p.Position; at != nil {
		where = fmt.Sprintf("(%.4g, %.4g, %.4g) mm", at[0], at[1], at[2])
	}
	if where != "" && p.Region != "" {
		where += " in "
	}
	return where + p.Region
}
