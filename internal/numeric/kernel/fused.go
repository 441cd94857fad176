package kernel

// fusedFunc is a loop over some rows, from column first on, for the length of
// origin. That is a positive multiple of FusedUnit.
type fusedFunc[T, S Float] func(out []T, rows [][]S, first int, origin []T)

const (
	// FusedUnit is the number of columns that the fused kernels take at a time.
	FusedUnit = 32
	// summedRows are read side by side: few enough for the hardware to foresee.
	summedRows = 8
)

// bulk gives f, if there is one, all the whole units of origin, and returns
// their length. Out has width values for each column.
func (f fusedFunc[T, S]) bulk(out []T, width int, rows [][]S, first int, origin []T) int {
	n := len(origin) &^ (FusedUnit - 1)
	if f == nil || n == 0 {
		return 0
	}
	for _, row := range rows {
		_, _ = row[first], row[first+n-1] // the assembly checks no bounds
	}
	f(out[:n*width], rows, first, origin[:n])
	return n
}

// SumOffsets is AddOffsets for one row after another, from column first on.
func (s *Set[T]) SumOffsets(sums []float64, rows [][]T, first int, origin []float64) {
	for i := 0; i < len(rows); i += summedRows {
		end := min(i+summedRows, len(rows))
		done := s.sumOffsets.bulk(sums, 1, rows[i:end], first, origin)
		for r := i; r < end && done < len(origin); r++ {
			s.AddOffsets(sums[done:], rows[r][first+done:first+len(origin)], rows[min(r+2, len(rows)-1)][first+done:], origin[done:])
		}
	}
}

// Centrer packs rows less their mean. It is not for concurrent use.
type Centrer[T Float] struct {
	set    *Set[T]
	mean   []float64
	zeros  []float64
	origin []T // the mean, rounded
	strip  []T // centred rows on their way to a panel
}

const (
	stripColumns = 256               // a group of such rows stays in the first-level cache
	stripStride  = stripColumns + 16 // which keeps them out of each other's cache sets
)

// NewCentrer returns a Centrer for up to width columns at a time.
func NewCentrer[T Float](s *Set[T], width int) *Centrer[T] {
	return &Centrer[T]{set: s, zeros: make([]float64, width), origin: Aligned[T](width), strip: Aligned[T](s.Lanes * stripStride)}
}

// SetMean sets what is subtracted, and so the number of columns. It keeps mean.
func (c *Centrer[T]) SetMean(mean []float64) {
	c.mean, c.origin = mean, c.origin[:len(mean)]
	Centre(c.set, c.origin, mean, mean, c.zeros)
}

// PackCentred is [Centre] and then PackRows, on up to Lanes rows from column first on.
// From float32 to float32, it may subtract the mean rounded to float32. That is at
// least as near to the mean as any of the values is, and is the same for all rows.
func PackCentred[T, S Float](c *Centrer[T], panel []T, rows [][]S, first int) {
	set := c.set
	fused, ok := any(set.packCentred32).(fusedFunc[T, S])
	if !ok {
		fused = any(set.packCentred64).(fusedFunc[T, S])
	}
	for lo := fused.bulk(panel, set.Lanes, rows, first, c.origin); lo < len(c.mean); lo += stripColumns {
		hi := min(lo+stripColumns, len(c.mean))
		for i, row := range rows {
			Centre(set, c.strip[i*stripStride:], row[first+lo:first+hi], row[first+lo:], c.mean[lo:])
		}
		set.PackRows(panel[lo*set.Lanes:], c.strip, stripStride, len(rows), hi-lo)
	}
}
