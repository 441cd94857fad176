package ridge

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/targets"
)

const (
	mostCellPairs = 24 << 20 // bounds the values of the quadratic forms that are held at one time
	bandValues    = 1 << 16  // of one, stay in the second-level cache
)

// cells are the sets of samples that share their class in every labeling, as a subject's
// scans or a run's blocks may. Residuals are linear in the target. So with Q the products of
// the residuals of the cells' indicators, a labeling's error is the sum of Q over the pairs of
// cells in one class. That is the less work, the more classes there are.
type cells struct {
	of      []int // each sample's
	count   int
	classes int
	members [][][]uint16 // by labeling and class, ascending
	pairs   float64      // in a typical labeling
}

func cellsFit(count int) bool { return 2*count*count <= mostCellPairs }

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
	if !cellsFit(c.count) {
		return nil
	}
	c.members = make([][][]uint16, len(labelings))
	parallel.Each(len(labelings), func(_, l int) {
		members, next := make([][]uint16, c.classes), 0
		for i, cell := range c.of {
			if label := labelings[l].Labels[i]; cell == next { // they are numbered by their first samples
				members[label], next = append(members[label], uint16(cell)), next+1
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
func (c *cells) repay(folds, labelings int) bool {
	return c != nil && workOfCells(len(c.of), c.count, folds, float64(labelings)*c.pairs) < workOfTargets(len(c.of), folds, labelings*(c.classes-1))
}

// errors is [shared.errors] for the listed labelings.
func (c *cells) errors(ctx context.Context, lot []*fold, workers int, b *data.Matrix, labelings []int) (*data.Matrix, error) {
	a := b
	if c.count < b.Rows {
		sums := linalg.New(c.count, b.Cols)
		for i, cell := range c.of {
			floats.Add(sums.Row(cell), b.Row(i))
		}
		a = sums.Transposed()
	}
	errors := linalg.New(len(lot), len(labelings))
	return errors, parallel.Limit(ctx, min(workers, mostCellPairs/(c.count*c.count)-1), len(lot), func(_, f int) error {
		q := linalg.New(c.count, c.count)
		lot[f].leaveOut(rowsOf(b), a, false, func(_ []int, residuals *data.Matrix) {
			linalg.AddLowerProduct(q, 1, residuals, linalg.Transpose, residuals, linalg.AsIs)
		})
		done := make([]int, len(labelings)*c.classes)
		for end := 0; end < c.count; { // all labelings visit a band of Q while it is in cache
			end = min(c.count, int(math.Sqrt(float64(end*end+2*bandValues))))
			for n, l := range labelings {
				errors.Row(f)[n] += sumPairs(q, c.members[l], done[n*c.classes:], uint16(end))
			}
		}
		return nil
	})
}

// sumPairs sums a symmetric matrix over the pairs within each class whose later member is before end,
// and not among those that are done, whose number it updates. It reads only the lower triangle.
func sumPairs(q *data.Matrix, classes [][]uint16, done []int, end uint16) float64 {
	var below, further, diagonal float64
	for class, members := range classes {
		n := done[class]
		for ; n+1 < len(members) && members[n+1] < end; n += 2 { // two rows share the loads of the members
			i, k := int(members[n]), int(members[n+1])
			first, second := q.Data[i*q.Stride:][:k+1], q.Data[k*q.Stride:][:k+1]
			for _, j := range members[:n] {
				below, further = below+first[j], further+second[j]
			}
			further, diagonal = further+second[i], diagonal+first[i]+second[k]
		}
		if n < len(members) && members[n] < end {
			row := q.Row(int(members[n]))
			for _, j := range members[:n] {
				below += row[j]
			}
			diagonal, n = diagonal+row[members[n]], n+1
		}
		done[class] = n
	}
	return 2*(below+further) + diagonal
}
