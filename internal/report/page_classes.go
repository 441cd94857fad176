package report

import (
	"cmp"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/words"
)

// confusion counts the samples by their observed and their predicted class.
func confusion(classes []string, outcomes []data.Outcome) [][]int {
	counts, index := make([][]int, len(classes)), map[string]int{}
	for k, class := range classes {
		counts[k], index[class] = make([]int, len(classes)), k
	}
	for _, o := range outcomes {
		counts[index[o.Observed.Class]][index[o.Predicted.Class]]++
	}
	return counts
}

func confusionFigure(classes []string, outcomes []data.Outcome) figure.Figure {
	drawn := figure.NewFigure("Confusion matrix", "Held-out samples. The numbers are counts, and the shade is their share of the observed class.",
		figure.Heatmap{Target: outcomes[0].Target, Classes: classes, Counts: confusion(classes, outcomes)})
	if drawn.Wide = len(classes) > figure.FewClasses; len(classes) > figure.MostNamed {
		drawn.Caption += fmt.Sprintf(" All %d classes are drawn, but there is no room to name each.", len(classes))
	}
	return drawn
}

func (r result) rocFigure() figure.Figure {
	caption := words.If(r.Summary.Folds == 1, "A class against the rest, in the test samples.",
		"A class against the rest, from the held-out outputs of all folds together. The AUC above compares samples only within a fold.")
	return rocFigure(caption, r.Summary.Target, r.Summary.Classes, r.Validation.HeldOut.Probabilities(), r.HeldOut)
}

// rocFigure has one curve for two classes. Too many for the colours are pooled, and have a panel each.
func rocFigure(caption, target string, classes []string, probabilities *data.Matrix, outcomes []data.Outcome) figure.Figure {
	const mostPanels = 200
	curve := func(name string, colour int, pooled ...int) figure.Series {
		var calls []call
		for _, k := range pooled {
			for i, o := range outcomes {
				calls = append(calls, call{probabilities.At(i, k), o.Observed.Class == classes[k]})
			}
		}
		x, y := roc(calls)
		return figure.Curve(name, figure.Colour(colour), x, y)
	}
	chart := func(curves ...figure.Series) figure.Chart {
		return figure.Chart{
			X: figure.Axis{Label: "False positive rate"}, Y: figure.Axis{Label: "True positive rate"}, Legend: target,
			Series: append([]figure.Series{{Mark: figure.Dashes, Colour: figure.Grey, X: []float64{0, 1}, Y: []float64{0, 1}}}, curves...),
		}
	}
	if k := targets.Positive(classes); len(classes) == 2 {
		return figure.NewFigure("ROC curve", caption, chart(curve(classes[k], 0, k)))
	} else if len(classes) <= figure.Colours {
		var curves []figure.Series
		for k, class := range classes {
			curves = append(curves, curve(class, k, k))
		}
		return figure.NewFigure("ROC curve", caption, chart(curves...))
	}
	drawn := figure.Figure{Title: "ROC curve", Chooser: "Class", Caption: caption + someOf(mostPanels, len(classes), "curve", "those of the first classes", predictionsFile),
		Panels: []figure.Panel{{Name: "all, pooled", Body: chart(curve("all classes, pooled", 0, data.Indices(len(classes))...))}}}
	for k, class := range classes[:min(mostPanels, len(classes))] {
		drawn.Panels = append(drawn.Panels, figure.Panel{Name: class, Body: chart(curve(class, 0, k))})
	}
	return drawn
}

// call is the probability given to a class, and whether the sample is of it.
type call struct {
	probability float64
	right       bool
}

func roc(calls []call) (falseRate, trueRate []float64) {
	slices.SortFunc(calls, func(a, b call) int { return cmp.Compare(b.probability, a.probability) })
	falseRate, trueRate = []float64{0}, []float64{0}
	wrong, right := 0.0, 0.0
	for i, c := range calls {
		if c.right {
			right++
		} else {
			wrong++
		}
		if i < len(calls)-1 && calls[i+1].probability == c.probability {
			continue
		}
		if n := len(falseRate); n > 1 && (falseRate[n-2] == wrong || trueRate[n-2] == right) { // the last point is no corner
			falseRate, trueRate = falseRate[:n-1], trueRate[:n-1]
		}
		falseRate, trueRate = append(falseRate, wrong), append(trueRate, right)
	}
	for i := range falseRate {
		falseRate[i], trueRate[i] = falseRate[i]/wrong, trueRate[i]/right
	}
	return falseRate, trueRate
}
