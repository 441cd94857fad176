package input

import (
	"slices"
	"strings"

	"example.org/sigspace/data"
)

// excluded reports whether --exclude names a row or column.
func excluded(layout data.Layout, name string) bool {
	return slices.ContainsFunc(layout.Exclude, func(pattern string) bool {
		parts := strings.Split(data.FoldName(pattern), "*")
		rest, ok := strings.CutPrefix(data.FoldName(name), parts[0])
		if len(parts) == 1 {
			return ok && rest == ""
		}
		for i := 1; ok && i < len(parts)-1; i++ {
			_, rest, ok = strings.Cut(rest, parts[i])
		}
		return ok && strings.HasSuffix(rest, parts[len(parts)-1])
	})
}
