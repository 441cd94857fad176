package report

import (
	"cmp"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
)

// drawErrors lists the worst predictions and the most confused pairs of classes, of which a continuous target has none.
// Group is the column of the outcomes' groups if the page may show it, and else empty.
func drawErrors(page *figure.Page, suffix, group string, classes []string, outcomes []data.Outcome) {
	page.Add("Errors"+suffix, "", worstFigure(group, classes, outcomes), confusedPairsFigure(classes, outcomes))
}

func worstFigure(group string, classes []string, outcomes []data.Outcome) figure.Figure {
	rows, isClass := slices.Clone(outcomes), classes != nil
	table := figure.Table{PerPage: 10, Columns: []column{
		figure.RankColumn(),
		textColumn("Sample", func(i int) string { return rows[i].ID }),
		valueColumn("Observed", isClass, func(i int) data.Value { return rows[i].Observed }),
		valueColumn("Predicted", isClass, func(i int) data.Value { return rows[i].Predicted }),
	}}
	caption := "Every scored sample, the largest error first."
	if isClass {
		caption = "Every scored sample: the misclassified first, and then by the probability that the model gave to the observed class."
		right := func(o data.Outcome) int { return map[bool]int{true: 1}[o.Observed.Class == o.Predicted.Class] }
		probability := func(o data.Outcome, of data.Value) float64 { return o.Probabilities[slices.Index(classes, of.Class)] }
		slices.SortStableFunc(rows, func(a, b data.Outcome) int {
			return cmp.Or(right(a)-right(b), cmp.Compare(probability(a, a.Observed), probability(b, b.Observed)))
		})
		if slices.ContainsFunc(rows, func(o data.Outcome) bool { return probability(o, o.Predicted) < slices.Max(o.Probabilities) }) {
			caption += " The predicted class is not always the most probable one, because the model decides as if the classes were equally common."
		}
		table.MarkedAs, table.Columns[1].Marks = "misclassified", func(i int) bool { return right(rows[i]) == 0 }
		table.Columns = append(table.Columns,
			column{Name: "Probability of observed", Number: func(i int) float64 { return probability(rows[i], rows[i].Observed) }, Rising: true},
			numberColumn("Probability of predicted", func(i int) float64 { return probability(rows[i], rows[i].Predicted) }))
	} else {
		residual := func(o data.Outcome) float64 { return o.Observed.Number - o.Predicted.Number }
		slices.SortStableFunc(rows, func(a, b data.Outcome) int { return cmp.Compare(math.Abs(residual(b)), math.Abs(residual(a))) })
		table.Columns = append(table.Columns, numberColumn("Observed less predicted", func(i int) float64 { return residual(rows[i]) }))
	}
	if group != "" {
		table.Columns = append(table.Columns, textColumn(group, func(i int) string { return rows[i].Group }))
	}
	table.Rows = min(len(rows), figure.RowsThatFit(len(table.Columns)))
	if table.Rows < len(rows) {
		caption = someOf(table.Rows, len(rows), "sample", "the worst first", predictionsFile)
	}
	return figure.NewFigure("Worst predictions", caption, table).Widened()
}

// confusedPairsFigure is empty for two classes, where the confusion matrix says it all.
func confusedPairsFigure(classes []string, outcomes []data.Outcome) figure.Figure {
	type pair struct{ a, b int }
	var pairs []pair
	if len(classes) < 3 {
		return figure.Figure{}
	}
	counts, samples := confusion(classes, outcomes), make([]int, len(classes))
	for a := range classes {
		for b, count := range counts[a] {
			if samples[a] += count; a < b && count+counts[b][a] > 0 {
				pairs = append(pairs, pair{a, b})
			}
		}
	}
	if pairs == nil {
		return figure.Figure{}
	}
	both := func(p pair) int { return counts[p.a][p.b] + counts[p.b][p.a] }
	percent := func(p pair) float64 { return 100 * float64(both(p)) / float64(samples[p.a]+samples[p.b]) }
	slices.SortStableFunc(pairs, func(p, q pair) int { return cmp.Or(both(q)-both(p), cmp.Compare(percent(q), percent(p))) })
	return figure.NewFigure("Most confused pairs", "Every pair of classes of which one was taken for the other.", figure.Table{Rows: len(pairs), PerPage: 10, Columns: []column{
		textColumn("Class A", func(i int) string { return classes[pairs[i].a] }),
		textColumn("Class B", func(i int) string { return classes[pairs[i].b] }),
		countColumn("Confused", func(i int) int { return both(pairs[i]) }),
		countColumn("A predicted as B", func(i int) int { return counts[pairs[i].a][pairs[i].b] }),
		countColumn("B predicted as A", func(i int) int { return counts[pairs[i].b][pairs[i].a] }),
		formatted("%.1f", numberColumn("% of their samples", func(i int) float64 { return percent(pairs[i]) })),
	}}).Widened()
}
