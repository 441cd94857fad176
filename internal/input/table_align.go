package input

import (
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/spectrum"
	"example.org/sigspace/internal/parallel"
)

// follow puts the features in the order of another table's, which must be the same ones.
func (f *features) follow(first *features, resample bool) error {
	want, have := first.fields.labels, f.fields.labels
	if want == nil || have == nil {
		if len(f.fields.at) != len(first.fields.at) || (want == nil) != (have == nil) {
			return fmt.Errorf("%s: its %d features cannot be matched with the %d of %s without names; name the features in every table",
				f.Path, len(f.fields.at), len(first.fields.at), first.Path)
		}
		return nil
	}
	if slices.Equal(want, have) {
		return nil
	}
	m := matchNames(want, have)
	if f.onOtherAxis(want) {
		return f.resample(want, first.Path, resample)
	}
	if m.found < len(want) {
		return errLacks(f.Path, first.Path, m.missing(want))
	}
	if m.found < len(have) {
		if !isSpectral(want) || !isSpectral(have) {
			return errLacks(first.Path, f.Path, matchNames(have, want).missing(have))
		}
		if !resample {
			return f.errAxis(want, first.Path)
		}
		f.omissions = append(f.omissions, fmt.Sprintf("points left out because %s lacks them: %d", first.Path, len(have)-m.found))
	}
	parallel.Each(len(f.values), func(_, sample int) {
		row := f.values[sample]
		f.values[sample] = row[:copy(row, data.Pick(row, m.at))]
	})
	f.fields = f.fields.pick(m.at)
	return nil
}

func errLacks(path, other string, missing []string) error {
	return fmt.Errorf("%s: the table has no numbers for %d of the features of %s: %s; give every table the same features",
		path, len(missing), other, data.List(missing))
}

// namedAxis reads names as an axis, whichever their decimal mark.
func namedAxis(names []string) (spectrum.Axis, bool) {
	if len(names) == 0 || !data.MeansNumber(names[0]) {
		return nil, false
	}
	return spectrum.ParseAxis(names)
}

// isSpectral reports whether names are wavelengths or the like.
func isSpectral(names []string) bool {
	_, ok := namedAxis(names)
	return ok
}

// points returns the fields that are named by numbers.
func (f *features) points() series {
	return f.fields.pick(slices.DeleteFunc(data.Indices(len(f.fields.at)), func(i int) bool { return !data.MeansNumber(f.fields.labels[i]) }))
}

// onOtherAxis reports whether names are an axis, and the table has one that lacks some of its points.
func (f *features) onOtherAxis(names []string) bool {
	if !isSpectral(names) {
		return false
	}
	own := f.points().labels
	return isSpectral(own) && matchNames(names, own).found < len(names)
}

func (f *features) errAxis(names []string, whose string) error {
	span := func(names []string) string {
		return fmt.Sprintf("%d points from %s to %s", len(names), names[0], names[len(names)-1])
	}
	own := f.points().labels
	err := fmt.Errorf("%s: its axis has %s, and differs from that of %s, with %s; give the same features or, if these are spectra, interpolate them with --resample",
		f.Path, span(own), whose, span(names))
	missing := matchNames(names, own).missing(names)
	return LackError{err, fmt.Errorf("%s: it lacks %d of the %d features of %s: %s; add them or, if it holds whole spectra on another axis, interpolate those with --resample",
		f.Path, len(missing), len(names), whose, data.List(missing))}
}

// resample interpolates the values to the axis that names make, if that is allowed.
func (f *features) resample(names []string, whose string, allowed bool) error {
	own := slices.Clone(f.fields.labels)
	from, ok := namedAxis(own)
	if !ok {
		return errLacks(whose, f.Path, slices.DeleteFunc(own, data.MeansNumber))
	}
	to, _ := namedAxis(names)
	plan := spectrum.Interpolate(from, to)
	if f.resampled = !plan.SamePoints(); f.resampled && !allowed {
		return f.errAxis(names, whose)
	}
	if plan.Outside == len(to) {
		return fmt.Errorf("%s: its axis does not overlap that of %s; give both in the same unit", f.Path, whose)
	}
	parallel.Each(len(f.values), func(_, sample int) { f.values[sample] = plan.Apply(f.values[sample]) })
	if f.resampled {
		f.notes = append(f.notes, "interpolated to the axis of "+whose)
	}
	if plan.Outside > 0 {
		f.omissions = append(f.omissions, fmt.Sprintf("points of %s that lie beyond its axis, and so are missing: %d", whose, plan.Outside))
	}
	return nil
}
