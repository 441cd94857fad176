package input

import (
	"fmt"
	"slices"
	"strings"

	"example.org/sigspace/data"
)

// leave takes out of a series each member for which out holds, and notes why, if there is a why.
// It returns the places that the others had, or nil if it took none.
func (l *layout) leave(s *series, why string, out func(i int) bool) (stay []int) {
	var gone []string
	for i := range s.at {
		switch isOut := out(i); {
		case isOut && gone == nil:
			gone, stay = []string{l.nameOf(*s, i)}, data.Indices(len(s.at))[:i]
		case isOut:
			gone = append(gone, l.nameOf(*s, i))
		case gone != nil:
			stay = append(stay, i)
		}
	}
	if gone == nil {
		return nil
	}
	if *s = s.pick(stay); s == &l.samples {
		l.sheetRows = data.Pick(l.sheetRows, stay)
	}
	if why != "" {
		l.omissions = append(l.omissions, fmt.Sprintf("%s left out because %s: %s", s, why, data.List(slices.Compact(gone))))
	}
	return stay
}

// nameOf is what a note, and --exclude, call a member of a series.
func (s *survey) nameOf(of series, i int) string {
	if label := of.label(i); label != "" {
		return label
	}
	return s.placeOf(of, i)
}

// placeOf names a member of a series by its line or its column.
func (s *survey) placeOf(of series, i int) string {
	if of.isRows {
		return fmt.Sprintf("line %d", s.Line(of.at[i]))
	}
	return fmt.Sprintf("column %d", of.at[i]+1)
}

func (l *layout) exclude(s *series) {
	if len(l.stated.Exclude) == 0 {
		return
	}
	before := *s
	stay := l.leave(s, "--exclude names them", func(i int) bool {
		name := s.label(i)
		out := name != "" && excluded(l.stated, name)
		if !out { // a place must be given in full, or l* would fit every line
			name = l.placeOf(*s, i)
			out = slices.ContainsFunc(l.stated.Exclude, func(typed string) bool { return strings.EqualFold(typed, name) })
		}
		if out {
			l.excluded = append(l.excluded, name)
		}
		return out
	})
	l.recordDropped(before, stay, byName)
}

// leaveStraySamples takes out what lies among the samples and is none. A sheet's ids do that by themselves.
func (l *layout) leaveStraySamples() {
	if l.samples.isRows {
		first := 0
		for first < len(l.samples.at)-1 && !isSampleLabel(l.samples.label(first)) && l.continuesHeader(l.samples.at[first]) {
			first++
		}
		l.leave(&l.samples, "they hold units or further names", func(i int) bool { return i < first })
	}
	l.leaveStrays(&l.samples, false)
}

// leaveStrays takes out remarks, repeats of the header, and a spreadsheet's means and sums.
// Among features, which may bear such names, those count only at the end.
func (l *layout) leaveStrays(s *series, endOnly bool) {
	labels := func() []string {
		if s.labels == nil && s.isRows {
			return data.Pick(l.labelers[0].cells, s.at)
		}
		return s.labels
	}
	if s.isRows {
		l.leave(s, "they hold only a remark", func(i int) bool { return l.remarks[s.at[i]] })
		l.leave(s, "they repeat the header", func(i int) bool {
			first := l.labelers[0]
			return l.body > 0 && first.cells[s.at[i]] == l.top[first.col] && slices.Equal(l.Cells(s.at[i], l.Width), l.top)
		})
	}
	if summaries := findSummaries(labels(), endOnly); summaries != nil {
		l.leave(s, "they sum up the others", func(i int) bool { return summaries[i] })
	}
}
