package kernel

import "math"

const portableLanes = 4

// portable returns the set in plain Go, which is also the oracle for the others.
// Its tiles make one long sum, so float32 needs a short depth to round as little as they do.
func portable[T Float](depth int) *Set[T] {
	tiles := [TileVectors]tileFunc[T]{tile[T], tile[T], tile[T]}
	return &Set[T]{
		Name: "Go", Lanes: portableLanes, Height: shortTile, Depth: depth, Width: 96,
		short: tiles, tall: tiles,
		packRows: func(panel, from []T, stride, count, depth int) {
			gather(panel, portableLanes, from, stride, 1, count, depth)
		},
		packColumns: func(panel, from []T, stride, count, depth int) {
			gather(panel, portableLanes, from, 1, stride, count, depth)
		},
		addOffsets: addOffsets[T], centre32: centre[T, float32], centre64: centre[T, float64],
	}
}

// tile sums four rows by two columns at a time. Those past the edge repeat the last.
func tile[T Float](c []float64, cRow, rows, cols, depth int, alpha float64, a []T, aRow, aStep int, b []T, bGroup, bStep int) {
	row1, row2, row3 := min(1, rows-1)*aRow, min(2, rows-1)*aRow, min(3, rows-1)*aRow
	for j := 0; j < cols; j += 2 {
		var s00, s01, s10, s11, s20, s21, s30, s31 T
		inA, inB, col1 := 0, j/portableLanes*bGroup+j%portableLanes, min(1, cols-1-j)
		for range depth {
			a0, a1, a2, a3, b0, b1 := a[inA], a[inA+row1], a[inA+row2], a[inA+row3], b[inB], b[inB+col1]
			s00, s01, s10, s11 = s00+a0*b0, s01+a0*b1, s10+a1*b0, s11+a1*b1
			s20, s21, s30, s31 = s20+a2*b0, s21+a2*b1, s30+a3*b0, s31+a3*b1
			inA, inB = inA+aStep, inB+bStep
		}
		sums := [shortTile][2]T{{s00, s01}, {s10, s11}, {s20, s21}, {s30, s31}}
		for i := range rows {
			for d, sum := range sums[i][:col1+1] {
				c[i*cRow+j+d] += alpha * float64(sum)
			}
		}
	}
}

// gather sets panel[k·lanes + i] to from[i·across + k·along].
func gather[T Float](panel []T, lanes int, from []T, across, along, count, depth int) {
	for k := range depth {
		for i := range count {
			panel[k*lanes+i] = from[i*across+k*along]
		}
	}
}

func addOffsets[S Float](sums []float64, x, _ []S, origin []float64) {
	for j, v := range x {
		sums[j] += float64(v) - origin[j]
	}
}

func centre[T, S Float](out []T, x, _ []S, mean []float64) {
	for j, v := range x {
		out[j] = 0
		if !math.IsNaN(mean[j]) {
			out[j] = T(float64(v) - mean[j])
		}
	}
}
