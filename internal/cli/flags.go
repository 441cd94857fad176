package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"example.org/sigspace"
	"example.org/sigspace/internal/memory"
)

const inputHelp = `DATA are brain images (NIfTI, Analyze, MGZ), surfaces (CIFTI, GIFTI,
FreeSurfer), tables (CSV, TSV, GCT, .xlsx), spectra (JCAMP-DX, two-column text),
pictures, arrays (.npy, .mat) or, with --edges, symmetric matrices. With no
DATA, the first column of the sample sheet names the files.`

// inputFlags are the flags that say which samples to read.
type inputFlags struct {
	sigspace.Input
	blocks []string
}

func (in *inputFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&in.Samples, "samples", "", "the sample `SHEET`, one row per sample")
	flags.StringArrayVar(&in.blocks, "block", nil, "read `NAME=DATA` as one of several blocks of features; may be repeated; see docs/blocks.md")
	flags.StringVar(&in.ID, "id", "", "the sheet's `COL` that identifies a sample (default the first)")
	flags.StringVar(&in.Mask, "mask", "", "use only the voxels or vertices that are not 0 in this `FILE`; FILE:3,7 chooses labels, and FILE:min=0.5 a threshold")
	flags.StringVar(&in.Pattern, "files", "", "find each sample's file by a `PATTERN` with columns of the sheet, as in 'maps/{id}/con_0001.nii'")
	flags.StringVar(&in.Layout.SamplesIn, "samples-in", "", "which `WAY` a table's samples lie: rows|columns")
	flags.StringVar(&in.Layout.Header, "header", "", "a table's header is on line `ROW`, or none")
	flags.StringVar(&in.Layout.Names, "names", "", "a table's rows are named in `COL`, a heading or a number, or none")
	flags.StringVar(&in.Layout.Values, "values", "", "files of one sample each have their values in `COL`, a heading or a number")
	flags.StringSliceVar(&in.Layout.Exclude, "exclude", nil, "leave out a table's rows and columns with these `NAMES`, in which * stands for any text")
	flags.StringSliceVar(&in.Layout.Missing, "missing", nil, "take these `WORDS` in a table for missing values")
	flags.BoolVar(&in.Edges, "edges", false, "each sample is a symmetric matrix, such as a connectome; see docs/connectomes.md")
	flags.StringVar(&in.Nodes, "nodes", "", "name the nodes of --edges from a `TABLE` with a row for each")
	flags.BoolVar(&in.Resample, "resample", false, "interpolate samples to the grid or axis of the mask, or else of the first")
	flags.StringArrayVar(&in.Where, "where", nil, "keep the samples with `COL=a,b` or COL!=a; may be repeated")
}

func registerPrep(flags *pflag.FlagSet, steps *string) {
	flags.StringVar(steps, "prep", "", "prepare the samples by `STEPS`, such as log,snv,scale; see docs/prep.md")
}

// take adds the data files to the flags, and checks the whole.
func (in *inputFlags) take(files []string) (err error) {
	in.Data = files
	if in.Blocks, err = parseBlocks(in.blocks); err != nil {
		return err
	}
	if len(files) == 0 && in.Blocks == nil && in.Samples == "" {
		return errors.New("no samples were given; name data files, or a sheet that lists them with --samples")
	}
	for _, condition := range in.Where {
		if !strings.Contains(condition, "=") {
			return fmt.Errorf("--where %s: write COL=a,b or COL!=a", condition)
		}
	}
	return nil
}

// takeAfterResult is take for a command whose first argument is a result.
func (in *inputFlags) takeAfterResult(args []string) error {
	if len(args) == 0 {
		return errors.New("no result was given; name the --out folder of an earlier job, then the new samples")
	}
	return in.take(args[1:])
}

// byteSize is the value of --memory; 0 is the default budget.
type byteSize int64

func (s *byteSize) Type() string   { return "size" }
func (s *byteSize) String() string { return strconv.FormatInt(int64(*s), 10) }

func (s *byteSize) Set(text string) error {
	// The parser would read 1,5G as 15G, and a bare 512 as bytes.
	bytes, err := humanize.ParseBytes(text)
	if err != nil || strings.Contains(text, ",") || bytes < 1e6 || bytes > math.MaxInt64 {
		return errors.New("give a size of at least 1MB, such as 512MB, 4G or 1.5GiB")
	}
	*s = byteSize(bytes)
	return nil
}

// bound puts the work under ctx, and the garbage collector, on the budget.
func (s *byteSize) bound(ctx context.Context) context.Context {
	if *s > 0 {
		ctx = sigspace.WithMemory(ctx, int64(*s))
	}
	memory.Confine(memory.Limit(ctx))
	return ctx
}
