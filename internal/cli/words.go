package cli

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"example.org/sigspace"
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

func summaryLines(s sigspace.Summary) lines {
	var l lines
	groups := ""
	if s.Groups > 0 {
		groups = " in " + count(s.Groups, "group")
	}
	l.add("Read", "%s%s, %s", count(s.Samples, "sample"), groups, count(s.Features, "feature"))
	target := s.Target
	if s.Classes != nil {
		target += " (" + some(s.Classes) + ")"
	}
	if s.Model == sigspace.Network {
		l.add("Model", "network of %s for %s", count(len(s.Maps), "hidden unit"), target)
	} else {
		l.add("Model", "%s for %s", s.Model, target)
	}
	if s.EffectiveParameters != nil {
		l.add("", "decay %.3g, %.1f effective parameters", s.Decay, *s.EffectiveParameters)
	} else {
		l.add("", "decay %.3g", s.Decay)
	}
	l.add("Held out", "%s", scores(s.CV, s.Chance))
	l.add("", "by %s", s.Validation)
	for _, warning := range s.Warnings {
		l.add("Warning", "%s", warning)
	}
	return l
}

// scores words each score that is defined, beside its chance level if given.
func scores(s, chance sigspace.Scores) string {
	var parts []string
	for _, score := range []struct {
		name, format  string
		value, chance *float64
	}{
		{"R²", "%.3f", s.R2, chance.R2},
		{"RMSE", "%.4g", s.RMSE, chance.RMSE},
		{"accuracy", "%.3f", s.Accuracy, chance.Accuracy},
		{"balanced", "%.3f", s.BalancedAccuracy, chance.BalancedAccuracy},
		{"AUC", "%.3f", s.AUC, chance.AUC},
	} {
		if score.value == nil {
			continue
		}
		part := score.name + " " + fmt.Sprintf(score.format, *score.value)
		if score.chance != nil {
			part += fmt.Sprintf(" (chance %.4g)", roundTo(score.format, *score.chance))
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

func roundTo(format string, v float64) float64 {
	rounded, _ := strconv.ParseFloat(fmt.Sprintf(format, v), 64)
	return rounded
}

// count words a number of things, as in "147,030 features".
func count(n int, thing string) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	if n != 1 {
		thing += "s"
	}
	return digits + " " + thing
}

// some lists the first few of names.
func some(names []string) string {
	const shown = 8
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown-2], ", "), len(names)-shown+2)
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
