package pcr

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/pca"
	"example.org/sigspace/internal/numeric/linalg"
)

const (
	// largeSketch has so many directions that it reaches at least as far down the spectrum as
	// mostTuned components do. A smaller one has to show that it reaches far enough.
	largeSketch = mostTuned + 4
	// samplesPerDirection keeps a sketch cheap beside the decomposition that may have to follow it.
	samplesPerDirection = 4
)

var sketchSizes = []int{64, 112, largeSketch}

// chooseBySketch finds exactly only the components that stand out. A sketch's further directions
// show how low the rest could bring the error. It returns nil if some of those are needed.
func (l Learner) chooseBySketch(ctx context.Context, problem learn.Problem, y []float64) (*choice, error) {
	if len(y) < pca.ManySamples || l.Components > 0 && !problem.Target.IsClass() { // which needs no folds
		return nil, nil
	}
	for _, size := range sketchSizes {
		if len(y) < samplesPerDirection*size {
			break
		}
		whole, err := pca.SketchAlong(problem.Gram, problem.Gram, size, y)
		if err != nil {
			return nil, err
		}
		if whole.Resolved >= l.Components && (size == largeSketch || complete(problem.Gram, whole, y)) {
			// No fit has fewer than one component, so that one needs no resolving.
			return l.choose(ctx, problem, y, whole.First(cmp.Or(l.Components, min(max(1, whole.Resolved), mostTuned))), size)
		}
	}
	return nil, nil
}

// complete reports whether no part of y lies beyond a sketch's reach: it has
// resolved all that there is, or it fits y as all components would.
func complete(g *data.Matrix, sketch pca.Basis, y []float64) bool {
	const tolerance = 0.01
	if sketch.Resolved == len(sketch.Values) {
		return true
	}
	mean, slopes := regress(sketch, y)
	fitted := linalg.Mul(combine(sketch, slopes), g).Data
	floats.AddConst(mean, fitted)
	return floats.Distance(fitted, y, 2) <= tolerance*math.Sqrt(stat.PopVariance(y, nil)*float64(len(y)))
}
