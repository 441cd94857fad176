package ridge

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/targets"
)

// mostCellPairs bounds the values of the quadratic forms that are held at one time.
const mostCellPairs = 24 << 20

// cells are the sets of samples that share their class in every labeling, as a subject's
// scans or a run's blocks may. Residuals are linear in the target. So with Q the products of
// the residuals of the cells' indicators, a labeling's error is the sum of Q over the pairs of
// cells in one class. That is the less work, the more classes there are.
type cells struct {
	of      []int // each sample's
	count   int
	classes int
	members [][][]int32 // by labeling and class, ascending
	pairs   float64     // in a typical labeling
}

// newCells returns nil where the sums cannot repay.
func newCells(labelings []targets.Target) *cells {
	if len(labelings) == 1 || !labelings[0].IsClass() {
		return nil
	}
	c := &cells{of: make([]int, len(labelings[0].Labels)), classes: labelings[0].Classes}
	for _, labeling := range labelings {
		numbers := map[[2]int]int{}
		for i, label := range labeling.Labels {
			if _, ok := numbers[[2]int{c.of[i], label}]; !ok {
				numbers[[2]int{c.of[i], label}] = len(numbers)
			}
			c.of[i] = numbers[[2]int{c.of[i], label}]
		}
		if c.count = len(numbers); c.count == len(c.of) {
			break
		}
	}
	if 2*c.count*c.count > mostCellPairs {
		return nil
	}
	c.members = make([][][]int32, len(labelings))
	parallel.Each(len(labelings), func(_, l int) {
		members, next := make([][]int32, c.classes), 0
		for i, cell := range c.of {
			if label := labelings[l].Labels[i]; cell == next { // they are numbered by their first samples
				members[label], next = append(members[label], int32(cell)), next+1
			}
		}
		c.members[l] = members
	})
	for _, members := range c.members[0] {
		c.pairs += float64(len(members)*(len(members)+1)) / 2
	}
	return c
}

// repay reports whether the sums are less work than the residuals of so many labelings' codes.
func (c *cells) repay(s *shared, labelings int) bool {
	if c == nil {
		return false
	}
	const scattered = 80 // the operations of a product that take as long as adding one value from afar
	n, cells, folds := float64(len(c.of)), float64(c.count), float64(len(s.folds))
	perTarget := 4*n*n + folds*n*scattered
	return cells*perTarget+folds*(cells*cells*n+float64(labelings)*c.pairs*scattered) < float64(labelings*(c.classes-1))*perTarget
}

// errors is [shared.errors] for the listed labelings.
func (c *cells) errors(ctx context.Context, s *shared, b *data.Matrix, labelings []int) (*data.Matrix, error) {
	a := b
	if c.count < b.Rows {
		sums := linalg.New(c.count, b.Cols)
		for i, cell := range c.of {
			floats.Add(sums.Row(cell), b.Row(i))
		}
		a = sums.Transposed()
	}
	errors := linalg.New(len(s.folds), len(labelings))
	return errors, parallel.Limit(ctx, min(s.workers(), mostCellPairs/(c.count*c.count)-1), len(s.folds), func(_, f int) error {
		q := linalg.New(c.count, c.count)
		s.folds[f].leaveOut(rowsOf(b), a, func(_ []int, residuals *data.Matrix) {
			linalg.AddLowerProduct(q, 1, residuals, linalg.Transpose, residuals, linalg.AsIs)
		})
		for n, l := range labelings {
			sum := 0.0
			for _, members := range c.members[l] {
				sum += sumPairs(q, members)
			}
			errors.Set(f, n, sum)
		}
		return nil
	})
}

// sumPairs sums a symmetric matrix, given its lower triangle, over some rows and the same columns.
func sumPairs(q *data.Matrix, members []int32) (sum float64) {
	for n, i := range members {
		row, below := q.Row(int(i)), 0.0
		for _, j := range members[:n] {
			below += row[j]
		}
		sum += 2*below + row[i]
	}
	return sum
}
