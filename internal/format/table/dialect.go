package table

import (
	"bytes"
	"fmt"
	"iter"
	"math"
	"regexp"
	"slices"
	"strings"

	"example.org/sigspace/data"
)

// The dialect and the frame are judged from the head of the file: up to
// headRecords records, and the first headCells cells of each.
const (
	headRecords = 200
	headCells   = 256
)

// separators are the candidates, in the order that settles a tie.
const separators = "\t;,| "

var separatorNames = map[byte]string{'\t': "tabs", ';': "semicolons", ',': "commas", '|': "bars", ' ': "spaces"}

// sepLine is the first line by which a file tells Excel its separator.
var sepLine = regexp.MustCompile(`^"?sep=([^\r\n])"?[\t;,]*(?:[\r\n]|$)`)

// isHead reports whether records are enough to judge a file by. A few long ones are.
func isHead(records []record) bool {
	size, long := 0, 0
	for _, r := range records {
		size += len(r.text)
		if len(r.text) > 4<<10 {
			long++
		}
	}
	return len(records) >= headRecords || (size > 1<<20 && long >= 3)
}

func head(records []record) []record {
	n := 0
	for n < len(records) && !isHead(records[:n]) {
		n++
	}
	return records[:n]
}

// firstCells yields the first headCells cells of a record.
func firstCells(r record, separator byte) iter.Seq[cell] {
	return func(yield func(cell) bool) {
		c := cells{rest: r.text, separator: separator}
		for i := 0; i < headCells && !c.done; i++ {
			if !yield(c.next()) {
				return
			}
		}
	}
}

func (c cell) isNumber() bool {
	if _, n := scanNumber(c.text, '.'); n > 0 && n == len(c.text) {
		return true
	}
	return len(c.text) < 64 && data.MeansNumber(string(c.text))
}

// findSeparator returns the separator that cuts the head of text most cleanly.
func findSeparator(text []byte) byte {
	if match := sepLine.FindSubmatch(text[:min(len(text), 64)]); match != nil && len(match[1]) == 1 && match[1][0] != '"' {
		return match[1][0]
	}
	best, bestScore := byte(','), math.MinInt
	for _, separator := range []byte(separators) {
		records := splitHead(text, separator)
		if separator == '\t' && isTabbed(records) {
			return separator
		}
		if score, splits := rate(records, separator); splits && score > bestScore {
			best, bestScore = separator, score
		}
	}
	return best
}

// isTabbed reports whether tabs alone cut the first record, and every other as
// often. Cells may then hold lists of numbers, as featureCounts' do.
func isTabbed(records []record) bool {
	if len(records) < 2 || bytes.ContainsAny(records[0].text, ";,| ") {
		return false
	}
	tabs := func(r record) int { return bytes.Count(r.text, []byte("\t")) }
	want := tabs(records[0])
	return want > 0 && !slices.ContainsFunc(records, func(r record) bool { return tabs(r) != want })
}

// splitHead returns the head of text, without comments. An open quote ends it, and is reported later.
func splitHead(text []byte, separator byte) []record {
	var records []record
	_ = splitRecords(text, separator, func(r record) bool {
		if isComment(r.text) {
			return true
		}
		records = append(records, r)
		return !isHead(records)
	})
	return records
}

// rate scores a separator: a point for each number that it sets free, and one
// off for each cell that still holds another separator. It splits the records if
// it cuts more than a stray one.
func rate(records []record, separator byte) (score int, splits bool) {
	rows, cut := 0, 0
	for _, r := range records {
		count, numbers := 0, 0
		for c := range firstCells(r, separator) {
			count++
			if c.isNumber() {
				numbers++
			} else if !c.quoted && bytes.ContainsAny(c.text, "\t;,") {
				score--
			}
		}
		if rows++; count > 1 {
			cut++
			score += numbers
		}
	}
	if separator == '|' || (separator == ' ' && score <= 0) { // gene ids may have bars, and file names spaces
		return score, cut == rows
	}
	return score, cut > 1 || cut == rows
}

// findDecimal lets the numbers whose mark cannot separate thousands vote.
func findDecimal(records []record, separator byte) data.Decimal {
	var plain, ambiguous [256]int
	for _, r := range records {
		for c := range firstCells(r, separator) {
			at := bytes.LastIndexAny(c.text, ".,")
			if at < 0 || !c.isNumber() {
				continue
			}
			if data.AmbiguousMark(string(c.text)) != 0 {
				ambiguous[c.text[at]]++
			} else if bytes.IndexAny(c.text, ".,") == at {
				plain[c.text[at]]++
			}
		}
	}
	switch {
	case plain[','] > plain['.']:
		return data.DecimalComma
	case plain['.'] > 0 || separator != ';':
		return data.DecimalPoint
	case ambiguous[','] >= 20 && ambiguous['.'] == 0:
		// Semicolons are chosen because commas mark decimals; here there are always three.
		return data.DecimalComma
	}
	return data.DecimalUnknown
}

// Describe says how a text file is written.
func Describe(encoding string, separator byte, decimal data.Decimal) string {
	name, known := separatorNames[separator]
	if !known {
		name = data.Quote(string(rune(separator)))
	}
	note := fmt.Sprintf("%s text, separated by %s", strings.ToUpper(encoding), name)
	if decimal == data.DecimalComma {
		note += ", with decimal commas"
	}
	return note
}
