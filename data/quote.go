package data

import (
	"strconv"
	"strings"
)

// Quote prepares a user's text for a message: quoted, and cut if it is long.
func Quote(text string) string {
	const longest = 60
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return strconv.Quote(text)
}

// List quotes the first few of names for a message, and counts the rest.
func List(names []string) string {
	var quoted []string
	for _, name := range names[:min(len(names), 12)] {
		quoted = append(quoted, Quote(name))
	}
	list := strings.Join(quoted, ", ")
	if more := len(names) - len(quoted); more > 0 {
		list += " and " + strconv.Itoa(more) + " more"
	}
	return list
}
