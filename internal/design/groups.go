package design

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/words"
)

// Groups says which samples are held out together.
type Groups struct {
	Column string // empty if each sample stands alone
	// Of holds each sample's group, an index into Names. The numbers follow the
	// names, not the rows, so that a shuffled sheet gives the same folds.
	Of    []int
	Names []string
	// Parts, if not nil, are the groups that were asked for, which preparation has joined into these.
	Parts *Groups
}

// readGroups reads the named column or, with none, makes each sample a group. The
// levels of the columns in whole are prepared together, so no group may cut one;
// the first of those is the default.
func readGroups(set *data.Set, column string, whole []string) (*Groups, error) {
	if column == "" && len(whole) > 0 {
		column = whole[0]
	}
	groups := &Groups{Column: column}
	if column == "" {
		groups.Names, groups.Of = data.Levels(set.IDs)
		return groups, nil
	}
	var err error
	if groups.Names, groups.Of, err = readLevels(set.Sheet, column); err != nil {
		return nil, err
	}
	if len(groups.Names) < 2 {
		return nil, set.Sheet.ColumnError(column, "every sample is in group %s, so none can be held out; select more groups, or leave out --group", data.Quote(groups.Names[0]))
	}
	asked := groups
	for _, other := range whole {
		names, levels, err := readLevels(set.Sheet, other)
		if err != nil {
			return nil, err
		}
		switch joined := groups.Join(folds.Members(len(levels), levels)); len(joined.Names) {
		case len(groups.Names):
		case 1:
			return nil, set.Sheet.ColumnError(other, "its levels are prepared whole and link every %s, so nothing can be held out; give each %s levels of its own", column, column)
		case len(names):
			groups = &Groups{Column: other, Of: levels, Names: names, Parts: asked}
		default:
			groups = &Groups{Column: "linked set of " + groups.Column + " and " + other, Of: joined.Of, Names: joined.Names, Parts: asked}
		}
	}
	return groups, nil
}

// readLevels takes cells that differ only in case or in zeros for one level: two
// spellings of a subject must not land on both sides of a split.
func readLevels(sheet *data.Sheet, column string) (names []string, of []int, err error) {
	cells, err := sheet.Text(column)
	if err != nil {
		return nil, nil, err
	}
	names, of = data.LevelsBy(cells, LevelKey)
	return names, of, nil
}

// LevelKey is the same for all spellings of a group or another level.
func LevelKey(cell string) string { return data.FoldName(data.WithoutZeros(cell)) }

// Join returns the groups merged so that each of some sets of samples is in one.
// A copy of a held-out sample among the training ones would give its answer away.
func (g *Groups) Join(duplicates [][]int) *Groups {
	parent := data.Indices(len(g.Names))
	root := func(group int) int {
		for parent[group] != group {
			parent[group] = parent[parent[group]]
			group = parent[group]
		}
		return group
	}
	for _, copies := range duplicates {
		for _, i := range copies[1:] {
			a, b := root(g.Of[copies[0]]), root(g.Of[i])
			parent[max(a, b)] = min(a, b)
		}
	}
	joined, number := &Groups{Column: g.Column}, make([]int, len(g.Names))
	for group, name := range g.Names {
		if root(group) == group {
			number[group], joined.Names = len(joined.Names), append(joined.Names, name)
		} else {
			number[group] = number[root(group)]
		}
	}
	if joined.Of = data.Pick(number, g.Of); g.Parts != nil {
		joined.Parts = g.Parts.Join(duplicates)
	}
	return joined
}

// count words a number of groups for a message.
func (g *Groups) count(n int) string {
	return words.Count(n, words.If(g.Column == "", "sample", "group"))
}

// perClass counts the groups in which each class occurs.
func perClass(members [][]int, labels []int, classes int) []int {
	counts := make([]int, classes)
	for _, group := range members {
		for _, class := range slices.Compact(slices.Sorted(slices.Values(data.Pick(labels, group)))) {
			counts[class]++
		}
	}
	return counts
}

// commonest gives each sample the commonest class of its group.
func commonest(members [][]int, target targets.Target) []int {
	labels := make([]int, len(target.Labels))
	for _, group := range members {
		class := floats.MaxIdx(targets.ClassCounts(data.Pick(target.Labels, group), target.Classes))
		for _, i := range group {
			labels[i] = class
		}
	}
	return labels
}
