// Package words phrases numbers, lists and commands for people.
package words

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Count words a number of things, as in "147,030 features".
func Count(n int, thing string) string {
	return Number(n) + " " + If(n == 1, thing, Plural(thing))
}

// Some lists the first few of names.
func Some(names []string) string {
	const shown = 8
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown-2], ", "), len(names)-shown+2)
}

// Largest lists the few names with the largest counts above 0, as in "b (7), a (2)".
func Largest(names []string, counts []int) string {
	const shown = 3
	var largest []string
	for left := slices.Clone(counts); len(largest) < shown && slices.Max(left) > 0; {
		i := slices.Index(left, slices.Max(left))
		largest, left[i] = append(largest, fmt.Sprintf("%s (%d)", names[i], left[i])), 0
	}
	return strings.Join(largest, ", ")
}

var plain = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Shell joins arguments so that a POSIX shell passes each on unchanged.
func Shell(args ...string) string {
	quoted := make([]string, len(args))
	for i, arg := range args {
		if quoted[i] = arg; !plain.MatchString(arg) {
			quoted[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
