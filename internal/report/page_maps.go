package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"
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
	count := len(slices.DeleteFunc(slices.Clone(r.CorrectedP("")), func(p float64) bool { return p > figure.Level }))
	if count == 0 {
		return fmt.Sprintf("Nothing is significant: no feature has a corrected p of at most %g.", figure.Level)
	}
	return fmt.Sprintf("A corrected p of at most %g is reached by %s of %s.", figure.Level, humanize.Comma(int64(count)), words.Count(r.Space.Features, "feature"))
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

// signs says what the negative and the positive values of a map stand for.
func (r result) signs(each string, slope bool, name string) (negative, positive string) {
	classes := r.Summary.Classes
	if r.Summary.Analysis == string(request.PCA) { // whose pattern is applied as weights, and points away from the reference
		if slope = false; each == "class" && classes[1] == r.Summary.Reference {
			classes = []string{classes[1], classes[0]}
		}
	}
	class := func(name string) string {
		if _, err := strconv.ParseFloat(name, 64); err == nil { // which would say nothing by itself
			return r.Summary.Target + " " + name
		}
		return name
	}
	switch {
	case each == "class" && len(classes) == 2 && slope:
		return "higher in " + class(classes[0]), "higher in " + class(classes[1])
	case each == "class" && len(classes) == 2:
		return "favours " + class(classes[0]), "favours " + class(classes[1])
	case each == "class" && slope:
		return "lower in " + class(name), "higher in " + class(name)
	case each == "class":
		return "favours other classes", "favours " + class(name)
	case each == "hidden unit":
		return r.unitSigns(slope, name)
	case slope:
		return "falls with " + name, "rises with " + name
	case each == "target":
		return "predicts lower " + name, "predicts higher " + name
	}
	return "lowers " + name, "raises " + name
}

// unitSigns follows a hidden unit through to the output, where there is only one.
func (r result) unitSigns(slope bool, name string) (negative, positive string) {
	unit, s := slices.Index(r.Model.ScoreNames, strings.Split(name, sameUnit)[0]), &r.Summary
	negative, positive = r.signs("", slope, r.Model.ScoreNames[unit])
	if s.Targets != nil || len(s.Classes) > 2 {
		return negative, positive
	}
	out := r.Model.Main.Head.Weights.Col(unit)
	down, up := r.signs("target", false, s.Target)
	if s.Classes != nil {
		down, up = r.signs("class", false, "")
		out[0] = out[1] - out[0]
	}
	if out[0] < 0 {
		up = down
	}
	return negative, positive + ", which " + up
}

// sameUnit joins the names of hidden units that coincide.
const sameUnit = " = "

// distinctUnits names a network's hidden units, where one that coincides with an
// earlier one is named with it and has no name of its own.
func (r result) distinctUnits() []string {
	weights := r.Maps["weights"]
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
