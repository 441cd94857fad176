package input

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/jcamp"
	"example.org/sigspace/internal/format/spectrum"
	"example.org/sigspace/internal/memory"
)

var jcampExtensions = strings.Fields(".jdx .dx .jcm .jcamp")

// sampleFile is what one file holds: spectra, or one sample of named features.
type sampleFile struct {
	spectra []jcamp.Spectrum // with no X if the features have names
	reading                  // of JCAMP-DX, the notes alone
}

func isJCAMP(path string) bool {
	return endsIn(path, jcampExtensions...) || isRegular(path) && jcamp.Recognise(firstBytes(path)) // looking into a pipe would use it up
}

// readSampleFile takes the learned column if the layout states none.
func readSampleFile(ctx context.Context, path string, layout data.Layout, learned string) (*sampleFile, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, inFile(path, err)
	}
	if isJCAMP(path) {
		return readJCAMP(ctx, path, layout)
	}
	l, err := openListing(ctx, path, layout, 0)
	if err != nil {
		return nil, err
	}
	r, err := l.read(learned)
	if err != nil {
		return nil, err
	}
	return &sampleFile{reading: *r}, nil
}

func readJCAMP(ctx context.Context, path string, layout data.Layout) (*sampleFile, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, inFile(path, err)
	}
	parsed, err := jcamp.Parse(ctx, content)
	if err != nil {
		return nil, inFile(path, err)
	}
	if len(layout.Exclude) > 0 || len(layout.Missing) > 0 {
		parsed.Notes = append(parsed.Notes, "--exclude and --missing do not apply to JCAMP-DX; --prep range=LO:HI picks points")
	}
	return &sampleFile{parsed.Spectra, reading{notes: []string{"spectra in JCAMP-DX"}, doubts: parsed.Notes}}, nil
}

// settle lines named features up with those of owner, and moves the values to the set's arena.
// Thousands of files then hold no more than their values, and share the first one's axis.
func (f *sampleFile) settle(ctx context.Context, path string, features []string, axis spectrum.Axis, owner string) (err error) {
	if f.spectra == nil {
		if f.axis == nil || features != nil { // ids that are numbers may be in order in one file only
			if features == nil {
				return fmt.Errorf("%s: its features have names, but %s is a spectrum; give files of one kind", path, owner)
			}
			if err := lineUpCounts(path, &f.reading, features, owner); err != nil {
				return err
			}
			f.axis = nil
		}
		f.spectra, f.names, f.values = []jcamp.Spectrum{{X: f.axis, Y: f.values}}, nil, nil
		f.column = strings.Clone(f.column) // or it would hold on to the whole text
	} else if features != nil {
		return fmt.Errorf("%s: this is a spectrum, but the features of %s are not named by numbers; give files of one kind", path, owner)
	}
	f.axis = nil
	for i := 0; i < len(f.spectra) && err == nil; i++ {
		s := &f.spectra[i]
		if slices.Equal(s.X, axis) {
			s.X = axis
		}
		s.Y, err = memory.Keep(ctx, s.Y)
	}
	return err
}

// isCalibrationTitle fits the blocks that an instrument saves beside the spectrum that it worked out from them.
var isCalibrationTitle = matcher(`^(dark|white|reference|background)( reference)?( spectrum)?$`)

// samples returns the blocks that are samples, and notes their titles. Where there is one
// spectrum beside a dark and a reference, it is the sample, unless all are to be picked from.
func (f *sampleFile) samples(all bool) []int {
	blocks := data.Indices(len(f.spectra))
	if len(blocks) == 1 {
		return blocks
	}
	var titles, calibrations []string
	var measured []int
	for i, s := range f.spectra {
		if titles = append(titles, s.Title); isCalibrationTitle(s.Title) {
			calibrations = append(calibrations, s.Title)
		} else {
			measured = append(measured, i)
		}
	}
	note := "the blocks, each of which can be a sample, are titled " + data.List(titles)
	switch {
	case len(measured) == 1 && !all:
		f.doubts = append(f.doubts, fmt.Sprintf("the block %s is the sample, and not %s; a sheet's column %q picks others", data.Quote(titles[measured[0]]), data.List(calibrations), volumeName))
		return measured
	case calibrations != nil:
		f.doubts = append(f.doubts, note)
	default:
		f.notes = append(f.notes, note)
	}
	return blocks
}
