package input

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"example.org/sigspace/data"
)

// likeness is how near a label must come to an id. Each includes those before it.
type likeness int

const (
	exactly    likeness = iota
	bySpelling          // but for case, punctuation, leading zeros and the X that R puts before a digit
	byPart              // one holds the other, as a path or a BIDS name holds its subject
)

// idIndex finds a sheet's ids among labels, in time that depends on the labels alone.
type idIndex struct {
	ids        []string
	areNumbers bool
	exact      map[string]int
	// spelled and parts lead from an id's words, and from each run of them, to its row.
	spelled, parts func() map[string]int
}

// several stands in an index for a key that more than one id has.
const several = -1

func newIDIndex(ids []string) *idIndex {
	index := func(keys func(id string) []string) map[string]int {
		rows := make(map[string]int, len(ids))
		for row, id := range ids {
			for _, key := range keys(id) {
				if other, taken := rows[key]; taken && other != row {
					rows[key] = several
				} else {
					rows[key] = row
				}
			}
		}
		return rows
	}
	return &idIndex{
		ids: ids, areNumbers: countFunc(ids, data.MeansNumber) == len(ids),
		exact:   index(func(id string) []string { return []string{id} }),
		spelled: sync.OnceValue(func() map[string]int { return index(func(id string) []string { return []string{spelling(id)} }) }),
		parts:   sync.OnceValue(func() map[string]int { return index(partsOf) }),
	}
}

func (x *idIndex) has(id string) bool {
	_, found := x.exact[id]
	return found
}

// idMatch pairs labels with ids.
type idMatch struct {
	rows     []int // by label, the row of its id, or -1
	found    int
	byNumber bool // only a number within a name tells the pairs
}

// match pairs labels with ids. A nil index finds none.
func (x *idIndex) match(labels []string, how likeness) idMatch {
	if x == nil {
		return idMatch{}
	}
	m, taken := idMatch{rows: make([]int, len(labels))}, map[int]bool{}
	for i, label := range labels {
		m.rows[i] = -1
		if row, found := x.exact[label]; found && label != "" {
			m.rows[i], taken[row] = row, true
		}
	}
	if how >= bySpelling {
		m.pair(labels, taken, func(label string) int { return lookUp(x.spelled(), spelling(label)) })
	}
	if m.found = len(taken); how < byPart || m.found > 0 {
		return m
	}
	if whole := x.matchParts(labels, false); whole.found > 0 {
		return whole
	}
	return x.matchParts(labels, true)
}

// pair gives each free label the free id that find leads to, unless that is so for several labels.
func (m *idMatch) pair(labels []string, taken map[int]bool, find func(label string) int) (oneToOne bool) {
	claimants := map[int][]int{}
	for i, label := range labels {
		if m.rows[i] < 0 && label != "" {
			if row := find(label); row >= 0 && !taken[row] {
				claimants[row] = append(claimants[row], i)
			}
		}
	}
	oneToOne = true
	for row, its := range claimants {
		if len(its) == 1 {
			m.rows[its[0]], taken[row] = row, true
		} else {
			oneToOne = false
		}
	}
	return oneToOne
}

// matchParts looks for the ids within the labels, or the labels within the ids. It
// finds none unless the match is one to one, and takes in every id or most labels.
func (x *idIndex) matchParts(labels []string, inIDs bool) idMatch {
	m, none, taken := x.match(labels, exactly), x.match(labels, exactly), map[int]bool{}
	oneToOne := m.pair(labels, taken, func(label string) int {
		if inIDs {
			return lookUp(x.parts(), spelling(label))
		}
		row, longest := -1, 0
		for _, part := range partsOf(label) {
			switch other, found := x.spelled()[part]; {
			case found && len(part) > longest:
				row, longest = other, len(part)
			case found && len(part) == longest && other != row:
				row = several
			}
		}
		return row
	})
	offered := len(labels) - countFunc(labels, func(label string) bool { return label == "" })
	m.found, m.byNumber = len(taken), x.areNumbers || countFunc(labels, data.MeansNumber) >= offered
	everyID := m.found == len(x.ids)
	if !oneToOne || (!everyID && 2*m.found < offered) || (m.byNumber && (!everyID || 2*m.found <= offered || !m.differByNumberAlone(x, labels))) {
		return none
	}
	return m
}

// differByNumberAlone reports whether the names that hold the numbers are alike in all else.
// If run20/P101 and run19/P102 are not, either number could be the id.
func (m idMatch) differByNumberAlone(x *idIndex, labels []string) bool {
	var firstWords []string
	var firstNumber string
	for i, row := range m.rows {
		if row < 0 {
			continue
		}
		words, number := wordsOf(labels[i]), spelling(x.ids[row])
		if data.MeansNumber(labels[i]) {
			words, number = wordsOf(x.ids[row]), spelling(labels[i])
		}
		if firstWords == nil {
			firstWords, firstNumber = words, number
		}
		if !slices.EqualFunc(words, firstWords, func(word, first string) bool { return word == first || word == number && first == firstNumber }) {
			return false
		}
	}
	return true
}

func lookUp(index map[string]int, key string) int {
	if row, found := index[key]; found && key != "" {
		return row
	}
	return -1
}

// repeat finds two labels with the same id.
func (m idMatch) repeat() (first, second int, found bool) {
	return firstRepeat(data.Indices(len(m.rows)), func(i int) int {
		if m.rows[i] < 0 {
			return ^i
		}
		return m.rows[i]
	})
}

// note says how many ids match only nearly, with an example, or nothing if all match exactly.
func (m idMatch) note(x *idIndex, labels []string) string {
	near, example := 0, ""
	for i, row := range m.rows {
		if row >= 0 && labels[i] != x.ids[row] {
			if near++; near == 1 {
				example = fmt.Sprintf("%s is the sheet's %s", data.Quote(labels[i]), data.Quote(x.ids[row]))
			}
		}
	}
	if near == 0 {
		return ""
	}
	return fmt.Sprintf("ids that match the sheet's nearly, and one to one: %d; for example, %s", near, example)
}

// wordsOf cuts a name at punctuation and between letters and digits, and drops leading zeros.
func wordsOf(name string) []string {
	var words []string
	start, inDigits := -1, false
	name = data.FoldName(name) + " "
	for at, r := range name {
		isDigit := unicode.IsDigit(r) || (r == '+' && inDigits) // CD4+ is not CD4
		inWord := isDigit || unicode.IsLetter(r) || r == '+'
		if start >= 0 && (!inWord || isDigit != inDigits) {
			isFraction := start > 1 && name[start-1] == '.' && name[start-2]-'0' <= 9 // 0.05 is not 0.5
			for inDigits && !isFraction && start < at-1 && name[start] == '0' {
				start++
			}
			words, start = append(words, name[start:at]), -1
		}
		if inWord && start < 0 {
			start, inDigits = at, isDigit
		}
	}
	return words
}

// spelling is the same for names that differ only as bySpelling allows.
func spelling(name string) string {
	if data.MeansNumber(name) {
		return looseName(name)
	}
	words := wordsOf(name)
	if len(words) > 2 && name[0] == 'X' && words[0] == "x" {
		words = words[1:]
	}
	return strings.Join(words, ".")
}

// partsOf lists the spellings of each run of words in a name; in a very long one, of its end.
func partsOf(name string) (parts []string) {
	words := wordsOf(name)
	words = words[max(0, len(words)-32):]
	for start := range words {
		for end := start + 1; end <= len(words); end++ {
			parts = append(parts, strings.Join(words[start:end], "."))
		}
	}
	return parts
}
