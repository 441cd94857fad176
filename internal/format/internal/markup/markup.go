// Package markup reads XML that is mostly long runs of numbers or base 64, within limits.
package markup

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
)

const deepest = 32

var errLong = errors.New("its XML is longer than its content can need")

// Decoder is encoding/xml's, but takes the plain text at the start of an element
// in bulk, where that one spends ten times as long on it, byte by byte. The zero Decoder is ready to Reset.
type Decoder struct {
	*xml.Decoder
	source source
}

// Reset starts on some XML, of which it reads at most so many bytes, and keeps the buffers of the last.
func (d *Decoder) Reset(r io.Reader, allowed int64) {
	s := &d.source
	if s.Reader == nil {
		s.Reader = bufio.NewReaderSize(nil, 64<<10)
	}
	s.Reset(r)
	*s = source{Reader: s.Reader, text: s.text, allowed: allowed}
	s.tokens = xml.NewDecoder(s)
	s.tokens.CharsetReader = s.recode
	d.Decoder = xml.NewTokenDecoder(s)
}

// Allow sets the number of bytes that may be read from here on.
func (d *Decoder) Allow(bytes int64) { d.source.allowed = bytes }

// Text is the text of an element. Unlike a []byte, it is decoded into the memory that it has.
type Text []byte

// UnmarshalXML implements [xml.Unmarshaler].
func (t *Text) UnmarshalXML(d *xml.Decoder, _ xml.StartElement) error {
	for *t = (*t)[:0]; ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) { // of the element
			return nil
		} else if err != nil {
			return err
		}
		if text, ok := token.(xml.CharData); ok {
			*t = append(*t, text...)
		}
	}
}

type source struct {
	*bufio.Reader
	tokens  *xml.Decoder
	allowed int64
	depth   int
	opened  bool // the last token was a start tag
	recoded bool // tokens reads ahead, so no text can be taken behind its back
	text    []byte
}

func (s *source) ReadByte() (byte, error) {
	if s.allowed--; s.allowed < 0 {
		return 0, errLong
	}
	return s.Reader.ReadByte()
}

func (s *source) Read(b []byte) (int, error) {
	if s.allowed < 0 {
		return 0, errLong
	}
	n, err := s.Reader.Read(b)
	s.allowed -= int64(n)
	return n, err
}

func (s *source) recode(encoding string, r io.Reader) (io.Reader, error) {
	s.recoded = true
	return charset.NewReaderLabel(encoding, r)
}

// Token implements [xml.TokenReader].
func (s *source) Token() (xml.Token, error) {
	if s.opened && !s.recoded {
		if s.opened = false; s.takeText() {
			return xml.CharData(s.text), nil
		}
	}
	token, err := s.tokens.RawToken()
	switch token.(type) {
	case xml.StartElement:
		if s.opened, s.depth = true, s.depth+1; s.depth > deepest {
			return nil, fmt.Errorf("its XML is nested more than %d deep", deepest)
		}
	case xml.EndElement:
		s.depth--
	}
	return token, err
}

// takeText reads up to the next tag or entity. The next token meets any error again.
func (s *source) takeText() bool {
	for s.text = s.text[:0]; s.allowed >= 0; {
		_, _ = s.Peek(1)
		buffered, _ := s.Peek(s.Buffered())
		plain, _, _ := bytes.Cut(buffered, []byte("<"))
		plain, _, _ = bytes.Cut(plain, []byte("&"))
		if len(plain) == 0 {
			break
		}
		s.text, s.allowed = append(s.text, plain...), s.allowed-int64(len(plain))
		_, _ = s.Discard(len(plain))
	}
	return len(s.text) > 0
}

// Tidy returns a name without the spaces around it, and in valid UTF-8.
func Tidy(name string) string { return strings.ToValidUTF8(strings.TrimSpace(name), "?") }
