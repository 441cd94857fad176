package prep

import (
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
)

func (s step) smooth(w *work) (func() rowFunc, error) {
	if w.Space.Grid == nil {
		return nil, errUnsuited("smooth", w.Space)
	}
	return newGaussian(w.Space, s.fwhm).smoother, nil
}

// gaussian blurs within the box around a mask. Each line of the box starts
// with as many zeros as the first axis's weights reach, and so does the end.
type gaussian struct {
	weights [3][]float64
	shape   [3]int
	line    int   // distance between lines
	at      []int // each feature's place in the box
}

func newGaussian(space *data.Space, fwhm float64) *gaussian {
	_, millimetres := nifti.Unit(space.Grid)
	lo, hi := space.Grid.Shape, [3]int{}
	for _, voxel := range space.Voxels {
		for axis, v := range space.Grid.Place(int(voxel)) {
			lo[axis], hi[axis] = min(lo[axis], v), max(hi[axis], v)
		}
	}
	g := &gaussian{at: make([]int, len(space.Voxels))}
	for axis := range 3 {
		g.shape[axis] = hi[axis] - lo[axis] + 1
		sigma := fwhm / math.Sqrt(8*math.Ln2) / (space.Grid.Spacing(axis) * millimetres)
		g.weights[axis] = gaussianWeights(sigma, g.shape[axis]-1)
	}
	reach := len(g.weights[0]) / 2
	g.line = reach + g.shape[0]
	for j, voxel := range space.Voxels {
		p := space.Grid.Place(int(voxel))
		g.at[j] = reach + p[0] - lo[0] + g.line*(p[1]-lo[1]+g.shape[1]*(p[2]-lo[2]))
	}
	return g
}

// gaussianWeights returns Gaussian weights out to four deviations, as SciPy does, but no farther than limit.
func gaussianWeights(sigma float64, limit int) []float64 {
	reach := int(min(4*sigma+0.5, float64(limit)))
	weights := make([]float64, 2*reach+1)
	weights[reach] = 1
	for k := 1; k <= reach; k++ {
		weight := math.Exp(-float64(k*k) / (2 * sigma * sigma))
		weights[reach-k], weights[reach+k] = weight, weight
	}
	return weights
}

// smoother divides the blurred values by the blurred indicator of where there
// are any, which it keeps for as long as samples have the same gaps.
func (g *gaussian) smoother() rowFunc {
	size := g.line*g.shape[1]*g.shape[2] + len(g.weights[0])/2
	in, out := make([]float64, size), make([]float64, size)
	var gaps, known []int
	var shares []float64
	return func(row []float64) error {
		gaps = gaps[:0]
		for j, v := range row {
			if !data.Finite(v) {
				gaps = append(gaps, j)
			}
		}
		if shares == nil || !slices.Equal(gaps, known) {
			shares, known = slices.Repeat([]float64{1}, len(row)), slices.Clone(gaps)
			g.blur(shares, gaps, in, out)
		}
		g.blur(row, gaps, in, out)
		for j, share := range shares {
			row[j] /= share
		}
		return nil
	}
}

// blur replaces each value but the gaps by the weighted sum of those around it.
func (g *gaussian) blur(values []float64, gaps []int, a, b []float64) {
	clear(a)
	for j, at := range g.at {
		a[at] = values[j]
	}
	for _, j := range gaps {
		a[g.at[j]] = 0
	}
	reach, plane := len(g.weights[0])/2, g.line*g.shape[1]
	for start := 0; start < plane*g.shape[2]; start += plane {
		convolve(b[start+reach:start+plane], g.weights[0], a[start:], 1)
		for y := range g.shape[1] {
			g.across(1, y, a[start:], b[start:], g.line)
		}
	}
	for y := range g.shape[1] {
		for z := range g.shape[2] {
			g.across(2, z, b[y*g.line:], a[y*g.line:], plane)
		}
	}
	for j, at := range g.at {
		values[j] = b[at]
	}
	for _, j := range gaps {
		values[j] = math.NaN()
	}
}

// across blurs into line i of out from the lines of in, which lie stride apart along an axis.
func (g *gaussian) across(axis, i int, out, in []float64, stride int) {
	reach := len(g.weights[axis]) / 2
	lo, hi := max(0, i-reach), min(g.shape[axis], i+reach+1)
	convolve(out[i*stride:][:g.line], g.weights[axis][lo-i+reach:hi-i+reach], in[lo*stride:], stride)
}
