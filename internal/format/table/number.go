package table

import (
	"bytes"
	"math"
	"strconv"

	"example.org/sigspace/data"
)

// Cells without a number read as NaNs whose bits say what the cell held, so
// that one pass is enough to tell annotation from a faulty column of numbers.
const (
	textBits      = 0x7ff8_0000_0000_0010
	malformedBits = 0x7ff8_0000_0000_0011
)

// IsText reports whether a value stands for a cell of plain text.
func IsText(value float64) bool { return math.Float64bits(value) == textBits }

// IsFault reports whether a value stands for a cell that is neither a number
// nor missing: text, or a number written in a way that cannot be trusted.
func IsFault(value float64) bool { return math.Float64bits(value)&^1 == textBits }

// value reads any cell.
func (c cell) value(decimal data.Decimal) float64 {
	if len(c.text) == 0 {
		return math.NaN()
	}
	if value, n := scanNumber(c.text, fastMark(decimal)); n == len(c.text) {
		return value
	}
	text := string(c.text)
	if data.IsMissing(text) {
		return math.NaN()
	}
	if value, ok := decimal.Parse(text); ok {
		return value
	}
	if data.MeansNumber(text) {
		return math.Float64frombits(malformedBits)
	}
	return math.Float64frombits(textBits)
}

// noMark keeps scanNumber to whole numbers, since UTF-8 has no such byte.
const noMark = 0xff

func fastMark(decimal data.Decimal) byte {
	return [...]byte{data.DecimalPoint: '.', data.DecimalComma: ',', data.DecimalUnknown: noMark}[decimal]
}

// exactPowers are the powers of ten that a float64 holds exactly.
var exactPowers = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// scanNumber reads the plain decimal number at the start of text, correctly
// rounded, and returns its length, which is 0 if there is none.
//
// If the digits and the power of ten are both exact as float64, one division or
// multiplication rounds correctly. The rest goes to strconv.
func scanNumber(text []byte, mark byte) (value float64, length int) {
	if len(text) == 0 {
		return 0, 0
	}
	at := 0
	if text[0] == '-' {
		at = 1
	}
	sign := uint64(at) << 63
	mantissa, end := scanDigits(text, at, 0)
	digits, exponent := end-at, 0
	if end < len(text) && text[end] == mark {
		at = end + 1
		mantissa, end = scanDigits(text, at, mantissa)
		exponent = at - end
		digits -= exponent
	}
	if digits == 0 {
		return 0, 0
	}
	if end < len(text) && text[end]|0x20 == 'e' {
		power, n := scanExponent(text[end:])
		exponent, end = exponent+power, end+n
	}
	switch {
	case digits > 19 || mantissa > 1<<53 || exponent < -22 || exponent > 22:
		return scanLong(text[:end], mark)
	case exponent <= 0:
		value = float64(int64(mantissa)) / exactPowers[-exponent]
	default:
		value = float64(int64(mantissa)) * exactPowers[exponent]
	}
	return math.Float64frombits(math.Float64bits(value) | sign), end
}

// scanDigits appends the digits from text[at] on to n, which overflows past 19 of them.
func scanDigits(text []byte, at int, n uint64) (uint64, int) {
	for ; uint(at) < uint(len(text)) && text[at]-'0' <= 9; at++ {
		n = 10*n + uint64(text[at]-'0')
	}
	return n, at
}

// scanExponent reads a suffix such as e-05. Its length is 0 if it is not that short and plain.
func scanExponent(text []byte) (power, length int) {
	at := 1
	if len(text) > 1 && (text[1] == '-' || text[1] == '+') {
		at = 2
	}
	n, end := scanDigits(text, at, 0)
	switch {
	case end == at || end-at > 4:
		return 0, 0
	case text[1] == '-':
		return -int(n), end
	}
	return int(n), end
}

func scanLong(number []byte, mark byte) (value float64, length int) {
	if mark != '.' {
		var room [32]byte
		number = append(room[:0], number...)
		if at := bytes.IndexByte(number, mark); at >= 0 {
			number[at] = '.'
		}
	}
	value, err := strconv.ParseFloat(string(number), 64)
	if err != nil {
		return 0, 0
	}
	return value, len(number)
}
