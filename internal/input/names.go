package input

import (
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/data"
)

// nameMatch pairs wanted names with those that a table has.
type nameMatch struct {
	at       []int // for each wanted name, its index in the table's, or -1
	found    int
	repeated []int // wanted names that the table has more often than wanted
}

// matchNames pairs equal names, the nth of a repeated name with the nth. What
// is left is paired by looseName, where that leaves no choice.
func matchNames(want, have []string) nameMatch {
	if slices.Equal(want, have) {
		return nameMatch{at: data.Indices(len(want)), found: len(want)}
	}
	m := nameMatch{at: make([]int, len(want))}
	first := make(map[string]int, len(want)) // the first wanted of a name that is still free, or ^ the last
	next := make([]int, len(want))
	for i, name := range slices.Backward(want) {
		following, seen := first[name]
		if !seen {
			following = ^i
		}
		m.at[i], next[i], first[name] = -1, following, i
	}
	var spare []int
	for j, name := range have {
		switch i, wanted := first[name]; {
		case !wanted:
			spare = append(spare, j)
		case i < 0:
			m.repeated = append(m.repeated, ^i)
		default:
			m.at[i], first[name] = j, next[i]
			m.found++
		}
	}
	if m.found < len(want) {
		m.pairLoosely(want, have, spare)
	}
	return m
}

func (m *nameMatch) pairLoosely(want, have []string, spare []int) {
	wanted, offered := map[string][]int{}, map[string][]int{}
	for i, name := range want {
		if m.at[i] < 0 {
			key := looseName(name)
			wanted[key] = append(wanted[key], i)
		}
	}
	for _, j := range spare {
		if key := looseName(have[j]); wanted[key] != nil {
			offered[key] = append(offered[key], j)
		}
	}
	for key, js := range offered {
		if len(js) == 1 && len(wanted[key]) == 1 {
			m.at[wanted[key][0]] = js[0]
			m.found++
		}
	}
}

// missing returns the wanted names that have no partner.
func (m nameMatch) missing(want []string) (names []string) {
	for i, at := range m.at {
		if at < 0 {
			names = append(names, want[i])
		}
	}
	return names
}

// looseName undoes what saving again does to a name: case, spaces, and 007 or 7.0 for 7.
func looseName(name string) string {
	if name != "" && name[0]-'0' <= 9 && len(name) <= 15 && !strings.ContainsAny(name, "eE") {
		if value, err := parseEitherMark(name); err == nil {
			return strconv.FormatFloat(value, 'f', -1, 64)
		}
	}
	return data.FoldName(name)
}

func countFound(want, have []string) int {
	if len(want) == 0 {
		return 0
	}
	return matchNames(want, have).found
}

// parseEitherMark reads a number with a decimal point or comma. Unlike [data.ParseNumber], it sees no doubt in 1,234.
func parseEitherMark(text string) (float64, error) {
	return strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
}
