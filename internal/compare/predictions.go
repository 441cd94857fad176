package compare

import (
	"fmt"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
)

// rounding is how far two numbers may differ, for their size, and still be the same. A spreadsheet keeps more digits.
const rounding = 1e-6

// predictions are a result's of one target. Their text is [asSaved].
type predictions struct {
	Result       // whose leftOut are those of this target
	scored       *data.Scored
	rows         []data.Outcome // in the order of their ids
	classes      []string
	folds, units []int
}

func byID(a, b data.Outcome) int { return strings.Compare(a.ID, b.ID) }

func newPredictions(r Result, target string) (p predictions, err error) {
	each := r.Summary.Each()
	t := slices.IndexFunc(each, func(s *data.Scored) bool { return strings.EqualFold(s.Target, target) })
	p = predictions{Result: r, scored: each[t]}
	for _, class := range slices.Concat(r.Summary.Classes, r.newClasses) {
		p.classes = append(p.classes, asSaved(class))
	}
	isOwn := r.isOf(t)
	for _, o := range r.HeldOut {
		if isOwn(o.Target) {
			o.ID, o.Observed.Class, o.Predicted.Class = asSaved(o.ID), p.class(o.Observed.Class), p.class(o.Predicted.Class)
			p.rows = append(p.rows, o)
		}
	}
	p.leftOut = nil
	for _, o := range r.leftOut {
		if isOwn(o.target) {
			p.leftOut = append(p.leftOut, omission{id: asSaved(o.id), reason: o.reason})
		}
	}
	for _, id := range r.Summary.Unscored {
		p.leftOut = append(p.leftOut, omission{id: asSaved(id), reason: data.NoPrediction})
	}
	slices.SortFunc(p.rows, byID)
	if err := p.checkRows(); err != nil {
		return p, err
	}
	p.folds = partition(column(p.rows, func(o data.Outcome) string { return o.Fold }))
	if p.units, err = p.unitsOfEvidence(); err != nil {
		return p, err
	}
	return p, p.checkDesign()
}

// class returns the one that a cell names. A spreadsheet saves true as TRUE.
func (p predictions) class(cell string) string {
	cell = asSaved(cell)
	if k := slices.IndexFunc(p.classes, func(class string) bool { return strings.EqualFold(class, cell) }); k >= 0 && !slices.Contains(p.classes, cell) {
		return p.classes[k]
	}
	return cell
}

func (p predictions) scores(id string) bool {
	_, found := slices.BinarySearchFunc(p.rows, data.Outcome{ID: id}, byID)
	return found
}

func (p predictions) without(ids map[string]bool) predictions {
	kept := slices.DeleteFunc(data.Indices(len(p.rows)), func(i int) bool { return ids[p.rows[i].ID] })
	p.rows, p.folds, p.units = data.Pick(p.rows, kept), partition(data.Pick(p.folds, kept)), partition(data.Pick(p.units, kept))
	return p
}

func column(rows []data.Outcome, cell func(data.Outcome) string) []string {
	cells := make([]string, len(rows))
	for i, o := range rows {
		cells[i] = cell(o)
	}
	return cells
}

// partition numbers keys as they first appear, so that names do not matter.
func partition[K comparable](keys []K) []int {
	numbers, of := map[K]int{}, make([]int, len(keys))
	for i, key := range keys {
		if _, seen := numbers[key]; !seen {
			numbers[key] = len(numbers)
		}
		of[i] = numbers[key]
	}
	return of
}

func (p predictions) unitsOfEvidence() ([]int, error) {
	s := p.Summary
	switch {
	case p.rows[0].Group != "":
		return partition(column(p.rows, func(o data.Outcome) string { return o.Group })), nil
	case s.Units > 0: // each sample stands alone
		return data.Indices(len(p.rows)), nil
	// What is left comes from release 0.1.0, which wrote no units.
	case s.Groups == s.Folds && s.Folds > 1 || design.HoldsOutBlocks(s.Validation):
		return p.folds, nil
	case s.Groups == 0 && s.Duplicates == nil:
		return data.Indices(len(p.rows)), nil
	}
	return nil, fmt.Errorf("%s: an earlier release made it, and did not record each sample's group beside its prediction; fit it again", p.Name)
}
