package input

import (
	"math"

	"example.org/sigspace/data"
)

// resampler finds the values of one grid's voxels in a volume that lies on another.
type resampler struct {
	to      *data.Grid
	voxels  []int32       // of to; nil for all
	from    [3]int        // the volume's shape
	mapping [3][4]float64 // from indices in to, to places in the volume
	nearest bool          // take the nearest voxel, not a trilinear mean
	// single rounds to float32, so that a file's values do not depend on the
	// precision that the files beside it call for.
	single bool
}

// resample fills dst. A voxel outside the volume is NaN, as is one to which a NaN contributes.
func resample[T data.Float](r *resampler, dst, volume []T) {
	for j := range dst {
		voxel := j
		if r.voxels != nil {
			voxel = int(r.voxels[j])
		}
		value := math.NaN()
		if start, shares, inside := r.locate(r.to.Place(voxel)); inside {
			value = alongY(volume, start, r.from[0], shares)
			if shares[2] > 0 {
				value = between(value, alongY(volume, start+r.from[0]*r.from[1], r.from[0], shares), shares[2])
			}
		}
		if r.single {
			value = float64(float32(value))
		}
		dst[j] = T(value)
	}
}

// locate returns the first corner of the cell around a voxel, and how far across the cell it lies.
// Here and in between, conversions forbid fused multiply-adds, so that every machine gets the same checksum.
func (r *resampler) locate(at [3]int) (start int, shares [3]float64, inside bool) {
	const rounding = 1e-4 // of a voxel: what headers lose must not reach a NaN or cross an edge
	stride := 1
	for axis := range 3 {
		m := &r.mapping[axis]
		place := float64(m[0]*float64(at[0])) + float64(m[1]*float64(at[1])) + float64(m[2]*float64(at[2])) + m[3]
		if whole := math.Floor(place + 0.5); r.nearest || math.Abs(place-whole) < rounding {
			place = whole
		}
		if !(place >= 0 && place <= float64(r.from[axis]-1)) {
			return 0, shares, false
		}
		start, shares[axis] = start+int(place)*stride, place-float64(int(place))
		stride *= r.from[axis]
	}
	return start, shares, true
}

func alongY[T data.Float](volume []T, start, width int, shares [3]float64) float64 {
	value := alongX(volume, start, shares[0])
	if shares[1] > 0 {
		return between(value, alongX(volume, start+width, shares[0]), shares[1])
	}
	return value
}

func alongX[T data.Float](volume []T, start int, share float64) float64 {
	if share > 0 {
		return between(float64(volume[start]), float64(volume[start+1]), share)
	}
	return float64(volume[start])
}

func between(a, b, share float64) float64 { return a + float64(share*(b-a)) }
