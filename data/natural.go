package data

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Levels returns the distinct names in natural order, and the index of each
// name among them. Names that are all numbers are ordered by value; otherwise
// runs of digits count as numbers, so that s2 comes before s10.
func Levels(names []string) (levels []string, indices []int) {
	type level struct {
		name, key string
		value     float64
	}
	index := make(map[string]int)
	var distinct []level
	numeric := true
	for _, name := range names {
		if _, seen := index[name]; !seen {
			value, err := strconv.ParseFloat(name, 64)
			index[name], numeric = 0, numeric && err == nil
			distinct = append(distinct, level{name, naturalKey(name), value})
		}
	}
	slices.SortFunc(distinct, func(a, b level) int {
		if numeric && a.value != b.value {
			return cmp.Compare(a.value, b.value)
		}
		return cmp.Or(strings.Compare(a.key, b.key), strings.Compare(a.name, b.name))
	})
	for i, l := range distinct {
		levels, index[l.name] = append(levels, l.name), i
	}
	indices = make([]int, len(names))
	for i, name := range names {
		indices[i] = index[name]
	}
	return levels, indices
}

// naturalKey puts each run of digits behind its length, so that plain string
// order compares the runs as numbers.
func naturalKey(name string) string {
	var key []byte
	for name != "" {
		rest := strings.TrimLeft(name, "0123456789")
		if len(rest) == len(name) {
			key, name = append(key, name[0]), name[1:]
			continue
		}
		digits := strings.TrimLeft(name[:len(name)-len(rest)], "0")
		key, name = append(append(key, '0', byte(len(digits))), digits...), rest
	}
	return string(key)
}

// LevelsBy is [Levels] for cells that are the same if their keys are. A
// level is named by its shortest spelling.
func LevelsBy(cells []string, key func(string) string) (names []string, of []int) {
	keys := make([]string, len(cells))
	for i, cell := range cells {
		keys[i] = key(cell)
	}
	names, of = Levels(keys)
	clear(names)
	for i, level := range of {
		if name := names[level]; name == "" || cmp.Or(len(cells[i])-len(name), strings.Compare(cells[i], name)) < 0 {
			names[level] = cells[i]
		}
	}
	return names, of
}

var wholeNumber = regexp.MustCompile(`^(-?)0*(\d+)([.,]0+)?$`)

// WithoutZeros spells 007 and 7.0 as 7.
func WithoutZeros(cell string) string { return wholeNumber.ReplaceAllString(cell, "$1$2") }
