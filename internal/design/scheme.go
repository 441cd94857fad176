package design

import "strings"

// HoldsOutBlocks reports whether a plan's Scheme tells of folds that are a fact about the samples, such as their site.
func HoldsOutBlocks(scheme string) bool {
	_, column, found := strings.Cut(scheme, " folds from column ")
	return found && !foldName.MatchString(letters(column))
}
