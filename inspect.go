package sigspace

import (
	"context"
	"io"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/format/npy"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/store"
	"example.org/sigspace/validate"
)

// Inspection says what was understood from a set's files.
type Inspection struct {
	Samples  int       `json:"samples"`
	Features int       `json:"features"`
	Kind     data.Kind `json:"kind"`
	IDs      []string  `json:"ids"`
	// FeatureNames is nil unless a table names its features; Grid, unless they are voxels.
	FeatureNames []string   `json:"feature_names,omitempty"`
	Grid         *data.Grid `json:"grid,omitempty"`
	Columns      []string   `json:"columns,omitempty"` // that can serve as target, group or folds

	Min *float64 `json:"min"` // of the finite values; nil if there are none
	Max *float64 `json:"max"`
	// NotFinite counts the features that a fit would leave out, and Gaps each
	// sample's values that are not finite.
	NotFinite int   `json:"features_not_finite"`
	Gaps      []int `json:"gaps"`

	Notes []string `json:"notes,omitempty"`
}

// Inspect describes a set, at the cost of one pass over its values.
func Inspect(ctx context.Context, set *Set) (*Inspection, error) {
	if set.Source == nil {
		return nil, errClosed
	}
	const width = 1 << 12
	samples, features := set.Source.Dims()
	blocks := (features + width - 1) / width
	tallies := make([]tally, parallel.Workers(blocks))
	for i := range tallies {
		tallies[i] = tally{min: math.Inf(1), max: math.Inf(-1), gaps: make([]int, samples)}
	}
	err := parallel.For(ctx, blocks, func(worker, b int) error {
		return tallies[worker].add(set.Source, data.Span{Lo: b * width, Hi: min((b+1)*width, features)})
	})
	if err != nil {
		return nil, err
	}
	all := tallies[0]
	for _, t := range tallies[1:] {
		all.min, all.max, all.notFinite = min(all.min, t.min), max(all.max, t.max), all.notFinite+t.notFinite
		for i, count := range t.gaps {
			all.gaps[i] += count
		}
	}
	inspection := &Inspection{
		Samples: samples, Features: features, Kind: set.Space.Kind, IDs: set.IDs,
		FeatureNames: set.Space.Names, Grid: set.Space.Grid,
		Min: validate.Defined(all.min), Max: validate.Defined(all.max), NotFinite: all.notFinite, Gaps: all.gaps,
		Notes: set.Notes,
	}
	if set.Sheet != nil {
		inspection.Columns = slices.Clone(set.Sheet.Columns)
	}
	return inspection, nil
}

// tally is one worker's account of the features that it has seen.
type tally struct {
	min, max  float64
	notFinite int
	gaps      []int
}

func (t *tally) add(src data.Source, features data.Span) error {
	var block data.Block
	values, spoiled := make([]float64, features.Len()), make([]bool, features.Len())
	lowest, highest := t.min, t.max
	for i := range t.gaps {
		if err := src.Read(&block, data.Span{Lo: i, Hi: i + 1}, features); err != nil {
			return err
		}
		block.Row(values, 0)
		for j, v := range values {
			switch {
			case v >= lowest && v <= highest:
			case math.IsNaN(v) || math.IsInf(v, 0):
				t.gaps[i]++
				if !spoiled[j] {
					spoiled[j] = true
					t.notFinite++
				}
			default:
				lowest, highest = min(lowest, v), max(highest, v)
			}
		}
	}
	t.min, t.max = lowest, highest
	return nil
}

// Dump writes a set's samples × features values as a float64 .npy file, which
// its owner alone may read. It replaces a file only with force.
func Dump(ctx context.Context, set *Set, path string, force bool) error {
	if set.Source == nil {
		return errClosed
	}
	if err := store.CheckFile(path, force, data.Files(set.Origins)...); err != nil {
		return err
	}
	return store.PublishFile(ctx, path, force, 0o600, func(w io.Writer) error { return npy.Write(ctx, w, set.Source) })
}
