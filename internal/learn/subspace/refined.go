package subspace

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

// spareDirections are searched beyond those that the moments show to be relevant.
const spareDirections = 2

// refine completes s with an intersection of soft halfspaces.
func (s *Subspace) refine(ctx context.Context, w *whitened, found *moments, settings Settings) error {
	least := max(1, settings.Dimension)
	width := min(max(least, min(found.relevant, mostHalfspaces))+spareDirections, found.directions.Rows)
	start, err := sketchBoth(ctx, w, found.directions.RowRange(0, width).Clone().Orthonormalise(), least)
	if err != nil {
		return err
	}
	l := labelled{w.cloud, isClass(w.target.Labels, start.inside)}
	h, err := start.polish(ctx, l, least)
	if err != nil {
		return err
	}
	flat, directions, err := h.reduce(ctx, l, settings.Dimension)
	if err != nil {
		return err
	}
	// The price of a direction takes the samples to be independent.
	if settings.counts() && w.groups != nil && len(folds.Members(w.samples, w.groups)) < w.samples {
		fewer, err := borneOut(ctx, w, directions, settings.Seed)
		if err == nil && fewer.Rows < directions.Rows {
			flat, directions, err = h.reduce(ctx, l, fewer.Rows)
		}
		if err != nil {
			return err
		}
	}
	basis, axes := w.basis(directions)
	rule, err := flat.ruleOn(axes, start.inside)
	if err != nil {
		return err
	}
	s.Basis, s.Rule, s.Halfspaces = basis, Rule{Intersection: rule}, flat.count()
	if settings.Dimension == 0 && basis.Rows != found.relevant {
		s.Notes = append(s.Notes, fmt.Sprintf("The moments alone suggest dimension %d; the fitted halfspaces span %d.", found.relevant, basis.Rows))
	}
	return nil
}

func isClass(labels []int, class int) []bool {
	flags := make([]bool, len(labels))
	for i, label := range labels {
		flags[i] = label == class
	}
	return flags
}

// sketch is a series of growing intersections, fitted cheaply: to some of the
// samples, within the moments' leading span.
type sketch struct {
	inside int
	span   *data.Matrix
	series []*halfspaces
	sure   int     // the one in series that pays the full price even so
	score  float64 // lower is better
}

// sketchBoth tries each class as the inner one, and returns the better sketch.
func sketchBoth(ctx context.Context, w *whitened, span *data.Matrix, least int) (*sketch, error) {
	rows := sketchRows(w.target.Labels, max(4000, 30*w.width))
	narrow, labels := w.within(span).pick(rows), data.Pick(w.target.Labels, rows)
	full, cost := price(w.width, len(rows)), price(span.Rows, len(rows))
	var both [2]*sketch
	err := parallel.For(ctx, 2, func(_, i int) (err error) {
		s := &sketch{inside: i ^ w.target.Labels[0], span: span, sure: least - 1}
		if s.series, err = grow(ctx, labelled{narrow, isClass(labels, s.inside)}, least, max(cost, full/8)); err != nil {
			return err
		}
		for k := least; k < len(s.series); k++ {
			if s.series[s.sure].loss-s.series[k].loss > float64(k-s.sure)*full {
				s.sure = k
			}
		}
		both[i], s.score = s, s.series[len(s.series)-1].loss+float64(len(s.series))*max(cost, full/8)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return slices.MinFunc(both[:], func(a, b *sketch) int { return cmp.Compare(a.score, b.score) }), nil
}

// sketchRows spreads about count samples over the set, or more if a class is rare.
func sketchRows(labels []int, count int) []int {
	ones := data.Count(isClass(labels, 1))
	count = max(count, count/8*len(labels)/min(ones, len(labels)-ones))
	// Steps of the golden ratio fall in with no period in the order of the samples.
	var rows []int
	for i := range labels {
		if _, place := math.Modf(float64(i) * math.Phi); place*float64(len(labels)) < float64(count) {
			rows = append(rows, i)
		}
	}
	return rows
}

// polish fits the sketch to all samples in all directions, and settles the number
// of halfspaces there.
func (s *sketch) polish(ctx context.Context, l labelled, least int) (*halfspaces, error) {
	cost := price(l.width, l.samples)
	var best *halfspaces
	// Within the span a halfspace shows only part of its worth, so the longest is tried too.
	for _, k := range slices.Compact([]int{s.sure, len(s.series) - 1}) {
		if best != nil && best.loss < cost {
			break
		}
		h := s.series[k].mapped(s.span)
		if err := h.fit(ctx, l, thorough); err != nil {
			return nil, err
		}
		h, err := h.pruned(ctx, l, least, cost)
		if err != nil {
			return nil, err
		}
		if best == nil || best.loss-h.loss > float64(h.count()-best.count())*cost {
			best = h
		}
	}
	return best.completed(ctx, l, cost)
}

// completed adds the halfspaces that the sketch missed, as long as they save cost.
func (h *halfspaces) completed(ctx context.Context, l labelled, cost float64) (*halfspaces, error) {
	for h.count() < mostHalfspaces && h.loss > cost {
		larger, err := h.extended(ctx, l)
		if err != nil || h.loss-larger.loss < cost/2 {
			return h, err
		}
		if err := larger.fit(ctx, l, thorough); err != nil || h.loss-larger.loss < cost {
			return h, err
		}
		h = larger
	}
	return h, nil
}

// pruned drops the halfspaces that do not save cost.
func (h *halfspaces) pruned(ctx context.Context, l labelled, least int, cost float64) (*halfspaces, error) {
	within := make([]float64, l.samples)
	for h.count() > least {
		var best *halfspaces
		sweeper := newSweeper(l, nil, h.count()-1)
		for j := range h.count() {
			smaller := h.pick(slices.Delete(data.Indices(h.count()), j, j+1))
			if sweeper.survey(smaller, within); best == nil || smaller.loss < best.loss {
				best = smaller
			}
		}
		if best.loss-h.loss > 5*cost { // more than the others could make up for
			break
		}
		if err := best.fit(ctx, l, thorough); err != nil || best.loss-h.loss > cost {
			return h, err
		}
		h = best
	}
	return h, nil
}

// reduce finds the dimension, unless it is given: the fewest principal directions
// of the normals that fit as well as all, at the price of the parameters saved.
// A slab has two halfspaces and one direction.
func (h *halfspaces) reduce(ctx context.Context, l labelled, dimension int) (*halfspaces, *data.Matrix, error) {
	weighted := h.normals.Clone()
	for j, information := range h.information {
		floats.Scale(math.Sqrt(information+2*decay), weighted.Row(j))
	}
	most := min(h.count(), l.width)
	strengths, directions, err := linalg.EigenTop(linalg.Gram(weighted.Transposed()), most)
	if err != nil {
		return nil, nil, err
	}
	for d := max(1, dimension); d < most; d++ {
		cost := price((h.count()-d)*(l.width-d), l.samples)
		if dimension == 0 && strengths[d] > 20*cost { // about twice the loss that it saves
			continue
		}
		span := directions.RowRange(0, d)
		flat := h.mapped(span.Transposed())
		if err := flat.fit(ctx, labelled{l.within(span), l.inside}, thorough); err != nil {
			return nil, nil, err
		}
		if dimension > 0 || flat.loss-h.loss < cost {
			return flat.mapped(span), span, nil
		}
	}
	return h, directions, nil
}

// ruleOn restates h, whose normals lie in the span of axes, for coordinates along those.
func (h *halfspaces) ruleOn(axes *data.Matrix, inside int) (*Intersection, error) {
	factor, normals := linalg.Gram(axes), linalg.MulT(axes, h.normals)
	if err := linalg.Cholesky(factor); err != nil {
		return nil, fmt.Errorf("the features' scales are too far apart for an orthonormal basis; standardise them: %w", err)
	}
	linalg.CholeskySolve(factor, normals)
	rule := &Intersection{Offsets: h.offsets, Noise: h.noise, Inside: inside}
	for j := range h.count() {
		rule.Normals = append(rule.Normals, normals.Col(j))
	}
	return rule, nil
}
