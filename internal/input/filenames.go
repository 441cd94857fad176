package input

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
)

// splitVolume takes an id such as file:volume apart. Any other id comes back whole.
func splitVolume(id string) (name, volume string) {
	if at := strings.LastIndexByte(id, ':'); at >= 0 && withoutVariable(id) == id {
		if _, kind := splitExtension(id[:at]); kind != "" {
			return id[:at], id[at+1:]
		}
	}
	return id, ""
}

// fileIn returns the name in a row of the sheet, with this system's separators
// whichever system wrote it.
func fileIn(sheet *data.Sheet, row int) string {
	name, _ := splitVolume(sheet.Cell(row, sheet.ID))
	return filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
}

// besideSheet resolves a name in the sheet.
func besideSheet(sheet *data.Sheet, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(sheet.Path), name)
}

// absolute is filepath.Abs, which fails only if the working folder is gone; then so does reading.
func absolute(path string) string {
	if strings.HasPrefix(filepath.Clean(path), "..") { // which does not lead back along a link that the shell came by
		cwd, _ := os.Getwd()
		if cwd, err := filepath.EvalSymlinks(cwd); err == nil {
			return filepath.Join(cwd, path)
		}
	}
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// tails returns the ways to shorten a path, longest first: a/b/c, b/c and c for a/b/c.nii.
func tails(path string) []string {
	tail, _ := splitExtension(filepath.ToSlash(filepath.Clean(path)))
	var all []string
	for more := true; more; _, tail, more = strings.Cut(tail, "/") {
		all = append(all, tail)
	}
	return all
}

// tailIndex leads from each tail to the paths that have it.
type tailIndex map[string][]string

func (index tailIndex) add(path, fullName string) {
	for _, tail := range tails(fullName) {
		index[tail] = append(index[tail], path)
	}
}

// matchFiles returns for each row of the sheet those of paths that it may name,
// with or without folder and extension. A folder in the sheet is overlooked only
// if the rest of the name tells its file from all others in the sheet.
func matchFiles(sheet *data.Sheet, paths []string) [][]string {
	exact, given := map[string]string{}, tailIndex{}
	for _, path := range paths {
		abs := absolute(path)
		exact[abs] = path
		given.add(path, abs)
	}
	listed, found := tailIndex{}, map[string][]string{}
	for row := range sheet.Rows {
		name := fileIn(sheet, row)
		if _, seen := found[name]; !seen {
			found[name] = nil
			listed.add(name, name)
		}
	}
	for name := range found {
		if path, ok := exact[absolute(besideSheet(sheet, name))]; ok {
			found[name] = []string{path}
			continue
		}
		for i, tail := range tails(name) {
			if found[name] == nil && (i == 0 || len(listed[tail]) == 1) {
				found[name] = given[tail]
			}
		}
	}
	matches := make([][]string, len(sheet.Rows))
	for row := range matches {
		matches[row] = found[fileIn(sheet, row)]
	}
	return matches
}

// matchNearly finds files for the names that have none, as sub-01 has sub-01/con_0001.nii, and says so.
func matchNearly(sheet *data.Sheet, paths []string, matches [][]string) (note string) {
	found := map[string][]string{}
	for row, files := range matches {
		found[fileIn(sheet, row)] = files
	}
	names, taken := slices.Sorted(maps.Keys(found)), map[string]bool{}
	stems := make([]string, len(names))
	for i, name := range names {
		stems[i], _ = splitExtension(name)
		for _, path := range found[name] {
			taken[path] = true
		}
	}
	if len(taken) == len(paths) || len(paths) == 1 {
		return ""
	}
	// The folder that all share says nothing of any.
	shared, _ := filepath.Split(paths[0])
	for slices.ContainsFunc(paths, func(path string) bool { return !strings.HasPrefix(path, shared) }) {
		shared, _ = filepath.Split(shared[:len(shared)-1])
	}
	labels := make([]string, len(paths))
	for i, path := range paths {
		labels[i], _ = splitExtension(path[len(shared):])
	}
	index, how := newIDIndex(stems), byPart
	if len(taken) > 0 {
		how = bySpelling
	}
	m := index.match(labels, how)
	for i, row := range m.rows {
		if row >= 0 && found[names[row]] == nil && !taken[paths[i]] {
			found[names[row]] = paths[i : i+1]
		} else {
			m.rows[i] = -1
		}
	}
	for row := range matches {
		matches[row] = found[fileIn(sheet, row)]
	}
	return m.note(index, paths)
}

// namesFiles reports whether the sheet's ids are meant as the names of the
// given files. If they are not, one file's samples may go by position.
func namesFiles(sheet *data.Sheet, kind data.Kind, paths []string, matches [][]string) bool {
	if len(paths) > 1 {
		return true
	}
	for row := range sheet.Rows {
		// A row of x.npy may well be called "x".
		if _, named := splitExtension(fileIn(sheet, row)); named == kind || kind != data.Array && matches[row] != nil {
			return true
		}
	}
	return false
}

// joinFiles returns the one file of each kept row. Every file must have a row.
func joinFiles(sheet *data.Sheet, rows []int, paths []string, matches [][]string) ([]string, error) {
	files := make([]string, len(rows))
	for i, row := range rows {
		id := data.Quote(sheet.Cell(row, sheet.ID))
		switch len(matches[row]) {
		case 0:
			return nil, fmt.Errorf("%s: %s is none of the data files (%s); give its file too, leave the row out with --where, or pick the right column with --id",
				sheet.Place(row, sheet.ID), id, data.List(paths))
		case 1:
			files[i] = matches[row][0]
		default:
			return nil, fmt.Errorf("%s: %s could be any of %s; write its folder and extension too",
				sheet.Place(row, sheet.ID), id, data.List(matches[row]))
		}
	}
	hasRow := map[string]bool{}
	for _, path := range slices.Concat(matches...) {
		hasRow[path] = true
	}
	for _, path := range paths {
		if !hasRow[path] {
			return nil, fmt.Errorf("%s: no row of %s names this file; add one, or leave the file out", path, sheet.Path)
		}
	}
	return files, nil
}

// oncePerPair drops the second half of each .hdr/.img pair, since a pattern takes in both.
func oncePerPair(paths []string) []string {
	first := map[string]string{}
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		path = absolute(path)
		image := nifti.Identity(path)
		if first[image] == "" {
			first[image] = path
		}
		return first[image] != path
	})
}

// naturally puts paths that are in a shell's order, 1, 10, 2, in that of their
// numbers. Any other order was chosen, and stays.
func naturally(paths []string) []string {
	folded, collated := make([]string, len(paths)), make([]string, len(paths))
	for i, path := range paths {
		folded[i] = strings.ToLower(path)
		collated[i] = strings.Map(func(r rune) rune { // most locales overlook punctuation
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return r
			}
			return -1
		}, folded[i])
	}
	if !slices.IsSorted(paths) && !slices.IsSorted(folded) && !slices.IsSorted(collated) {
		return paths
	}
	if slices.IsSorted(paths) {
		folded = paths
	}
	_, rank := data.Levels(folded)
	order := data.Indices(len(paths))
	slices.SortStableFunc(order, func(a, b int) int { return rank[a] - rank[b] })
	return data.Pick(paths, order)
}
