package report

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/figure"
)

// mapKinds describes the maps in the files of each stem, in the order in which a page shows them.
var mapKinds = []struct{ stem, meaning string }{
	{"weights", "Weights are what the model multiplies by; a large one may only cancel noise."},
	{"components", "Components have length 1."},
	{"basis", "The basis spans the relevant directions."},
	{"pattern", "The pattern is how each feature varies with the model's output."},
	{"loadings", "Loadings are how each feature varies with a component's scores."},
	{"sensitivity", "Sensitivity is the typical size of the output's gradient."},
	{"stability", "Stability is the share of the outer folds that chose a feature; their samples overlap, so it is no p-value."},
	{"vip", "VIP scores above 1 matter more than the average."},
	{"reproducibility", "Reproducibility is a Z score of how two halves of the samples agree."},
	{"p_corrected", "Corrected p-values are shown as −log₁₀ p, so 1.3 is 0.05; what was not tested has p = 1."},
}

func mapsIntro(maps map[string]data.Maps) string {
	var meanings []string
	for _, kind := range mapKinds {
		if _, ok := maps[kind.stem]; ok {
			meanings = append(meanings, kind.meaning)
		}
	}
	return strings.Join(meanings, " ")
}

// shownMaps returns the leading maps of each kind, as many as keep the page small.
func (r result) shownMaps() (shown []figure.Map) {
	const values, mostOfAKind = 3_000_000, 11
	each := max(1, min(mostOfAKind, values/(r.Space.Features*max(1, len(r.Maps)))))
	rows, regions := r.distinctUnits(), r.Atlas.Names(r.Space.Features)
	for _, kind := range mapKinds {
		maps, count := r.Maps[kind.stem], 0
		for k, name := range maps.Names {
			if rows != nil && slices.Equal(maps.Names, r.Model.ScoreNames) {
				name = rows[k]
			}
			if name != "" && count < each {
				m := displayed(kind.stem, name, maps.Values.Row(k))
				m.Regions = regions
				shown, count = append(shown, m), count+1
			}
		}
	}
	return shown
}

// displayed returns a map on a scale where its background is 0, which a report leaves blank.
func displayed(stem, name string, values []float64) figure.Map {
	if stem != analysis.FeatureP {
		return figure.Map{Group: stem, Name: name, Values: values}
	}
	logs := make([]float64, len(values))
	for j, p := range values {
		logs[j] = math.Log10(1 / p)
	}
	return figure.Map{Group: "−log₁₀ p", Name: name, Values: logs}
}

// distinctUnits names a network's hidden units, where one that coincides with an
// earlier one is named with it and has no name of its own. It is nil for other models.
func (r result) distinctUnits() []string {
	if r.Model.Main.Head.HiddenBias == nil {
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
