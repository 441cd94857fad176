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
	empty    bool
	afterGap bool // an empty row comes just before it
}

// lineEnds finds the ends of lines, whether LF, CRLF or CR. It keeps the next LF,
// so that a file without any is searched for one only once.
type lineEnds struct {
	text []byte
	lf   int
}

// from returns the end of the line in which start lies. Start never decreases.
func (l *lineEnds) from(start int) int {
	if l.lf < start {
		l.lf = find(l.text, start, len(l.text), '\n')
	}
	return find(l.text, start, l.lf, '\r')
}

// find returns the first place of b in text[start:end], or else end.
func find(text []byte, start, end int, b byte) int {
	if i := bytes.IndexByte(text[start:end], b); i >= 0 {
		return start + i
	}
	return end
}

// splitRecords yields the records that are not empty, for as long as yield asks for more.
func splitRecords(text []byte, separator byte, yield func(record) bool) error {
	return splitAll(text, separator, func(r record) bool { return r.empty || yield(r) })
}

// splitAll is splitRecords with the empty ones.
func splitAll(text []byte, separator byte, yield func(record) bool) error {
	ends := lineEnds{text, -1}
	gap := false
	for start, line := 0, 1; start < len(text); line++ {
		end := ends.from(start)
		r := record{line: line, afterGap: gap}
		if text[start] == '!' && bytes.Count(text[start:end], []byte(`"`))%2 == 1 && ends.lf < len(text) {
			end = ends.lf // GEO's quoted metadata may hold a CR
		}
		for at := find(text, start, end, '"'); at < end && !isComment(text[start:end]); at = find(text, at+1, end, '"') {
			if !startsCell(text[start:at], separator) {
				continue // as in 5" disk
			}
			length := quotedLength(text[at:])
			if length < 0 {
				return fmt.Errorf("line %d: a quote is never closed; close or remove it", line)
			}
			if at += length - 1; at > end {
				line += countLineEnds(text[end:at])
				end = ends.from(at)
			}
		}
		r.text, r.empty = text[start:end], isEmpty(text[start:end], separator)
		if gap = r.empty; !yield(r) {
			break
		}
		start = end + 1
		if bytes.HasPrefix(text[end:], []byte("\r\n")) {
			start++
		}
	}
	return nil
}

func countLineEnds(text []byte) int {
	return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}

// isComment tells "# note", "## note", GEO's "!note" and a code fence from a row whose first cell is #12.
func isComment(line []byte) bool {
	if len(line) > 0 && line[0] == '#' {
		return len(line) == 1 || line[1] == ' ' || line[1] == '#'
	}
	return bytes.HasPrefix(line, []byte("!")) || bytes.HasPrefix(line, []byte("```"))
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
