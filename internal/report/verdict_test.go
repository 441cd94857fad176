package report

import (
	"testing"

	"example.org/sigspace/data"
)

func TestAScoreBeatsChanceOnlyByItsIntervalAndAnyTest(t *testing.T) {
	above, across := &data.Interval{0.2, 0.8}, &data.Interval{-0.1, 0.8}
	for i, c := range []struct {
		r2       float64
		interval *data.Interval
		p        *float64
		want     standing
	}{
		{0.5, above, new(0.01), betterThanChance},
		{0.5, above, nil, betterThanChance},
		{0.5, across, new(0.01), uncertain},
		{0.5, nil, nil, untested},
		{0.5, across, nil, perhapsChance},
		{0.5, above, new(0.2), perhapsChance},
		{-0.1, across, new(0.01), atChance},
	} {
		scored := data.Scored{
			CV: data.Scores{R2: &c.r2, RMSE: new(1.0)}, Chance: data.Scores{R2: new(0.0), RMSE: new(2.0)},
			CVInterval: data.ScoreIntervals{R2: c.interval}, PermutationP: c.p,
		}
		if got := standingOf(&scored); got != c.want {
			t.Errorf("case %d: %q, want %q", i, findings[got], findings[c.want])
		}
	}
}
