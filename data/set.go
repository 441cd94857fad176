package data

import "slices"

// Set is a collection of samples, ready to learn from or to predict.
type Set struct {
	Source Source
	Space  *Space
	IDs    []string // one per sample
	Sheet  *Sheet   // one row per sample, in order; nil if nothing describes them
	// Kept, if not nil, lists the samples to analyse. The others were left out by a
	// condition, and are here only because preparation needs whole levels.
	Kept []int
	// Origins says where each sample can be read again; nil if not from files.
	Origins []Origin
	// Notes says what was understood from the files, and what was left out and why.
	Notes []string
	// Omissions repeats those of Notes that name samples or features which the
	// user may have meant to use. A fit passes them on.
	Omissions []string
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
	// Part names what holds the sample within the file, such as a MATLAB variable.
	Part string `json:"part,omitempty"`
	// Resampled is set where the sample was interpolated, and so may be again.
	Resampled bool `json:"resampled,omitempty"`
}

// Files lists the files of origins.
func Files(origins []Origin) []string {
	files := make([]string, len(origins))
	for i, origin := range origins {
		files[i] = origin.File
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
