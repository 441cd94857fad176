package figure

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// longestName is the most letters that fit under a small picture, in two lines.
const longestName = 32

// ShortNames abridges long names, such as paths, to what tells them apart.
func ShortNames(names []string) []string {
	parts, files := make([][]string, len(names)), make([]string, len(names))
	for i, name := range names {
		parts[i] = strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(`/\_. `, r) })
		files[i] = name[1+strings.LastIndexAny(name, `/\`):]
	}
	differing, numbered := make([]string, len(names)), make([]string, len(names))
	for i := range names {
		var own []string
		for _, part := range parts[i] {
			if !slices.Contains(own, part) && slices.ContainsFunc(parts, func(other []string) bool { return !slices.Contains(other, part) }) {
				own = append(own, part)
			}
		}
		differing[i], numbered[i] = Shorten(strings.Join(own, " "), longestName), Shorten(files[i], longestName)
		if len(names) > 1 {
			numbered[i] = fmt.Sprintf("%d: %s", i+1, Shorten(files[i], longestName-4))
		}
	}
	for _, short := range [][]string{names, files, differing} {
		unfit := slices.ContainsFunc(short, func(name string) bool { return name == "" || utf8.RuneCountInString(name) > longestName })
		if !unfit && len(slices.Compact(slices.Sorted(slices.Values(short)))) == len(names) {
			return short
		}
	}
	return numbered
}
