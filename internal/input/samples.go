package input

import (
	"fmt"
	"strconv"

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

// sample is a volume of an image, a row of an array, a picture or a spectrum.
type sample struct {
	id    string
	file  string // as the user would recognise it
	index int
	// mayResample lets it be interpolated if it lies on another grid.
	mayResample bool
}

func sampleAt(file string, index, count int) sample {
	if count == 1 {
		return sample{id: file, file: file, index: index}
	}
	return sample{id: indexedID(file, index), file: file, index: index}
}

func indexedID(name string, index int) string { return name + ":" + strconv.Itoa(index) }
