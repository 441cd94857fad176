package gram

import (
	"context"
	"math"
	"sort"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

// scaledMultiplier adds blocks of features to the sum of one scaling after another.
type scaledMultiplier[T data.Float] struct {
	width    int // of the slices that it packs
	gappy    []int
	baseline *Baseline
	packers  []*kernel.Centrer[T] // one per thread
	packed   *linalg.Packed[T]
	factors  []T // of the slice

	// A change to the baseline has either sign, so that its product needs two factors.
	signed  *linalg.Packed[T]
	signs   []T
	squares []float64 // that each group of rows has packed in the block
}

func newScaledMultiplier[T data.Float](samples, width, threads int, p ScaledPass) *scaledMultiplier[T] {
	m := &scaledMultiplier[T]{width: width, gappy: p.Gappy, baseline: p.Baseline, packed: linalg.NewPacked[T](samples, width)}
	if m.signed = m.packed; m.baseline != nil {
		m.signed, m.squares = linalg.NewPacked[T](samples, width), make([]float64, pieces(samples, kernel.Best[T]().Lanes))
	}
	for range threads {
		m.packers = append(m.packers, kernel.NewCentrer(kernel.Best[T](), width))
	}
	return m
}

// addScaledBlock takes the rows of the scaling's samples, whose features are the source's from first on.
func addScaledBlock[T, S data.Float](ctx context.Context, m *scaledMultiplier[T], sum *part, s Scaling, rows [][]S, first int) error {
	lanes, threads := kernel.Best[T]().Lanes, len(m.packers)
	clear(m.squares)
	for n := range pieces(len(rows[0]), m.width) {
		slice := piece(n, len(rows[0]), m.width)
		lo, hi := first+slice.Lo, first+slice.Hi
		m.setFactors(s, lo, hi)
		gappy := m.gappy[sort.SearchInts(m.gappy, lo):sort.SearchInts(m.gappy, hi)]
		err := parallel.Limit(ctx, threads, threads, func(thread, share int) error {
			m.packers[thread].SetMean(s.Mean[lo:hi])
			groups := data.Share(share, pieces(len(rows), lanes), threads)
			for group := groups.Lo; group < groups.Hi; group++ {
				members, panel := rows[group*lanes:min((group+1)*lanes, len(rows))], m.packed.Panel(group, 0)
				kernel.PackCentred(m.packers[thread], panel, members, slice.Lo)
				for lane, row := range members {
					for _, j := range gappy {
						if !data.Finite(float64(row[j-first])) {
							panel[(j-lo)*lanes+lane] = T(s.centredFill(j))
						}
					}
				}
				m.scale(group, len(members))
			}
			return nil
		})
		if err == nil {
			err = m.packed.AddLowerProduct(ctx, sum.sum, m.signed, slice.Len(), threads)
		}
		if err != nil {
			return err
		}
	}
	if m.baseline == nil {
		sum.endBlock()
	} else { // terms that cancel in the trace round all the same
		sum.blockNorm = math.Hypot(sum.blockNorm, floats.Sum(m.squares))
	}
	return nil
}

func (s Scaling) centredFill(j int) float64 {
	if s.Fill == nil || !data.Finite(s.Mean[j]) {
		return 0
	}
	return s.Fill[j] - s.Mean[j]
}

// setFactors takes those of a slice or, with a baseline, the roots of what their squares differ by.
func (m *scaledMultiplier[T]) setFactors(s Scaling, lo, hi int) {
	m.factors, m.signs = m.factors[:0], m.signs[:0]
	for j := lo; s.Factor != nil && j < hi; j++ {
		factor := s.Factor[j]
		if m.baseline != nil {
			change := (factor - m.baseline.factor[j]) * (factor + m.baseline.factor[j])
			factor, m.signs = math.Sqrt(math.Abs(change)), append(m.signs, T(math.Copysign(1, change)))
		}
		m.factors = append(m.factors, T(factor))
	}
}

// scale applies the factors to a packed group of so many rows.
func (m *scaledMultiplier[T]) scale(group, rows int) {
	set := kernel.Best[T]()
	panel := m.packed.Panel(group, 0)[:len(m.factors)*set.Lanes]
	if set.ScalePanel(panel, m.factors); m.baseline == nil {
		return
	}
	copy(m.signed.Panel(group, 0), panel)
	set.ScalePanel(m.signed.Panel(group, 0), m.signs)
	total := 0.0
	for k := range m.factors {
		var squares T
		for _, v := range panel[k*set.Lanes:][:rows] {
			squares += v * v
		}
		total += float64(squares)
	}
	m.squares[group] += total
}
