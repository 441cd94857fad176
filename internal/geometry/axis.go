package geometry

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"example.org/sigspace/data"
)

// numericName matches 900, 900.5 nm, 4000cm-1, and X900 as R writes it.
var numericName = regexp.MustCompile(`(?i)^(?:(?:x|nm|wl)[._ ]?)?([-+]?\d*[.,]?\d+(?:e[-+]?\d+)?)[._ ]?(?:\pL+(?:-1|⁻¹)?)?$`)

// Places returns the numbers in the features' names if most have one, with NaN
// for the others, and else their positions from 1.
func Places(space *data.Space) (places []float64, by string) {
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
