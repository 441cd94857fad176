package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/explain"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/words"
)

// mapKind describes the maps in the files of a stem.
type mapKind struct {
	stem      string
	title     string // if it is not the stem
	each      string // what there is a map for, if not for each of the model's outputs
	scale     figure.Scale
	threshold float64 // if one is customary
	slope     bool    // its sign says how a feature varies, and not what it does to an output
	meaning   string
}

// mapKinds are in the order in which a page shows them.
var mapKinds = []mapKind{
	{stem: explain.Weights, meaning: "Weights are what the model multiplies by; a large one may only cancel noise."},
	{stem: "components", each: "component", meaning: "Components have length 1."},
	{stem: "basis", each: "direction", meaning: "The basis spans the relevant directions."},
	{stem: explain.Pattern, slope: true, meaning: "The pattern is how each feature varies with the model's output."},
	{stem: explain.Loadings, each: "component", slope: true, meaning: "Loadings are how each feature varies with a component's scores."},
	{stem: explain.Sensitivity, scale: figure.Rising, meaning: "Sensitivity is the typical size of the output's gradient."},
	{stem: explain.Stability, scale: figure.Rising, meaning: "Stability is the share of the outer folds that chose a feature; their samples overlap, so it is no p-value."},
	{stem: explain.Importance, title: "VIP", each: "target", scale: figure.Rising, threshold: 1, meaning: "VIP scores above 1 matter more than the average."},
	{stem: explain.Reproducibility, meaning: "Reproducibility is a Z score of how two halves of the samples agree."},
	{stem: analysis.FeatureP, title: "corrected p", scale: figure.PValues, meaning: "A corrected p-value has no sign, and what was not tested has p = 1."},
}

// mapsThatFit is the number of maps that keep a page small.
func mapsThatFit(space *data.Space) int {
	if geometry.Of(space).InRow() {
		return math.MaxInt // a table rather leaves out its weakest features
	}
	return 2_250_000 / figure.Cells(space)
}

func (r result) drawMaps(page *figure.Page) {
	if maps, cuts := r.shownMaps(); maps != nil {
		page.Add("Maps", strings.Join(append(r.mapsIntro(), cuts...), " "), geometry.Of(r.Space).Figures(r.Underlay, maps, r.leadingMaps())...)
	}
}

// mapsIntro says what is significant, and what the maps mean.
func (r result) mapsIntro() (sentences []string) {
	if r.Summary.Analysis == string(request.Fit) {
		sentences = append(sentences, r.significantFeatures())
	}
	for _, kind := range mapKinds {
		if kind.stem == explain.Pattern && r.Summary.Analysis == string(request.PCA) {
			kind.meaning = "The pattern is the combination of components whose expression predicts the target."
		}
		if kind.stem == explain.Stability && r.Summary.Folds == 1 {
			kind.meaning = "With a single split, stability is only 1 or 0: whether the model that was scored chose the feature. It takes cross-validation to show how stable the choice is."
		}
		if kind.stem == explain.Weights && r.Summary.Standardised != nil && *r.Summary.Standardised {
			kind.meaning += " A feature that hardly varies can have a large weight and do little, so " + selectedFile + " ranks the selected features by their share of the output."
		}
		if _, ok := r.Maps[kind.stem]; ok {
			sentences = append(sentences, kind.meaning)
		}
	}
	return sentences
}

func (r result) mapFileNames(stem string) string {
	var names []string
	for _, file := range geometry.Of(r.Space).MapFiles() {
		names = append(names, stem+file.Extension)
	}
	return strings.Join(names, " and ")
}

func (r result) significantFeatures() string {
	if r.Maps[analysis.FeatureP].Values == nil {
		return "The features were not tested one by one, which --map-p does."
	}
	count := r.Summary.MapTest.Significant
	if count == 0 {
		return fmt.Sprintf("Nothing is significant: no feature has a corrected p of at most %g.", figure.Level)
	}
	inAny := words.If(len(r.Maps[analysis.FeatureP].Names) > 1, ", for at least one "+words.If(r.Summary.Classes != nil, "class", "target"), "")
	return fmt.Sprintf("A corrected p of at most %g is reached by %s of %s%s.", figure.Level, words.Number(count), words.Count(r.Space.Features, "feature"), inAny)
}

// shownMaps returns all maps, or as many of each kind as fit, with a sentence on each kind that is cut.
func (r result) shownMaps() (shown []figure.Map, cuts []string) {
	const mostOfAKind = 100
	room := func(each int) (needed int) {
		for stem, maps := range r.Maps {
			if stem != analysis.FeatureP { // which take next to none
				needed += min(each, len(maps.Names))
			}
		}
		return needed
	}
	each := mostOfAKind
	for each > 1 && room(each) > mapsThatFit(r.Space) {
		each--
	}
	regions, units := r.Atlas.Names(r.Space.Features), sync.OnceValue(r.distinctUnits)
	for _, known := range mapKinds {
		maps, kind := r.Maps[known.stem], []figure.Map(nil)
		for k, name := range maps.Names {
			m := figure.Map{Kind: r.kindOf(known.stem), Name: name, Values: maps.Values.Row(k), Regions: regions}
			if known.stem == explain.Pattern {
				m.P = r.CorrectedP(name)
			}
			if r.ofHiddenUnits(known.stem) {
				m.Name = units()[k]
			}
			if m.Name != "" {
				kind = append(kind, m)
			}
		}
		if shown = append(shown, kind[:min(each, len(kind))]...); len(kind) > each {
			cuts = append(cuts, fmt.Sprintf("To stay small, this page has the first %d of %d maps of %s; all are in %s.", each, len(kind), kind[0].Title, r.mapFileNames(known.stem)))
		}
	}
	return shown, cuts
}

func (r result) ofHiddenUnits(stem string) bool {
	return r.Model != nil && r.Model.Main.Head.HiddenBias != nil && slices.Equal(r.Maps[stem].Names, r.Model.ScoreNames)
}

func (r result) kindOf(stem string) figure.Kind {
	known := mapKinds[slices.IndexFunc(mapKinds, func(k mapKind) bool { return k.stem == stem })]
	kind := figure.Kind{Title: cmp.Or(known.title, stem), Stem: stem, Each: known.each, Scale: known.scale, Threshold: known.threshold}
	switch {
	case kind.Each != "":
	case r.ofHiddenUnits(stem):
		kind.Each = "hidden unit"
	case r.Summary.Classes != nil:
		kind.Each = "class"
	default:
		kind.Each, kind.OwnUnits = "target", r.Summary.Targets != nil && (stem == explain.Weights || stem == explain.Pattern)
	}
	if kind.Scale == figure.Signed {
		kind.Signs = func(name string) (string, string) { return r.signs(kind.Each, known.slope, name) }
	}
	return kind
}

// sameUnit joins the names of hidden units that coincide.
const sameUnit = " = "

// distinctUnits names a network's hidden units, where one that coincides with an
// earlier one is named with it and has no name of its own.
func (r result) distinctUnits() []string {
	weights := r.Maps[explain.Weights]
	names := slices.Clone(weights.Names)
	for k := range names {
		for earlier := range k {
			a, b := weights.Values.Row(earlier), weights.Values.Row(k)
			if names[earlier] != "" && math.Abs(floats.Dot(a, b)) >= 0.999*floats.Norm(a, 2)*floats.Norm(b, 2) {
				if floats.Norm(b, 2) > 0 {
					names[earlier] += sameUnit + names[k]
				}
				names[k] = ""
				break
			}
		}
	}
	return names
}
