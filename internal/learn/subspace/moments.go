package subspace

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/shuffle"
)

// moments is what the first two moments of two classes show.
type moments struct {
	// directions has a row for each dimension that the samples span, most relevant
	// first. They are close to orthonormal if the samples are white.
	directions *data.Matrix
	// evidence is each direction's statistic over the most that shuffled labels give.
	evidence []float64
	// relevant counts the directions whose evidence is above NullEdge.
	relevant int
}

// momentStep is the method of Blum and Kannan on the samples of c, which need not
// be white: the mean difference if it is significant, then the directions of least
// second moment in whichever class shows them more clearly. Labels are 0 or 1, and
// groups may be nil.
func momentStep(ctx context.Context, c *cloud, labels, groups []int, seed uint64) (*moments, error) {
	none := &moments{directions: linalg.New(0, c.width)}
	if c.width == 0 || !slices.Contains(labels, 0) || !slices.Contains(labels, 1) {
		return none, nil
	}
	contrasts, err := newContraster(ctx, c)
	if err != nil || contrasts.transform.Rows == 0 {
		return none, err
	}
	marked := make([]bool, len(labels))
	for i, label := range labels {
		marked[i] = label == labels[0] // so that swapping the classes changes nothing
	}
	observed, err := contrasts.of(ctx, marked)
	if err != nil {
		return nil, err
	}
	seen, err := observed.statistics()
	if err != nil {
		return nil, err
	}
	fewest, nextLabels := 16, shuffle.Stream(marked, groups, seed)
	if c.samples*c.width > 1<<20 {
		fewest = 6
	}
	edges, err := nullEdges(seen, fewest, func() ([]float64, error) {
		shuffled, err := contrasts.of(ctx, nextLabels())
		if err != nil {
			return nil, err
		}
		return shuffled.statistics()
	})
	if err != nil {
		return nil, err
	}
	found, err := observed.rank(edges)
	if err != nil {
		return nil, err
	}
	found.directions = linalg.Mul(found.directions, contrasts.transform)
	return found, nil
}

// contrast is how the marked samples differ from all, in white coordinates and
// in standard errors. Marking the others instead changes only its sign.
type contrast struct {
	mean   []float64
	second *data.Matrix
}

// statistics returns the length of a contrast's mean, and how far its second moment
// falls in the best direction for the marked class, and for the other.
func (c contrast) statistics() ([]float64, error) {
	values, _, err := linalg.EigenTop(c.second.Clone(), 1)
	if err != nil {
		return nil, err
	}
	return []float64{floats.Norm(c.mean, 2), -values[len(values)-1], values[0]}, nil
}

// rank orders the directions by their evidence, given the null edge of each statistic.
func (c contrast) rank(edges []float64) (*moments, error) {
	width := len(c.mean)
	rest, candidates, evidence := linalg.Identity(width), linalg.New(0, width), []float64{}
	if length := floats.Norm(c.mean, 2); length > edges[0] {
		frame := frameAlong(c.mean)
		candidates, rest, evidence = frame.RowRange(0, 1), frame.RowRange(1, width), []float64{length / edges[0]}
	}
	if rest.Rows > 0 {
		values, vectors, err := linalg.EigenSym(linalg.MulT(linalg.Mul(rest, c.second), rest))
		if err != nil {
			return nil, err
		}
		scale := 1 / edges[2]
		if -values[len(values)-1]/edges[1] > values[0]*scale {
			scale = -1 / edges[1]
		}
		floats.Scale(scale, values)
		candidates, evidence = linalg.Stack(candidates, linalg.Mul(vectors, rest)), append(evidence, values...)
	}
	order := data.Indices(width)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(evidence[b], evidence[a]) })
	found := &moments{directions: candidates.PickRows(order), evidence: data.Pick(evidence, order)}
	found.relevant = floats.Count(func(e float64) bool { return e > NullEdge }, evidence)
	return found, nil
}

// frameAlong returns orthonormal rows of which the first is parallel to v: a reflection.
func frameAlong(v []float64) *data.Matrix {
	normal, frame := slices.Clone(v), linalg.Identity(len(v))
	normal[0] += math.Copysign(floats.Norm(v, 2), v[0])
	scale := -2 / floats.Dot(normal, normal)
	for i, u := range normal {
		floats.AddScaled(frame.Row(i), scale*u, normal)
	}
	return frame
}
