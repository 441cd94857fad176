package subspace

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/numeric/linalg"
)

const (
	mostProbed    = 12     // directions, unless there are more classes
	probedSamples = 6000   // to start with, or 30 for each feature
	enoughHeldOut = 600    // independent samples, which spare the further folds
	mostHeldOut   = 15_000 // in search of a clearer answer
	leastGain     = 0.005  // the share of what is explained that further directions must add
)

// borneOut returns as many directions as held-out samples bear out, at least one and at most those
// that are proposed. If that is all of them, it returns the proposed ones.
//
// Unless the samples are elliptical, a class also differs in its moments along directions that tell nothing
// more, and the leading ones are somewhat off. The later ones would then make up
// for that on held-out samples too, so the directions are fitted anew for each dimension.
func borneOut(ctx context.Context, w *whitened, proposed *data.Matrix, seed uint64) (_ *data.Matrix, err error) {
	if proposed.Rows < 2 {
		return proposed, nil
	}
	labels, classes := consecutive(sliceLabels(w.target))
	most := min(proposed.Rows, max(mostProbed, classes))
	start := newProbe(proposed.RowRange(0, most), classes, seed)
	var least *probeTrial
	count := max(probedSamples, 30*w.width)
	for held, settled := enoughHeldOut, false; !settled; count, held = 3*count, 3*held {
		f := newProbeFolds(w, labels, probedRows(labels, count), held, seed)
		if least, settled, err = f.search(ctx, start); err != nil {
			return nil, err
		}
		settled = settled || len(f.labels) >= min(w.samples, mostHeldOut)
	}
	if least.dimension() == most {
		return proposed, nil
	}
	more := probeSamples{w.cloud, labels, probedRows(labels, count)}
	final, err := least.probes[0].fitted(ctx, more)
	if err == nil {
		final, err = final.narrowed(more, least.dimension()) // which puts the directions in order
	}
	return final.directions, err
}

// consecutive numbers the labels that occur from 0, and counts them.
func consecutive(labels []int) (numbers []int, count int) {
	members := folds.Members(len(labels), labels)
	numbers = make([]int, len(labels))
	for number, rows := range members {
		for _, i := range rows {
			numbers[i] = number
		}
	}
	return numbers, len(members)
}

// probedRows spreads about count samples over the set, as evenly among the labels as they allow.
func probedRows(labels []int, count int) (rows []int) {
	members := folds.Members(len(labels), labels)
	slices.SortStableFunc(members, func(a, b []int) int { return len(a) - len(b) })
	for k, own := range members {
		rows = append(rows, data.Pick(own, data.SpreadOut(len(own), (count-len(rows))/(len(members)-k)))...)
	}
	slices.Sort(rows)
	return rows
}

// probeFolds is the inner folds in which probes are compared.
type probeFolds struct {
	train, test    []probeSamples
	labels, groups []int   // of the test samples, fold after fold
	guessing       float64 // the error of predicting those labels' shares
}

// newProbeFolds takes as many of three folds as hold out enough groups.
func newProbeFolds(w *whitened, labels, rows []int, enough int, seed uint64) (f probeFolds) {
	groups, held := data.Pick(w.groups, rows), 0
	for _, split := range folds.Inner(len(rows), groups, data.Pick(labels, rows), 3, seed) {
		f.train = append(f.train, probeSamples{w.cloud, labels, data.Pick(rows, split.Train)})
		f.test = append(f.test, probeSamples{w.cloud, labels, data.Pick(rows, split.Test)})
		own := data.Pick(groups, split.Test)
		f.labels, f.groups = append(f.labels, data.Pick(labels, data.Pick(rows, split.Test))...), append(f.groups, own...)
		if held += len(folds.Members(len(split.Test), own)); held >= enough {
			break
		}
	}
	for _, members := range folds.Members(len(f.labels), f.labels) {
		f.guessing += float64(len(members)) * (1 - float64(len(members))/float64(len(f.labels)))
	}
	return f
}

// probeTrial is a probe for each fold, all of one dimension, with their errors on the held-out samples.
type probeTrial struct {
	probes []probe
	errors []float64
}

func (t *probeTrial) dimension() int { return t.probes[0].directions.Rows }

// search returns the lowest dimension that no higher one beats. It is settled unless more
// samples might change that. Bisection skips those that are clearly too low; a narrow
// defeat may be luck, and says nothing of the dimensions below.
func (f probeFolds) search(ctx context.Context, start probe) (least *probeTrial, settled bool, err error) {
	most := start.directions.Rows
	trials := make([]*probeTrial, most+1) // by dimension
	above := func(d int) []*probeTrial {
		return slices.DeleteFunc(slices.Clone(trials[d+1:]), func(t *probeTrial) bool { return t == nil })
	}
	if trials[most], err = f.try(ctx, slices.Repeat([]probe{start}, len(f.train)), most); err != nil {
		return nil, false, err
	}
	tooFew := 0
	for enough := most; tooFew+1 < enough; {
		d := (tooFew + enough) / 2
		switch trials[d], err = f.try(ctx, trials[enough].probes, d); {
		case err != nil:
			return nil, false, err
		case f.beaten(trials[d], above(d), clearly):
			tooFew = d
		default:
			enough = d
		}
	}
	settled = true
	for d := tooFew + 1; d < most; d++ {
		higher := above(d)
		if trials[d] == nil {
			trials[d], err = f.try(ctx, higher[0].probes, d)
		}
		// The defeat may only be that of an unfinished descent.
		for again := 0; err == nil && again < 2 && f.beaten(trials[d], higher, narrowly); again++ {
			trials[d], err = f.try(ctx, trials[d].probes, d)
		}
		if err != nil {
			return nil, false, err
		}
		if !f.beaten(trials[d], higher, narrowly) {
			return trials[d], settled && !f.beaten(trials[d], higher, possibly), nil
		}
		settled = settled && f.beaten(trials[d], higher, certainly)
	}
	return trials[most], settled, nil
}

// bar is what a gain must exceed: a share of what the higher trial gains over guessing,
// and so many margins of chance. With negative margins, it need only possibly exceed the share.
type bar struct{ share, margins float64 }

var (
	possibly  = bar{leastGain, -1}
	narrowly  = bar{leastGain, 1}
	certainly = bar{leastGain, 2}
	clearly   = bar{0.06, 2} // by more than a longer descent would make up
)

// beaten reports whether any of the higher trials is better than the lower.
func (f probeFolds) beaten(lower *probeTrial, higher []*probeTrial, by bar) bool {
	return slices.ContainsFunc(higher, func(t *probeTrial) bool {
		gain, margin := gainOver(t.errors, lower.errors, f.groups)
		least := by.share * max(0, f.guessing-floats.Sum(t.errors))
		if by.margins < 0 {
			return gain > least+by.margins*margin
		}
		return gain > max(least, by.margins*margin)
	})
}

// try fits each fold's probe in so many of its directions. The odds are scaled to suit the held-out
// samples, or a dimension could win by how sharp its descent happened to leave them.
func (f probeFolds) try(ctx context.Context, from []probe, dimension int) (_ *probeTrial, err error) {
	t, parts := &probeTrial{}, make([]*data.Matrix, len(from))
	for k, p := range from {
		if dimension < p.directions.Rows {
			if p, err = p.narrowed(f.train[k], dimension); err != nil {
				return nil, err
			}
		}
		if p, err = p.fitted(ctx, f.train[k]); err != nil {
			return nil, err
		}
		t.probes, parts[k] = append(t.probes, p), p.outputs(f.test[k])
	}
	t.errors = leastClassErrors(linalg.Stack(parts...), f.labels)
	return t, nil
}

// leastClassErrors scales the outputs to their least squared error. The log loss
// would let a few samples of a long tail set the scale.
func leastClassErrors(outputs *data.Matrix, labels []int) []float64 {
	const mostSteps = 5
	least, sharpness := classErrors(outputs, 1, labels), 1.0
	for _, factor := range []float64{0.6, 1 / 0.6} {
		for range mostSteps {
			errors := classErrors(outputs, sharpness*factor, labels)
			if floats.Sum(errors) >= floats.Sum(least) {
				break
			}
			least, sharpness = errors, sharpness*factor
		}
	}
	return least
}
