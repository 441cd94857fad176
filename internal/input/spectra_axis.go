package input

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/jcamp"
	"example.org/sigspace/internal/format/spectrum"
)

// trace is one spectrum, with its name for messages.
type trace struct {
	name string
	jcamp.Spectrum
}

// commonAxis lines spectra up with the first, or with the model.
type commonAxis struct {
	space     *data.Space
	x         spectrum.Axis
	owner     string
	fromModel bool
	resample  bool
	// Each of these is the first spectrum to state its units.
	xUnits, yUnits trace

	interpolated, short int // counts of spectra
}

func newCommonAxis(spec Spec, first trace) (*commonAxis, error) {
	if spec.Like == nil {
		space := &data.Space{Kind: data.Table, Features: len(first.X), Names: spectrum.Axis(first.X).Names()}
		return &commonAxis{space: space, x: first.X, owner: first.name, resample: spec.Resample}, nil
	}
	x, _ := spectrum.ParseAxis(spec.Like.Names)
	if len(x) == 0 {
		return nil, fmt.Errorf("%s: this is a spectrum, but the model's features are not named by numbers; give a table like the one it learned from, or fit on one headed by wavelengths", first.name)
	}
	model := trace{theModel, jcamp.Spectrum{XUnits: spec.Like.XUnits, YUnits: spec.Like.YUnits}}
	return &commonAxis{space: spec.Like, x: x, owner: model.name, fromModel: true, resample: spec.Resample, xUnits: model, yUnits: model}, nil
}

// place returns a spectrum's values on the common axis, and records how it got them.
func (c *commonAxis) place(t trace, origin *data.Origin) ([]float64, error) {
	if c.xUnits.XUnits == "" {
		c.xUnits = t
	}
	if c.yUnits.YUnits == "" {
		c.yUnits = t
	}
	if !c.fromModel {
		c.space.XUnits, c.space.YUnits = c.xUnits.XUnits, c.yUnits.YUnits
	}
	if t.YUnits != "" && t.YUnits != c.yUnits.YUnits {
		return nil, fmt.Errorf("%s: its values are in %s, but those of %s are in %s, which --resample cannot mend; export all spectra in the same units",
			t.name, data.Quote(t.YUnits), c.yUnits.name, data.Quote(c.yUnits.YUnits))
	}
	if units := c.xUnits.XUnits; t.XUnits != "" && t.XUnits != units {
		// Only the units of the spectrum that set the axis are known to be the axis's.
		if !c.resample || c.xUnits.name != c.owner || !t.convert(units) {
			return nil, fmt.Errorf("%s: its axis is in %s, but that of %s is in %s; export all spectra in the same units, or give --resample, which converts nm, µm and 1/cm",
				t.name, data.Quote(t.XUnits), c.xUnits.name, data.Quote(units))
		}
		origin.Part = spectrumPart + units
	}
	values, resampled, err := c.move(t)
	origin.Resampled = resampled
	return values, err
}

func (c *commonAxis) placeAgain(t trace, origin data.Origin) ([]float64, error) {
	if units, ok := strings.CutPrefix(origin.Part, spectrumPart); ok && units != "" && !t.convert(units) {
		return nil, fmt.Errorf("%s: the units of its axis have changed; restore the file that the model learned from", t.name)
	}
	c.resample = origin.Resampled
	values, _, err := c.move(t)
	return values, err
}

func (c *commonAxis) move(t trace) (values []float64, resampled bool, err error) {
	if slices.Equal(t.X, c.x) {
		return t.Y, false, nil
	}
	x, y := inOrder(t.X, t.Y)
	if len(x) < 2 {
		return nil, false, fmt.Errorf("%s: all its points are at one position; export the spectrum again", t.name)
	}
	plan := spectrum.Interpolate(x, c.x)
	// A model picks its own points from a longer spectrum, as it picks a table's columns.
	resampled = plan.Between+plan.Outside > 0 || !c.fromModel && len(t.X) != len(c.x)
	if apart := plan.Outside == len(c.x); apart || resampled && !c.resample {
		remedy := "give --resample to interpolate"
		if apart {
			remedy = "they do not overlap, so --resample cannot help; check the units"
		}
		return nil, false, fmt.Errorf("%s: its axis has %s, but that of %s has %s%s; %s", t.name, describeAxis(t.X), c.owner, describeAxis(c.x), spacingClause(t.X, c.x), remedy)
	}
	if resampled {
		c.interpolated++
	}
	if plan.Outside > 0 {
		c.short++
	}
	return plan.Apply(y), resampled, nil
}

func describeAxis(x []float64) string {
	return fmt.Sprintf("%d points from %.8g to %.8g", len(x), x[0], x[len(x)-1])
}

// spacingClause explains how axes of the same count and ends differ.
func spacingClause(a, b []float64) string {
	if describeAxis(a) == describeAxis(b) {
		return ", spaced otherwise"
	}
	return ""
}

// inOrder sorts the points of a digitised curve, and averages those at one position.
func inOrder(x spectrum.Axis, y []float64) (sortedX spectrum.Axis, sortedY []float64) {
	if x.Disorder() < 0 {
		return x, y
	}
	at := map[float64][]float64{}
	for i, position := range x {
		at[position] = append(at[position], y[i])
	}
	sortedX = slices.Compact(slices.Sorted(slices.Values(x)))
	for _, position := range sortedX {
		sortedY = append(sortedY, stat.Mean(at[position], nil))
	}
	return sortedX, sortedY
}

func (c *commonAxis) notes() []string {
	notes := []string{fmt.Sprintf("axis of %s: %s; units of the axis: %s; of the values: %s",
		c.owner, describeAxis(c.x), cmp.Or(c.xUnits.XUnits, "not stated"), cmp.Or(c.yUnits.YUnits, "not stated"))}
	if c.interpolated > 0 {
		notes = append(notes, fmt.Sprintf("spectra interpolated to that axis: %d", c.interpolated))
	}
	return notes
}

func (c *commonAxis) omissions() []string {
	if c.short == 0 {
		return nil
	}
	return []string{fmt.Sprintf("spectra that do not span the axis of %s, and have missing values beyond their ends: %d", c.owner, c.short)}
}

// unitSpellings leads to the usual name of a unit.
var unitSpellings = map[string]string{
	"nanometers": "nm", "nanometres": "nm", "nanometer": "nm", "wavelength (nm)": "nm",
	"micrometers": "µm", "micrometres": "µm", "microns": "µm", "um": "µm",
	"cm-1": "1/cm", "cm^-1": "1/cm", "wavenumbers": "1/cm", "wavenumber": "1/cm",
	"a": "absorbance", "abs": "absorbance", "arbitrary units": "arbitrary",
}

func usualUnits(units string) string {
	units = strings.ToLower(units)
	return cmp.Or(unitSpellings[units], units)
}

// nanometres converts each unit to and from nm.
var nanometres = map[string]struct{ to, from func(float64) float64 }{
	"nm":   {func(x float64) float64 { return x }, func(x float64) float64 { return x }},
	"µm":   {func(x float64) float64 { return x * 1e3 }, func(x float64) float64 { return x / 1e3 }},
	"1/cm": {func(x float64) float64 { return 1e7 / x }, func(x float64) float64 { return 1e7 / x }},
}

// convert gives the trace an axis in other units, and reports whether it could.
func (t *trace) convert(units string) bool {
	to, from := nanometres[t.XUnits].to, nanometres[units].from
	if to == nil || from == nil || slices.Min(t.X) <= 0 {
		return false
	}
	t.X = slices.Clone(t.X)
	for i, x := range t.X {
		t.X[i] = from(to(x))
	}
	return true
}
