package simulate

import (
	"math"
	"math/rand/v2"
)

// paint returns the volume that has value(position in millimetres) at each voxel.
func (s *Study) paint(value func(position [3]float64) float64) []float32 {
	volume := make([]float32, s.Grid.Size())
	for v := range volume {
		var position [3]float64
		for axis, index := range s.Grid.Place(v) {
			position[axis] = s.Grid.Affine[axis][axis]*float64(index) + s.Grid.Affine[axis][3]
		}
		volume[v] = float32(value(position))
	}
	return volume
}

// patch is a Gaussian bump of height 1, cut off at the edge of the brain.
func (s *Study) patch(centre [3]float64, radius float64) []float32 {
	patch := s.paint(func(p [3]float64) float64 {
		x, y, z := p[0]-centre[0], p[1]-centre[1], p[2]-centre[2]
		return math.Exp(-min((x*x+y*y+z*z)/(2*radius*radius), 30))
	})
	for v, base := range s.anatomy {
		if base <= 0 {
			patch[v] = 0
		}
	}
	return patch
}

// field is noise of variance 1, blurred the given number of times along each
// axis, as a scanner's filter would.
func (s *Study) field(stream uint64, blurs int) []float32 {
	random, field := rand.New(rand.NewPCG(s.seed, stream)), make([]float32, s.Grid.Size())
	for v := range field {
		field[v] = float32(random.NormFloat64())
	}
	// Neighbours wrap around the edges, which lie outside the brain.
	for _, step := range []int{1, shape[0], shape[0] * shape[1]} {
		for range 2 * blurs {
			for v := range field[step:] {
				field[v] += field[v+step]
			}
		}
	}
	sum := 0.0
	for _, value := range field {
		sum += float64(value) * float64(value)
	}
	scale := float32(math.Sqrt(float64(len(field)) / sum))
	for v := range field {
		field[v] *= scale
	}
	return field
}
