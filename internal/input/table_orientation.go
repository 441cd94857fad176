package input

import (
	"slices"
	"strings"

	"example.org/sigspace/data"
)

// headsFeatures reports whether the first column says that it names features.
func (s *survey) headsFeatures() bool {
	name := data.FoldName(s.name(0))
	return isAxisName(name) || (s.text[0] && isFeatureTitle(name))
}

// seemsToListFeatures is the guess for a table that nothing else orients. Samples
// here are few and wide, so a long list of names, or an axis, more likely labels features.
func (s *survey) seemsToListFeatures() bool {
	if !s.header || namesSamples(s.name(0)) {
		return false
	}
	rows, columns := s.Len()-1, len(s.numberColumns())
	if s.text[0] {
		return columns > 1 && rows > 200 && rows >= 10*columns
	}
	// Even steps beside a header of wavelengths are a series of dilutions.
	if s.whole[0] || rows <= columns || isSpectral(s.top[1:]) {
		return false
	}
	numbers, beside := s.firstColumns()
	return isEven(numbers) && isAxis(numbers, beside)
}

// namesSamples is isIDName without the names, such as "id", that may as well head features.
func namesSamples(name string) bool {
	name = data.FoldName(name)
	return isGroupName(name) || strings.HasPrefix(name, "sample") || strings.HasPrefix(name, "file")
}

// mayLieOtherWay reports whether rows that are taken as samples are so many that they may be features.
func (l *layout) mayLieOtherWay() bool {
	return !l.inColumns && l.header && l.ids != nil && len(l.samples) >= max(500, 5*len(l.fields))
}

// unmarkAnnotation takes from the samples the columns that say where a gene
// lies, as featureCounts writes them, or that average the others. It returns a note, if any.
func (s *survey) unmarkAnnotation(isSample []bool, listed []int) []string {
	var gone []string
	for col := range isSample {
		if !isSample[col] {
			continue
		}
		name := data.FoldName(s.name(col))
		if (isMeanName(name) || slices.Contains([]string{"chr", "start", "end", "strand", "length"}, name)) && !slices.Contains(listed, col) {
			isSample[col], gone = false, append(gone, s.name(col))
		}
	}
	if gone == nil {
		return nil
	}
	return []string{"columns left out because they describe the features: " + data.List(gone)}
}
