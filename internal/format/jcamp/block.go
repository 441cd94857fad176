package jcamp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"example.org/sigspace/data"
)

const exportAgain = "export the spectrum again"

// commaNumbers fits two numbers in a row of which the second may have a decimal comma.
var commaNumbers = regexp.MustCompile(`\d[ \t;,+-]+\d+,\d`)

var decimalComma = regexp.MustCompile(`(\d),(\d)`)

const commaNote = "the commas within numbers were read as decimal marks, since only that fits ##NPOINTS"

// block is the records of one spectrum.
type block struct {
	header map[string]record
	table  record

	even                            bool // (X++(Y..Y)) rather than (XY..XY)
	points                          int
	firstX, lastX, xFactor, yFactor float64
}

func (b *block) readHeader() error {
	switch strings.ToUpper(strings.ReplaceAll(b.table.value, " ", "")) {
	case "(X++(Y..Y))":
		b.even = true
	case "(XY..XY)", "(XY)":
	default:
		return fmt.Errorf("line %d: sigspace does not read tables of the form %s; export the spectrum as (X++(Y..Y)) or (XY..XY)",
			b.table.line, data.Quote(b.table.value))
	}
	var points float64
	b.xFactor, b.yFactor = 1, 1
	for _, field := range []struct {
		label  string
		value  *float64
		needed bool
	}{
		{"NPOINTS", &points, true}, {"FIRSTX", &b.firstX, b.even}, {"LASTX", &b.lastX, b.even},
		{"XFACTOR", &b.xFactor, false}, {"YFACTOR", &b.yFactor, false},
	} {
		r, ok := b.header[field.label]
		if !ok && field.needed {
			return fmt.Errorf("line %d: the block has no ##%s; %s", b.table.line, field.label, exportAgain)
		}
		if !ok {
			continue
		}
		if *field.value, ok = r.number(); !ok || *field.value == 0 && strings.HasSuffix(r.label, "FACTOR") {
			return fmt.Errorf("line %d: ##%s cannot be %s; %s", r.line, r.label, data.Quote(r.value), exportAgain)
		}
	}
	if points < 2 || points > maxPoints || points != math.Trunc(points) {
		return fmt.Errorf("line %d: ##NPOINTS must be a whole number from 2 to the limit of %d; %s", b.header["NPOINTS"].line, maxPoints, exportAgain)
	}
	b.points = int(points)
	if step := b.step(); b.even && (step == 0 || math.IsInf(step, 0)) {
		return fmt.Errorf("line %d: ##FIRSTX and ##LASTX span no axis; %s", b.header["LASTX"].line, exportAgain)
	}
	return nil
}

// number reads a finite value. Some instruments write the header with the decimal comma of their locale.
func (r record) number() (float64, bool) {
	value, err := strconv.ParseFloat(strings.Replace(r.value, ",", ".", 1), 64)
	return value, err == nil && data.Finite(value)
}

func (b *block) step() float64 { return (b.lastX - b.firstX) / float64(b.points-1) }

func (b *block) read(ctx context.Context) (s Spectrum, err error) {
	s.Title, s.XUnits, s.YUnits = b.header["TITLE"].value, b.header["XUNITS"].value, b.header["YUNITS"].value
	if b.even {
		if s.Y, err = b.readOrdinates(ctx); err == nil {
			s.X = b.evenAxis()
		}
	} else {
		s.X, s.Y, err = b.readPairs(ctx)
	}
	for i := range s.Y {
		s.Y[i] *= b.yFactor
	}
	return s, err
}

// takeCommasAsDecimal rewrites a table that looks as if it had decimal commas, and reports whether it did.
// The format takes them to separate numbers, so this is for a table that failed, and ##NPOINTS must confirm it.
func (b *block) takeCommasAsDecimal() bool {
	if !commaNumbers.Match(b.table.body) || bytes.Contains(b.table.body, []byte(".")) {
		return false
	}
	b.table.body = decimalComma.ReplaceAll(b.table.body, []byte("$1.$2"))
	return true
}

func (b *block) checkCount(count int) error {
	if count == b.points {
		return nil
	}
	return fmt.Errorf("line %d: ##NPOINTS is %d, but the table has %d points; %s", b.header["NPOINTS"].line, b.points, count, exportAgain)
}

// evenAxis rounds to about a ten-thousandth of the step, which leaves 400.1 and not 400.09999999999997.
func (b *block) evenAxis() []float64 {
	x, step := make([]float64, b.points), b.step()
	scale := math.Pow10(min(max(4-int(math.Floor(math.Log10(math.Abs(step))+1e-6)), 0), 300))
	for i := range x {
		if rounded := math.Round((b.firstX + float64(float64(i)*step)) * scale); rounded != 0 { // never -0
			x[i] = rounded / scale
		}
	}
	return x
}

func (b *block) readPairs(ctx context.Context) (x, y []float64, err error) {
	err = b.table.eachLine(ctx, func(line []byte) error {
		for field := range bytes.FieldsFuncSeq(line, func(r rune) bool { return r < 128 && isSeparator(byte(r)) }) {
			value, err := strconv.ParseFloat(string(field), 64)
			switch isX := len(x) == len(y); {
			case !isX && string(field) == "?":
				y = append(y, math.NaN())
			case err != nil || !data.Finite(value):
				return fmt.Errorf("%s is not a number", data.Quote(string(field)))
			case isX:
				x = append(x, scaled(value, b.xFactor))
			default:
				y = append(y, value)
			}
		}
		if len(x) != len(y) {
			return errors.New("an X has no Y")
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	return x, y, b.checkCount(len(y))
}

// scaled multiplies without the noise in the last digits, since positions become names.
func scaled(x, factor float64) float64 {
	if factor != 1 {
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x*factor, 'g', 14, 64), 64)
	}
	return x
}

// doubtFirstY notes a ##FIRSTY that rounding does not explain. It is no error,
// since instruments do write wrong ones above sound tables.
func (b *block) doubtFirstY(y []float64) []string {
	r := b.header["FIRSTY"]
	stated, ok := r.number()
	rounding := 1e-3 * math.Abs(stated)
	if b.yFactor != 1 {
		rounding += math.Abs(b.yFactor)
	}
	if _, decimals, found := strings.Cut(r.value, "."); found {
		rounding += math.Pow10(-len(decimals))
	}
	if !ok || !(math.Abs(y[0]-stated) > rounding) {
		return nil
	}
	return []string{fmt.Sprintf("line %d: ##FIRSTY is %g, but the table starts with %.6g; the table was used", r.line, stated, y[0])}
}
