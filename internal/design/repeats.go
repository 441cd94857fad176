package design

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/targets"
)

// NoGroup in place of the groups' column says that the samples are independent.
const NoGroup = "none"

// identifier is what may follow the name of a thing in the name of its column.
const identifier = `s?(id|identifier|no|nr|num|number|name|code|label|index|idx|key)?`

var (
	subjectName = regexp.MustCompile(`^(id)?(subject|subj|sub|participant|patient|person|individual|volunteer|donor|animal|mouse|rat)` + identifier + `$|^(pt|p|r|e)id$`)
	runName     = regexp.MustCompile(`^(id|scan)?(run|session|sess|ses|chunk)` + identifier + `$`)
	foldName    = regexp.MustCompile(`fold|^(cv|split|partition)`)
)

func letters(name string) string {
	return strings.Join(strings.FieldsFunc(data.FoldName(name), func(r rune) bool { return !unicode.IsLetter(r) }), "")
}

// namesGroups reports whether a column's name says that it holds subjects, runs or sessions.
func namesGroups(column string) bool {
	return subjectName.MatchString(letters(column)) || runName.MatchString(letters(column))
}

// repeated returns a column of subjects, runs or sessions that the groups cut, or ""
// if there is none. Subjects come first. Where the target is that column, its repeats are what is learned.
func repeated(sheet *data.Sheet, groups *Groups, target targets.Target) string {
	for _, column := range slices.Concat(SubjectColumns(sheet), sheet.Columns) {
		if !namesGroups(column) || slices.ContainsFunc(target.Names, func(name string) bool { return data.FoldName(name) == data.FoldName(column) }) {
			continue
		}
		members := levels(sheet, column)
		isTarget := target.IsClass() && len(members) == target.Classes && allUniform(members, target.Labels)
		if len(members) > 1 && !isTarget && !allUniform(members, groups.Of) {
			return column
		}
	}
	return ""
}

// levels lists the samples of each level of a column. Those with an empty cell have none.
func levels(sheet *data.Sheet, column string) [][]int {
	col, ok := sheet.Find(column)
	if !ok {
		return nil
	}
	cells := make([]string, len(sheet.Rows))
	for i := range cells {
		cells[i] = sheet.Cell(i, col)
	}
	_, of := data.LevelsBy(cells, LevelKey)
	return slices.DeleteFunc(folds.Members(len(of), of), func(samples []int) bool { return cells[samples[0]] == "" })
}

func allUniform[T comparable](members [][]int, values []T) bool {
	return !slices.ContainsFunc(members, func(samples []int) bool { return !folds.Uniform(samples, values) })
}
