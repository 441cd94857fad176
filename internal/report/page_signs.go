package report

import (
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/internal/request"
)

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
