package input

import (
	"fmt"

	"example.org/sigspace/data"
)

// newSet starts the set of the given samples.
func newSet(samples []sample, space *data.Space) *data.Set {
	set := &data.Set{Space: space, IDs: make([]string, len(samples)), Origins: originsOf(samples)}
	for i, s := range samples {
		set.IDs[i] = s.id
	}
	return set
}

func originsOf(samples []sample) []data.Origin {
	origins := make([]data.Origin, len(samples))
	for i, s := range samples {
		if i > 0 && s.file == samples[i-1].file {
			origins[i] = data.Origin{File: origins[i-1].File, Index: s.index}
		} else {
			origins[i] = data.Origin{File: absolute(s.file), Index: s.index}
		}
	}
	return origins
}

func filesOf(origins []data.Origin) []string { return distinct(data.Files(origins)) }

// countsOf maps each file to the number of samples that it holds.
func countsOf(files []string, count func(i int) int) map[string]int {
	counts := make(map[string]int, len(files))
	for i, file := range files {
		counts[file] = count(i)
	}
	return counts
}

// noteOmission says what was left out, in a note that a fit passes on.
func noteOmission(set *data.Set, note string) {
	set.Notes, set.Omissions = append(set.Notes, note), append(set.Omissions, note)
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

// samplesAt is the reverse of originsOf, given how many samples each file holds now.
func samplesAt(origins []data.Origin, counts map[string]int) ([]sample, error) {
	samples := make([]sample, len(origins))
	for i, origin := range origins {
		count := counts[origin.File]
		if origin.Index < 0 || origin.Index >= count {
			return nil, fmt.Errorf("%s: it holds %d samples, so none has index %d; restore the file that the model learned from",
				origin.File, count, origin.Index)
		}
		samples[i] = sampleAt(origin.File, origin.Index, count)
		samples[i].mayResample = origin.Resampled
	}
	return samples, nil
}

// byFile returns the positions in samples of each file's samples.
func byFile(samples []sample) map[string][]int {
	positions := map[string][]int{}
	for i, s := range samples {
		positions[s.file] = append(positions[s.file], i)
	}
	return positions
}

// distinct returns the first of each value, in order.
func distinct(values []string) []string {
	var kept []string
	seen := map[string]bool{}
	for _, value := range values {
		if !seen[value] {
			seen[value] = true
			kept = append(kept, value)
		}
	}
	return kept
}

// firstRepeat finds the first value j that has the key of an earlier one, i.
func firstRepeat[V any, K comparable](values []V, key func(V) K) (i, j int, found bool) {
	seen := make(map[K]int, len(values))
	for j, value := range values {
		k := key(value)
		if i, found := seen[k]; found {
			return i, j, true
		}
		seen[k] = j
	}
	return 0, 0, false
}
