package searchlight

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// primal is the memory for solving the normal equations of a set's weights. Those of a round
// are all samples' less those of the samples that it holds out.
type primal struct {
	samples   data.Matrix // a set's features in units of the decay, the design and the columns
	all, fold data.Matrix
}

// primalCost counts the operations for a set of some size.
func primalCost(p *pass, size int) int {
	const perTerm = 2500 // small systems take longer to set up than to solve
	terms, columns, tested := size+p.design.Cols, p.residuals.Cols, p.residuals.Rows
	return terms * (len(p.order)*(terms+2*columns) + tested*(terms+4*columns) + len(p.rounds)*(terms*(terms/3+2*columns)+perTerm))
}

func (w *worker) solvePrimal(ctx context.Context, p *pass) error {
	if err := w.features.read(p, w.union); err != nil {
		return err
	}
	for set, members := range w.members {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := w.solveWeights(p, members); err != nil {
			return err
		}
		w.collect(p, set)
	}
	return nil
}

func (w *worker) solveWeights(p *pass, members []int) error {
	n, terms := w.Len(), wholeQuads(len(members)+p.design.Cols)
	width, decayed, unit := terms+p.residuals.Cols, terms-p.design.Cols, math.Sqrt(inverseDecay(w.features.sumOfSquares(members), n))
	samples := w.primal.samples.Reshape(n, width)
	for row, i := range p.order {
		from, to := w.features.values.Row(row), samples.Row(row)
		for k, j := range members {
			to[k] = unit * from[j]
		}
		clear(to[len(members):decayed])
		copy(to[decayed:], p.design.Row(row))
		copy(to[terms:], w.labelings.columns.Row(i))
	}
	// The samples that no round holds out may be all that train.
	rest := samples
	if len(p.rounds) == 1 {
		rest = samples.RowRange(0, p.untested)
	}
	all, fold := w.primal.all.Reshape(terms, width).Zero(), w.primal.fold.Reshape(terms, width)
	linalg.AddUpperProduct(all, 1, rest.View(0, rest.Rows, 0, terms), rest)
	all.View(0, decayed, 0, decayed).AddDiagonal(1)
	for _, r := range p.rounds {
		held := samples.RowRange(p.untested+r.rows.Lo, p.untested+r.rows.Hi)
		inputs, outputs := held.View(0, held.Rows, 0, terms), w.outputs.RowRange(r.rows.Lo, r.rows.Hi)
		if copy(fold.Data, all.Data); len(p.rounds) > 1 {
			linalg.AddUpperProduct(fold, -1, inputs, held)
		}
		if err := linalg.Eliminate(fold, 0); err != nil {
			return err
		}
		for i := range outputs.Rows {
			floats.ScaleTo(outputs.Row(i), -1, p.baseline.Row(r.rows.Lo+i))
		}
		weights := linalg.BackSubstitute(fold)
		linalg.AddSmallProduct(outputs, 1, inputs, linalg.AsIs, &weights)
	}
	return nil
}
