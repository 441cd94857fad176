package jcamp

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"

	"example.org/sigspace/data"
)

// role is what a number in a table stands for.
type role uint8

const (
	plain      role = iota // AFFN, PAC and SQZ
	difference             // DIF: from the value before
	repeat                 // DUP: how often the number before occurs in all
)

func isSeparator(c byte) bool { return c == ' ' || c == ',' || c == '\t' || c == ';' }

func isDigit(c byte) bool { return c-'0' <= 9 }

// pseudoDigit decodes a letter that gives a role, a sign and a first digit.
func pseudoDigit(c byte) (r role, sign float64, digit byte, ok bool) {
	switch {
	case c >= '@' && c <= 'I':
		return plain, 1, c - '@', true
	case c >= 'a' && c <= 'i':
		return plain, -1, c - 'a' + 1, true
	case c == '%':
		return difference, 1, 0, true
	case c >= 'J' && c <= 'R':
		return difference, 1, c - 'J' + 1, true
	case c >= 'j' && c <= 'r':
		return difference, -1, c - 'j' + 1, true
	case c >= 'S' && c <= 'Z':
		return repeat, 1, c - 'S' + 1, true
	case c == 's':
		return repeat, 1, 9, true
	}
	return plain, 1, 0, false
}

// cutNumber reads the number that text starts with, and drops the separators after it.
func cutNumber(text []byte) (value float64, r role, rest []byte, err error) {
	r, sign, digit, letter := pseudoDigit(text[0])
	end := 1
	for end < len(text) && (isDigit(text[end]) || text[end] == '.') {
		end++
	}
	// Only a sign tells the E of an exponent from the squeezed digit 5.
	if !letter && end+2 < len(text) && text[end]|0x20 == 'e' && (text[end+1] == '+' || text[end+1] == '-') && isDigit(text[end+2]) {
		for end += 2; end < len(text) && isDigit(text[end]); {
			end++
		}
	}
	number := append(make([]byte, 0, 32), text[:end]...)
	if letter {
		number[0] = '0' + digit
	}
	if string(number) == "?" {
		value = math.NaN()
	} else if value, err = strconv.ParseFloat(string(number), 64); err != nil {
		return 0, r, nil, fmt.Errorf("%s is not a number", data.Quote(string(text[:end])))
	}
	for end < len(text) && isSeparator(text[end]) {
		end++
	}
	return sign * value, r, text[end:], nil
}

// ordinates decodes an (X++(Y..Y)) table line by line.
type ordinates struct {
	*block
	y     []float64 // nil while only counting
	count int
	last  float64
	// checked is set if the last value was a difference. The next line then starts by repeating it.
	checked bool
}

// readOrdinates takes room only for points that the table has been seen to hold.
func (b *block) readOrdinates(ctx context.Context) ([]float64, error) {
	counter := &ordinates{block: b}
	if b.points <= len(b.table.body) {
		counter.y = make([]float64, b.points)
	}
	if err := b.table.eachLine(ctx, counter.readLine); err != nil {
		return nil, err
	}
	if err := b.checkCount(counter.count); err != nil || counter.y != nil {
		return counter.y, err
	}
	o := &ordinates{block: b, y: make([]float64, b.points)}
	return o.y, b.table.eachLine(ctx, o.readLine)
}

func (o *ordinates) readLine(line []byte) error {
	x, _, line, err := cutNumber(line)
	if err != nil || len(line) == 0 {
		return err
	}
	first, r, line, err := cutNumber(line)
	if err != nil {
		return err
	}
	if r != plain {
		return errors.New("the first Y is a difference or a count, not a value")
	}
	if o.checked {
		err = o.checkY(first, len(line) == 0)
	} else {
		o.last = first
		err = o.advance(1, 0)
	}
	if err == nil {
		err = o.checkX(x)
	}
	o.checked = false
	for step := 0.0; err == nil && len(line) > 0; {
		var value float64
		if value, r, line, err = cutNumber(line); err != nil {
			break
		}
		switch r {
		case plain:
			o.last, step, o.checked = value, 0, false
			err = o.advance(1, 0)
		case difference:
			step, o.checked = value, true
			err = o.advance(1, step)
		case repeat:
			err = o.advance(value-1, step)
		}
	}
	return err
}

// advance adds count points, each a step above the one before.
func (o *ordinates) advance(count, step float64) error {
	if count > float64(o.points-o.count) {
		return fmt.Errorf("the table has more points than the %d of ##NPOINTS", o.points)
	}
	n := int(count)
	for i := 0; o.y != nil && i < n; i++ {
		o.y[o.count+i] = o.last + float64(float64(i+1)*step)
	}
	o.count, o.last = o.count+n, o.last+float64(float64(n)*step)
	return nil
}

func (o *ordinates) checkY(y float64, alone bool) error {
	// Some instruments close a complete table with a zero in place of the check.
	if math.Abs(y-o.last) <= 1e-9*max(1, math.Abs(y)) || alone && y == 0 && o.count == o.points {
		return nil
	}
	return fmt.Errorf("the Y check fails: the line starts with %g, but the one before ends with %g", y, o.last)
}

// checkX catches lost lines and uneven axes. Writers round X coarsely, and some are a point out.
func (o *ordinates) checkX(x float64) error {
	want := o.firstX + float64(o.count-1)*o.step()
	if math.Abs(x*o.xFactor-want) <= 2*math.Abs(o.step())+math.Abs(o.xFactor)+1e-5*math.Abs(want) {
		return nil
	}
	return fmt.Errorf("the X check fails: the line starts at %.7g, but ##FIRSTX, ##LASTX and ##NPOINTS put point %d at %.7g", x*o.xFactor, o.count, want)
}
