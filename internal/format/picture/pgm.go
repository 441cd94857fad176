package picture

import (
	"bytes"
	"errors"
	"fmt"
	"math"
)

const pgmSpace = " \t\r\n\v\f"

// pgmText is what remains to be read of a PGM file.
type pgmText []byte

// skip passes white space and comments.
func (t *pgmText) skip() {
	for *t = bytes.TrimLeft(*t, pgmSpace); len(*t) > 0 && (*t)[0] == '#'; *t = bytes.TrimLeft(*t, pgmSpace) {
		t.skipComment()
	}
}

func (t *pgmText) skipComment() {
	for len(*t) > 0 && (*t)[0] != '\n' && (*t)[0] != '\r' {
		*t = (*t)[1:]
	}
}

// number reads a whole number, and returns -1 if none comes next.
func (t *pgmText) number() int {
	const mostDigits = 9
	t.skip()
	value, digits := 0, 0
	for ; digits < len(*t) && (*t)[digits]-'0' < 10; digits++ {
		value = 10*value + int((*t)[digits]-'0')
	}
	if *t = (*t)[digits:]; digits == 0 || digits > mostDigits {
		return -1
	}
	return value
}

func decodePGM(content []byte) (*Picture, error) {
	plain, rest := content[1] == '2', pgmText(content[2:])
	width, height, white := rest.number(), rest.number(), rest.number()
	if bytes.HasPrefix(rest, []byte("#")) {
		rest.skipComment()
	}
	if min(width, height) < 0 || white < 1 || white > math.MaxUint16 || bytes.IndexAny(rest[:min(1, len(rest))], pgmSpace) != 0 {
		return nil, errors.New("header: it lacks a width, a height or a greatest value from 1 to 65535; the file is damaged, so make or copy it again")
	}
	p := &Picture{Format: "PGM", Shape: [3]int{width, height, 1}, Depth: 8}
	if white > math.MaxUint8 {
		p.Depth = 16
	}
	if white < 1<<p.Depth-1 {
		p.White = white
	}
	// One character ends the header, but some programs write a Windows line end there.
	if bytes.HasPrefix(rest, []byte("\r\n")) && len(rest)-2 == width*height*p.Depth/8 {
		rest = rest[1:]
	}
	rest = rest[1:]
	bits := p.Depth
	if plain {
		bits = 8 // a digit
	}
	if err := checkPromise(width, height, 1, float64(bits), len(rest)); err != nil {
		return nil, err
	}
	return p, p.readPGMPixels(rest, plain, white)
}

func (p *Picture) readPGMPixels(rest pgmText, plain bool, white int) error {
	p.Values = make([]float32, p.Shape[0]*p.Shape[1])
	for i := range p.Values {
		var value int
		switch {
		case plain:
			value = rest.number()
		case p.Depth == 8:
			value = int(rest[i])
		default:
			value = int(rest[2*i])<<8 | int(rest[2*i+1])
		}
		if value < 0 || value > white {
			return fmt.Errorf("pixel (%d, %d): it is missing, or no number from 0 to %d; the file is damaged, so make or copy it again",
				i%p.Shape[0], i/p.Shape[0], white)
		}
		p.Values[i] = float32(value)
	}
	if !plain {
		rest = rest[len(p.Values)*p.Depth/8:]
	}
	if rest.skip(); len(rest) > 0 {
		return errors.New("more follows the last pixel: another picture, or damage from a copy as text; save one picture in each file")
	}
	return nil
}
