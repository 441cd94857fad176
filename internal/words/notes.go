package words

import (
	"fmt"
	"slices"
)

// Gravity says how much a note matters to a reader.
type Gravity int

// The gravities.
const (
	Remark  Gravity = iota
	Worry           // which a reader must not miss
	Warning         // a reason to distrust the scores
)

// Notes are what a reader of a result should know, in order.
type Notes []Note

// Note is one of them.
type Note struct {
	Gravity Gravity
	Text    string
}

// With returns the notes and one more.
func (n Notes) With(gravity Gravity, format string, args ...any) Notes {
	return append(slices.Clip(n), Note{gravity, fmt.Sprintf(format, args...)})
}

// Remarks makes a note of each text.
func Remarks(texts ...string) (notes Notes) {
	for _, text := range texts {
		notes = append(notes, Note{Remark, text})
	}
	return notes
}

// Texts returns those of the notes that have one of some gravities, each once.
func (n Notes) Texts(gravities ...Gravity) (texts []string) {
	for _, note := range n {
		if note.Text != "" && slices.Contains(gravities, note.Gravity) && !slices.Contains(texts, note.Text) {
			texts = append(texts, note.Text)
		}
	}
	return texts
}
