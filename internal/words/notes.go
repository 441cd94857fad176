package words

import (
	"cmp"
	"fmt"
	"slices"
)

// Gravity says how much a note matters to a reader.
type Gravity int

// The gravities. From Caution on, a note is grave: a verdict opens with the gravest.
const (
	Remark  Gravity = iota
	Worry           // which a reader must not miss
	Caution         // the score is honest, but rests on few groups or on faulty records
	Doubt           // something other than what was meant may explain the score
	Warning         // a reason to distrust the scores
)

// Notes are what a reader of a result should know, in order.
type Notes []Note

// Note is one of them.
type Note struct {
	Gravity Gravity
	Gist    string // of a grave one: a short clause
	Text    string
}

// With returns the notes and one more, which is not grave.
func (n Notes) With(gravity Gravity, format string, args ...any) Notes {
	return n.WithGrave(gravity, "", format, args...)
}

// WithGrave returns the notes and a grave one.
func (n Notes) WithGrave(gravity Gravity, gist, format string, args ...any) Notes {
	return append(slices.Clip(n), Note{gravity, gist, fmt.Sprintf(format, args...)})
}

// Remarks makes a note of each text.
func Remarks(texts ...string) (notes Notes) {
	for _, text := range texts {
		notes = append(notes, Note{Text: text})
	}
	return notes
}

// Misreadings makes a warning of each text, which says that a file was probably not read as it was meant.
func Misreadings(texts ...string) (notes Notes) {
	for _, text := range texts {
		notes = append(notes, Note{Warning, "the files may not have been read as they were meant", text})
	}
	return notes
}

// GravestFirst returns the notes that say anything, each once.
func (n Notes) GravestFirst() (sorted Notes) {
	for _, note := range slices.SortedStableFunc(slices.Values(n), func(a, b Note) int { return cmp.Compare(b.Gravity, a.Gravity) }) {
		if note.Text != "" && !slices.ContainsFunc(sorted, func(earlier Note) bool { return earlier.Text == note.Text }) {
			sorted = append(sorted, note)
		}
	}
	return sorted
}
