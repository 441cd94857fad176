package input

import (
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
)

// findHeader picks, of the rows of names at the top, the one with most of the
// sheet's ids and the known names, or else with most names that differ.
func (s *survey) findHeader() {
	if s.Header != 0 || s.GCT != nil {
		s.body = count(s.Header != table.NoHeader)
		return
	}
	var candidates []int
	if s.looksLikeHeader() || s.holdsKnownNames() || (s.Len() > 2 && s.holdsOnlyWords(1)) {
		candidates = []int{0}
	}
	for row := 1; row < min(s.Len()-1, maxHeaderRows); row++ {
		corner := s.Cells(row, 1)[0]
		// Numbers can be names too, below a row that does not name each column.
		if s.holdsOnlyWords(row) || (len(candidates) > 0 && s.isTitle(corner) && !s.namesEachColumn(s.top)) {
			candidates = append(candidates, row)
		} else if corner != "" || s.empty[0] {
			break
		}
	}
	var best []int
	for _, row := range candidates {
		cells, rank := s.top, []int{0}
		if len(candidates) > 1 {
			cells = s.Cells(row, s.Width)
			names, _ := s.namesIn(cells)
			rank = []int{s.ids.match(cells, exactly).found, countFound(s.known, cells), names, count(s.isTitle(cells[0]))}
		}
		if slices.Compare(rank, best) > 0 {
			best, s.top, s.body = rank, cells, row+1
		}
	}
}

// mayHaveNoHeader reports whether only their order made a header of the numbers in the first row.
func (s *survey) mayHaveNoHeader() bool {
	if s.Header != 0 || s.body != 1 || s.like != nil || s.top[0] == "" || s.isTitle(s.top[0]) {
		return false
	}
	values := s.PeekStart(0)[count(s.text[0]):]
	return countFunc(values, isNumber) == len(values) && !isEven(values)
}

// checkHeader refuses a row of blocks or units for a header: the names may be the numbers below it.
func (s *survey) checkHeader() error {
	first := s.top[:min(s.Width, 1000)]
	if names, columns := s.namesIn(first); s.Header == 0 && s.body > 0 && 2*names < columns-1 {
		return fmt.Errorf("%s: line %d: most columns have no name of their own here; give the line that names them with --header, this one if it is right\n%s",
			s.Path, s.Line(s.body-1), s.corner(nil))
	}
	return nil
}

func (s *survey) namesEachColumn(cells []string) bool {
	names, columns := s.namesIn(cells)
	return names == columns
}

// hasNumbers reports whether a row has numbers beside its label, as no row of names or units has.
func hasNumbers(values []float64) bool { return slices.ContainsFunc(values[1:], isNumber) }

func (s *survey) holdsOnlyWords(row int) bool {
	values := s.PeekStart(row)
	return s.isWorded(values) && !hasNumbers(values)
}

// namesIn counts the names that differ in a row, and the columns of numbers that they head.
func (s *survey) namesIn(cells []string) (names, columns int) {
	seen := make(map[string]bool, len(cells))
	for col, cell := range cells {
		if !s.text[col] && !s.empty[col] {
			seen[cell], columns = true, columns+1
		}
	}
	delete(seen, "")
	return len(seen), columns
}

// isTitle reports whether a first cell heads the labels below it, and is not the first of gene_a, gene_b.
func (s *survey) isTitle(corner string) bool {
	last := s.Cells(s.Len()-1, 1)[0]
	return isLabelName(corner) || (isFeatureTitle(corner) && (!isFeatureTitle(last) || last == corner))
}

// isWorded reports whether a row has more text than numbers in the columns of numbers.
func (s *survey) isWorded(values []float64) bool {
	lead := 0
	for col, value := range values {
		if !s.text[col] && !s.empty[col] {
			lead += count(table.IsText(value)) - count(isNumber(value))
		}
	}
	return lead > 0
}

func (s *survey) holdsKnownNames() bool {
	return 2*countFound(s.known, s.top) > s.Width || (!data.MeansNumber(s.top[0]) && countFound(s.top[:1], s.known) > 0 && s.like == nil)
}

// looksLikeHeader tells names, which may be numbers, from data in the first row.
func (s *survey) looksLikeHeader() bool {
	values, below := s.PeekStart(0), s.PeekStart(min(2, s.Len()-1))
	var numbers, beside []float64
	names := 0 // text above numbers
	for col, value := range values {
		if isNumber(value) {
			numbers, beside = append(numbers, value), append(beside, below[col])
		} else if table.IsText(value) && !s.text[col] {
			names++
		}
	}
	corner := s.top[0]
	if s.ShortHeader || (names >= len(numbers) && (names > 0 || !slices.ContainsFunc(below, isNumber))) || isLabelName(corner) ||
		(s.isTitle(corner) && (allWhole(numbers) || isMonotone(numbers))) ||
		(corner == "" && s.text[0]) || (s.Len() > 1 && isAxis(numbers, beside)) {
		return true
	}
	// Codes in no order, such as sample or gene numbers.
	_, repeats := repeatAt(numbers)
	titled := corner == "" && !s.empty[0] || table.IsText(values[0]) && !s.text[0]
	return allWhole(numbers) && !repeats && (titled || (len(numbers) >= 5 && !slices.ContainsFunc(beside, isWhole)))
}

// continuesHeader reports whether a row holds words and no number, or one cell as Orange's
// row of roles does, or an even axis below the names of its points.
func (s *survey) continuesHeader(row int) bool {
	values, label := s.PeekStart(row), s.Cells(row, 1)[0]
	if s.Width > 1 && !hasNumbers(values) {
		cells, _ := s.Row(row) // a faulty row is reported when it is read
		return len(cells) == 1 || s.isWorded(values)
	}
	points := slices.DeleteFunc(values[1:], func(value float64) bool { return !isNumber(value) })
	below := slices.DeleteFunc(s.PeekStart(row + 1)[1:], func(value float64) bool { return !isNumber(value) })
	return s.body > 0 && len(points) >= 8 && isEven(points) && !isMonotone(below) && (label == "" || s.isTitle(label))
}
