package kernel

const shortTile = 4

type (
	tileFunc[T Float] func(c []float64, cRow, rows, cols, depth int, alpha float64, a []T, aRow, aStep int, b []T, bGroup, bStep int)
	packFunc[T Float] func(panel, from []T, stride, count, depth int)
)

// Strip adds alpha·a·b to rows × cols of c, whose rows are cRow apart. It takes
// at most Height rows, and no dimension may be 0. With L for Lanes,
//
//	a(i, k) is a[i·aRow + k·aStep]
//	b(k, j) is b[k·bStep + (j/L)·bGroup + j%L]
//
// so either factor can be a plain matrix or packed panels. Each element is
// summed in the order of k, whatever its place and the shape of the strip.
func (s *Set[T]) Strip(c []float64, cRow, rows, cols, depth int, alpha float64, a []T, aRow, aStep int, b []T, bGroup, bStep int) {
	// The assembly checks no bounds.
	_, _ = c[(rows-1)*cRow+cols-1], a[(rows-1)*aRow+(depth-1)*aStep]
	tiles := &s.tall
	if rows <= shortTile {
		tiles = &s.short
	}
	for cols > TileVectors*s.Lanes {
		vectors := TileVectors
		if cols <= (TileVectors+1)*s.Lanes { // a last tile of one vector has too few sums to keep the processor busy
			vectors--
		}
		width := vectors * s.Lanes
		_ = b[(depth-1)*bStep+(vectors-1)*bGroup+s.Lanes-1]
		tiles[vectors-1](c, cRow, rows, width, depth, alpha, a, aRow, aStep, b, bGroup, bStep)
		c, b, cols = c[width:], b[vectors*bGroup:], cols-width
	}
	whole := 0 // vectors before the last
	for (whole+1)*s.Lanes < cols {
		whole++
	}
	_ = b[(depth-1)*bStep+whole*(bGroup-s.Lanes)+cols-1]
	tiles[whole](c, cRow, rows, cols, depth, alpha, a, aRow, aStep, b, bGroup, bStep)
}

// PackRows sets panel[k·Lanes + i] to from[i·stride + k], for count ≤ Lanes
// rows of depth values. The remaining lanes are arbitrary.
func (s *Set[T]) PackRows(panel, from []T, stride, count, depth int) {
	_, _ = panel[depth*s.Lanes-1], from[(count-1)*stride+depth-1]
	whole := depth &^ (s.Lanes - 1)
	if whole == 0 {
		gather(panel, s.Lanes, from, stride, 1, count, depth)
		return
	}
	s.packRows(panel, from, stride, count, whole)
	if last := depth - s.Lanes; whole < depth { // one more square, overlapping
		s.packRows(panel[last*s.Lanes:], from[last:], stride, count, s.Lanes)
	}
}

// PackColumns sets panel[k·Lanes + j] to from[k·stride + j], for count ≤ Lanes
// columns of depth values. The remaining lanes are arbitrary.
func (s *Set[T]) PackColumns(panel, from []T, stride, count, depth int) {
	_, _ = panel[depth*s.Lanes-1], from[(depth-1)*stride+count-1]
	s.packColumns(panel, from, stride, count, depth)
}
