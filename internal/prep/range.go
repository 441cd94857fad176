package prep

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
)

// limits are the ends of a range, which may come in either order.
type limits [2]float64

func (l limits) hold(place float64) bool { return place >= min(l[0], l[1]) && place <= max(l[0], l[1]) }

// rangeJoint matches a plus that is no exponent's sign, with what comes before it.
var rangeJoint = regexp.MustCompile(`([^eE])\+`)

// parseRanges reads LO:HI+LO:HI.
func parseRanges(argument string) (ranges []limits, err error) {
	if strings.Count(argument, ":") > 1 {
		argument = rangeJoint.ReplaceAllString(argument, "$1,")
	}
	for part := range strings.SplitSeq(argument, ",") {
		lo, hi, err := parseLimits(part)
		if err != nil {
			return nil, fmt.Errorf("%w, and + joins several ranges", err)
		}
		ranges = append(ranges, limits{lo, hi})
	}
	return ranges, nil
}

func (s step) keepRange(w *work) (func() rowFunc, error) {
	kept, err := w.keepRanges(s)
	if err != nil {
		return nil, err
	}
	return plain(func(row []float64) error {
		for k, j := range kept {
			row[k] = row[j]
		}
		return nil
	})(w)
}

// keepRanges narrows the space to a step's ranges, and lists the features that stay.
func (w *work) keepRanges(s step) (kept []int, err error) {
	features := geometry.Of(w.Space)
	if !features.InRow() {
		return nil, errUnsuited("range", w.Space)
	}
	places, by := geometry.Places(w.Space)
	for _, r := range s.ranges {
		if !slices.ContainsFunc(places, r.hold) {
			return nil, fmt.Errorf("no feature is in the range from %g to %g; by %s they run from %s to %s, so give limits between those",
				r[0], r[1], by, features.Describe(0), features.Describe(len(places)-1))
		}
	}
	var breaks []int
	for j, place := range places {
		if !slices.ContainsFunc(s.ranges, func(r limits) bool { return r.hold(place) }) {
			continue
		}
		if len(kept) > 0 {
			last := kept[len(kept)-1]
			together := slices.ContainsFunc(s.ranges, func(r limits) bool { return r.hold(place) && r.hold(places[last]) })
			if !together || slices.ContainsFunc(w.Space.Breaks, func(earlier int) bool { return earlier > last && earlier <= j }) {
				breaks = append(breaks, len(kept))
			}
		}
		kept = append(kept, j)
	}
	w.Notes = append(w.Notes, fmt.Sprintf("%s kept %d of %d features, by %s", s.text, len(kept), len(places), by))
	w.narrow(kept)
	w.Space.Breaks = breaks
	return kept, nil
}

// narrow describes only the listed features from now on. Those without a name
// are named after the position that they had.
func (w *work) narrow(features []int) {
	space := *w.Space
	space.Features, space.Names, space.Voxels = len(features), data.Pick(space.Names, features), data.Pick(space.Voxels, features)
	if space.Breaks = nil; space.Names == nil && geometry.Of(w.Space).InRow() {
		for _, j := range features {
			space.Names = append(space.Names, strconv.Itoa(j+1))
		}
	}
	w.Space, w.usable = &space, data.Pick(w.usable, features)
}
