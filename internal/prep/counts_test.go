package prep

import (
	"math"
	"math/rand/v2"
	"testing"

	"example.org/sigspace/data"
)

func TestSurveyCounts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	reads := func(j int) float64 { return math.Floor(math.Exp(float64(j%8) + random.NormFloat64()/4)) }
	for name, c := range map[string]struct {
		value        func(i, j int) float64
		raw, unequal bool
	}{
		"counts":         {func(_, j int) float64 { return reads(j) }, true, false},
		"unequal totals": {func(i, j int) float64 { return reads(j) * float64(1+i) }, true, true},
		"one fraction":   {func(i, j int) float64 { return reads(j) + float64(i/9*(j/2999))/2 }, false, false},
		"negative":       {func(_, j int) float64 { return reads(j) - 1 }, false, false},
		"rare variants":  {func(_, _ int) float64 { return float64(random.IntN(21) / 10 * random.IntN(50) / 49) }, false, false},
		"ratings":        {func(_, j int) float64 { return min(100, math.Floor(reads(j)/10)) }, false, false},
		"pixels":         {func(_, _ int) float64 { return float64(random.IntN(20) / 19 * 255) }, false, false},
		"not skewed":     {func(_, _ int) float64 { return float64(random.IntN(4000)) }, false, false},
	} {
		x := each(newRows(10, 3000), c.value)
		x[3][1500] = nan
		set := setOf(x)
		if got := must(SurveyCounts(t.Context(), set)); got.Raw != c.raw || got.unequal() != c.unequal {
			t.Errorf("%s: %+v", name, got)
		}
		if set.Space.Kind = data.Image; must(SurveyCounts(t.Context(), set)).Raw {
			t.Errorf("%s: images were taken for counts", name)
		}
	}
}
