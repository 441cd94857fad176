// Package jcamp reads spectra in JCAMP-DX: XYDATA in every compression,
// XYPOINTS, and linked blocks of them.
//
// Errors say what is wrong and what to do, and leave it to the caller to name the file.
package jcamp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/memory"
)

// maxPoints is the most points that the spectra of one file can have between
// them. The file's size is no bound, since a few bytes can repeat a value at will.
const maxPoints = data.MaxFeatures

// bytesPerPoint is the memory that a point comes to take, with its position and its name.
const bytesPerPoint = 128

// File is the spectra of a file, in order.
type File struct {
	Spectra []Spectrum
	// Notes names the blocks that were left out, and header values that the data contradict.
	Notes []string
}

// Spectrum is one block. Its factors have been applied.
type Spectrum struct {
	Title          string
	XUnits, YUnits string
	X, Y           []float64 // a Y written as ? is NaN
}

// record is a labelled data record: ##LABEL=value, and the lines up to the next.
type record struct {
	label, value string
	line         int
	body         []byte
}

// unsupported names the tables that are no spectra on a common axis.
var unsupported = map[string]string{
	"PEAKTABLE": "a peak table", "PEAKASSIGNMENTS": "a peak table with assignments", "NTUPLES": "NTUPLES",
}

// Recognise reports whether the start of a file declares it to be JCAMP-DX.
func Recognise(start []byte) bool {
	for r := range records(start) {
		if r.label == "JCAMPDX" {
			return true
		}
	}
	return false
}

// Parse reads the content of a file.
func Parse(ctx context.Context, content []byte) (*File, error) {
	blocks, skipped, err := findBlocks(content)
	if err != nil {
		return nil, err
	}
	file, total := &File{}, 0
	for _, r := range skipped {
		if len(blocks) == 0 {
			return nil, fmt.Errorf("line %d: the data are %s, which sigspace does not read; export the whole real spectrum as XYDATA or as two columns of text",
				r.line, unsupported[r.label])
		}
		file.Notes = append(file.Notes, fmt.Sprintf("line %d: left out %s", r.line, unsupported[r.label]))
	}
	if len(blocks) == 0 {
		return nil, errors.New("there is no ##XYDATA or ##XYPOINTS; check that this is a JCAMP-DX spectrum, saved whole")
	}
	for _, b := range blocks {
		if err := b.readHeader(); err != nil {
			return nil, err
		}
		if total += b.points; total > maxPoints {
			return nil, fmt.Errorf("line %d: the file has more than the limit of %d points; split it", b.table.line, maxPoints)
		}
		if int64(total)*bytesPerPoint > memory.Limit(ctx) {
			return nil, fmt.Errorf("line %d: the memory budget cannot hold %d points; check ##NPOINTS, or raise --memory to %dMB",
				b.header["NPOINTS"].line, total, int64(total)*bytesPerPoint/1e6+1)
		}
	}
	for _, b := range blocks {
		s, err := b.read(ctx)
		if err != nil && b.takeCommasAsDecimal() {
			if s, err = b.read(ctx); !slices.Contains(file.Notes, commaNote) {
				file.Notes = append(file.Notes, commaNote)
			}
		}
		if err != nil {
			return nil, err
		}
		file.Spectra, file.Notes = append(file.Spectra, s), append(file.Notes, b.doubtFirstY(s.Y)...)
	}
	return file, nil
}

// findBlocks returns the blocks that hold a spectrum, and the tables of other kinds.
func findBlocks(content []byte) (blocks []*block, skipped []record, err error) {
	var open []*block // a link block, then the one within it
	for r := range records(content) {
		if r.label == "TITLE" || len(open) == 0 && r.label != "END" && r.label != "" {
			open = append(open, &block{header: map[string]record{}})
		}
		if len(open) == 0 {
			continue
		}
		switch b := open[len(open)-1]; {
		case r.label == "END":
			open = open[:len(open)-1]
		case r.label == "XYDATA" || r.label == "XYPOINTS":
			if b.table.label != "" {
				return nil, nil, fmt.Errorf("line %d: the block has a second table; give each spectrum its own block", r.line)
			}
			b.table, blocks = r, append(blocks, b)
		case unsupported[r.label] != "":
			skipped = append(skipped, r)
		default:
			b.header[r.label] = r
		}
	}
	// A cut within the last number, or between linked blocks, would pass every other check.
	if len(blocks) > 0 && slices.ContainsFunc(open, func(b *block) bool { return b.table.label != "" || b.header["BLOCKS"].label != "" }) {
		return nil, nil, errors.New("the last ##END= is missing; check that the file was not cut short")
	}
	return blocks, skipped, nil
}

// labelNoise is what the format disregards in a label.
var labelNoise = strings.NewReplacer(" ", "", "-", "", "/", "", "_", "")

func records(content []byte) iter.Seq[record] {
	return func(yield func(record) bool) {
		var current record
		rest := bytes.TrimPrefix(content, []byte("\ufeff"))
		for number := 1; len(rest) > 0; number++ {
			line, after := cutLine(rest)
			if text, ok := bytes.CutPrefix(line, []byte("##")); ok {
				if current.line > 0 {
					current.body = current.body[:len(current.body)-len(rest)]
					if !yield(current) {
						return
					}
				}
				label, value, _ := strings.Cut(string(text), "=")
				current = record{labelNoise.Replace(strings.ToUpper(label)), strings.TrimSpace(value), number, after}
			}
			rest = after
		}
		if current.line > 0 {
			yield(current)
		}
	}
}

// cutLine returns the first line without its comment and outer spaces, and what follows it.
func cutLine(text []byte) (line, rest []byte) {
	end := 0
	for end < len(text) && text[end] != '\n' && text[end] != '\r' {
		end++
	}
	line, _, _ = bytes.Cut(text[:end], []byte("$$"))
	rest = bytes.TrimPrefix(bytes.TrimPrefix(text[end:], []byte("\r")), []byte("\n"))
	return bytes.TrimSpace(line), rest
}

// eachLine visits the lines of the record's body that are not empty, and puts the line's number before an error.
func (r record) eachLine(ctx context.Context, visit func(line []byte) error) error {
	for number, rest := r.line+1, r.body; len(rest) > 0; number++ {
		if number%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		var line []byte
		if line, rest = cutLine(rest); len(line) == 0 {
			continue
		}
		if err := visit(line); err != nil {
			return fmt.Errorf("line %d: %w; %s", number, err, exportAgain)
		}
	}
	return nil
}
