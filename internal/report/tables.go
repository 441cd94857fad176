package report

import (
	"cmp"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/explain"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/predict"
)

// WritePredictions writes a model's predictions as CSV.
func WritePredictions(w io.Writer, m *modelfile.Model, p []data.Prediction) error {
	return writeColumns(w, len(p), predictionColumns(m, p))
}

func predictionColumns(m *modelfile.Model, p []data.Prediction) []column {
	columns := []column{textColumn("id", func(i int) string { return p[i].ID })}
	if m.Targets != nil {
		columns = append(columns, valueColumn("predicted", m.Task == data.Classify, func(i int) data.Value { return p[i].Value }))
	}
	if m.Task == data.Regress {
		columns = append(columns, numberColumn("lower", func(i int) float64 { return p[i].Lower }), numberColumn("upper", func(i int) float64 { return p[i].Upper }))
	}
	for k, class := range m.Classes {
		columns = append(columns, numberColumn("p_"+class, func(i int) float64 { return p[i].Probabilities[k] }))
	}
	for k, name := range m.ScoreNames[:m.Coordinates] {
		columns = append(columns, numberColumn(name, func(i int) float64 { return p[i].Coordinates[k] }))
	}
	if len(p) > 0 && p[0].Novelty != nil {
		columns = append(columns,
			numberColumn("distance", func(i int) float64 { return p[i].Novelty.Distance }),
			numberColumn("elevation", func(i int) float64 { return p[i].Novelty.Elevation }),
			numberColumn("novelty_p", func(i int) float64 { return p[i].Novelty.P }),
			textColumn("novel", func(i int) string {
				if math.IsNaN(p[i].Novelty.P) {
					return ""
				}
				return strconv.FormatBool(p[i].Novelty.Novel)
			}))
	}
	columns = append(columns, countColumn("missing", func(i int) int { return p[i].Missing }))
	if len(m.Targets) > 1 {
		columns = append(columns, textColumn("target", func(i int) string { return p[i].Target }))
	}
	if slices.ContainsFunc(p, func(p data.Prediction) bool { return p.Unseen != nil }) {
		columns = append(columns, textColumn("unseen", func(i int) string { return predict.UnseenColumns(p[i]) }))
	}
	if slices.ContainsFunc(p, isFlagged) {
		columns = append(columns, textColumn("flag", func(i int) string { return p[i].Flag }))
	}
	return columns
}

func writeOutcomes(w io.Writer, o []data.Outcome, classNames []string) error {
	classes := classNames != nil
	columns := []column{
		textColumn("id", func(i int) string { return o[i].ID }),
		valueColumn("observed", classes, func(i int) data.Value { return o[i].Observed }),
		valueColumn("predicted", classes, func(i int) data.Value { return o[i].Predicted }),
	}
	if o[0].Fold != "" {
		columns = append(columns, textColumn("fold", func(i int) string { return o[i].Fold }))
	}
	if o[0].Target != o[len(o)-1].Target {
		columns = append(columns, textColumn("target", func(i int) string { return o[i].Target }))
	}
	for k := range o[0].Probabilities {
		columns = append(columns, numberColumn("p_"+classNames[k], func(i int) float64 { return o[i].Probabilities[k] }))
	}
	if o[0].Group != "" {
		columns = append(columns, textColumn("group", func(i int) string { return o[i].Group }))
	}
	return writeColumns(w, len(o), columns)
}

func (r result) writeCoordinates(w io.Writer) error {
	columns := []column{textColumn("id", func(i int) string { return r.IDs[i] })}
	for _, c := range r.Coordinates {
		columns = append(columns, numberColumn(c.Name, func(i int) float64 { return c.Values[i] }))
	}
	return writeColumns(w, len(r.IDs), columns)
}

// leadingMaps returns the maps that rank features: sensitivity if a model is not
// linear, and else its weights or directions.
func (r result) leadingMaps() *data.Matrix {
	return cmp.Or(r.Maps[explain.Sensitivity].Values, r.Maps[explain.Weights].Values, r.Maps["components"].Values, r.Maps["basis"].Values)
}

// writeRanking writes the leading and the significant ones of some named features, with their value in every map.
func (r result) writeRanking(w io.Writer, features data.Span, names []string) error {
	leading, p := r.leadingMaps(), r.Maps[analysis.FeatureP]
	order, ranks := geometry.Ranking(leading.View(0, leading.Rows, features.Lo, features.Hi), 1000, func(j int) bool {
		for k := range p.Names {
			if p.Values.At(k, features.Lo+j) <= figure.Level {
				return true
			}
		}
		return false
	})
	columns := []column{
		numberColumn("rank", func(i int) float64 { return ranks[i] }),
		textColumn("feature", func(i int) string { return names[order[i]] }),
	}
	for _, stem := range slices.Backward(slices.Sorted(maps.Keys(r.Maps))) {
		m := r.Maps[stem]
		for k, name := range m.Names {
			if name = stem + "_" + name; len(m.Names) == 1 {
				name = stem
			}
			columns = append(columns, numberColumn(name, func(i int) float64 { return m.Values.At(k, features.Lo+order[i]) }))
		}
	}
	return writeColumns(w, len(order), columns)
}

// writeSelected writes the features that a sparse model keeps, by their share in its outputs' variance.
// With several outputs a feature has a row for each in which it has a weight.
func (r result) writeSelected(w io.Writer) error {
	weights, pattern, stability := r.Maps[explain.Weights], r.Maps[explain.Pattern].Values, r.Maps[explain.Stability].Values
	type entry struct{ output, feature int }
	var kept []entry
	for k := range weights.Values.Rows {
		for j, weight := range weights.Values.Row(k) {
			if weight != 0 {
				kept = append(kept, entry{k, j})
			}
		}
	}
	share := func(e entry) float64 {
		return math.Abs(weights.Values.At(e.output, e.feature) * pattern.At(e.output, e.feature))
	}
	slices.SortStableFunc(kept, func(a, b entry) int { return cmp.Or(a.output-b.output, cmp.Compare(share(b), share(a))) })
	columns := []column{
		textColumn("feature", func(i int) string { return geometry.Of(r.Space).Label(kept[i].feature) }),
		numberColumn("weight", func(i int) float64 { return weights.Values.At(kept[i].output, kept[i].feature) }),
		numberColumn("stability", func(i int) float64 { return stability.At(0, kept[i].feature) }),
	}
	if len(weights.Names) > 1 {
		columns = append(columns, textColumn("output", func(i int) string { return weights.Names[kept[i].output] }))
	}
	return writeColumns(w, len(kept), columns)
}
