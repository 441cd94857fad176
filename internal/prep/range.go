package prep

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
)

func (s step) keepRange(w *work) (func() rowFunc, error) {
	features := geometry.Of(w.Space)
	if !features.InRow() {
		return nil, errors.New("these are images, whose voxels have no range; give a --mask instead")
	}
	places, by := placesOf(w.Space)
	kept := between(places, s.lo, s.hi)
	if kept == nil {
		return nil, fmt.Errorf("no feature is in that range; by %s they run from %s to %s, so give limits between those",
			by, features.Describe(0), features.Describe(len(places)-1))
	}
	w.Notes = append(w.Notes, fmt.Sprintf("%s kept %d of %d features, by %s", s.text, len(kept), len(places), by))
	w.narrow(kept)
	return plain(func(row []float64) error {
		for k, j := range kept {
			row[k] = row[j]
		}
		return nil
	})(w)
}

// between lists the places within two limits, which may come in either order.
func between(places []float64, a, b float64) (kept []int) {
	for j, place := range places {
		if place >= min(a, b) && place <= max(a, b) {
			kept = append(kept, j)
		}
	}
	return kept
}

// numericName matches 900, 900.5 nm, 4000cm-1, and X900 as R writes it.
var numericName = regexp.MustCompile(`(?i)^(?:(?:x|nm|wl)[._ ]?)?([-+]?\d*[.,]?\d+(?:e[-+]?\d+)?)[._ ]?(?:\pL+(?:-1|⁻¹)?)?$`)

// placesOf returns the numbers in the features' names if most have one, with NaN
// for the others, and else their positions from 1.
func placesOf(space *data.Space) (places []float64, by string) {
	places = make([]float64, space.Features)
	numeric := 0
	for j, name := range space.Names {
		places[j] = math.NaN()
		if match := numericName.FindStringSubmatch(strings.TrimSpace(name)); match != nil {
			places[j], _ = strconv.ParseFloat(strings.Replace(match[1], ",", ".", 1), 64)
			numeric++
		}
	}
	if 2*numeric > len(places) {
		return places, "name"
	}
	for j := range places {
		places[j] = float64(j + 1)
	}
	return places, "position"
}

// narrow describes only the listed features from now on. Those without a name
// are named after the position that they had.
func (w *work) narrow(features []int) {
	space := *w.Space
	space.Features, space.Names, space.Voxels = len(features), data.Pick(space.Names, features), data.Pick(space.Voxels, features)
	if space.Names == nil && geometry.Of(w.Space).InRow() {
		for _, j := range features {
			space.Names = append(space.Names, strconv.Itoa(j+1))
		}
	}
	w.Space, w.usable = &space, data.Pick(w.usable, features)
}
