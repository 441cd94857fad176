package subspace

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// decay weighs the squared normals against the summed log loss.
const decay = 0.005

// halfspaces is a soft intersection in the coordinates of some cloud.
type halfspaces struct {
	normals *data.Matrix
	offsets []float64
	noise   float64
	loss    float64 // log loss and decay, when last surveyed
	// information is, for each halfspace, the loss's curvature as its boundary shifts
	// or tilts; sharpening is that as its normal and offset grow by a common factor.
	information, sharpening []float64
}

func (h *halfspaces) count() int { return len(h.offsets) }

// pick returns a copy with the listed halfspaces only.
func (h *halfspaces) pick(rows []int) *halfspaces {
	return &halfspaces{normals: h.normals.PickRows(rows), offsets: data.Pick(h.offsets, rows), noise: h.noise}
}

// mapped returns a copy whose normals are multiplied by m.
func (h *halfspaces) mapped(m *data.Matrix) *halfspaces {
	moved := h.pick(data.Indices(h.count()))
	moved.normals = linalg.Mul(h.normals, m)
	return moved
}

func (h *halfspaces) penalty() float64 {
	return decay * floats.Dot(h.normals.Data, h.normals.Data)
}

// chance returns the probability of a label, and the slope of its log loss by −log within.
// Side is 1 for the inner class and −1 for the other, which spares a branch that cannot be foreseen.
func (h *halfspaces) chance(within, side float64) (p, slope float64) {
	signal := side * (1 - 2*h.noise) * within
	p = 0.5 - side*(0.5-h.noise) + signal
	return p, signal / p
}

func sideOf(inside bool) float64 {
	side := -1
	if inside {
		side = 1
	}
	return float64(side)
}

// logProduct sums logarithms of probabilities, taking few of them.
type logProduct struct{ sum, product float64 }

func (l *logProduct) add(p float64) {
	if l.product *= p; l.product < 1e-200 {
		l.sum, l.product = l.total(), 1
	}
}

func (l *logProduct) total() float64 { return l.sum + math.Log(l.product) }

// labelled is a cloud with the class that lies inside the intersection.
type labelled struct {
	*cloud
	inside []bool
}
