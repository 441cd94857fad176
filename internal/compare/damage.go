package compare

import (
	"fmt"
	"slices"

	"example.org/sigspace/data"
)

func (p predictions) damaged(format string, args ...any) error {
	return fmt.Errorf("%s: its predictions %s, so predictions.csv is damaged, or was edited or rounded; make the result again", p.Name, fmt.Sprintf(format, args...))
}

func (p predictions) checkRows() error {
	if p.rows == nil {
		return p.damaged("have no row for %s", data.Quote(p.scored.Target))
	}
	for i, o := range p.rows {
		if i > 0 && o.ID == p.rows[i-1].ID {
			return p.damaged("have sample %s twice", data.Quote(o.ID))
		}
		for _, class := range []string{o.Observed.Class, o.Predicted.Class} {
			if p.classes != nil && !slices.Contains(p.classes, class) {
				return p.damaged("give sample %s the unknown class %s", data.Quote(o.ID), data.Quote(class))
			}
		}
	}
	return nil
}

// checkDesign finds folds or groups that were lost, and would make the evidence look stronger than it is.
func (p predictions) checkDesign() error {
	s := p.Summary
	if slices.Max(p.folds) == 0 && !p.fixed && (s.Folds > 1 || len(p.rows) >= s.Samples) {
		return p.damaged("lack the folds of its summary")
	}
	switch units := slices.Max(p.units) + 1; {
	case s.Unit != "" && p.rows[0].Group == "":
		return p.damaged("lack the groups of its summary")
	case s.Units > 0 && units > s.Units:
		return p.damaged("have %d independent samples or groups, where its summary has %d", units, s.Units)
	}
	return nil
}
