package prep

import (
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
)

// Members lists, for each sample that [Chain.Fixed] gives, those of the set that it is made of.
func (c Chain) Members(set *data.Set) ([][]int, error) {
	w, members := newWork(set, nil), folds.Members(len(set.IDs), nil)
	if set.Kept != nil {
		w.IDs, w.Sheet, members = data.Pick(w.IDs, set.Kept), w.Sheet.Pick(set.Kept), data.Pick(members, set.Kept)
	}
	for _, s := range c.steps {
		if !s.is("average") {
			continue
		}
		levels, err := w.levels(s)
		if err != nil {
			return nil, err
		}
		merged := make([][]int, len(levels))
		for k, l := range levels {
			merged[k] = slices.Concat(data.Pick(members, l.samples)...)
		}
		w.IDs, w.Sheet, members = make([]string, len(levels)), averageSheet(w.Sheet, levels, s.text), merged
	}
	return members, nil
}
