package sigspace

import (
	"context"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/input"
	"example.org/sigspace/internal/parallel"
)

// Set is a collection of samples, with what is known about them.
type Set = data.Set

// Input names the files of a set of samples, and says which to keep.
type Input struct {
	Data    []string // data files; with none, the sheet's id column names them
	Samples string   // the sample sheet
	ID      string   // the sheet's id column, if not the first
	Mask    string   // an image whose non-zero voxels are the features; FILE:3,7 chooses labels, and FILE:min=0.5 a threshold
	Where   []string // conditions COL=a,b or COL!=a, all of which must hold
	// Pattern names each sample's file by a pattern, in which {COL} stands for its cell of the
	// sheet, as in "maps/{id}/con_0001.nii".
	Pattern string
	Layout  Layout // of data tables
	// Edges says that each sample is a symmetric matrix, such as a connectome, whose pairs of
	// nodes are the features. A model that learned from such samples needs no telling.
	Edges bool
	Nodes string // a table that names the nodes of those matrices, in order
	// Resample interpolates images, pictures and spectra that lie on other grids or
	// axes to Like, or else to the mask, or else to the first sample.
	Resample bool
	// Targets and Columns name what will be asked of the sheet: the values to
	// learn, and groups or folds. They may be columns of the data table instead,
	// and are then no features; nor is a column that repeats a target.
	Targets, Columns []string
	// Levels names columns whose levels are prepared whole: samples that Where
	// leaves out are read too if they share a level with one that it keeps.
	Levels []string
	// Reference is the image that the step reference names. Its voxels are read too, if they lie outside Mask.
	Reference string
	// Learns says that the samples that are read will be learned from as they are
	// counted here, so that too small a memory budget is refused before the reading.
	Learns bool
	// Like, if set, is the space that the samples must be lined up with.
	Like *data.Space
	// Blocks, in place of Data and Pattern, are several kinds of features of the same samples.
	Blocks []BlockInput
}

// BlockInput names the files of one block of features.
type BlockInput = data.BlockInput

// Layout says how to read a data table.
type Layout = data.Layout

// Files lists the files that the input may name, which no output may replace.
func (in Input) Files() []string { return input.Spec(in).Files() }

// Open reads a set of samples. Close it when done.
func Open(ctx context.Context, in Input) (_ *Set, err error) {
	defer parallel.CatchFault()(&err)
	return input.Open(ctx, input.Spec(in))
}

// Block is a named set of features, such as a study's mRNA or its scans.
type Block struct {
	Name string
	Set  *Set
}

// Join makes one set of several blocks of features, whose weights an analysis learns; see
// docs/blocks.md. It pairs their samples by id. The set is valid while the blocks' are open.
func Join(blocks ...Block) (_ *Set, err error) {
	defer parallel.CatchFault()(&err)
	names, sets := make([]string, len(blocks)), make([]*Set, len(blocks))
	for b, block := range blocks {
		names[b] = block.Name
		if sets[b], err = block.Set.Checked(); err != nil {
			return nil, data.InBlock(block.Name, err)
		}
	}
	if err := data.CheckBlockNames(names); err != nil {
		return nil, err
	}
	return input.Join(names, sets)
}

// Column is a fact about each sample, such as its target or its group.
type Column struct {
	Name  string
	Cells []string
}

// NewColumn makes a column of numbers or labels, one per sample.
func NewColumn[T string | int | float64](name string, values []T) Column {
	column := Column{Name: name, Cells: make([]string, len(values))}
	for i, value := range values {
		column.Cells[i] = fmt.Sprint(value)
	}
	return column
}

// NewSet makes a set of the samples of any source, with columns that describe them.
// Their ids are their positions, from 0. It reads a few values, to check the source.
func NewSet(source data.Source, columns ...Column) (_ *Set, err error) {
	defer parallel.CatchFault()(&err)
	set, err := (&Set{Source: source}).Checked()
	if err != nil {
		return nil, err
	}
	set.Sheet = &data.Sheet{Rows: make([][]string, len(set.IDs))}
	for _, column := range append([]Column{{"id", set.IDs}}, columns...) {
		if len(column.Cells) != len(set.IDs) {
			return nil, fmt.Errorf("column %s has %d values for %d samples; give one for each", data.Quote(column.Name), len(column.Cells), len(set.IDs))
		}
		set.Sheet.Columns = append(set.Sheet.Columns, column.Name)
		for i, cell := range column.Cells {
			set.Sheet.Rows[i] = append(set.Sheet.Rows[i], cell)
		}
	}
	return set, nil
}

// FromRows is [NewSet] for samples held in memory, one slice each, which it does not copy.
func FromRows[T data.Float](rows [][]T, columns ...Column) (*Set, error) {
	if i := slices.IndexFunc(rows, func(row []T) bool { return len(row) != len(rows[0]) }); i >= 0 {
		return nil, fmt.Errorf("sample %d has %d features and sample 0 has %d; all must have the same", i, len(rows[i]), len(rows[0]))
	}
	return NewSet(data.Rows[T](rows), columns...)
}
