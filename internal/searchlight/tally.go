package searchlight

import (
	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// The sums that a test needs, over the held-out samples and the contrasts. Residuals are those of the baseline.
const (
	products     = iota // of outputs and residuals
	squares             // of outputs
	unitSquares         // of each unit's products; only a studentised test needs these
	unitProducts        // of each unit's products and its squared residuals
)

// sums has, for each set, a row of each kind with a value for each labeling.
type sums struct {
	data.Matrix
	kinds int
}

func (s *sums) of(set, kind int) []float64 { return s.Row(set*s.kinds + kind) }

// tally adds up the sums of a batch of sets, from their outputs for the columns that are solved for.
type tally interface {
	reset(sets int)
	add(set int, p *pass, outputs *data.Matrix)
	total() *sums
}

func newTally(s *study) tally {
	l := &s.labelings
	if l.pairs != nil {
		return &formTally{labelings: l}
	}
	t := &sampleTally{labelings: l, sums: sums{kinds: 2}}
	if l.WithinUnits() {
		t.sums.kinds = 4
	}
	return t
}

// part is some tested samples of a pass on which the same labelings are validated.
type part struct {
	rows         data.Span
	labelings    []int
	coefficients *linalg.Single // of those labelings, or nil
	residuals    *data.Matrix   // rows × their coded contrasts
	units        []int          // of each row, counted from 0
	unitSquares  *data.Matrix   // units × labelings: the sums of squared residuals
}

// singles returns the coefficients of all labelings for the float32 kernels, if any part takes them.
func (l labelings) singles() *linalg.Single {
	if l.coefficients == nil || l.MovesFolds || l.pairs != nil {
		return nil
	}
	return new(linalg.Single).Set(l.coefficients)
}

func (s *study) newParts(p *pass, all *linalg.Single) (parts []part) {
	l := s.labelings
	if l.pairs != nil {
		return nil
	}
	if !l.MovesFolds {
		return []part{s.newPart(p, part{rows: data.Span{Hi: p.residuals.Rows}, labelings: p.rounds[0].Labelings, coefficients: all}, l.coefficients)}
	}
	for _, r := range p.rounds {
		var coded []int
		for k := range l.width {
			for _, b := range r.Labelings {
				coded = append(coded, k*l.count+b)
			}
		}
		own := l.coefficients.Pick(data.Indices(l.coefficients.Rows), coded)
		parts = append(parts, s.newPart(p, part{rows: r.rows, labelings: r.Labelings, coefficients: new(linalg.Single).Set(own)}, own))
	}
	return parts
}

// newPart adds the residuals and the units to a part.
func (s *study) newPart(p *pass, own part, coefficients *data.Matrix) part {
	own.residuals = p.residuals.RowRange(own.rows.Lo, own.rows.Hi)
	if coefficients != nil {
		own.residuals = linalg.Mul(own.residuals.View(0, own.rows.Len(), 0, coefficients.Rows), coefficients)
	}
	if !s.labelings.WithinUnits() {
		return own
	}
	units, count := data.Pick(s.Nesting.Units(), p.tested()[own.rows.Lo:own.rows.Hi]), len(own.labelings)
	own.units = make([]int, len(units))
	for row := 1; row < len(units); row++ {
		if own.units[row] = own.units[row-1]; units[row] != units[row-1] {
			own.units[row]++
		}
	}
	own.unitSquares = linalg.New(own.units[len(units)-1]+1, count)
	for row, unit := range own.units {
		for k := range s.labelings.width {
			missed := own.residuals.Row(row)[k*count:]
			linalg.AddProducts(own.unitSquares.Row(unit), missed, missed)
		}
	}
	return own
}

// rowsTogether is the number of samples whose outputs for all labelings are held at a time.
const rowsTogether = 16

// sampleTally finds each sample's output for each labeling.
type sampleTally struct {
	*labelings
	sums     sums
	own      data.Matrix // a part's sums, and then the products of one unit
	single   linalg.Single
	expanded data.Matrix
}

func (t *sampleTally) reset(sets int) { t.sums.Reshape(sets*t.sums.kinds, t.count).Zero() }

func (t *sampleTally) total() *sums { return &t.sums }

func (t *sampleTally) add(set int, p *pass, outputs *data.Matrix) {
	for k := range p.parts {
		own := &p.parts[k]
		t.own.Reshape(t.sums.kinds+1, len(own.labelings)).Zero()
		for first := 0; first < own.rows.Len(); first += rowsTogether {
			expanded := t.expand(own, outputs, own.rows.Lo+first)
			for i := range expanded.Rows {
				t.addSample(own, first+i, expanded.Row(i))
			}
		}
		for kind := range t.sums.kinds {
			from, to := t.own.Row(kind), t.sums.of(set, kind)
			if len(from) == len(to) {
				floats.Add(to, from)
				continue
			}
			for n, b := range own.labelings {
				to[b] += from[n]
			}
		}
	}
}

// expand returns the outputs for a part's labelings, of some samples from the first on.
func (t *sampleTally) expand(own *part, outputs *data.Matrix, first int) data.Matrix {
	end := min(first+rowsTogether, own.rows.Hi)
	if own.coefficients == nil {
		return *outputs.RowRange(first, end)
	}
	expanded := t.expanded.Reshape(end-first, own.residuals.Cols).Zero()
	linalg.AddSmallProductOfSingles(expanded, &t.single, outputs.View(first, end, 0, t.coefficients.Rows), own.coefficients)
	return *expanded
}

func (t *sampleTally) addSample(own *part, row int, outputs []float64) {
	count, unit := len(own.labelings), t.own.Row(products)
	if own.units != nil {
		unit = t.own.Row(t.sums.kinds)
	}
	for k := range t.width {
		guess := outputs[k*count:]
		linalg.AddProducts(unit, guess, own.residuals.Row(row)[k*count:])
		linalg.AddProducts(t.own.Row(squares), guess, guess)
	}
	if own.units != nil && (row+1 == len(own.units) || own.units[row+1] != own.units[row]) {
		floats.Add(t.own.Row(products), unit)
		linalg.AddProducts(t.own.Row(unitSquares), unit, unit)
		linalg.AddProducts(t.own.Row(unitProducts), unit, own.unitSquares.Row(own.units[row]))
		clear(unit)
	}
}
