package prep

import (
	"fmt"
	"math"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/words"
)

// kind declares a step.
type kind struct {
	syntax string // how it is written
	// describe says what it does to samples of a space, to follow "prepared by".
	describe func(step, *data.Space) string
}

var kinds = []kind{
	{"log", always("taking natural logarithms")},
	{"log2", always("taking logarithms to base 2")},
	{"log10", always("taking logarithms to base 10")},
	{"log1p", always("taking the natural logarithm of 1 plus each value")},
	{"logcpm", always("converting counts to log₂ counts per million")},
	{"clip=LO:HI", func(s step, _ *data.Space) string {
		return "clipping values to " + limits{s.lo, s.hi}.inWords("between %g and %g")
	}},
	{"centre", always("subtracting each sample's mean")},
	{"snv", always("standardising each sample to a mean of 0 and a standard deviation of 1 (standard normal variate)")},
	{"unit", always("scaling each sample to unit length")},
	{"savgol=WINDOW:ORDER:DERIVATIVE", func(s step, _ *data.Space) string {
		return fmt.Sprintf("%s with a Savitzky–Golay filter (window of %d points, polynomial of order %d)",
			words.If(s.filter.derivative == 0, "smoothing", fmt.Sprint("taking the derivative of order ", s.filter.derivative)), s.filter.window, s.filter.order)
	}},
	{"baseline=ORDER", func(s step, _ *data.Space) string {
		return fmt.Sprintf("subtracting a baseline (modified polynomial fit of order %d)", s.order)
	}},
	{"range=LO:HI", describeRanges},
	{"smooth=FWHM_MM", func(s step, space *data.Space) string {
		return fmt.Sprintf("smoothing with a Gaussian kernel (full width at half maximum %g %s)", s.fwhm, words.If(space.Kind == data.Picture, "pixels", "mm"))
	}},
	{"reference=MASK", func(s step, _ *data.Space) string {
		return "dividing each scan by its mean in the reference region " + words.Mask(s.file)
	}},
	{"scale", always("standardising each feature to a mean of 0 and a standard deviation of 1")},
	{"pareto", always("Pareto scaling of each feature")},
	{"quantile", always("quantile normalisation")},
	{"msc", always("multiplicative scatter correction")},
	{"emsc=ORDER", func(s step, _ *data.Space) string {
		return fmt.Sprintf("extended multiplicative signal correction with a polynomial of order %d", s.order)
	}},
	{"top=K", func(s step, _ *data.Space) string {
		return fmt.Sprintf("keeping at most %s, those most related to the target by a univariate F statistic", words.Count(s.count, "feature"))
	}},
	{"impute=mean|min", func(s step, _ *data.Space) string {
		return "filling each missing value with its feature's " + words.If(s.lowest, "least value", "mean")
	}},
	{"detrend=COL", func(s step, _ *data.Space) string {
		return "removing each feature's linear trend within each level of " + words.Name(s.columns[0])
	}},
	{"zscore=COL", func(s step, _ *data.Space) string {
		return "z-scoring each feature within each level of " + words.Name(s.columns[0])
	}},
	{"average=COL+COL", func(s step, _ *data.Space) string {
		return "averaging the samples that had the same " + words.And(words.Names(s.columns)...)
	}},
}

func always(description string) func(step, *data.Space) string {
	return func(step, *data.Space) string { return description }
}

// kindOf returns the zero kind if no step has the name.
func kindOf(name string) kind {
	for _, k := range kinds {
		if own, _, _ := strings.Cut(k.syntax, "="); own == name {
			return k
		}
	}
	return kind{}
}

func allSyntax() string {
	var all []string
	for _, k := range kinds {
		all = append(all, k.syntax)
	}
	return strings.Join(all, ", ")
}

// inWords takes the format of limits that are both finite.
func (l limits) inWords(both string) string {
	switch lo, hi := min(l[0], l[1]), max(l[0], l[1]); {
	case math.IsInf(lo, 0):
		return fmt.Sprintf("%g or less", hi)
	case math.IsInf(hi, 0):
		return fmt.Sprintf("%g or more", lo)
	default:
		return fmt.Sprintf(both, lo, hi)
	}
}

func describeRanges(s step, space *data.Space) string {
	var ranges []string
	for _, r := range s.ranges {
		ranges = append(ranges, r.inWords("%g to %g"))
	}
	_, by := geometry.Places(space)
	return fmt.Sprintf(words.If(by == "position", "keeping the features at positions %s", "keeping the features at %s on their axis"), words.And(ranges...))
}

// Describe says what each step does to the samples of a space that has no blocks.
func (c Chain) Describe(space *data.Space) (steps []data.Step) {
	averaged := false
	for _, s := range c.steps {
		steps = append(steps, data.Step{Step: s.text, Description: kindOf(s.name).describe(s, space), Learned: s.learned(), WholeLevels: s.wholeLevels() && !averaged})
		averaged = averaged || s.is("average")
	}
	return steps
}
