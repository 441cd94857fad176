package input

import (
	"encoding/csv"
	"os"

	"example.org/sigspace/data"
)

// readSheet reads the sample sheet, and returns nil if spec names none.
func readSheet(spec Spec) (*data.Sheet, error) {
	if spec.Samples == "" {
		return nil, nil
	}
	file, err := os.Open(spec.Samples)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return nil, err
	}
	sheet := &data.Sheet{Path: spec.Samples, Columns: rows[0], Rows: rows[1:], Lines: data.Indices(len(rows) + 1)[2:]}
	if spec.ID != "" {
		sheet.ID, err = sheet.Column(spec.ID)
	}
	return sheet, err
}
