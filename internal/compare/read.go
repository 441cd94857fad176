package compare

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/data"
)

const (
	summaryFile     = "summary.json"
	predictionsFile = "predictions.csv"
	restore         = "restore the file, or make the result again"
)

// Read reads what a comparison needs from a result's folder.
func Read(dir string) (r Result, err error) {
	if r.folder, err = os.Stat(dir); err != nil || !r.folder.IsDir() {
		return r, fmt.Errorf("%s: is no folder; name the --out folder of fit or evaluate", dir)
	}
	path := filepath.Join(dir, summaryFile)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return r, fmt.Errorf("%s: holds no %s; name the --out folder of fit or evaluate", dir, summaryFile)
	} else if err != nil {
		return r, err
	}
	if err := json.Unmarshal(content, &r.Summary); err != nil {
		return r, fmt.Errorf("%s: is damaged (%w); %s", path, err, restore)
	}
	if r.Name = dir; r.scored() {
		r.HeldOut, err = readOutcomes(filepath.Join(dir, predictionsFile), r.Summary.Learned)
	}
	return r, err
}

// readOutcomes reads CSV as sigspace writes it. The reader of users' tables would take
// some ids for comments or titles, and some classes for missing values.
func readOutcomes(path string, l data.Learned) ([]data.Outcome, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, restore)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: is damaged (%w); %s", path, err, restore)
	}
	if len(rows) < 2 {
		return nil, fmt.Errorf("%s: holds no predictions; %s", path, restore)
	}
	header := rows[0]
	header[0] = strings.TrimPrefix(header[0], "\ufeff")
	for _, column := range []string{"id", "observed", "predicted"} {
		if !slices.Contains(header, column) {
			return nil, fmt.Errorf("%s: has no column %q; %s", path, column, restore)
		}
	}
	outcomes := make([]data.Outcome, len(rows)-1)
	for i, cells := range rows[1:] {
		if outcomes[i], err = (row{header, cells}).outcome(l); err != nil {
			return nil, fmt.Errorf("%s: row %d, %w; %s", path, i+2, err, restore)
		}
	}
	return outcomes, nil
}

type row struct{ header, cells []string }

// text is empty if there is no such column.
func (r row) text(column string) string {
	if col := slices.Index(r.header, column); col >= 0 {
		return r.cells[col]
	}
	return ""
}

func (r row) number(column string) (float64, error) {
	value, err := strconv.ParseFloat(r.text(column), 64)
	if err != nil || !data.Finite(value) {
		return 0, fmt.Errorf("column %s: %s is no number", data.Quote(column), data.Quote(r.text(column)))
	}
	return value, nil
}

func (r row) outcome(l data.Learned) (o data.Outcome, err error) {
	o = data.Outcome{ID: r.text("id"), Target: r.text("target"), Fold: r.text("fold"), Group: r.text("group")}
	if l.Targets == nil {
		o.Target = l.Target
	}
	if len(l.Classes) == 0 {
		if o.Observed.Number, err = r.number("observed"); err == nil {
			o.Predicted.Number, err = r.number("predicted")
		}
		return o, err
	}
	o.Observed.Class, o.Predicted.Class = r.text("observed"), r.text("predicted")
	if slices.Contains(r.header, "p_"+l.Classes[0]) { // which release 0.1.0 did not write
		o.Probabilities = make([]float64, len(l.Classes))
		for k := 0; k < len(l.Classes) && err == nil; k++ {
			o.Probabilities[k], err = r.number("p_" + l.Classes[k])
		}
	}
	return o, err
}
