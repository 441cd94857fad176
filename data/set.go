package data

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// Set is a collection of samples, ready to learn from or to predict.
type Set struct {
	Source Source
	Space  *Space
	IDs    []string // one per sample
	Sheet  *Sheet   // one row per sample, in order; nil if nothing describes them
	// Kept, if not nil, lists the samples to analyse. The others were left out by a
	// condition, and are here only because preparation needs whole levels.
	Kept []int
	// Reading says how the samples and features were chosen, for the methods of a report.
	Reading Reading
	// Origins says where each sample can be read again; nil if not from files.
	Origins []Origin
	// Notes says what was understood from the files, and what was left out and why.
	Notes []string
	// Omissions repeats those of Notes that name samples or features which the
	// user may have meant to use. A fit passes them on.
	Omissions []string
	// Warnings says where the files were probably not read as they were meant. A fit shows them beside its scores.
	Warnings []string
	// Corner draws the top left of a table, with the role of each row and column.
	Corner string
	// Release frees what Source holds, such as a mapped file; it may be nil.
	Release func() error
}

// Origin is the place of one sample in a file.
type Origin struct {
	File string `json:"file"` // absolute
	// Index is the volume of an image, or the sample's position in an array or table.
	Index int `json:"index"`
	// Name is the sample's id in a table that has ids, and then counts instead of Index.
	Name string `json:"name,omitempty"`
	// InColumn is set where the file has one column per sample.
	InColumn bool `json:"in_column,omitempty"`
	// Header is the line of a table's header, -1 if it has none, and 0 if that is not known.
	Header int `json:"header,omitempty"`
	// Part names what holds the sample within the file, such as a MATLAB variable.
	Part string `json:"part,omitempty"`
	// Resampled is set where the sample was interpolated, and so may be again.
	Resampled bool `json:"resampled,omitempty"`
	// Converted is set where an image's affine was converted from another unit of length.
	Converted bool `json:"converted,omitempty"`
	// Next is the same sample's place in the next block, if the features come in blocks.
	Next *Origin `json:"next,omitempty"`
}

// Files lists the files of origins.
func Files(origins []Origin) []string {
	files := make([]string, len(origins))
	var later []Origin
	for i, origin := range origins {
		if files[i] = origin.File; origin.Next != nil {
			later = append(later, *origin.Next)
		}
	}
	if later != nil {
		files = append(files, Files(later)...)
	}
	return slices.Compact(files)
}

// Close frees the set's values. The set cannot be read afterwards.
func (s *Set) Close() error {
	release := s.Release
	s.Source, s.Release = nil, nil
	if release == nil {
		return nil
	}
	return release()
}

// ErrClosed reports the use of a set after [Set.Close].
var ErrClosed = errors.New("the set of samples has been closed, or has no Source")

// Checked returns a view of the set in which the parts are known to fit the source.
// Only the source is required: features then have positions, and ids count from 0.
func (s *Set) Checked() (*Set, error) {
	if s == nil || s.Source == nil {
		return nil, ErrClosed
	}
	set := *s
	set.Release = nil
	samples, features := s.Source.Dims()
	if samples < 1 || features < 1 {
		return nil, errors.New("there are no samples, or they have no features")
	}
	if set.Space == nil {
		set.Space = &Space{Kind: Array, Features: features}
		if err := probe(s.Source); err != nil {
			return nil, err
		}
	}
	for i := 0; s.IDs == nil && i < samples; i++ {
		set.IDs = append(set.IDs, strconv.Itoa(i))
	}
	outside := func(i int) bool { return i < 0 || i >= samples }
	if set.Space.Features != features || set.Space.Names != nil && len(set.Space.Names) != features || slices.ContainsFunc(set.Kept, outside) ||
		len(set.IDs) != samples || set.Sheet != nil && set.Sheet.Columns != nil && len(set.Sheet.Rows) != samples || set.Origins != nil && len(set.Origins) != samples {
		return nil, fmt.Errorf("the source has %d samples of %d features, which the set's Space, IDs, Sheet, Kept or Origins do not fit; make the set with NewSet", samples, features)
	}
	return &set, nil
}
