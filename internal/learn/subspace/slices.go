package subspace

import (
	"context"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

const (
	leafSamples = 4  // the fewest that a slice is meant to end up with
	mostSlices  = 64 // across one direction
	mostLevels  = 4  // over which the samples are budgeted; deeper ones get what is left
)

// Tree is the hypothesis of Blum and Kannan's recursive learner: slices across a
// direction, each with a tree of its own, or else a leaf.
type Tree struct {
	Direction []float64 `json:"direction,omitempty"`
	Cuts      []float64 `json:"cuts,omitempty"`     // ascending; each is part of the slice below
	Slices    []Tree    `json:"slices,omitempty"`   // one more than the cuts
	LogOdds   float64   `json:"log_odds,omitempty"` // of the second class, in a leaf
}

// outputs returns the two classes' log probabilities plus a constant.
func (t *Tree) outputs(coordinates []float64) []float64 {
	for len(t.Slices) > 0 {
		t = &t.Slices[sort.SearchFloat64s(t.Cuts, floats.Dot(t.Direction, coordinates))]
	}
	return []float64{0, t.LogOdds}
}

func (t *Tree) consistent(dimension, outputs int) bool {
	if len(t.Slices) == 0 {
		return outputs == 2
	}
	return len(t.Direction) == dimension && len(t.Slices) == len(t.Cuts)+1 && slices.IsSorted(t.Cuts) &&
		!slices.ContainsFunc(t.Slices, func(slice Tree) bool { return !slice.consistent(dimension, outputs) })
}

// learnSlices grows a tree on the samples' coordinates in the span that the moments
// of all of them found. A slice has too few samples to search all features again.
func learnSlices(ctx context.Context, coordinates *data.Matrix, labels, groups []int, seed uint64) (*Tree, error) {
	outer := linalg.TMul(coordinates, coordinates)
	white, err := whitening(make([]float64, coordinates.Cols), outer, coordinates.Rows)
	if err != nil {
		return nil, err
	}
	s := slicer{coordinates, labels, groups, seed}
	root, err := s.grow(ctx, data.Indices(coordinates.Rows), white)
	return &root.Tree, err
}

type slicer struct {
	coordinates    *data.Matrix
	labels, groups []int
	seed           uint64
}

// branch is a tree with what pruning needs to know of it.
type branch struct {
	Tree
	counts [2]float64
	cost   float64 // the length of a code for the tree and its samples' labels, in nats
}

// leaf adds half a sample to each class, as the code of Krichevsky and Trofimov does.
func leaf(counts [2]float64) branch {
	logGamma := func(v float64) float64 { log, _ := math.Lgamma(v); return log }
	cost := logGamma(counts[0]+counts[1]+1) + math.Log(math.Pi) - logGamma(counts[0]+0.5) - logGamma(counts[1]+0.5)
	return branch{Tree{LogOdds: math.Log((counts[1] + 0.5) / (counts[0] + 0.5))}, counts, cost}
}

// grow learns the listed samples within the span of the rows of rest. It stops where
// they are few or alike, no direction is left or found, or slices shorten no code.
func (s slicer) grow(ctx context.Context, rows []int, rest *data.Matrix) (branch, error) {
	var counts [2]float64
	for _, i := range rows {
		counts[s.labels[i]]++
	}
	whole := leaf(counts)
	if rest.Rows == 0 || min(counts[0], counts[1]) == 0 || len(rows) < 2*leafSamples {
		return whole, ctx.Err()
	}
	own := s.coordinates.PickRows(rows)
	frame, err := s.turn(ctx, own, rows, rest)
	if err != nil || frame == nil {
		return whole, err
	}
	direction, positions := frame.Row(0), make([]float64, len(rows))
	for i := range positions {
		positions[i] = floats.Dot(direction, own.Row(i))
	}
	cuts := sliceCuts(positions, data.Pick(s.labels, rows), rest.Rows)
	members := make([][]int, len(cuts)+1)
	for i, position := range positions {
		h := sort.SearchFloat64s(cuts, position)
		members[h] = append(members[h], rows[i])
	}
	parts := make([]branch, len(members))
	for h := range parts {
		if parts[h], err = s.grow(ctx, members[h], frame.RowRange(1, frame.Rows)); err != nil {
			return whole, err
		}
	}
	if sliced := join(direction, cuts, parts); sliced.cost < whole.cost && len(sliced.Slices) > 1 {
		return sliced, nil
	}
	return whole, nil
}

// turn returns rows that span what rest does, the first being the most relevant
// direction for the samples and the others across it; or nil if there is none.
func (s slicer) turn(ctx context.Context, own *data.Matrix, rows []int, rest *data.Matrix) (*data.Matrix, error) {
	if rest.Rows == 1 {
		return rest, nil
	}
	c := newCloud(len(rows), rest.Rows)
	narrowTo(c.values, linalg.MulT(own, rest).Data)
	found, err := momentStep(ctx, c, data.Pick(s.labels, rows), data.Pick(s.groups, rows), s.seed)
	// Pruning judges the slices, so the direction need not be significant.
	if err != nil || len(found.evidence) == 0 {
		return nil, err
	}
	return linalg.Mul(frameAlong(found.directions.Row(0)), rest), nil
}

// sliceCuts shares the samples evenly among the directions that are left. Across
// the last one no search follows, so it cuts where the class changes.
func sliceCuts(positions []float64, labels []int, directions int) []float64 {
	if directions > 1 {
		count := math.Pow(float64(len(labels))/leafSamples, 1/float64(min(directions, mostLevels)))
		return quantileCuts(positions, min(max(int(count), 2), mostSlices))
	}
	sorted, order := slices.Clone(positions), make([]int, len(positions))
	floats.Argsort(sorted, order)
	return classCuts(sorted, data.Pick(labels, order), mostSlices)
}

// classCuts halves ascending positions, into at most so many slices, for as long
// as that shortens the code of their labels by more than it takes to state the cut.
func classCuts(sorted []float64, labels []int, most int) []float64 {
	var below, above [2]float64
	for _, label := range labels {
		above[label]++
	}
	at, least := 0, leaf(above).cost-math.Log(float64(len(labels)))/2
	for i := 1; i < len(labels) && most > 1; i++ {
		below[labels[i-1]]++
		above[labels[i-1]]--
		if cost := leaf(below).cost + leaf(above).cost; cost < least && sorted[i-1] < sorted[i] {
			at, least = i, cost
		}
	}
	if at == 0 {
		return nil
	}
	return slices.Concat(classCuts(sorted[:at], labels[:at], most/2), []float64{cutBefore(sorted, at)}, classCuts(sorted[at:], labels[at:], most/2))
}

// cutBefore is midway between sorted[i] and the value before it, and below sorted[i] even after
// rounding.
func cutBefore(sorted []float64, i int) float64 {
	return min((sorted[i-1]+sorted[i])/2, math.Nextafter(sorted[i], sorted[i-1]))
}

// join makes one branch of slices, and merges neighbouring leaves where that shortens the code.
func join(direction, cuts []float64, parts []branch) branch {
	const cutCost = 1
	joined, last := branch{Tree: Tree{Direction: direction}}, parts[0]
	keep := func(part branch) {
		joined.Slices, joined.cost = append(joined.Slices, part.Tree), joined.cost+part.cost
		floats.Add(joined.counts[:], part.counts[:])
	}
	for h, part := range parts[1:] {
		both := leaf([2]float64{last.counts[0] + part.counts[0], last.counts[1] + part.counts[1]})
		if last.Slices == nil && part.Slices == nil && both.cost <= last.cost+part.cost {
			last = both
			continue
		}
		keep(last)
		joined.Cuts, joined.cost, last = append(joined.Cuts, cuts[h]), joined.cost+cutCost, part
	}
	keep(last)
	return joined
}

// quantileCuts returns the ascending cuts between up to count slices of about
// equal size. Equal values stay together, and no slice is empty.
func quantileCuts(values []float64, count int) (cuts []float64) {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	for i, next := 1, 1; i < len(sorted); i++ {
		// The last gap stands in for quantiles that fall among tied largest values.
		if sorted[i-1] < sorted[i] && (i*count >= next*len(sorted) || sorted[i] == sorted[len(sorted)-1] && next < count) {
			cuts, next = append(cuts, cutBefore(sorted, i)), i*count/len(sorted)+1
		}
	}
	return cuts
}
