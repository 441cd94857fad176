package data

import (
	"fmt"
	"slices"
)

// Region is a named set of features, such as a parcel of the brain or a gene set.
type Region struct {
	Name     string // unique in its atlas
	Features []int  // ascending, at least one, and all of one block
}

// Atlas lists regions of one space. They may overlap, and need not cover it.
type Atlas struct {
	Regions []Region
	Files   []string // the names of those that it was read from
	// Features is the number of features in that space, by which an atlas of another is told; 0 if it is not known.
	Features int
	// Notes says what was understood from the files, and what was left out and why.
	Notes []string
	// Doubts repeats those of Notes that suggest a wrong atlas or wrong names, which a reader must not miss.
	Doubts []string
}

// Fits reports whether the atlas, which may be nil, is a sound one of a space of so many features.
func (a *Atlas) Fits(features int) bool {
	unsound := func(r Region) bool {
		for k, j := range r.Features {
			if j < 0 || j >= features || k > 0 && j <= r.Features[k-1] {
				return true
			}
		}
		return len(r.Features) == 0
	}
	return a != nil && (a.Features == 0 || a.Features == features) && !slices.ContainsFunc(a.Regions, unsound)
}

// Note adds to the notes.
func (a *Atlas) Note(format string, args ...any) {
	a.Notes = append(a.Notes, fmt.Sprintf(format, args...))
}

// Doubt adds to the notes and the doubts.
func (a *Atlas) Doubt(format string, args ...any) {
	a.Note(format, args...)
	a.Doubts = append(a.Doubts, a.Notes[len(a.Notes)-1])
}

// Names returns for each of so many features the name of its region, or of the first few if it
// has several. It is empty for a feature that has none, and all is nil if the atlas is.
func (a *Atlas) Names(features int) []string {
	if a == nil {
		return nil
	}
	const shown = 3
	names, counts := make([]string, features), make([]int, features)
	for _, region := range a.Regions {
		for _, j := range region.Features {
			if counts[j]++; counts[j] == 1 {
				names[j] = region.Name
			} else if counts[j] <= shown {
				names[j] += ", " + region.Name
			}
		}
	}
	for j, count := range counts {
		if count > shown {
			names[j] += fmt.Sprintf(" and %d more", count-shown)
		}
	}
	return names
}

// RegionPattern sums up one map of a model's pattern in one region. It describes the model, and is no test.
type RegionPattern struct {
	Map      string  `json:"map"` // the class, target or hidden unit
	Region   string  `json:"region"`
	Features int     `json:"features"` // that are learned from
	Mean     float64 `json:"mean"`
	RMS      float64 `json:"rms"` // the root mean square, in which opposite signs do not cancel
	// Strength is RMS over that of all features of the block, so it is about 1 for an ordinary region of any size.
	Strength float64 `json:"strength"`
	// Significant counts the features with a corrected p of at most 0.05. It is nil if they were not tested.
	Significant *int `json:"significant,omitempty"`
}

// AtlasRecord describes the atlas of a result.
type AtlasRecord struct {
	Files   []string `json:"files,omitempty"`
	Regions int      `json:"regions"`
}
