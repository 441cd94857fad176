package table

import (
	"bytes"
	"fmt"
	"strings"
)

// record is a line of the file, or several if a quoted cell holds line breaks.
type record struct {
	text     []byte
	line     int
	afterGap bool // an empty row comes just before it
}

// finder gives the next place of one byte in a text, and never searches a
// stretch twice, which keeps splitting linear where the byte is rare.
type finder struct {
	text []byte
	want byte
	at   int
}

// from returns the first place at or after start, or the text's length. Start never decreases.
func (f *finder) from(start int) int {
	if f.at < start {
		f.at = len(f.text)
		if i := bytes.IndexByte(f.text[start:], f.want); i >= 0 {
			f.at = start + i
		}
	}
	return f.at
}

// splitRecords returns the records that are not empty, until there are enough.
func splitRecords(text []byte, separator byte, enough func([]record) bool) ([]record, error) {
	var records []record
	lf, cr, quote := finder{text, '\n', -1}, finder{text, '\r', -1}, finder{text, '"', -1}
	gap := false
	for start, line := 0, 1; start < len(text) && !enough(records); line++ {
		end := min(lf.from(start), cr.from(start))
		r := record{line: line, afterGap: gap}
		for at := quote.from(start); at < end && !isComment(text[start:end]); at = quote.from(at + 1) {
			if !startsCell(text[start:at], separator) {
				continue // as in 5" disk
			}
			length := quotedLength(text[at:])
			if length < 0 {
				return records, fmt.Errorf("line %d: a quote is never closed; close or remove it", line)
			}
			if at += length - 1; at > end {
				line += countLineEnds(text[end:at])
				end = min(lf.from(at), cr.from(at))
			}
		}
		r.text = text[start:end]
		if gap = isEmpty(r.text, separator); !gap {
			records = append(records, r)
		}
		start = end + 1
		if bytes.HasPrefix(text[end:], []byte("\r\n")) {
			start++
		}
	}
	return records, nil
}

func countLineEnds(text []byte) int {
	return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}

// isComment tells "# note" and "## note" from a row whose first cell is #12.
func isComment(line []byte) bool {
	return len(line) > 0 && line[0] == '#' && (len(line) == 1 || line[1] == ' ' || line[1] == '#')
}

func isEmpty(line []byte, separator byte) bool {
	for _, b := range line {
		if b > ' ' && b != separator && b != '"' {
			return false
		}
	}
	return true
}

// startsCell reports whether a new cell starts after the given part of a record.
func startsCell(before []byte, separator byte) bool {
	for i := len(before) - 1; i >= 0 && before[i] != separator; i-- {
		if before[i] != ' ' {
			return false
		}
	}
	return true
}

// quotedLength measures the quoted text at the start, with its quotes, or is -1 if it has no end.
func quotedLength(text []byte) int {
	for at := 1; ; at++ {
		i := bytes.IndexByte(text[at:], '"')
		if i < 0 {
			return -1
		}
		if at += i + 1; at == len(text) || text[at] != '"' {
			return at
		}
	}
}

// cell is a trimmed view of the file, without the quotes around it.
type cell struct {
	text   []byte
	quoted bool
}

func (c cell) String() string {
	if c.quoted {
		return strings.ReplaceAll(string(c.text), `""`, `"`)
	}
	return string(c.text)
}

// cells walks through a record. Past its end, cells are empty.
type cells struct {
	rest      []byte
	separator byte // a space stands for any run of spaces
	lead      bool // an empty cell comes first
	done      bool
}

func (c *cells) next() cell {
	if c.lead {
		c.lead = false
		return cell{}
	}
	text := skipSpaces(c.rest)
	quoted := 0
	if len(text) > 0 && text[0] == '"' {
		quoted = max(0, quotedLength(text))
	}
	if i := bytes.IndexByte(text[quoted:], c.separator); i >= 0 {
		text, c.rest = text[:quoted+i], text[quoted+i+1:]
	} else {
		c.rest, c.done = nil, true
	}
	if c.separator == ' ' {
		c.rest = skipSpaces(c.rest)
		c.done = len(c.rest) == 0
	}
	if text = trim(text); quoted > 0 && len(text) == quoted {
		return cell{trim(text[1 : quoted-1]), true}
	}
	return cell{text, false}
}

func skipSpaces(text []byte) []byte {
	for len(text) > 0 && text[0] == ' ' {
		text = text[1:]
	}
	return text
}

// trim removes spaces, and the NULs with which fixed-width exports pad.
func trim(text []byte) []byte {
	for len(text) > 0 && text[len(text)-1] == 0 {
		text = text[:len(text)-1]
	}
	return bytes.TrimSpace(text)
}
