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
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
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

// widening is Nadeau and Bengio's factor, 1 + tested/trained, by which the luck of the training samples adds to the
// variance that the tested ones show. Overlapping folds share that luck, so it does not average out over them.
func (p predictions) widening(measure targets.Measure) float64 {
	if p.fixed {
		return 1
	}
	tested, folds := float64(len(p.rows)), float64(slices.Max(p.folds)+1)
	ratio := tested / (float64(p.Summary.Samples) - tested)
	if model := p.scored.ScoredModel; model != nil {
		ratio = tested / float64(model.Samples)
	}
	if folds == 1 {
		return 1 + (1+measure.Shrinkage)*ratio
	}
	ratio = folds / (folds - 1)
	if cross := p.Summary.Cross; cross != nil { // the conditions share their groups, so more training samples lessen nothing
		ratio *= max(1, tested/float64(cross.TrainSamples))
	}
	// On noise, a pair of units adds the same luck to the score of each, which makes a few units look more alike than they are.
	units := float64(max(3, slices.Max(p.units)+1))
	return 1 + max((1+measure.Shrinkage)*ratio, units/(units-2))
}

// checkedScore returns the summary's, which the predictions must give.
func (p predictions) checkedScore(measure targets.Measure) (float64, error) {
	want, name := *measure.In(&p.scored.CV), measure.Row().Name
	if want == nil {
		return 0, fmt.Errorf("%s: has no %s for %s; choose another --score", p.Name, name, data.Quote(p.scored.Target))
	}
	if measure.ByProbability && slices.ContainsFunc(p.rows, func(o data.Outcome) bool { return len(o.Probabilities) != len(p.Summary.Classes) }) {
		return 0, fmt.Errorf("%s: has no held-out probabilities, which the %s needs; fit it again, or choose another --score", p.Name, name)
	}
	if got := p.leaveOut(measure).Score(); !scalar.EqualWithinAbsOrRel(got, *want, rounding, 100*rounding) {
		return 0, p.damaged("give %s %.6g, where its summary has %.6g", name, got, *want)
	}
	return *want, nil
}

func (p predictions) leaveOut(measure targets.Measure) targets.LeftOut {
	target, outputs := p.matrices(measure.ByProbability)
	return measure.LeaveOut(target, targets.Predictions{Samples: data.Indices(len(p.rows)), Folds: p.folds, Outputs: outputs}, p.units)
}

// matrices returns the rows as the scores take them. A classifier's outputs are its log
// probabilities, or else they mark the predicted class, which need not be the most probable.
func (p predictions) matrices(byProbability bool) (target targets.Target, outputs *data.Matrix) {
	target = targets.Target{Classes: len(p.classes), ClassNames: slices.Concat(p.Summary.Classes, p.newClasses)}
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
		for k, probability := range slices.Concat(o.Probabilities, make([]float64, len(p.newClasses))) {
			outputs.Set(i, k, math.Log(cmp.Or(probability, math.SmallestNonzeroFloat64)))
		}
	}
	return target, outputs
}
