// Package simulate makes up the PET study of Hansen et al., section 4, with
// known answers: regions whose activity depends on the frequency of a task. It also
// draws the problems of Blum and Kannan, on which tests measure relevant subspaces.
package simulate

import (
	"math"
	"math/rand/v2"

	"example.org/sigspace/data"
)

// Frequencies are those of the task, in Hz; 0 is rest.
var Frequencies = []float64{0, 0.5, 1, 1.5, 2, 2.5, 3}

// Standard deviations and heights, in counts; grey matter has about 1,000.
const (
	subjectSpread = 8
	scanNoise     = 8
	peakResponse  = 130
	scatter       = 60 // what the scanner counts outside the brain
	artefactPeak  = 400
)

var shape = [3]int{65, 87, 26}

// region is a round patch of brain, with its response at the share f of the
// highest frequency.
type region struct {
	centre   [3]float64 // millimetres
	radius   float64
	response func(f float64) float64
}

func linear(f float64) float64     { return f }
func saturating(f float64) float64 { return math.Tanh(2.5 * f) }
func late(f float64) float64       { return f * f }

var regions = []region{
	{[3]float64{0, -58, 0}, 10, linear},      // visual cortex
	{[3]float64{-32, 10, 22}, 8, saturating}, // frontal eye fields
	{[3]float64{32, 10, 22}, 8, saturating},
	{[3]float64{14, -36, -30}, 8, late}, // cerebellum
}

// Study makes the scans of one simulated study. Each depends only on the seed
// and its arguments.
type Study struct {
	Grid    *data.Grid
	seed    uint64
	anatomy []float32 // 0 outside the brain
	patches [][]float32
}

// NewStudy lays out the brain that all subjects share.
func NewStudy(seed uint64) *Study {
	s := &Study{seed: seed, Grid: data.NewGrid(shape, [3][4]float64{{2, 0, 0, -64}, {0, 2, 0, -86}, {0, 0, 4, -50}})}
	s.anatomy = s.paint(func(p [3]float64) float64 {
		depth := 1 - math.Sqrt(p[0]*p[0]/(60*60)+p[1]*p[1]/(82*82)+p[2]*p[2]/(50*50))
		if depth <= 0 {
			return 0
		}
		fromCortex := (depth - 0.18) / 0.2
		return 550 + 450*math.Exp(-fromCortex*fromCortex)
	})
	for v, fold := range s.field(0, 3) {
		s.anatomy[v] *= 1 + 0.06*fold
	}
	for _, r := range regions {
		s.patches = append(s.patches, s.patch(r.centre, r.radius))
	}
	return s
}

// Activation is what the task adds to a scan at the frequency.
func (s *Study) Activation(frequency float64) []float32 {
	activation := make([]float32, len(s.anatomy))
	for i, r := range regions {
		height := float32(peakResponse * r.response(frequency/Frequencies[len(Frequencies)-1]))
		for v, weight := range s.patches[i] {
			activation[v] += height * weight
		}
	}
	return activation
}

// Scan returns a subject's scan at the frequency with the given index.
func (s *Study) Scan(subject, frequency int) []float32 {
	return s.scan(s.Activation(Frequencies[frequency]), subject, uint64(frequency))
}

// scan adds the subject's brain to an activation, and noise that differs with the number.
func (s *Study) scan(scan []float32, subject int, number uint64) []float32 {
	stream := uint64(subject+1) << 8
	person, noise := s.field(stream, 2), s.field(stream+1+number, 1)
	for v, base := range s.anatomy {
		if base > 0 {
			scan[v] += base + subjectSpread*person[v] + scanNoise*noise[v]
		} else {
			scan[v] = scatter * (1 + 0.01*noise[v])
		}
	}
	return scan
}

// Corrupt adds a hot spot to a scan, far from any region of the task, and returns it.
func (s *Study) Corrupt(scan []float32) []float32 {
	for v, weight := range s.patch([3]float64{-24, 48, -8}, 8) {
		scan[v] += artefactPeak * weight
	}
	return scan
}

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
