package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/explain"
	"example.org/sigspace/internal/figure"
)

// mapKind describes the maps in the files of a stem.
type mapKind struct {
	stem    string
	title   string // if it is not the stem
	scale   figure.Scale
	meaning string
}

// mapKinds are in the order in which a page shows them.
var mapKinds = []mapKind{
	{stem: explain.Weights, meaning: "Weights are what the model multiplies by; a large one may only cancel noise."},
	{stem: "components", meaning: "Components have length 1."},
	{stem: "basis", meaning: "The basis spans the relevant directions."},
	{stem: explain.Pattern, meaning: "The pattern is how each feature varies with the model's output."},
	{stem: explain.Loadings, meaning: "Loadings are how each feature varies with a component's scores."},
	{stem: explain.Sensitivity, scale: figure.Rising, meaning: "Sensitivity is the typical size of the output's gradient."},
	{stem: explain.Stability, scale: figure.Rising, meaning: "Stability is the share of the outer folds that chose a feature; their samples overlap, so it is no p-value."},
	{stem: explain.Importance, title: "VIP", scale: figure.Rising, meaning: "VIP scores above 1 matter more than the average."},
	{stem: explain.Reproducibility, meaning: "Reproducibility is a Z score of how two halves of the samples agree."},
	{stem: analysis.FeatureP, title: "corrected p", scale: figure.PValues, meaning: "A corrected p-value has no sign, and what was not tested has p = 1."},
}

func (r result) kindOf(stem string) figure.Kind {
	known := mapKinds[slices.IndexFunc(mapKinds, func(k mapKind) bool { return k.stem == stem })]
	return figure.Kind{Title: cmp.Or(known.title, stem), Stem: stem, Scale: known.scale}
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
				m := figure.Map{Kind: r.kindOf(kind.stem), Name: name, Values: maps.Values.Row(k), Regions: regions}
				if kind.stem == explain.Pattern {
					m.P = r.CorrectedP(maps.Names[k])
				}
				shown, count = append(shown, m), count+1
			}
		}
	}
	return shown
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
