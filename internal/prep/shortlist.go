package prep

import (
	"math"
	"slices"
)

// shortlist keeps the best of features that come in ascending order.
type shortlist struct {
	size    int
	bar     float64 // the score to beat
	entries []entry
}

func newShortlist(size int) shortlist { return shortlist{size: size, bar: math.Inf(-1)} }

type entry struct {
	score   float64
	feature int32
}

func (l *shortlist) offer(first int, squares, weights []float64) {
	for j, weight := range weights {
		if score := squares[j] * weight; score > l.bar {
			if weight == 0 { // a constant comes last
				score = -1
			}
			if l.entries = append(l.entries, entry{math.Round(score), int32(first + j)}); len(l.entries) >= 2*l.size {
				l.prune()
			}
		}
	}
}

func (l *shortlist) prune() {
	slices.SortFunc(l.entries, func(a, b entry) int {
		switch {
		case a.score > b.score:
			return -1
		case a.score < b.score:
			return 1
		}
		return int(a.feature - b.feature)
	})
	if len(l.entries) >= l.size {
		l.entries, l.bar = l.entries[:l.size], l.entries[l.size-1].score
	}
}

// bestOf merges the workers' lists into ascending features.
func bestOf(lists []shortlist) []int32 {
	l := newShortlist(lists[0].size)
	for _, own := range lists {
		l.entries = append(l.entries, own.entries...)
	}
	l.prune()
	features := make([]int32, len(l.entries))
	for k, e := range l.entries {
		features[k] = e.feature
	}
	slices.Sort(features)
	return features
}
