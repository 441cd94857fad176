package subspace

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

const (
	// mostHalfspaces bounds the search, unless a higher dimension is asked for.
	mostHalfspaces = 12
	// mostAxes are tried as the normal of a new halfspace.
	mostAxes = 10
	// startSharpness is the length of a normal that is still to find its place.
	startSharpness = 2
)

// price is the loss that one more halfspace must save. It is the Bayesian information
// criterion's, but counts samples per parameter: otherwise scarce samples lose
// halfspaces that would lower the error on new ones. Below 2 for each parameter, a
// halfspace could pay by cutting off samples where classes merely overlap.
func price(width, samples int) float64 {
	parameters := float64(width + 1)
	return parameters*max(math.Log(float64(samples)/parameters), 4)/2 + math.Log(float64(samples))/2
}

// grow fits intersections of 1, 2, … halfspaces, up to the best number at the given
// cost of each, and to least in any case. It looks past a halfspace that does not
// pay, since one soft halfspace can stand in for several until all are there.
func grow(ctx context.Context, l labelled, least int, cost float64) ([]*halfspaces, error) {
	const patience = 2
	h := &halfspaces{normals: linalg.New(0, l.width), noise: 0.01}
	var series []*halfspaces
	for best := least; ; {
		var err error
		if h, err = h.extended(ctx, l); err != nil {
			return nil, err
		}
		series = append(series, h)
		k := h.count()
		if k > best && series[best-1].loss-h.loss > float64(k-best)*cost {
			best = k
		}
		if k >= best && (k == best+patience || k >= mostHalfspaces || series[best-1].loss < cost) {
			return series[:best], nil
		}
	}
}

// extended returns h with one more halfspace, fitted.
func (h *halfspaces) extended(ctx context.Context, l labelled) (*halfspaces, error) {
	within := slices.Repeat([]float64{1}, l.samples)
	if h.count() > 0 {
		newSweeper(l, nil, h.count()).survey(h, within)
	}
	normal, offset := bestCut(l, within)
	floats.Scale(startSharpness, normal)
	larger := &halfspaces{
		normals: linalg.Stack(h.normals, linalg.Wrap(1, l.width, normal)),
		offsets: append(slices.Clone(h.offsets), startSharpness*offset),
		noise:   min(h.noise, 0.01),
	}
	return larger, larger.fit(ctx, l, rough)
}

// bestCut returns the halfspace that best parts the classes among the samples
// still within: across their mean difference, or else across a leading axis.
func bestCut(l labelled, within []float64) (normal []float64, offset float64) {
	var insiders float64
	for i, q := range within {
		if l.inside[i] {
			insiders += q
		}
	}
	residuals, difference := make([]float64, l.samples), make([]float64, l.width)
	share := insiders / (floats.Sum(within) + 1e-9)
	for i, q := range within {
		if residuals[i] = q * share; l.inside[i] {
			residuals[i] -= q
		}
		for j, v := range l.row(i) {
			difference[j] += residuals[i] * float64(v)
		}
	}
	floats.Scale(1/(floats.Norm(difference, 2)+1e-9), difference)
	candidates := linalg.Stack(linalg.Wrap(1, l.width, difference), linalg.Identity(l.width).RowRange(0, min(l.width, mostAxes)))
	positions, best := l.project(candidates), math.Inf(-1)
	for c := range candidates.Rows {
		for _, side := range []float64{1, -1} {
			if at, score := bestThreshold(positions, c, side, residuals, within); score > best {
				best, offset = score, at
				normal = floats.ScaleTo(make([]float64, l.width), side, candidates.Row(c))
			}
		}
	}
	return normal, offset
}

// bestThreshold returns the value of side·positions[col] beyond which the residuals
// add up to the most standard errors.
func bestThreshold(positions *data.Matrix, col int, side float64, residuals, weights []float64) (at, score float64) {
	const bins, binWidth = 24, 0.25
	var sums, counts [bins]float64
	for i, residual := range residuals {
		bin := min(max(int(side*positions.At(i, col)/binWidth+bins/2), 0), bins-1)
		sums[bin] += residual
		counts[bin] += weights[i]
	}
	sum, count, total := 0.0, 0.0, floats.Sum(counts[:])
	for bin := bins - 1; bin > 0; bin-- {
		sum, count = sum+sums[bin], count+counts[bin]
		if z := sum / math.Sqrt(count*(total-count)+1); z > score {
			at, score = float64(bin-bins/2)*binWidth, z
		}
	}
	return at, score
}
