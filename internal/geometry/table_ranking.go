package geometry

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/words"
)

// LargestFeatures lists at most so many features, by their largest size in any of the maps.
func LargestFeatures(by *data.Matrix, most int) []int {
	size := make([]float64, by.Cols)
	for k := range by.Rows {
		for j, v := range by.Row(k) {
			size[j] = max(size[j], math.Abs(v))
		}
	}
	least := slices.Sorted(slices.Values(size))[max(0, len(size)-most)]
	order := slices.DeleteFunc(data.Indices(len(size)), func(j int) bool { return size[j] < least || size[j] == 0 })
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(size[b], size[a]) })
	return order[:min(most, len(order))]
}

// rankedFigure tabulates the features that are largest in by, with their value in each map.
func rankedFigure(space *data.Space, by *data.Matrix, maps []figure.Map) figure.Figure {
	const rows, columns = 200, 9
	maps = maps[:min(columns, len(maps))]
	table := figure.Table{Columns: []string{"Rank", "Feature"}, Numeric: []bool{true, false}}
	for _, kind := range byGroup(maps) {
		for _, m := range kind {
			heading := m.Group
			if len(kind) == len(maps) {
				heading = m.Name
			} else if len(kind) > 1 {
				heading += ": " + m.Name
			}
			table.Columns, table.Numeric = append(table.Columns, figure.Shorten(heading, 24)), append(table.Numeric, true)
		}
	}
	for rank, j := range LargestFeatures(by, rows) {
		row := []string{strconv.Itoa(rank + 1), strconv.Itoa(j + 1)}
		if space.Names != nil {
			row[1] = space.Names[j]
		}
		for _, m := range maps {
			row = append(row, figure.Number(m.Values[j]))
		}
		table.Rows = append(table.Rows, row)
	}
	return figure.NewFigure("Leading features", "The "+words.Count(len(table.Rows), "feature")+" of largest size. Click a heading to sort.", table).Widened()
}

func byGroup(maps []figure.Map) (groups [][]figure.Map) {
	for i, m := range maps {
		if i == 0 || m.Group != maps[i-1].Group {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], m)
	}
	return groups
}
