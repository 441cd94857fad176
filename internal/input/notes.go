package input

import (
	"fmt"
	"strings"

	"example.org/sigspace/data"
)

// noteOmission says what was left out, in notes that a fit passes on.
func noteOmission(set *data.Set, notes ...string) {
	set.Notes, set.Omissions = append(set.Notes, notes...), append(set.Omissions, notes...)
}

// notesOnce puts the name of its file before each note, and says once what holds for several.
func notesOnce[File any](files []File, nameOf func(File) string, notesOf func(File) []string) (notes []string) {
	first, times := map[string]string{}, map[string]int{}
	for _, file := range files {
		for _, note := range notesOf(file) {
			if times[note]++; times[note] == 1 {
				notes, first[note] = append(notes, note), nameOf(file)
			}
		}
	}
	for i, note := range notes {
		if notes[i] = first[note] + ": " + note; times[note] > 1 {
			notes[i] = fmt.Sprintf("%s and %d more: %s", first[note], times[note]-1, note)
		}
	}
	return notes
}

// firstNotes says each note once, and only the first few.
func firstNotes(paths []string, notesOf func(path string) []string) []string {
	notes := notesOnce(paths, func(path string) string { return path }, notesOf)
	if most := 8; len(notes) > most {
		return append(notes[:most], fmt.Sprintf("and %d more such notes", len(notes)-most))
	}
	return notes
}

// theModel is what messages call the owner of a Spec's Like.
const theModel = "the model"

// describeStorage sums up the format and the type of number of each file.
func describeStorage(formats, storage []string) string {
	return strings.Join(distinct(formats), ", ") + ", stored as " + strings.Join(distinct(storage), ", ")
}
