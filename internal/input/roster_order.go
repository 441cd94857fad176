package input

import (
	"slices"
	"strings"
	"unicode"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
)

// oncePerPair drops the second half of each .hdr/.img pair, since a pattern takes in both.
func oncePerPair(paths []string) []string {
	first := map[string]string{}
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		path = absolute(path)
		image := nifti.Identity(path)
		if first[image] == "" {
			first[image] = path
		}
		return first[image] != path
	})
}

// naturally puts paths that are in a shell's order, 1, 10, 2, in that of their
// numbers. Any other order was chosen, and stays.
func naturally(paths []string) []string {
	folded, collated := make([]string, len(paths)), make([]string, len(paths))
	for i, path := range paths {
		folded[i] = strings.ToLower(path)
		collated[i] = strings.Map(func(r rune) rune { // most locales overlook punctuation
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return r
			}
			return -1
		}, folded[i])
	}
	if !slices.IsSorted(paths) && !slices.IsSorted(folded) && !slices.IsSorted(collated) {
		return paths
	}
	if slices.IsSorted(paths) {
		folded = paths
	}
	_, rank := data.Levels(folded)
	order := data.Indices(len(paths))
	slices.SortStableFunc(order, func(a, b int) int { return rank[a] - rank[b] })
	return data.Pick(paths, order)
}
