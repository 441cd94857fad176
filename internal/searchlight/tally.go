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
	if l.studentised {
		t.sums.kinds, t.unit = 4, make([]float64, l.count)
	}
	return t
}

// expandResiduals adds what a sampleTally needs, given each tested sample's unit.
func (p *pass) expandResiduals(l *labelings, units []int) {
	if p.coded = p.residuals; l.coefficients != nil {
		p.coded = linalg.Mul(p.residuals.View(0, len(units), 0, l.coefficients.Rows), l.coefficients)
	}
	if !l.studentised {
		return
	}
	p.units = make([]int, len(units))
	for row := 1; row < len(units); row++ {
		if p.units[row] = p.units[row-1]; units[row] != units[row-1] {
			p.units[row]++
		}
	}
	p.unitSquares = linalg.New(p.units[len(units)-1]+1, l.count)
	for row, unit := range p.units {
		for k := range l.width {
			missed := p.coded.Row(row)[k*l.count:]
			linalg.AddProducts(p.unitSquares.Row(unit), missed, missed)
		}
	}
}

// rowsTogether is the number of samples whose outputs for all labelings are held at a time.
const rowsTogether = 16

// sampleTally finds each sample's output for each labeling.
type sampleTally struct {
	*labelings
	sums     sums
	unit     []float64 // the products of the one at hand
	single   linalg.Single
	expanded data.Matrix
}

func (t *sampleTally) reset(sets int) { t.sums.Reshape(sets*t.sums.kinds, t.count).Zero() }

func (t *sampleTally) total() *sums { return &t.sums }

func (t *sampleTally) add(set int, p *pass, outputs *data.Matrix) {
	for first := 0; first < outputs.Rows; first += rowsTogether {
		some := outputs.RowRange(first, min(first+rowsTogether, outputs.Rows))
		if t.singles != nil {
			expanded := t.expanded.Reshape(some.Rows, p.coded.Cols).Zero()
			linalg.AddSmallProductOfSingles(expanded, &t.single, some.View(0, some.Rows, 0, t.coefficients.Rows), t.singles)
			some = expanded
		}
		for i := range some.Rows {
			t.addSample(set, p, first+i, some.Row(i))
		}
	}
}

func (t *sampleTally) addSample(set int, p *pass, row int, outputs []float64) {
	sum := t.sums.of(set, products)
	if p.units != nil {
		sum = t.unit
	}
	for k := range t.width {
		guess := outputs[k*t.count:]
		linalg.AddProducts(sum, guess, p.coded.Row(row)[k*t.count:])
		linalg.AddProducts(t.sums.of(set, squares), guess, guess)
	}
	if p.units != nil && (row+1 == len(p.units) || p.units[row+1] != p.units[row]) {
		floats.Add(t.sums.of(set, products), sum)
		linalg.AddProducts(t.sums.of(set, unitSquares), sum, sum)
		linalg.AddProducts(t.sums.of(set, unitProducts), sum, p.unitSquares.Row(p.units[row]))
		clear(sum)
	}
}
