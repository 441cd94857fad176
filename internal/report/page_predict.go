package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/predict"
	"example.org/sigspace/internal/store"
	"example.org/sigspace/internal/version"
	"example.org/sigspace/internal/words"
)

// SavePredictions writes the page about new samples. It shows parts of them, so its
// owner alone may read it.
func SavePredictions(ctx context.Context, job *predict.Job, predictions []data.Prediction, path string, options Options) error {
	m := job.Model
	samples := predictions[:len(predictions)/max(1, len(m.Targets))]
	page := &figure.Page{
		Title: "Predictions for " + words.Count(len(samples), "new sample"), Subtitle: "sigspace " + version.String(), Command: options.Command,
		Verdict: "The alarm was not used, so nothing says whether these samples are like the training ones.", Doubtful: true,
		Facts:   []figure.Fact{{Label: "New samples", Value: fmt.Sprint(len(samples))}},
		Methods: predictionMethods(job, samples),
	}
	if m.Evidence != "" {
		page.Notes = []string{m.Evidence}
	}
	page.Notes = append(page.Notes, job.Raw.Omissions...)
	page.Add("Predictions", "", predictionTable(m, predictions))
	if len(where(samples, isFlagged)) == len(samples) {
		page.Verdict = "No new sample could be predicted."
	} else if slices.ContainsFunc(samples, isJudged) {
		if err := drawAlarm(ctx, page, job, samples); err != nil {
			return err
		}
	}
	if notes := predict.FlagNotes(predictions); notes != nil {
		page.Doubtful, page.Worries = true, append(notes, page.Worries...)
	}
	return store.PublishFile(ctx, path, options.Force, 0o600, page.Write)
}

func predictionTable(m *modelfile.Model, predictions []data.Prediction) figure.Figure {
	isSuspect := func(p data.Prediction) bool { return isFlagged(p) || p.Novelty != nil && p.Novelty.Novel }
	rows := slices.Concat(where(predictions, isSuspect), slices.DeleteFunc(slices.Clone(predictions), isSuspect))
	table := figure.Table{Columns: predictionColumns(m, rows), MarkedAs: "alarmed or flagged"}
	table.Rows = min(len(rows), figure.RowsThatFit(len(table.Columns)))
	table.Columns[0].Marks = func(i int) bool { return isSuspect(rows[i]) }
	caption := "Those that alarmed or are flagged come first." + someOf(table.Rows, len(rows), "row", "in that order", "the CSV that predict writes")
	if slices.ContainsFunc(rows, isJudged) {
		caption += " Distance and elevation are the length and the angle, in degrees, by which a sample leaves the space of the training samples. " +
			"The column novelty_p is the share of those that are at least as strange."
	}
	return figure.NewFigure("Samples", caption, table).Widened()
}

func drawAlarm(ctx context.Context, page *figure.Page, job *predict.Job, samples []data.Prediction) error {
	m := job.Model
	alarmed := slices.DeleteFunc(data.Indices(len(samples)), func(i int) bool { return !samples[i].Novelty.Novel })
	page.Verdict, page.Doubtful, page.Worries = "No new sample is unlike the training samples.", len(alarmed) > 0, m.Alarm.Notes()
	judged := where(samples, isJudged)
	if len(judged) < len(samples) {
		page.Verdict = fmt.Sprintf("Only %d of the %d new samples could be judged, and none of those is unlike the training samples.", len(judged), len(samples))
	}
	page.Facts = append(page.Facts, figure.Fact{Label: "Alarms", Value: fmt.Sprint(len(alarmed))})
	page.Add("The alarm", "", distanceFigure(m.Alarm, nil, judged))
	if len(alarmed) == 0 {
		return nil
	}
	const longestList = 160 // in bytes; several long paths would bury the verdict
	which := words.Some(data.Pick(job.Fresh.IDs, alarmed))
	page.Verdict = fmt.Sprintf("The alarm went off for %s%s. Do not trust the predictions of samples that are so unlike the training ones.",
		words.Count(len(alarmed), "sample"), words.If(len(which) > longestList, ", marked in the table below", ": "+which))
	return drawDifferences(ctx, page, job, samples, alarmed)
}

// drawDifferences maps what is strange in the farthest of the alarmed samples.
func drawDifferences(ctx context.Context, page *figure.Page, job *predict.Job, samples []data.Prediction, alarmed []int) error {
	const mostMaps = 24
	m := job.Model
	slices.SortStableFunc(alarmed, func(a, b int) int { return cmp.Compare(samples[b].Novelty.Distance, samples[a].Novelty.Distance) })
	all := len(alarmed)
	alarmed = alarmed[:min(mostMaps, max(1, mapsThatFit(job.Fresh.Space)), all)]
	residuals, err := job.Residuals(ctx, alarmed)
	if err != nil {
		return err
	}
	var maps []figure.Map
	kind := figure.Kind{Title: "difference", Each: "sample", OwnPlaces: true, Signs: func(string) (string, string) { return "lower than expected", "higher than expected" }}
	for k, name := range figure.ShortNames(data.Pick(job.Fresh.IDs, alarmed)) {
		maps = append(maps, figure.Map{Kind: kind, Name: name, Values: residuals.Row(k)})
	}
	mean := m.Main.Prep.Expand(linalg.Wrap(1, len(m.Main.Mean), m.Main.Mean)).Data
	if mean, err = analysis.Underlay(job.Raw, m.Request.Chain, job.Fresh.Space, mean); err != nil {
		return err
	}
	meaning := "The part of each alarmed sample, the farthest first, that no mixture of training samples can make: its orthogonal component."
	if job.Training == nil {
		meaning = "Each alarmed sample less the training mean. The training samples span every feature, so nothing is orthogonal to them."
	}
	if len(alarmed) < all {
		meaning += fmt.Sprintf(" These are the %d farthest of %s. No file holds the others' maps; to see one, predict it with fewer samples.", len(alarmed), words.Count(all, "alarmed sample"))
	}
	page.Add("Where they differ", meaning, geometry.Of(job.Fresh.Space).Figures(mean, maps, residuals)...)
	return nil
}

func isJudged(p data.Prediction) bool { return p.Novelty != nil && !math.IsNaN(p.Novelty.P) }

func isFlagged(p data.Prediction) bool { return p.Flag != "" }
