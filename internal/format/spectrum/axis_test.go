package spectrum

import (
	"fmt"
	"slices"
	"testing"
)

func TestSamePoints(t *testing.T) {
	axis := Axis{900, 902, 904}
	for want, others := range map[bool][]Axis{
		true:  {{900.001, 902, 903.999}, {904, 902, 900}},
		false: {{900, 902.1, 904}, {900, 902}, {902, 904, 906}, {900, 900.001, 904}},
	} {
		for _, other := range others {
			if Interpolate(axis, other).SamePoints() != want {
				t.Errorf("SamePoints(%v) is not %v", other, want)
			}
		}
	}
}

func TestInterpolateInEitherDirection(t *testing.T) {
	from, values, to := Axis{1, 2, 4}, []float64{10, 20, 0}, Axis{0, 0.9999, 1.5, 2, 3.5, 4.0001, 5}
	for range 2 {
		p := Interpolate(from, to)
		if got := fmt.Sprint(p.Apply(values), p.Outside); got != "[NaN 10 15 20 5 0 NaN] 2" {
			t.Errorf("from %v: %s", from, got)
		}
		slices.Reverse(from)
		slices.Reverse(values)
	}
}

func TestParseAxis(t *testing.T) {
	if axis, ok := ParseAxis([]string{"9e2", "899.50"}); !ok || !slices.Equal(axis.Names(), []string{"900", "899.5"}) {
		t.Errorf("got %v, %v", axis, ok)
	}
	for _, names := range [][]string{nil, {"1"}, {"1", "a"}, {"1", "1"}, {"1", "3", "2"}, {"1", "inf"}} {
		if _, ok := ParseAxis(names); ok {
			t.Errorf("%v is taken for an axis", names)
		}
	}
}
