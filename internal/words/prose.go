package words

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// Number writes a whole number with commas between its thousands.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Plural returns that of a noun.
func Plural(noun string) string {
	switch stem, endsInY := strings.CutSuffix(noun, "y"); {
	case noun == "mouse":
		return "mice"
	case noun == "vertex":
		return "vertices"
	case strings.HasSuffix(noun, "ch") || strings.HasSuffix(noun, "ss"):
		return noun + "es"
	case endsInY && !strings.ContainsAny(stem[max(0, len(stem)-1):], "aeou"):
		return stem + "ies"
	}
	return noun + "s"
}

// And joins items as a sentence does: "a, b and c".
func And(items ...string) string { return join(items, " and ") }

// Or is And for alternatives.
func Or(items ...string) string { return join(items, " or ") }

func join(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + conjunction + items[len(items)-1]
}

// If returns one of two wordings.
func If(condition bool, then, otherwise string) string {
	if condition {
		return then
	}
	return otherwise
}

// Name sets the name of a column, a value or a file apart from the sentence around it.
func Name(name string) string { return "“" + name + "”" }

// Names is Name for each of several.
func Names(names []string) (quoted []string) {
	for _, name := range names {
		quoted = append(quoted, Name(name))
	}
	return quoted
}

var maskChoice = regexp.MustCompile(`(?i)^(.*):(?:nonzero|min=(.+)|([-+,\d\s]+))$`)

// Mask words a mask that is given as FILE or FILE:CHOICE. It leaves out the file's folder.
func Mask(given string) string {
	match := maskChoice.FindStringSubmatch(given)
	if match == nil {
		return Name(filepath.Base(given))
	}
	file := Name(filepath.Base(match[1]))
	switch least, labels := match[2], match[3]; {
	case least != "":
		return fmt.Sprintf("%s (values of %s or more)", file, least)
	case labels != "":
		listed := strings.FieldsFunc(labels, func(r rune) bool { return strings.ContainsRune("+, ", r) })
		return fmt.Sprintf("%s (%s %s)", file, If(len(listed) > 1 || strings.Contains(labels[1:], "-"), "labels", "label"), And(listed...))
	}
	return file
}
