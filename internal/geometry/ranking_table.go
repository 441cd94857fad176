package geometry

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/words"
)

// listed marks the features that a table must have if it has room for only so many: the strongest of each map, so that
// any column sorts to its true leaders, and the significant ones. Those may make it longer, but not too long to open.
func listed(maps []figure.Map, significant []int, room int) (kept map[int]bool, ofSignificant int) {
	kept, ofSignificant = map[int]bool{}, min(len(significant), 4*room)
	for _, j := range significant[:ofSignificant] {
		kept[j] = true
	}
	for _, m := range maps {
		strength := linalg.New(1, len(m.Values))
		for j, v := range m.Values {
			strength.Data[j] = m.Strength(v)
		}
		for _, j := range LargestFeatures(strength, min(100, room/(2*len(maps)))) {
			kept[j] = true
		}
	}
	return kept, ofSignificant
}

// rankedFigure tabulates the features, which are things such as edges, with their value in each map, in the order of their
// largest size in by. It has all if they fit and are no more than most.
func rankedFigure(g Geometry, thing string, most int, by *data.Matrix, maps []figure.Map) figure.Figure {
	isTest := func(m figure.Map) bool { return m.Scale == figure.PValues }
	tests, others := slices.DeleteFunc(slices.Clone(maps), func(m figure.Map) bool { return !isTest(m) }), slices.DeleteFunc(slices.Clone(maps), isTest)
	least, room := leastP(tests), min(most, figure.RowsThatFit(1+len(others))) // p-values pack to next to nothing
	significant := slices.DeleteFunc(data.Indices(len(least)), func(j int) bool { return least[j] > figure.Level })
	slices.SortStableFunc(significant, func(a, b int) int { return cmp.Compare(least[a], least[b]) })
	var kept map[int]bool
	var ofSignificant int
	if by.Cols > room {
		kept, ofSignificant = listed(maps, significant, room)
	}
	features, ranks := Ranking(by, max(room-len(kept), room/2), func(j int) bool { return kept == nil || kept[j] })

	title := strings.ToUpper(thing[:1]) + thing[1:]
	table := figure.Table{Rows: len(features), Columns: []figure.Column{
		{Name: "Rank", Number: func(i int) float64 { return ranks[i] }, Rising: true},
		{Name: title, Text: func(i int) string { return g.Label(features[i]) }},
	}}
	// What many columns would push out of view comes first: the least p, and the kinds that have a single map.
	if len(tests) > 1 {
		table.Columns = append(table.Columns, figure.Column{Name: "least " + tests[0].Title, Number: func(i int) float64 { return least[features[i]] }, Rising: true})
	}
	kinds := figure.ByKind(maps)
	slices.SortStableFunc(kinds, func(a, b []figure.Map) int { return min(len(a), 2) - min(len(b), 2) })
	addMapColumns(&table, features, kinds)
	if regions := figure.RegionsOf(maps); regions != nil {
		table.Columns = append(table.Columns, figure.Column{Name: "Regions", Text: func(i int) string { return regions[features[i]] }})
	}

	caption := fmt.Sprintf("All %s, ranked by %s.", words.Count(by.Cols, thing), rankedBy(by, maps))
	if len(features) < by.Cols {
		caption = fmt.Sprintf("This shows %s of %s, by %s, with the strongest of every map", words.Number(len(features)), words.Count(by.Cols, thing), rankedBy(by, maps))
		if ofSignificant < len(significant) {
			caption += " and the " + words.Number(ofSignificant) + " of least p"
		} else if ofSignificant > 0 {
			caption += " and all significant ones"
		}
		caption += "." + filesWithAll(g, maps)
	}
	if least != nil {
		table.MarkedAs = "significant"
		caption += significantInWords(len(significant), thing)
	}
	return figure.NewFigure("Leading "+thing+"s", caption+signsInWords(maps), table).Widened()
}

// leastP has each feature's least p-value in any of some maps of them, or is nil without any.
func leastP(tests []figure.Map) (least []float64) {
	for _, m := range tests {
		if least == nil {
			least = slices.Repeat([]float64{1}, len(m.Values))
		}
		for j, p := range m.Values {
			if p < least[j] {
				least[j] = p
			}
		}
	}
	return least
}

func addMapColumns(table *figure.Table, features []int, kinds [][]figure.Map) {
	for _, kind := range kinds {
		for _, m := range kind {
			c := figure.Column{Name: m.Title, Number: func(i int) float64 { return m.Values[features[i]] }}
			if len(kind) > 1 {
				if c.Name, c.Part = m.Label(), m.Name; len(kinds) == 1 {
					c.Name = m.Name
				}
				table.Chooser = cmp.Or(table.Chooser, m.Each)
			}
			if m.Scale == figure.PValues {
				c.Rising, c.Marks = true, func(i int) bool { return c.Number(i) <= figure.Level }
			}
			table.Columns = append(table.Columns, c)
		}
	}
	table.Chooser = "Columns of " + table.Chooser
}

// rankedBy says what ranks the features, by the kind of map that by holds.
func rankedBy(by *data.Matrix, maps []figure.Map) string {
	title := maps[0].Title
	same := func(a, b float64) bool { return a == b || math.IsNaN(a+b) }
	for _, m := range maps {
		if slices.EqualFunc(m.Values, by.Row(0), same) {
			title = m.Title
			break
		}
	}
	if by.Rows > 1 {
		return "their largest size in the " + title
	}
	return "their size in the " + title
}

// filesWithAll names the result's files that hold some maps, if any do.
func filesWithAll(g Geometry, maps []figure.Map) string {
	var files []string
	for _, kind := range figure.ByKind(maps) {
		if kind[0].Stem != "" {
			files = append(files, kind[0].Stem+g.MapFiles()[0].Extension)
		}
	}
	if files == nil {
		return ""
	}
	return " All are in " + words.And(files...) + "."
}

func significantInWords(count int, thing string) string {
	if count == 0 {
		return fmt.Sprintf(" No %s is significant at a corrected p of %g.", thing, figure.Level)
	}
	return fmt.Sprintf(" A corrected p of at most %g marks %s.", figure.Level, words.Count(count, thing))
}

// signsInWords says what the signs mean in the first map of each kind, unless an earlier kind has said it.
func signsInWords(maps []figure.Map) (text string) {
	for _, kind := range figure.ByKind(maps) {
		if m := kind[0]; m.Signs != nil {
			negative, positive := m.Signs(m.Name)
			if meaning := fmt.Sprintf("above 0 means “%s”, and below 0 “%s”.", positive, negative); !strings.Contains(text, meaning) {
				text += " In " + words.If(len(kind) > 1, "the column “"+m.Label()+"”", "the "+m.Title) + ", " + meaning
			}
		}
	}
	return text
}
