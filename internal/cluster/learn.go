package cluster

import (
	"context"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/numeric/linalg"
)

// mostMaps bounds a request that project serves. A larger one, such as a map for
// each sample, would write about as much as finish must read to draw it itself.
const mostMaps = 256

// gramNote goes with a Gram matrix, partial or merged.
type gramNote struct {
	Mean []float64
	Dual [][]float64 // of the maps that the analysis wants
}

// delegate implements [gram.Delegate].
type delegate struct {
	data.Source
	merged *gram.Gram
	back   func(ctx context.Context, dual *data.Matrix, visit func(data.Span, *data.Matrix)) (bool, error)
}

func (d *delegate) Gram() *gram.Gram { return d.merged }

func (d *delegate) BackBlocks(ctx context.Context, dual *data.Matrix, visit func(data.Span, *data.Matrix)) (bool, error) {
	return d.back(ctx, dual, visit)
}

// strip returns the task's share of the prepared features, which may be empty.
func (t *task) strip() (strip, error) {
	src, err := t.prepared()
	if err != nil {
		return strip{}, err
	}
	_, features := src.Dims()
	return strip{src, data.Share(t.index, features, t.Shards)}, nil
}

// gram works in float64, since only the sum's spectrum could justify less.
func (t *task) gram(ctx context.Context, out *writer) (any, error) {
	own, err := t.strip()
	if err != nil || own.features.Len() == 0 {
		return nil, err
	}
	g, err := gram.Complete(ctx, own)
	if err != nil {
		return nil, err
	}
	return gramNote{Mean: g.Mean}, out.add(ctx, data.MatrixRows(g.G))
}

func readGram(s *shard) (g *gram.Gram, dual [][]float64, err error) {
	var note gramNote
	if err := s.note(&note); err != nil {
		return nil, nil, err
	}
	g = &gram.Gram{Mean: note.Mean}
	g.G, err = pickRows(s, data.Indices(s.Rows))
	return g, note.Dual, err
}

func pickRows(s *shard, rows []int) (*data.Matrix, error) {
	picked := linalg.New(len(rows), s.Cols)
	for k, i := range rows {
		values, err := s.values(i)
		if err != nil {
			return nil, err
		}
		copy(picked.Row(k), values)
	}
	return picked, nil
}

func (t *task) merge(ctx context.Context) (*gram.Gram, error) {
	merged := &gram.Gram{}
	for _, s := range t.shards[Gram] {
		if s.Rows == 0 {
			continue
		}
		part, _, err := readGram(s)
		if err == nil {
			err = merged.Join(part)
		}
		if err != nil {
			return nil, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return merged, nil
}

// learn merges the Gram matrix, and runs the analysis to find which maps it wants.
func (t *task) learn(ctx context.Context, out *writer) (any, error) {
	merged, err := t.merge(ctx)
	if err != nil {
		return nil, err
	}
	if err := out.add(ctx, data.MatrixRows(merged.G)); err != nil {
		return nil, err
	}
	note := gramNote{Mean: merged.Mean}
	var mu sync.Mutex
	set, err := t.assemble(&delegate{merged: merged, back: func(_ context.Context, dual *data.Matrix, _ func(data.Span, *data.Matrix)) (bool, error) {
		mu.Lock()
		defer mu.Unlock()
		if dual.Rows <= mostMaps {
			note.Dual = append(note.Dual, data.MatrixRows(dual.Clone())...)
		}
		return true, nil
	}})
	if err != nil {
		return nil, err
	}
	if err := t.analysis.Rehearse(ctx, set); err != nil {
		return nil, err
	}
	slices.SortFunc(note.Dual, slices.Compare) // folds ask in any order
	return note, nil
}

// project draws the wanted maps on the task's features.
func (t *task) project(ctx context.Context, out *writer) (any, error) {
	var note gramNote
	if err := t.shards[Learn][0].note(&note); err != nil {
		return nil, err
	}
	own, err := t.strip()
	if err != nil || own.features.Len() == 0 || note.Dual == nil {
		return nil, err
	}
	dual := linalg.Wrap(len(note.Dual), len(note.Dual[0]), slices.Concat(note.Dual...))
	maps, err := gram.Back(ctx, own, &gram.Gram{Mean: note.Mean[own.features.Lo:own.features.Hi]}, dual)
	if err != nil {
		return nil, err
	}
	return nil, out.add(ctx, data.MatrixRows(maps))
}

// finish runs the analysis with the maps that have been drawn.
func (t *task) finish(ctx context.Context) error {
	merged, dual, err := readGram(t.shards[Learn][0])
	if err != nil {
		return err
	}
	drawn := projections{t.shards[Project], map[xxh3.Uint128]int{}}
	for k, row := range dual {
		drawn.rowOf[xxh3.Hash128(kernel.Bytes(row))] = k
	}
	set, err := t.assemble(&delegate{merged: merged, back: drawn.back})
	if err != nil {
		return err
	}
	return t.analysis.Finish(ctx, set)
}

// projections are maps, known by their dual coefficients to the last bit. So a
// node that rounds otherwise than the one that learned draws its own.
type projections struct {
	shards []*shard
	rowOf  map[xxh3.Uint128]int
}

func (p projections) back(ctx context.Context, dual *data.Matrix, visit func(data.Span, *data.Matrix)) (done bool, err error) {
	rows := make([]int, dual.Rows)
	for k := range rows {
		if rows[k], done = p.rowOf[xxh3.Hash128(kernel.Bytes(dual.Row(k)))]; !done {
			return false, nil
		}
	}
	var features data.Span
	for _, s := range p.shards {
		if features = (data.Span{Lo: features.Hi, Hi: features.Hi + s.Cols}); s.Cols == 0 {
			continue
		}
		block, err := pickRows(s, rows)
		if err != nil {
			return true, err
		}
		visit(features, block)
	}
	return true, ctx.Err()
}
