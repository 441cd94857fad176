package compare

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
)

const (
	summaryFile     = "summary.json"
	predictionsFile = "predictions.csv"
	restore         = "restore the file, or make the result again"
)

// Read reads what a comparison needs from the folder of a result or an evaluation.
func Read(ctx context.Context, dir string) (r Result, err error) {
	folder, err := os.Stat(dir)
	if err != nil || !folder.IsDir() {
		return r, fmt.Errorf("%s: is no folder; name the --out folder of fit or evaluate", dir)
	}
	path := filepath.Join(dir, summaryFile)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return r, fmt.Errorf("%s: holds no %s; name the --out folder of fit or evaluate", dir, summaryFile)
	} else if err != nil {
		return r, err
	}
	var evaluated data.Evaluated
	if json.Unmarshal(content, &evaluated) == nil && evaluated.Analysis == "evaluate" {
		r = FromEvaluation(evaluated, nil)
	} else if err := json.Unmarshal(content, &r.Summary); err != nil {
		return r, fmt.Errorf("%s: is damaged (%w); %s", path, err, restore)
	}
	if r.Name, r.folder = dir, folder; r.scored() {
		if err := r.readPredictions(ctx, filepath.Join(dir, predictionsFile)); err != nil {
			return r, fmt.Errorf("%w; %s", err, restore)
		}
	}
	return r, nil
}

// readPredictions reads them as any table is read, since people open the file and save it again.
func (r *Result) readPredictions(ctx context.Context, path string) error {
	t, err := table.Open(ctx, path, "")
	if err != nil {
		return err
	}
	defer t.Close()
	if t.Len() < 2 {
		return fmt.Errorf("%s: holds no predictions", path)
	}
	one := row{header: t.Cells(0, t.Width), decimal: t.Decimal}
	for col, name := range one.header {
		one.header[col] = data.FoldName(name)
	}
	for _, column := range []string{"id", "observed", "predicted"} {
		if one.find(column) < 0 {
			return fmt.Errorf("%s: has no column %q", path, column)
		}
	}
	remarks := t.Remarks()
	for i := 1; i < t.Len(); i++ {
		if one.cells, err = t.Row(i); err != nil {
			return err
		}
		if reason := data.LeftOut(one.text("left_out")); !data.IsMissing(string(reason)) {
			r.leftOut = append(r.leftOut, omission{one.text("id"), one.text("target"), reason})
		} else if !remarks[i] {
			o, err := one.outcome(r.Summary.Classes)
			if err != nil {
				return fmt.Errorf("%s: line %d, %w", path, t.Line(i), err)
			}
			r.HeldOut = append(r.HeldOut, o)
		}
	}
	return nil
}

type row struct {
	header, cells []string
	decimal       data.Decimal
}

func (r row) find(column string) int { return slices.Index(r.header, data.FoldName(column)) }

// text is empty if there is no such cell.
func (r row) text(column string) string { return r.cell(r.find(column)) }

func (r row) cell(col int) string {
	if col < 0 || col >= len(r.cells) {
		return ""
	}
	return r.cells[col]
}

func (r row) number(col int) (float64, error) {
	value, ok := r.decimal.Parse(r.cell(col))
	if !ok || !data.Finite(value) {
		return 0, fmt.Errorf("column %s: %s is no plain number", data.Quote(r.header[col]), data.Quote(r.cell(col)))
	}
	return value, nil
}

func (r row) outcome(classes []string) (o data.Outcome, err error) {
	o = data.Outcome{ID: r.text("id"), Target: r.text("target"), Fold: r.text("fold"), Group: r.text("group")}
	if classes == nil {
		if o.Observed.Number, err = r.number(r.find("observed")); err == nil {
			o.Predicted.Number, err = r.number(r.find("predicted"))
		}
		return o, err
	}
	o.Observed.Class, o.Predicted.Class = r.text("observed"), r.text("predicted")
	free := row{header: slices.Clone(r.header)} // classes that differ only in case take their columns in turn
	for _, class := range classes {
		col := free.find("p_" + class)
		if col < 0 { // release 0.1.0 wrote none
			break
		}
		probability, err := r.number(col)
		if err != nil {
			return o, err
		}
		o.Probabilities, free.header[col] = append(o.Probabilities, probability), ""
	}
	return o, nil
}
