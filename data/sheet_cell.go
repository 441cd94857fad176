package data

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// IsMissing reports whether a cell is empty or says that it has no value.
// "None" and "Na" are values: a treatment, an element.
func IsMissing(cell string) bool {
	switch strings.TrimSpace(cell) {
	case "", ".", "NA", "na", "N/A", "n/a", "#N/A", "#NV", "<NA>", "NaN", "nan", "NAN", "-nan", "NULL", "null":
		return true
	}
	return false
}

// Decimal is what a file's numbers show its decimal mark to be.
type Decimal uint8

// The decimal marks.
const (
	DecimalPoint Decimal = iota
	DecimalComma
	DecimalUnknown
)

// Parse is ParseNumber for a file with this mark. If the mark is unknown,
// neither 1.234 nor 1,234 is a number.
func (d Decimal) Parse(cell string) (value float64, ok bool) {
	if d == DecimalUnknown && AmbiguousMark(strings.TrimSpace(cell)) != 0 {
		return 0, false
	}
	return ParseNumber(cell, d == DecimalComma)
}

// ParseNumber reads a cell as a decimal number, which may be infinite but is
// never NaN. A point and a comma both serve as the decimal mark. Only where the
// mark could also separate thousands, as in 1,234, must it be the file's own.
func ParseNumber(cell string, decimalComma bool) (value float64, ok bool) {
	if isWord(cell) {
		return 0, false
	}
	cell = strings.Replace(strings.TrimSpace(cell), "−", "-", 1)
	if mark := AmbiguousMark(cell); mark != 0 && (mark == ',') != decimalComma {
		return 0, false
	}
	if strings.ContainsAny(cell, "xX_") { // Go's own spellings
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return value, err == nil && !math.IsNaN(value)
}

// isWord quickly rules out most text: of all numbers, only Inf starts with a letter.
func isWord(cell string) bool {
	return cell != "" && (cell[0]|0x20)-'a' < 26 && cell[0]|0x20 != 'i'
}

// AmbiguousMark returns the point or comma of a number such as 1,234 or
// -12.500, in which it may mark decimals or thousands, and else 0.
func AmbiguousMark(cell string) byte {
	cell = strings.TrimLeft(cell, "+-−")
	at := len(cell) - 4
	if at < 1 || at > 3 || cell[0] == '0' || (cell[at] != '.' && cell[at] != ',') {
		return 0
	}
	for i := range len(cell) {
		if i != at && cell[i]-'0' > 9 {
			return 0
		}
	}
	return cell[at]
}

var formatted = regexp.MustCompile(`^[-+−(]?[$€£]? ?[-−]?\d+([,.'’\p{Zs}]\d{3})*([.,]\d+)?\p{Zs}?[%$€£]?[-)]?$`)

// MeansNumber reports whether a cell is a number, or is meant as one but has
// thousands separators, a currency or a percent sign, which ParseNumber refuses.
func MeansNumber(cell string) bool {
	_, ok := ParseNumber(cell, false)
	return ok || (!isWord(cell) && formatted.MatchString(strings.TrimSpace(cell)))
}

// NumberFault says why ParseNumber refuses a cell, and what to do about it.
func NumberFault(cell string) string {
	cell = strings.TrimSpace(cell)
	switch {
	case AmbiguousMark(cell) != 0:
		return Quote(cell) + " is ambiguous, since its mark may separate decimals or thousands; save the file with commas between cells, decimal points and no thousands separators"
	case MeansNumber(cell):
		return Quote(cell) + " is a formatted number; save it plain, with no thousands separator, currency or percent sign"
	}
	return Quote(cell) + " is not a number; correct it, or leave it empty if the value is missing"
}

// FoldName is the form in which column names are compared: lower case, with
// composed accents and no stray spaces.
func FoldName(name string) string {
	name = strings.ToLower(norm.NFC.String(name))
	if strings.ContainsFunc(name, unicode.IsSpace) {
		return strings.Join(strings.Fields(name), " ")
	}
	return name
}
