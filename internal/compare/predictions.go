package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats/scalar"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/format/table"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

// rounding is how far two numbers may differ, for their size, and still be the same.
const rounding = 1e-9

// predictions are one result's of one target.
type predictions struct {
	name    string
	summary data.Summary
	scored  *data.Scored
	// rows are in the order of their ids. Their text is as CSV has it, so that a saved result pairs with one in memory.
	rows         []data.Outcome
	classes      []string // likewise
	folds, units []int
}

func byID(a, b data.Outcome) int { return strings.Compare(a.ID, b.ID) }

func newPredictions(r Result, target string) (p predictions, err error) {
	each := r.Summary.Each()
	p = predictions{name: r.Name, summary: r.Summary}
	p.scored = each[slices.IndexFunc(each, func(s *data.Scored) bool { return strings.EqualFold(s.Target, target) })]
	for _, class := range r.Summary.Classes {
		p.classes = append(p.classes, table.Escape(class))
	}
	for _, o := range r.HeldOut {
		if table.Escape(o.Target) == table.Escape(p.scored.Target) {
			o.ID, o.Observed.Class, o.Predicted.Class = table.Escape(o.ID), table.Escape(o.Observed.Class), table.Escape(o.Predicted.Class)
			p.rows = append(p.rows, o)
		}
	}
	slices.SortFunc(p.rows, byID)
	if err := p.checkRows(); err != nil {
		return p, err
	}
	p.folds = partition(p.rows, func(o data.Outcome) string { return o.Fold })
	if p.units, err = p.unitsOfEvidence(); err != nil {
		return p, err
	}
	return p, p.checkDesign()
}

// partition numbers the rows' keys as they first appear, so that names do not matter.
func partition(rows []data.Outcome, key func(data.Outcome) string) []int {
	numbers, of := map[string]int{}, make([]int, len(rows))
	for i, o := range rows {
		if _, seen := numbers[key(o)]; !seen {
			numbers[key(o)] = len(numbers)
		}
		of[i] = numbers[key(o)]
	}
	return of
}

func (p predictions) unitsOfEvidence() ([]int, error) {
	s := p.summary
	switch {
	case p.rows[0].Group != "":
		return partition(p.rows, func(o data.Outcome) string { return o.Group }), nil
	case s.Units > 0: // each sample stands alone
		return data.Indices(len(p.rows)), nil
	// What is left comes from release 0.1.0, which wrote no units.
	case s.Groups == s.Folds && s.Folds > 1 || design.HoldsOutBlocks(s.Validation):
		return p.folds, nil
	case s.Groups == 0 && s.Duplicates == nil:
		return data.Indices(len(p.rows)), nil
	}
	return nil, fmt.Errorf("%s: an earlier release made it, and did not record each sample's group beside its prediction; fit it again", p.name)
}

func (p predictions) damaged(format string, args ...any) error {
	return fmt.Errorf("%s: its predictions %s, so it is damaged or was edited; make the result again", p.name, fmt.Sprintf(format, args...))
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
	s := p.summary
	if slices.Max(p.folds) == 0 && (s.Folds > 1 || len(p.rows) >= s.Samples) {
		return p.damaged("lack the folds of its summary")
	}
	if units := slices.Max(p.units) + 1; s.Units > 0 && units > s.Units || s.Unit != "" && p.rows[0].Group == "" {
		return p.damaged("lack the groups of its summary")
	}
	return nil
}

// widening is Nadeau and Bengio's factor, 1 + tested/trained, by which the luck of the training samples adds to the
// variance that the tested ones show. Overlapping folds share that luck, so it does not average out over them.
func (p predictions) widening() float64 {
	ratio := float64(len(p.rows)) / float64(p.summary.Samples-len(p.rows))
	if folds := float64(slices.Max(p.folds) + 1); folds > 1 {
		ratio = folds / (folds - 1)
	}
	if p.classes == nil { // squared errors also feel how far tuning shrinks the predictions; the figure is set by simulation
		ratio *= 2
	}
	return 1 + ratio
}

// leaveOut scores the predictions, which must give what the summary has.
func (p predictions) leaveOut(measure targets.Measure) (l targets.LeftOut, err error) {
	want, name := *measure.In(&p.scored.CV), measure.Row().Name
	if want == nil {
		return l, fmt.Errorf("%s: has no %s for %s; choose another --score", p.name, name, data.Quote(p.scored.Target))
	}
	if measure.ByProbability && slices.ContainsFunc(p.rows, func(o data.Outcome) bool { return len(o.Probabilities) != len(p.classes) }) {
		return l, fmt.Errorf("%s: has no held-out probabilities, which the %s needs; fit it again, or choose another --score", p.name, name)
	}
	target, outputs := p.matrices(measure.ByProbability)
	l = measure.LeaveOut(target, targets.Predictions{Samples: data.Indices(len(p.rows)), Folds: p.folds, Outputs: outputs}, p.units, p.widening())
	if !scalar.EqualWithinAbsOrRel(l.Score(), *want, rounding, rounding) {
		return l, p.damaged("give %s %.10g, where its summary has %.10g", name, l.Score(), *want)
	}
	return l, nil
}

// matrices returns the rows as the scores take them. A classifier's outputs are its log
// probabilities, or else they mark the predicted class, which need not be the most probable.
func (p predictions) matrices(byProbability bool) (target targets.Target, outputs *data.Matrix) {
	target = targets.Target{Classes: len(p.classes), ClassNames: p.summary.Classes}
	if outputs = linalg.New(len(p.rows), target.Outputs()); !target.IsClass() {
		target.Values = linalg.New(len(p.rows), 1)
		for i, o := range p.rows {
			target.Values.Data[i], outputs.Data[i] = o.Observed.Number, o.Predicted.Number
		}
		return target, outputs
	}
	for i, o := range p.rows {
		if target.Labels = append(target.Labels, slices.Index(p.classes, o.Observed.Class)); !byProbability {
			outputs.Set(i, slices.Index(p.classes, o.Predicted.Class), 1)
			continue
		}
		for k, probability := range o.Probabilities {
			outputs.Set(i, k, math.Log(cmp.Or(probability, math.SmallestNonzeroFloat64)))
		}
	}
	return target, outputs
}
