package simulate

import "math/rand/v2"

// Saccade is a trial of a second study, whose rule no linear model can learn. A light
// appears to one side, and the subject looks either towards it or away from it.
type Saccade struct {
	Light, Gaze float64 // from −1, far left, to 1, far right
}

// Agreement is positive for a look towards the light, and negative for one away from it.
func (t Saccade) Agreement() float64 { return t.Light * t.Gaze }

// saccadeStreams keeps the second study's random numbers apart from the first's.
const saccadeStreams = 1 << 32

// Saccades returns a subject's trials, which visit the four quadrants in turn.
func (s *Study) Saccades(subject, count int) []Saccade {
	random, trials := rand.New(rand.NewPCG(s.seed, saccadeStreams+uint64(subject))), make([]Saccade, count)
	far := func(side int) float64 { return float64(2*side-1) * (0.2 + 0.8*random.Float64()) }
	for i := range trials {
		trials[i] = Saccade{far(i % 2), far(i / 2 % 2)}
	}
	return trials
}

// Sides returns what a light, and a gaze, to the far right add to a scan. Each moves activity to
// the left hemisphere: the light in the visual cortex, and the gaze in the frontal eye fields.
func (s *Study) Sides() (light, gaze []float32) {
	leftLessRight := func(centre [3]float64) []float32 {
		right := s.patch(centre, 10)
		centre[0] = -centre[0]
		side := s.patch(centre, 10)
		for v := range side {
			side[v] = peakResponse * (side[v] - right[v])
		}
		return side
	}
	return leftLessRight([3]float64{18, -54, 10}), leftLessRight([3]float64{32, 10, 10})
}

// SaccadeScan returns the scan of a subject's trial with the given number. Light and gaze are the Sides.
func (s *Study) SaccadeScan(subject, number int, trial Saccade, light, gaze []float32) []float32 {
	activation := make([]float32, len(light))
	for v := range activation {
		activation[v] = float32(trial.Light)*light[v] + float32(trial.Gaze)*gaze[v]
	}
	return s.scan(activation, subject, saccadeStreams+uint64(number))
}
