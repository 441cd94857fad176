package data

import "fmt"

// Region is a named set of features, such as a parcel of the brain or a gene set.
type Region struct {
	Name     string // unique in its atlas
	Features []int  // ascending, at least one, and all of one block
}

// Atlas lists regions of one space. They may overlap, and need not cover it.
type Atlas struct {
	Regions []Region
	// Notes says what was understood from the files, and what was left out and why.
	Notes []string
	// Doubts repeats those of Notes that suggest a wrong atlas or wrong names, which a reader must not miss.
	Doubts []string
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
