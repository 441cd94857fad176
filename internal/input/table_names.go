package input

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/data"
)

// nameMatch pairs wanted names with those that a table has.
type nameMatch struct {
	at       []int // for each wanted name, its index in the table's, or -1
	found    int
	loose    int   // how many of those are spelled another way
	repeated []int // wanted names that the table has more often than wanted
}

// matchNames pairs equal names, the nth of a repeated name with the nth. What
// is left is paired by looseName, where that leaves no choice.
func matchNames(want, have []string) nameMatch {
	if slices.Equal(want, have) {
		return nameMatch{at: data.Indices(len(want)), found: len(want)}
	}
	m := nameMatch{at: make([]int, len(want))}
	first := make(map[string]int, len(want)) // the first wanted of a name that is still free, or ^ the last
	next := make([]int, len(want))
	for i, name := range slices.Backward(want) {
		following, seen := first[name]
		if !seen {
			following = ^i
		}
		m.at[i], next[i], first[name] = -1, following, i
	}
	var spare []int
	for j, name := range have {
		switch i, wanted := first[name]; {
		case !wanted:
			spare = append(spare, j)
		case i < 0:
			m.repeated = append(m.repeated, ^i)
		default:
			m.at[i], first[name] = j, next[i]
			m.found++
		}
	}
	if m.found < len(want) {
		m.pairLoosely(want, have, spare)
	}
	return m
}

func (m *nameMatch) pairLoosely(want, have []string, spare []int) {
	wanted, offered := map[string][]int{}, map[string][]int{}
	for i, name := range want {
		if m.at[i] < 0 {
			key := looseName(name)
			wanted[key] = append(wanted[key], i)
		}
	}
	for _, j := range spare {
		if key := looseName(have[j]); wanted[key] != nil {
			offered[key] = append(offered[key], j)
		}
	}
	for key, js := range offered {
		if len(js) == 1 && len(wanted[key]) == 1 {
			m.at[wanted[key][0]] = js[0]
			m.found++
			m.loose++
		}
	}
}

// missing returns those of the listed wanted names that have no partner.
func (m nameMatch) missing(want []string, among []int) []string {
	var names []string
	for _, i := range among {
		if m.at[i] < 0 {
			names = append(names, want[i])
		}
	}
	return names
}

// looseName undoes what saving again does to a name: case, spaces, and 007 or 7.0 for 7.
func looseName(name string) string {
	if name != "" && name[0]-'0' <= 9 && len(name) <= 15 && !strings.ContainsAny(name, "eE") {
		if value, err := strconv.ParseFloat(strings.Replace(name, ",", ".", 1), 64); err == nil {
			return strconv.FormatFloat(value, 'f', -1, 64)
		}
	}
	return data.FoldName(name)
}

// repeatAt returns the index of the first value that equals an earlier one.
func repeatAt[T comparable](values []T) (at int, repeats bool) {
	_, at, repeats = firstRepeat(values, func(value T) T { return value })
	return at, repeats
}

// isIDName reports whether a column of this name identifies samples, wherever it stands.
func isIDName(name string) bool {
	name = data.FoldName(name)
	switch name {
	case "sample", "subject", "patient", "sampleid", "subjectid", "patientid", "file", "filename", "index", "unnamed: 0":
		return true
	}
	return lastWord(name) == "id"
}

// isLabelName reports whether a first column of this name labels the rows.
func isLabelName(name string) bool {
	name = strings.TrimSuffix(data.FoldName(name), ".")
	switch lastWord(name) {
	case "name", "no", "nr", "number", "row", "feature", "gene", "geneid", "probe":
		return true
	}
	return isIDName(name) || isAxisName(name)
}

// isFeatureTitle reports whether a name, such as "Gene Symbol" but not "gene_1", heads the names of features.
func isFeatureTitle(name string) bool {
	name = data.FoldName(name)
	first := name[:strings.IndexAny(name+" ", " _.(")]
	return name == "symbol" || name == "id_ref" ||
		(!strings.ContainsAny(name, "0123456789") && slices.Contains([]string{"feature", "gene", "geneid", "probe", "probeset"}, first))
}

// axisName fits a spectral quantity, with or without its unit.
var axisName = regexp.MustCompile(`^(wave[ _.]?(length|number)s?|(raman|chemical)[ _.]?shift|2[ -]?theta|nm|cm-1|m/z)` +
	`([ _./]+(nm|cm[-.]1|ppm)\.?| *[(\[].*)?$`)

// isAxisName reports whether a folded name is that of a spectrum's axis.
func isAxisName(name string) bool { return axisName.MatchString(name) }

// isMeanName reports whether a folded name is that of a spreadsheet's row or column of means.
func isMeanName(name string) bool { return name == "mean" || name == "average" }

// htseqCounters are the rows in which HTSeq counts the reads that it gave to no gene.
var htseqCounters = []string{"__no_feature", "__ambiguous", "__too_low_aQual", "__not_aligned", "__alignment_not_unique"}

func lastWord(name string) string { return name[strings.LastIndexAny(name, " _.-#")+1:] }

// numbered returns prefix+"1", prefix+"2", … for the given indices.
func numbered(prefix string, indices []int) []string {
	names := make([]string, len(indices))
	for i, index := range indices {
		names[i] = prefix + strconv.Itoa(index+1)
	}
	return names
}

// isAxis reports whether numbers count or order what they head, as row numbers
// and wavelengths do, in a way that the data beside them do not.
func isAxis(numbers, beside []float64) bool {
	switch n := len(numbers); {
	case n < 3 || !isMonotone(numbers):
		return false
	case n < 5: // so few may be regular by chance
		return isEven(numbers) && allWhole(numbers) && !slices.ContainsFunc(beside, isWhole)
	case isEven(numbers):
		return !isEven(beside) || (allWhole(numbers) && !allWhole(beside))
	default:
		return n >= 8 && !isMonotone(beside)
	}
}

func isMonotone(values []float64) bool {
	for i := 1; i < len(values); i++ {
		if !((values[i]-values[i-1])*(values[1]-values[0]) > 0) {
			return false
		}
	}
	return true
}

// isEven reports whether values rise or fall in equal steps, give or take rounding.
func isEven(values []float64) bool {
	for i := 1; i < len(values); i++ {
		if step := values[1] - values[0]; !(math.Abs(values[i]-values[i-1]-step) < 0.02*math.Abs(step)) {
			return false
		}
	}
	return true
}

func isWhole(value float64) bool { return value == math.Trunc(value) }

func allWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(value float64) bool { return !isWhole(value) })
}
