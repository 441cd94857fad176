package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
)

// lines is a short account in two columns: a heading, and what it says.
type lines []string

func (l *lines) add(heading, format string, args ...any) {
	*l = append(*l, fmt.Sprintf("%-13s %s", heading, printable(fmt.Sprintf(format, args...))))
}

func (l lines) print(w io.Writer) error {
	_, err := fmt.Fprintln(w, strings.Join(l, "\n"))
	return err
}

// listFolder names a result and its files.
func listFolder(dir string) string {
	entries, _ := os.ReadDir(dir) // the names are a courtesy
	var names []string
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return dir + ": " + strings.Join(names, ", ")
}

// printable keeps text from users' files from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
