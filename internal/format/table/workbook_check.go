package table

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"golang.org/x/net/html/charset"
)

// cellParts are the parts of a workbook that hold cells, or the texts that cells share.
var cellParts = regexp.MustCompile(`(?i)(sheet.*|sharedStrings)\.xml$`)

// checkParts finds the damage that excelize passes over, with cells lost or changed:
// a wrong checksum, XML that breaks off, and a cell whose shared text is missing.
func checkParts(ctx context.Context, content []byte) error {
	damaged := func(place string, err error) error {
		return cmp.Or(ctx.Err(), fmt.Errorf("the workbook is damaged (%s: %w); copy it again, or let Excel repair it", place, err))
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return damaged("its list of parts", err)
	}
	var texts sharedTexts
	for _, part := range archive.File {
		if err := texts.check(ctx, part); err != nil {
			return damaged(part.Name, err)
		}
	}
	if texts.needed > texts.held {
		return damaged("its shared strings", fmt.Errorf("%d are there, but the cells use %d", texts.held, texts.needed))
	}
	return nil
}

// sharedTexts counts the texts that a workbook holds, and those that its cells refer to.
type sharedTexts struct{ held, needed uint64 }

// check reads a part to its end, where the checksum is.
func (s *sharedTexts) check(ctx context.Context, part *zip.File) error {
	r, err := part.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	if !cellParts.MatchString(part.Name) {
		_, err := io.Copy(io.Discard, r)
		return err
	}
	decoder := xml.NewDecoder(r)
	decoder.CharsetReader = charset.NewReaderLabel
	for err == nil {
		var token xml.Token
		token, err = decoder.Token()
		switch start, _ := token.(xml.StartElement); {
		case start.Name.Local == "si":
			s.held++
		case start.Name.Local == "row":
			err = ctx.Err()
		case start.Name.Local == "c" && slices.Contains(start.Attr, xml.Attr{Name: xml.Name{Local: "t"}, Value: "s"}):
			var cell struct {
				Index *uint32 `xml:"v"`
			}
			if err = decoder.DecodeElement(&cell, &start); cell.Index != nil {
				s.needed = max(s.needed, uint64(*cell.Index)+1)
			}
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
