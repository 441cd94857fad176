package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"example.org/sigspace"
)

const inputHelp = `DATA are brain images (NIfTI, Analyze), tables (CSV, TSV, GCT, .xlsx), spectra
(JCAMP-DX, two-column text), pictures, or arrays (.npy, .mat). With no DATA, the
first column of the sample sheet names the files.`

// inputFlags are the flags that say which samples to read.
type inputFlags struct{ sigspace.Input }

func (in *inputFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&in.Samples, "samples", "", "the sample `SHEET`, one row per sample")
	flags.StringVar(&in.ID, "id", "", "the sheet's `COL` that identifies a sample (default the first)")
	flags.StringVar(&in.Mask, "mask", "", "use only the voxels that are not 0 in this `IMAGE`")
	flags.BoolVar(&in.Resample, "resample", false, "interpolate samples to the grid or axis of the mask, or else of the first")
	flags.StringArrayVar(&in.Where, "where", nil, "keep the samples with `COL=a,b` or COL!=a; may be repeated")
}

func registerPrep(flags *pflag.FlagSet, steps *string) {
	flags.StringVar(steps, "prep", "", "prepare the samples by `STEPS`, such as log,snv,scale; see docs/prep.md")
}

// take adds the data files to the flags, and checks the whole.
func (in *inputFlags) take(files []string) error {
	in.Data = files
	if len(files) == 0 && in.Samples == "" {
		return errors.New("no samples were given; name data files, or a sheet that lists them with --samples")
	}
	for _, condition := range in.Where {
		if !strings.Contains(condition, "=") {
			return fmt.Errorf("--where %s: write COL=a,b or COL!=a", condition)
		}
	}
	return nil
}
