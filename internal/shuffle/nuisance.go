package shuffle

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
)

// Nuisance is what a test allows for: the mean of each block, or of all samples, and the confounds.
type Nuisance struct {
	samples     int
	confounding *gram.Confounding // of the confounds less their blocks' means
	blocks      [][]int
}

// NewNuisance takes samples × confounds and each sample's block. Either may be nil.
func NewNuisance(samples int, confounds *data.Matrix, blocks []int) (n Nuisance, err error) {
	if n.samples, n.blocks = samples, [][]int{data.Indices(samples)}; blocks != nil {
		n.blocks = folds.Members(samples, blocks)
	}
	if confounds == nil {
		return n, nil
	}
	columns := confounds.Transposed()
	centred := n.Residual(columns)
	for k := range columns.Rows {
		if floats.Norm(centred.Row(k), 2) < 1e-12*floats.Norm(columns.Row(k), 2) {
			clear(centred.Row(k)) // constant in each block, but for rounding
		}
	}
	n.confounding, err = gram.NewConfounding(centred.Transposed())
	return n, err
}

// Residual returns rows, each a value per sample, less their fit to the nuisance.
func (n Nuisance) Residual(rows *data.Matrix) *data.Matrix {
	rows = rows.Clone()
	for k := range rows.Rows {
		row := rows.Row(k)
		for _, block := range n.blocks {
			sum := 0.0
			for _, i := range block {
				sum += row[i]
			}
			for _, i := range block {
				row[i] -= sum / float64(len(block))
			}
		}
	}
	return n.confounding.RegressOut(rows)
}

// Basis returns orthonormal rows that span the nuisance, for a test of so many units.
// It omits the means of blocks that lie within units, since flips leave those at 0.
func (n Nuisance) Basis(units int) *data.Matrix {
	rows := linalg.New(0, n.samples)
	if len(n.blocks) < units {
		rows = linalg.New(len(n.blocks), n.samples)
	}
	for b := range rows.Rows {
		for _, i := range n.blocks[b] {
			rows.Set(b, i, 1/math.Sqrt(float64(len(n.blocks[b]))))
		}
	}
	if n.confounding == nil {
		return rows
	}
	return linalg.Stack(rows, n.confounding.Basis.Transposed())
}
