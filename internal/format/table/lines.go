package table

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/gunzip"
	"example.org/sigspace/internal/memory"
)

// Lines returns every line of a text file, which may be in gzip, for a caller that finds
// its own way in it. A workbook's rows come with tabs between their cells.
// If limit is above 0, only the whole lines within so many bytes are read.
func Lines(ctx context.Context, path string, limit int) (lines []string, encoding string, err error) {
	content, release, err := load(path)
	if err != nil {
		return nil, "", err
	}
	inflated := new(memory.Arena)
	defer func() { _ = errors.Join(release(), inflated.Close()) }()
	switch {
	case isZip(content) && limit > 0 && len(content) > limit:
		return nil, "", nil
	case isZip(content):
		lines, err = workbookLines(ctx, path)
		return lines, "", err
	case gunzip.IsPacked(content) && limit > 0:
		var unpacked io.Reader
		if unpacked, err = gzip.NewReader(bytes.NewReader(content)); err == nil {
			content, _ = io.ReadAll(io.LimitReader(unpacked, int64(limit))) // damage shows when it is read whole
		}
	case gunzip.IsPacked(content):
		content, err = inflate(memory.Into(ctx, inflated), content, maxInflated)
	}
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", path, err)
	}
	cut := limit > 0 && len(content) >= limit
	if cut {
		content = content[:limit]
	}
	if isUTF16 := bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff")); !isUTF16 {
		content = bytes.ReplaceAll(content, []byte{0}, []byte(" ")) // instruments pad their settings with NULs
	}
	if content, encoding, err = decode(content); err != nil {
		return nil, "", fmt.Errorf("%s: %w", path, err)
	}
	if lines = strings.Split(plainEnds.Replace(string(content)), "\n"); cut {
		lines = lines[:len(lines)-1]
	}
	return lines, encoding, nil
}

// plainEnds also drops the mark that ends a file of DOS.
var plainEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x1a", "")

func workbookLines(ctx context.Context, path string) (lines []string, err error) {
	t, err := Open(ctx, path, "")
	if err != nil {
		return nil, err
	}
	defer t.Close()
	if len(t.OtherParts) > 0 {
		return nil, fmt.Errorf("%s: several worksheets hold tables; save each sample as a file of its own", path)
	}
	for row := range t.Len() {
		cells, err := t.Row(row)
		if err != nil {
			return nil, err
		}
		lines = append(lines, make([]string, max(0, t.Line(row)-1-len(lines)))...)
		lines = append(lines, strings.Join(cells, "\t"))
	}
	return lines, nil
}

// AppendCells appends the trimmed cells of a line.
func AppendCells(texts []string, line string, separator byte) []string {
	if separator != ' ' && !strings.Contains(line, `"`) { // the cells can share the line's memory
		for text := range strings.SplitSeq(line, string(separator)) {
			texts = append(texts, strings.TrimSpace(text))
		}
		return texts
	}
	for c := (cells{rest: []byte(line), separator: separator}); !c.done; {
		texts = append(texts, c.next().String())
	}
	return texts
}

// DecimalOf returns the mark that the numbers in some lines show.
func DecimalOf(lines []string, separator byte) data.Decimal {
	records := make([]record, len(lines))
	for i, line := range lines {
		records[i].text = []byte(line)
	}
	return findDecimal(records, separator)
}

// LinesWithin is [Lines] for a whole file that may hold, unpacked, at most so many bytes.
func LinesWithin(ctx context.Context, path string, limit int) ([]string, error) {
	content, release, err := load(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = release() }()
	size := int64(len(content))
	if unpacked, err := gzip.NewReader(bytes.NewReader(content)); err == nil {
		size, _ = io.CopyN(io.Discard, unpacked, int64(limit)+1) // damage shows when it is read whole
	}
	if size > int64(limit) {
		return nil, fmt.Errorf("%s: the file is past the limit of %d MB for its kind; check that it is the right one, or leave some lines out", path, limit>>20)
	}
	lines, _, err := Lines(ctx, path, 0)
	return lines, err
}
