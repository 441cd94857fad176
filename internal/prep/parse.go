package prep

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/data"
)

// step is one link of a chain.
type step struct {
	text, name string
	block      string   // that it is for; empty for all
	columns    []string // of a step within levels
	lo, hi     float64  // of clip
	ranges     []limits
	order      int    // of baseline and emsc
	file       string // of reference
	filter     savgol
	fwhm       float64 // of smooth
	count      int     // of top
	lowest     bool    // of impute: whether it is min
	learnt     Stage   // of a learned step, once it is fitted
}

func (s step) is(names ...string) bool { return slices.Contains(names, s.name) }

func (s step) learned() bool {
	return s.scales() || s.is("msc", "emsc", "quantile", "impute") || s.supervised()
}
func (s step) scales() bool      { return s.is("scale", "pareto") }
func (s step) supervised() bool  { return s.name == "top" }
func (s step) wholeLevels() bool { return s.name == "detrend" || s.name == "zscore" }

// mixesFeatures reports whether a value after the step depends on the sample's other features.
func (s step) mixesFeatures() bool {
	return s.is("logcpm", "centre", "snv", "unit", "savgol", "baseline", "smooth", "reference", "quantile", "msc", "emsc")
}

// perSample returns nil unless the step sees one sample at a time.
func (s step) perSample() binder {
	return map[string]binder{
		"log": logarithm(1), "log2": logarithm(math.Ln2), "log10": logarithm(math.Ln10), "log1p": log1p, "logcpm": logCPM, "clip": clip(s.lo, s.hi),
		"centre": plain(centre), "snv": plain(snv), "unit": plain(unit), "savgol": s.filter.bind, "range": s.keepRange, "smooth": s.smooth,
		"baseline": s.baseline, "reference": s.reference, "emsc": s.emsc, "quantile": s.quantile,
		"msc": func(w *work) (func() rowFunc, error) { return plain(msc(s.learnt.Mean))(w) },
	}[s.name]
}

// labelsOnly fits what a comma cuts off a reference region's list of labels.
var labelsOnly = regexp.MustCompile(`^\s*-?\d[-+\d\s]*$`)

// Parse reads steps separated by commas, such as "log,scale".
func Parse(text string) (Chain, error) {
	var c Chain
	if strings.TrimSpace(text) == "" {
		return c, nil
	}
	for part := range strings.SplitSeq(text, ",") {
		s, err := parseInBlock(part)
		if last := len(c.steps) - 1; err != nil && last >= 0 && c.steps[last].is("reference") && labelsOnly.MatchString(part) {
			return Chain{}, fmt.Errorf("--prep %s: a comma ends the step; join labels with +, as in %s+%s",
				data.Quote(c.steps[last].text+","+part), c.steps[last].text, strings.TrimSpace(part))
		}
		for _, earlier := range c.steps {
			if err == nil && s.meets(earlier) {
				err = s.follows(earlier)
			}
		}
		if err != nil {
			return Chain{}, fmt.Errorf("--prep %s: %w", data.Quote(strings.TrimSpace(part)), err)
		}
		c.steps = append(c.steps, s)
	}
	return c, nil
}

// follows says why s makes no sense anywhere after an earlier step.
func (s step) follows(earlier step) error {
	var why string
	switch {
	case earlier.supervised() && s.is("range", "smooth", "savgol", "baseline", "emsc"):
		why = "which leaves features without their neighbours"
	case earlier.learned() && (s.name == "range" || s.columns != nil):
		why = "which is fitted anew in every fold, when the samples and features must be settled"
	case earlier.name == "impute" && s.name == "impute":
		why = "which leaves no gaps"
	case earlier.is("reference") && s.is("reference"):
		return errors.New("a chain has one reference region; join the regions in one image")
	case s.is("reference") && !earlier.is("clip", "smooth", "average"):
		why = "after which the values are no longer the scan's intensities"
	case earlier.scales() && s.is("msc", "emsc"):
		why = "which leaves a mean sample of zeros to compare with"
	default:
		return nil
	}
	return fmt.Errorf("it cannot follow %s, %s; put it before %[1]s", earlier.name, why)
}

func parseStep(text string) (step, error) {
	name, argument, given := strings.Cut(text, "=")
	name, argument = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(argument)
	if name == "center" {
		name = "centre"
	}
	syntax := kindOf(name).syntax
	if syntax == "" {
		return step{}, fmt.Errorf("there is no such step; the steps, separated by commas, are %s", allSyntax())
	}
	s := step{text: name, name: name}
	if given != (syntax != name) {
		return s, fmt.Errorf("the step is not written so; write %s", syntax)
	}
	if given {
		s.text += "=" + argument
	}
	if err := s.configure(argument); err != nil {
		return s, fmt.Errorf("%w; write %s", err, syntax)
	}
	return s, nil
}

func (s *step) configure(argument string) (err error) {
	switch s.name {
	case "clip":
		if s.lo, s.hi, err = parseLimits(argument); err == nil && s.lo >= s.hi {
			err = errors.New("LO must be below HI")
		}
	case "range":
		s.ranges, err = parseRanges(argument)
	case "baseline", "emsc":
		s.order, err = parseOrder(argument)
	case "reference":
		if s.file = argument; argument == "" {
			err = errors.New("the region's image is missing")
		}
	case "savgol":
		s.filter, err = parseSavgol(argument)
	case "smooth":
		if s.fwhm, err = strconv.ParseFloat(argument, 64); err != nil || !data.Finite(s.fwhm) || s.fwhm <= 0 {
			return errors.New("FWHM_MM must be a number of millimetres above 0")
		}
	case "top":
		if s.count, err = strconv.Atoi(argument); err != nil || s.count < 1 {
			return errors.New("the number of features must be whole and above 0")
		}
	case "impute":
		s.lowest, err = parseImpute(argument)
	case "detrend", "zscore":
		s.columns = []string{argument}
	case "average":
		for column := range strings.SplitSeq(argument, "+") {
			s.columns = append(s.columns, strings.TrimSpace(column))
		}
	}
	if slices.Contains(s.columns, "") {
		return errors.New("a column's name is missing")
	}
	return err
}

// parseLimits reads LO:HI. An empty side is infinite.
func parseLimits(argument string) (lo, hi float64, err error) {
	left, right, found := strings.Cut(argument, ":")
	left, right = strings.TrimSpace(left), strings.TrimSpace(right)
	lo, loErr := strconv.ParseFloat(cmp.Or(left, "-Inf"), 64)
	hi, hiErr := strconv.ParseFloat(cmp.Or(right, "+Inf"), 64)
	if !found || loErr != nil || hiErr != nil || !(data.Finite(lo) || lo < 0) || !(data.Finite(hi) || hi > 0) || left+right == "" {
		return 0, 0, errors.New("LO and HI must be numbers, of which one may be left out")
	}
	return lo, hi, nil
}
