package sigspace

import (
	"cmp"
	"context"
	"io"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/format/npy"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/store"
)

// Prepare returns a set after those of the steps, such as "log,snv", that come
// before any learned one. It is valid while set is open. An analysis does this
// itself, so call it only to see what the analysis will see.
func Prepare(ctx context.Context, set *Set, steps string) (_ *Set, err error) {
	defer parallel.CatchFault()(&err)
	chain, err := prep.Parse(steps)
	if err != nil {
		return nil, err
	}
	p, err := analysis.Prepare(ctx, set, chain)
	return p.Set, err
}

// Inspection says what was understood from a set's files.
type Inspection struct {
	Samples  int       `json:"samples"`
	Features int       `json:"features"`
	Kind     data.Kind `json:"kind"`
	IDs      []string  `json:"ids"`
	// FeatureNames is nil unless a table names its features; Grid, unless they are voxels.
	FeatureNames []string          `json:"feature_names,omitempty"`
	Grid         *data.Grid        `json:"grid,omitempty"`
	Blocks       []data.NamedSpace `json:"blocks,omitempty"`
	Columns      []string          `json:"columns,omitempty"` // that can serve as target, group or folds

	Min *float64 `json:"min"` // of the finite values; nil if there are none
	Max *float64 `json:"max"`
	// NotFinite counts the features that any sample lacks, OftenMissing those that
	// more than a quarter do, and Gaps each sample's values that are not finite.
	OftenMissing int   `json:"features_often_missing"`
	NotFinite    int   `json:"features_not_finite"`
	Gaps         []int `json:"gaps"`

	Notes []string `json:"notes,omitempty"`
	// Corner draws the top left of a table, with the role of each row and column.
	Corner string `json:"corner,omitempty"`
}

// Inspect describes a set, at the cost of one pass over its values.
func Inspect(ctx context.Context, set *Set) (_ *Inspection, err error) {
	defer parallel.CatchFault()(&err)
	set, err = set.Checked()
	if err != nil {
		return nil, err
	}
	samples, features := set.Source.Dims()
	survey, err := data.Survey(ctx, set.Source)
	if err := cmp.Or(err, memory.Unchanged(data.Files(set.Origins))); err != nil {
		return nil, err
	}
	inspection := &Inspection{
		Samples: samples, Features: features, Kind: set.Space.Kind, IDs: set.IDs,
		FeatureNames: set.Space.Names, Grid: set.Space.Grid, Blocks: set.Space.Blocks,
		Min: data.Defined(survey.Min), Max: data.Defined(survey.Max), Gaps: survey.Gaps,
		Corner: set.Corner,
	}
	for _, present := range survey.Present {
		if present < samples {
			inspection.NotFinite++
		}
		if present < data.Enough(samples) {
			inspection.OftenMissing++
		}
	}
	counts, err := prep.Chain{}.CountNotes(ctx, set)
	if err != nil {
		return nil, err
	}
	inspection.Notes = slices.Concat(set.Notes, slices.DeleteFunc(slices.Clone(set.Warnings), func(w string) bool { return slices.Contains(set.Notes, w) }), counts)
	if set.Sheet != nil {
		inspection.Columns = slices.Clone(set.Sheet.Columns)
	}
	return inspection, nil
}

// Dump writes a set's samples × features values as a float64 .npy file, which
// its owner alone may read. It replaces a file only with force.
func Dump(ctx context.Context, set *Set, path string, force bool) (err error) {
	defer parallel.CatchFault()(&err)
	set, err = set.Checked()
	if err != nil {
		return err
	}
	if err := store.CheckFile(path, force, data.Files(set.Origins)...); err != nil {
		return err
	}
	return store.PublishFile(ctx, path, force, 0o600, func(w io.Writer) error {
		return cmp.Or(npy.Write(ctx, w, set.Source), memory.Unchanged(data.Files(set.Origins)))
	})
}
