package figure

import (
	"math"
	"slices"

	"example.org/sigspace/data"
)

// Level is the corrected p at which a page first calls a feature significant.
const Level = 0.05

// Map is a named value for each feature, as the result's file has it. NaN is no value.
type Map struct {
	Kind
	Name   string // such as a class
	Values []float64
	// P, if not nil, has the corrected p-values of the features' tests.
	P []float64
	// Regions, if not nil, names each feature's region, as [data.Atlas.Names] does. The maps of one figure share it.
	Regions []string
	// Peaks, if not nil, are the features to list, the strongest first.
	Peaks []int
}

// Kind is what some maps hold. They share a colour scale and a threshold.
type Kind struct {
	Title string // such as "pattern", which tells kinds apart
	Stem  string // of the result's files that hold these maps, if any do
	Each  string // what there is a map for, such as "class"
	Scale Scale
	// Floor is where a rising scale starts, and FloorName what that is, such as "chance".
	Floor     float64
	FloorName string
	// Threshold, if not 0, is the one with which a figure opens.
	Threshold float64
	// Signs, which only a signed scale may have, says what negative and positive values mean in the map of some name.
	Signs func(name string) (negative, positive string)
	// OwnUnits is set if each map has other units, and so cannot share a scale.
	OwnUnits bool
	// OwnPlaces is set if the maps are not compared place by place, so that each is shown at its own peak.
	OwnPlaces bool
	// ByRegion is set if all features of a region have its value, so that there are no peaks.
	ByRegion bool

	reach reach // once [ShareScales] has found it
}

// reach is the strength of the peak in the weakest, the median and the strongest map of a kind, among those that have a finding.
type reach struct{ weakest, median, strongest float64 }

// Scale says which values are strong.
type Scale int

// The scales.
const (
	Signed  Scale = iota // those far from 0, on either side
	Rising               // those far above the floor
	PValues              // those near 0
)

// Label names a map among those of all kinds.
func (m Map) Label() string {
	if m.Name == "" || m.Name == m.Title {
		return m.Title
	}
	return m.Title + ": " + m.Name
}

// Strength is 0 for a value that is no finding, and grows along the scale. That of a p-value is −log₁₀ p.
func (k Kind) Strength(value float64) float64 {
	switch {
	case !data.Finite(value):
		return 0
	case k.Scale == Rising:
		return max(0, value-k.Floor)
	case k.Scale == PValues:
		return math.Log10(1 / value)
	}
	return math.Abs(value)
}

// Plotted returns the values for an axis on which findings stand out, and that axis's label.
func (m Map) Plotted() (values []float64, label string) {
	if m.Scale != PValues {
		return m.Values, m.Title
	}
	values = make([]float64, len(m.Values))
	for j, p := range m.Values {
		values[j] = m.Strength(p)
	}
	return values, "−log₁₀ " + m.Title
}

// Pick returns the map of some features, in the given order, without its peaks.
func (m Map) Pick(features []int) Map {
	m.Values, m.P, m.Regions, m.Peaks = data.Pick(m.Values, features), data.Pick(m.P, features), data.Pick(m.Regions, features), nil
	return m
}

// ByKind splits maps into the runs of one kind.
func ByKind(maps []Map) (kinds [][]Map) {
	for i, m := range maps {
		if i == 0 || m.Title != maps[i-1].Title {
			kinds = append(kinds, nil)
		}
		kinds[len(kinds)-1] = append(kinds[len(kinds)-1], m)
	}
	return kinds
}

// RegionsOf returns the name of each feature's region in some maps, or nil if no feature has one.
func RegionsOf(maps []Map) []string {
	if len(maps) == 0 || !slices.ContainsFunc(maps[0].Regions, func(name string) bool { return name != "" }) {
		return nil
	}
	return maps[0].Regions
}
