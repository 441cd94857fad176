package subspace

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/numeric/minimize"
)

const (
	// certain is how close to 0 or 1 a sample's chance must be for a round to skip it.
	certain = 1e-4
	// mostNoise keeps a poor start from explaining every label as flipped.
	mostNoise = 0.3
)

// effort says how far to descend.
type effort struct {
	rounds, steps int
	gain          float64 // the share of the loss that a round must gain for another to follow
}

var (
	rough    = effort{rounds: 3, steps: 12, gain: 0.003}
	thorough = effort{rounds: 30, steps: 15, gain: 0.002}
)

// fit lowers the loss of h in rounds. Each descends on the samples near a boundary,
// then looks at all of them to check the gain and to estimate the noise again.
func (h *halfspaces) fit(ctx context.Context, l labelled, e effort) error {
	all, within := newSweeper(l, nil, h.count()), make([]float64, l.samples)
	all.survey(h, within)
	active := make([]bool, l.samples)
	for range e.rounds {
		trial := h.pick(data.Indices(h.count()))
		near := l.near(within, active, h.noise)
		some := all
		if near != nil {
			some = newSweeper(l, near, h.count())
		}
		if err := trial.descend(ctx, some, h, e); err != nil {
			return err
		}
		all.survey(trial, within)
		if !(trial.loss < h.loss) {
			if near == nil || trial.loss < (1+e.gain)*h.loss {
				break
			}
			continue // it crossed samples that it did not see, which join the active ones
		}
		trial.estimateNoise(within, l.inside)
		gain := h.loss - trial.loss
		if *h = *trial; gain < e.gain*h.loss+0.05 {
			break
		}
		clear(active)
	}
	return nil
}

// near adds to active the samples whose loss can change, and returns the active
// ones, or nil if gathering them would not pay.
func (l labelled) near(within []float64, active []bool, noise float64) []int {
	var rows []int
	for i, q := range within {
		if !l.inside[i] {
			q = 1 - q
		}
		if active[i] = active[i] || q < 1-certain && (q > certain*noise || noise < 0.005); active[i] {
			rows = append(rows, i)
		}
	}
	if 2*len(rows) > l.samples || l.samples < 2*blockSamples {
		return nil
	}
	return rows
}

// estimateNoise moves the noise towards its most likely value, and the loss with it.
// One label is taken as flipped beforehand, so that no prediction is certain.
func (h *halfspaces) estimateNoise(within []float64, inside []bool) {
	old := halfspaces{noise: h.noise}
	for range 4 {
		flipped := 1.0
		for i, q := range within {
			if inside[i] {
				q = 1 - q
			}
			flipped += h.noise * q / (h.noise*q + (1-h.noise)*(1-q))
		}
		h.noise = min(flipped/float64(len(within)+2), mostNoise)
	}
	gained, lost := logProduct{product: 1}, logProduct{product: 1}
	for i, q := range within {
		p, _ := h.chance(q, sideOf(inside[i]))
		gained.add(p)
		p, _ = old.chance(q, sideOf(inside[i]))
		lost.add(p)
	}
	h.loss += lost.total() - gained.total()
}

// descend runs L-BFGS with the curvatures of surveyed. Each halfspace has a spare
// parameter, the log of a factor on its normal and offset: the loss is far flatter
// that way than any other, which no diagonal curvature could otherwise express.
func (h *halfspaces) descend(ctx context.Context, sweeper *sweeper, surveyed *halfspaces, e effort) error {
	k, width := h.count(), sweeper.width
	var x, curvature []float64
	for j := range k {
		normal := h.normals.Row(j)
		x = append(append(x, normal...), h.offsets[j], 0)
		curvature = append(curvature, slices.Repeat([]float64{surveyed.information[j] + 0.1}, width+1)...)
		curvature = append(curvature, surveyed.sharpening[j]+4*decay*floats.Dot(normal, normal)+1)
	}
	parameters := linalg.Wrap(k, width+2, x)
	objective := func(x, gradient []float64) float64 {
		h.unpack(linalg.Wrap(k, width+2, x))
		loss, byNormals, byOffsets := sweeper.gradient(h)
		for j := range k {
			row, normal := gradient[j*(width+2):][:width+2], h.normals.Row(j)
			floats.AddScaledTo(row[:width], byNormals[j*width:][:width], 2*decay, normal)
			row[width] = byOffsets[j]
			row[width+1] = floats.Dot(row[:width], normal) + byOffsets[j]*h.offsets[j]
			floats.Scale(math.Exp(x[j*(width+2)+width+1]), row[:width+1])
		}
		return loss + h.penalty()
	}
	_, err := minimize.LBFGS(ctx, objective, x, minimize.Settings{Curvature: curvature, Tolerance: e.gain / 20, MaxSteps: e.steps})
	h.unpack(parameters)
	return err
}

func (h *halfspaces) unpack(parameters *data.Matrix) {
	width := h.normals.Cols
	for j := range h.offsets {
		row := parameters.Row(j)
		factor := math.Exp(row[width+1])
		floats.ScaleTo(h.normals.Row(j), factor, row[:width])
		h.offsets[j] = factor * row[width]
	}
}
