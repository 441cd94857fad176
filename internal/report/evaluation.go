package report

import (
	"context"
	"io"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/evaluate"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/store"
)

// evaluation is a model's test, with the methods that write it.
type evaluation struct{ *evaluate.Result }

// SaveEvaluation writes a model's test to a new folder, which appears whole or not at all.
func SaveEvaluation(ctx context.Context, r *evaluate.Result, dir string, options Options) error {
	if err := store.CheckFolder(dir, options.Force, r.Files...); err != nil {
		return err
	}
	e := evaluation{r}
	files := []file{{summaryFile, func(w io.Writer) error { return writeJSON(w, r.Summary) }}, {predictionsFile, e.writePredictions}}
	if !options.NoReport {
		files = append(files, file{reportFile, e.page(options.Command).Write})
	}
	return store.Publish(ctx, dir, options.Force, func(folder *store.Folder) error {
		return parallel.For(ctx, len(files), func(_, i int) error { return folder.Write(files[i].name, files[i].write) })
	})
}

func predictionsOf(rows []data.TestedPrediction) []data.Prediction {
	predictions := make([]data.Prediction, len(rows))
	for i, row := range rows {
		predictions[i] = row.Prediction
	}
	return predictions
}

func (e evaluation) writePredictions(w io.Writer) error {
	rows := e.Predictions
	columns := slices.Insert(predictionColumns(e.Model, predictionsOf(rows)), 1,
		valueColumn("observed", e.Summary.Task == data.Classify, func(i int) data.Value { return rows[i].Observed }))
	columns = append(columns, textColumn("left_out", func(i int) string { return string(rows[i].LeftOut) }))
	if slices.ContainsFunc(rows, func(row data.TestedPrediction) bool { return row.Group != "" }) {
		columns = append(columns, textColumn("group", func(i int) string { return rows[i].Group }))
	}
	return writeColumns(w, len(rows), columns)
}
