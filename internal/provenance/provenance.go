// Package provenance lets a model find its training samples again, and be sure
// that they are the same, without holding them.
package provenance

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/input"
	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/parallel"
)

// Record identifies the training samples.
type Record struct {
	IDs       []string      `json:"ids"`
	Checksums []string      `json:"checksums"`
	Origins   []data.Origin `json:"origins,omitempty"` // nil if they came from memory
	// Columns and Rows are what the analysis read from the sheet.
	Columns []string     `json:"columns,omitempty"`
	Rows    [][]string   `json:"rows,omitempty"`
	Kept    []int        `json:"kept,omitempty"`   // as in [data.Set]
	Reading data.Reading `json:"reading,omitzero"` // likewise
}

// Of returns the record of a set, given its [Checksums], and of some of its sheet's columns.
func Of(set *data.Set, checksums, columns []string) (r Record, err error) {
	r = Record{IDs: slices.Clone(set.IDs), Checksums: checksums, Origins: slices.Clone(set.Origins), Columns: columns, Kept: slices.Clone(set.Kept), Reading: set.Reading}
	r.Rows, err = set.Sheet.Extract(columns)
	return r, err
}

// Checksums hashes values rather than files, so that a table may gain rows, or
// an image be compressed again, without disowning its models.
func Checksums(ctx context.Context, src data.Source) ([]string, error) {
	const stride = 1 << 20
	samples, features := src.Dims()
	sums, blocks := make([]string, samples), make([]data.Block, parallel.Workers(samples))
	return sums, parallel.For(ctx, samples, func(worker, i int) error {
		hash, block := xxh3.New(), &blocks[worker]
		for lo := 0; lo < features; lo += stride {
			if err := src.Read(block, data.Span{Lo: i, Hi: i + 1}, data.Span{Lo: lo, Hi: min(lo+stride, features)}); err != nil {
				return err
			}
			if len(block.F32) > 0 {
				_, _ = hash.Write(kernel.Bytes(block.F32[0]))
			} else {
				_, _ = hash.Write(kernel.Bytes(block.F64[0]))
			}
		}
		sums[i] = fmt.Sprintf("%016x", hash.Sum64())
		return nil
	})
}

// Duplicates lists the sets of samples whose values are the same to the last bit.
func Duplicates(ctx context.Context, src data.Source) (sets [][]int, err error) {
	sums, err := Checksums(ctx, src)
	if err != nil {
		return nil, err
	}
	first, setOf := make(map[string]int, len(sums)), map[int]int{}
	for i, sum := range sums {
		original, seen := first[sum]
		if !seen {
			first[sum] = i
			continue
		}
		if _, listed := setOf[original]; !listed {
			setOf[original], sets = len(sets), append(sets, []int{original})
		}
		sets[setOf[original]] = append(sets[setOf[original]], i)
	}
	return sets, nil
}

// Verify checks that src holds the recorded samples.
func (r Record) Verify(ctx context.Context, src data.Source) error {
	sums, err := Checksums(ctx, src)
	if err != nil {
		return err
	}
	for i, sum := range r.Checksums {
		if i >= len(sums) || sums[i] != sum {
			return fmt.Errorf("training sample %s has changed since the model was fitted", data.Quote(r.IDs[i]))
		}
	}
	return nil
}

// Reopen reads the recorded samples from their files or, if moved is not empty,
// from that folder, and verifies them. The caller closes the set.
func (r Record) Reopen(ctx context.Context, space *data.Space, moved string) (*data.Set, error) {
	if len(r.Origins) == 0 {
		return nil, errors.New("the model was fitted on samples in memory, and saved without them")
	}
	origins := r.Origins
	if moved != "" {
		blocks := data.SplitOrigins(origins)
		for b, block := range blocks {
			blocks[b] = relocate(block, moved)
		}
		origins = data.JoinOrigins(blocks)
	}
	for _, file := range data.Files(origins) {
		if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: this training file is not there", file)
		}
	}
	set, err := input.Reopen(ctx, origins, space)
	if err != nil {
		return nil, err
	}
	if err := r.Verify(ctx, set.Source); err != nil {
		return nil, errors.Join(err, set.Close())
	}
	set.IDs, set.Kept, set.Sheet = r.IDs, r.Kept, &data.Sheet{Columns: r.Columns, Rows: r.Rows}
	return set, nil
}

// relocate points origins into dir. A file that is not there, and is still in its old place, stays.
func relocate(origins []data.Origin, dir string) []data.Origin {
	gone := slices.DeleteFunc(slices.Clone(origins), func(o data.Origin) bool { return exists(o.File) })
	if len(gone) == 0 { // dir may hold copies
		gone = origins
	}
	root, moved := formerRoot(gone, dir), slices.Clone(origins)
	for i, origin := range origins {
		if file := move(origin.File, root, dir); exists(file) || !exists(origin.File) {
			moved[i].File = file
		}
	}
	return moved
}

// formerRoot is the folder that dir stands for: the deepest that held all the files, or one above it.
func formerRoot(origins []data.Origin, dir string) string {
	common := filepath.Dir(origins[0].File)
	for _, origin := range origins {
		for !strings.HasPrefix(origin.File, common+string(filepath.Separator)) && common != filepath.Dir(common) {
			common = filepath.Dir(common)
		}
	}
	for root, below := common, ""; root != below; root, below = filepath.Dir(root), root {
		if exists(move(origins[0].File, root, dir)) {
			return root
		}
	}
	return common
}

func move(file, from, to string) string { return filepath.Join(to, strings.TrimPrefix(file, from)) }

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// Consistent reports whether a record read from a file is whole.
func (r Record) Consistent() bool {
	unsound := func(block []data.Origin) bool {
		return len(block) != len(r.IDs) || slices.ContainsFunc(block, func(o data.Origin) bool { return o.Index < 0 })
	}
	return len(r.Checksums) == len(r.IDs) && (r.Columns == nil || len(r.Rows) == len(r.IDs)) &&
		!slices.ContainsFunc(r.Kept, func(i int) bool { return i < 0 || i >= len(r.IDs) }) &&
		!slices.ContainsFunc(data.SplitOrigins(r.Origins), unsound)
}
