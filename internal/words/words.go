// Package words phrases numbers, lists and commands for people.
package words

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Count words a number of things, as in "147,030 features".
func Count(n int, thing string) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	if n != 1 {
		thing += "s"
	}
	return digits + " " + thing
}

// Some lists the first few of names.
func Some(names []string) string {
	const shown = 8
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown-2], ", "), len(names)-shown+2)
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
