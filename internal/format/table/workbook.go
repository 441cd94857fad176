package table

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/xuri/excelize/v2"

	"example.org/sigspace/data"
)

// maxUnzipped is the most that a workbook may unpack to, and that a worksheet may take as text.
const maxUnzipped = 1 << 30

var workbookPart = regexp.MustCompile(`(?i)^(.*\.xls[xm]):([^:/\\]+)$`)

// SplitPart splits book.xlsx:Sheet into the file and its worksheet. Any other name has no part.
func SplitPart(name string) (path, part string) {
	if match := workbookPart.FindStringSubmatch(name); match != nil {
		return match[1], match[2]
	}
	return name, ""
}

func isZip(content []byte) bool { return bytes.HasPrefix(content, []byte("PK\x03\x04")) }

// parseWorkbook turns a worksheet into text with a line per row, and finds the table in that.
func (t *Table) parseWorkbook(ctx context.Context, content []byte) error {
	// With equal limits nothing is unpacked to temporary files.
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: maxUnzipped, UnzipXMLSizeLimit: maxUnzipped})
	if err != nil {
		return fmt.Errorf("this is no .xlsx workbook that unpacks to %d GB or less (%w); save the worksheet as CSV", maxUnzipped>>30, err)
	}
	defer book.Close()
	if err := checkParts(ctx, content); err != nil {
		return err
	}
	if err := t.chooseWorksheet(book); err != nil {
		return err
	}
	text, dates, err := worksheetText(ctx, book, t.Part)
	if err != nil {
		return fmt.Errorf("worksheet %s: %w", data.Quote(t.Part), err)
	}
	t.separator, t.Notes = '\t', []string{"Excel workbook, worksheet " + data.Quote(t.Part)}
	if dates != nil {
		t.Notes = append(t.Notes, "dates, which Excel may have made of names, are read as the text shown: "+data.List(dates))
	}
	return t.findRows(text)
}

// chooseWorksheet sets Part to the worksheet that it names, or else to the first that holds a table.
func (t *Table) chooseWorksheet(book *excelize.File) error {
	names := book.GetSheetList()
	if len(names) == 0 {
		return errors.New("this is an archive, not an .xlsx workbook; unpack it first")
	}
	if t.Part != "" {
		i := slices.IndexFunc(names, func(name string) bool { return data.FoldName(name) == data.FoldName(t.Part) })
		if i < 0 {
			return fmt.Errorf("no worksheet is named %s; choose one of %s", data.Quote(t.Part), data.List(names))
		}
		t.Part = names[i]
		return nil
	}
	for _, columns := range []int{2, 1} { // a single column may be a page of remarks
		tables := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !holdsTable(book, name, columns) })
		if len(tables) > 0 {
			t.Part, t.OtherParts = tables[0], tables[1:]
			return nil
		}
	}
	return errors.New("no visible worksheet holds a table; check that the workbook was saved whole")
}

// holdsTable reports whether a worksheet is visible, and has two rows that fill so many columns.
func holdsTable(book *excelize.File, name string, columns int) bool {
	if visible, _ := book.GetSheetVisible(name); !visible {
		return false
	}
	rows, err := book.Rows(name)
	if err != nil {
		return false
	}
	defer rows.Close()
	found := 0
	for found < 2 && rows.Next() {
		cells, _ := rows.Columns(rawValues)
		if len(slices.DeleteFunc(cells, func(cell string) bool { return cell == "" })) >= columns {
			found++
		}
	}
	return found == 2
}
