package sigspace

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/figure"
)

func mapsIntro(maps map[string]Maps) string {
	var meanings []string
	for _, kind := range mapKinds {
		if _, ok := maps[kind.stem]; ok {
			meanings = append(meanings, kind.meaning)
		}
	}
	return strings.Join(meanings, " ")
}

// shownMaps returns the leading maps of each kind, as many as keep the page small.
func (r *Result) shownMaps() (shown []figure.Map) {
	const values, mostOfAKind = 3_000_000, 11
	each := max(1, min(mostOfAKind, values/(r.Space.Features*max(1, len(r.Maps)))))
	rows := r.distinctForms()
	for _, kind := range mapKinds {
		maps, count := r.Maps[kind.stem], 0
		for k, name := range maps.Names {
			if rows != nil && slices.Equal(maps.Names, r.Model.saved.ScoreNames) {
				name = rows[k]
			}
			if name != "" && count < each {
				shown, count = append(shown, kind.displayed(name, maps.Values.Row(k))), count+1
			}
		}
	}
	return shown
}

// displayed returns a map on a scale where its background is 0, which a report leaves blank.
func (kind mapKind) displayed(name string, values []float64) figure.Map {
	if !kind.pValues {
		return figure.Map{Group: kind.stem, Name: name, Values: values}
	}
	logs := make([]float64, len(values))
	for j, p := range values {
		logs[j] = math.Log10(1 / p)
	}
	return figure.Map{Group: "−log₁₀ p", Name: name, Values: logs}
}

// distinctForms names a network's hidden units, where one that coincides with an
// earlier one is named with it and has no name of its own. It is nil for other models.
func (r *Result) distinctForms() []string {
	if r.Summary.Learned == nil || r.Summary.Model != Network {
		return nil
	}
	weights := r.Maps["weights"]
	names := slices.Clone(weights.Names)
	for k := range names {
		for earlier := range k {
			a, b := weights.Values.Row(earlier), weights.Values.Row(k)
			if names[earlier] != "" && math.Abs(floats.Dot(a, b)) >= 0.999*floats.Norm(a, 2)*floats.Norm(b, 2) {
				if floats.Norm(b, 2) > 0 {
					names[earlier] += " = " + names[k]
				}
				names[k] = ""
				break
			}
		}
	}
	return names
}
