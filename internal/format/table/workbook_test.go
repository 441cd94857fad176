package table

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"

	"github.com/xuri/excelize/v2"

	"example.org/sigspace/internal/oracle"
)

func TestDatesAreText(t *testing.T) {
	for want, style := range map[string]excelize.Style{
		"1-May-24":     {NumFmt: 58},
		"5/1/24 00:00": {NumFmt: 56},
		"01.05.2024":   {CustomNumFmt: new("dd.mm.yyyy")},
		"May":          {CustomNumFmt: new("mmm")},
		"2024-05-01":   {CustomNumFmt: new("d.m")},
		"2024-05-01 ":  {CustomNumFmt: new("m.yy")},
		"2024-05-01  ": {CustomNumFmt: new("yyyymmdd")},
		"45413":        {CustomNumFmt: new(`0.0 "days"`)},
	} {
		book := excelize.NewFile()
		oracle.Must(0, book.SetCellValue("Sheet1", "A1", 45413))
		oracle.Must(0, book.SetCellStyle("Sheet1", "A1", "A1", oracle.Must(book.NewStyle(&style))))
		text, dates, err := worksheetText(t.Context(), book, "Sheet1")
		if err != nil || string(text) != strings.TrimSpace(want)+"\n" || (dates == nil) != (want == "45413") {
			t.Errorf("want %q, got %q, %q, %v", want, text, dates, err)
		}
	}
}

var oneText = sync.OnceValue(func() []byte {
	book := excelize.NewFile()
	oracle.Must(0, book.SetCellValue("Sheet1", "A1", "20240501.1230451230"))
	return oracle.Must(book.WriteToBuffer()).Bytes()
})

// workbookOf returns an uncompressed workbook with the given XML as its rows, and one shared text.
func workbookOf(rows string) []byte {
	sound := oneText()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, part := range oracle.Must(zip.NewReader(bytes.NewReader(sound), int64(len(sound)))).File {
		content := oracle.Must(io.ReadAll(oracle.Must(part.Open())))
		if part.Name == "xl/worksheets/sheet1.xml" {
			content = fmt.Appendf(nil, "<worksheet><sheetData>%s</sheetData></worksheet>", rows)
		}
		oracle.Must(oracle.Must(w.CreateHeader(&zip.FileHeader{Name: part.Name})).Write(content))
	}
	oracle.Must(0, w.Close())
	return out.Bytes()
}

const longCells = `<row r="1"><c><v>1</v></c><c><v>2</v></c></row>
<row r="3"><c t="s"><v>0</v></c><c><v>7.0000000000000007E-2</v></c></row>
<row r="4"><c><v>3</v></c><c><v>4</v></c></row>
<row r="6"><c t="inlineStr"><is><t>20240501.1230451231</t></is></c><c><v>0.12345678901234566</v></c></row>
<row r="7"><c><v>0.56000000000000005</v></c><c t="str"><v>7.0000000000000007E-2</v></c></row>`

func TestTextStaysAsTypedAndNumbersAsStored(t *testing.T) {
	const want = "1\t2\n\n20240501.1230451230\t0.07\n3\t4\n\n20240501.1230451231\t0.12345678901234566\n0.56\t7.0000000000000007E-2\n"
	book := oracle.Must(excelize.OpenReader(bytes.NewReader(workbookOf(longCells))))
	if text, dates, err := worksheetText(t.Context(), book, "Sheet1"); string(text) != want || dates != nil {
		t.Errorf("got %q, %q, %v", text, dates, err)
	}
}

func TestDamagedWorkbooksAreRefused(t *testing.T) {
	for want, content := range map[string][]byte{
		"sheet1.xml: XML syntax error": workbookOf(strings.Replace(longCells, "<v>3</v>", "<v>3 & </v>", 1)),
		"sheet1.xml: zip: checksum":    bytes.Replace(workbookOf(longCells), []byte("<v>3</v>"), []byte("<v>8</v>"), 1),
		"the cells use 6":              workbookOf(strings.Replace(longCells, "<v>0</v>", "<v>5</v>", 1)),
	} {
		if err := new(Table).parseWorkbook(t.Context(), content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func FuzzWorksheet(f *testing.F) {
	f.Add(longCells)
	f.Fuzz(func(t *testing.T, rows string) { _ = new(Table).parseWorkbook(t.Context(), workbookOf(rows)) })
}
