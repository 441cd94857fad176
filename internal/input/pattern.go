package input

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"example.org/sigspace/data"
)

var placeholder = regexp.MustCompile(`\{[^{}]*\}`)

// kindOfPattern is kindOfInput for --files, and goes by the first file that is wanted.
func kindOfPattern(spec Spec, sheet *data.Sheet) (data.Kind, string, error) {
	if sheet == nil || len(spec.Data) > 0 {
		return "", "", errors.New("--files finds a file for each row of a sample sheet; give it with --samples, and without other data files")
	}
	if !placeholder.MatchString(spec.Pattern) {
		return "", "", fmt.Errorf("--files %s: it is the same for every sample; put a column of the sheet in braces, as in 'maps/{id}.nii'", data.Quote(spec.Pattern))
	}
	rows, err := selectRows(sheet, spec.Where)
	if err != nil {
		return "", "", err
	}
	files, err := filesByPattern(spec.Pattern, sheet, rows[:1])
	if err != nil {
		return "", "", err
	}
	kind, err := kindOfFile(files[0])
	return kind, files[0], err
}

// filesByPattern fills in a pattern for some rows of a sheet. {id} is the column of ids, whatever its
// name, and a * in the pattern must fit one file. The cells are plain text.
func filesByPattern(pattern string, sheet *data.Sheet, rows []int) (files []string, err error) {
	hasStar := strings.Contains(pattern, "*")
	literal := strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]")
	for _, row := range rows {
		file := placeholder.ReplaceAllStringFunc(pattern, func(name string) string {
			col, unknown := sheet.ID, error(nil)
			if name = strings.Trim(name, "{}"); sheet.Has(name) || !sameName(name, "id") {
				col, unknown = sheet.Column(name)
			}
			if err = cmp.Or(err, unknown); hasStar {
				return literal.Replace(sheet.Cell(row, col))
			}
			return sheet.Cell(row, col)
		})
		if err != nil {
			return nil, err
		}
		if hasStar {
			fits, _ := filepath.Glob(file) // a malformed pattern fits nothing
			if fits = oncePerPair(fits); len(fits) != 1 {
				return nil, fmt.Errorf("%s: %s fits %d files, and must fit one; correct --files, or leave the row out with --where",
					sheet.Place(row, sheet.ID), data.Quote(file), len(fits))
			}
			file = fits[0]
		}
		files = append(files, file)
	}
	return files, nil
}
