package librarytest

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"example.org/sigspace"
)

func TestUnequalCountsGetANote(t *testing.T) {
	s := simulate(1, 24, 100, 0)
	for i, row := range s.x {
		for j, v := range row {
			row[j] = math.Floor(float64(1+i) * math.Exp(float64(j%5)+v/4))
		}
	}
	for steps, want := range map[string]bool{"": true, "log1p,scale": true, "logcpm": false, "quantile": false} {
		notes := s.fit(t, quickly(sigspace.Study{Target: "y", Prep: steps})).Summary.Notes
		if strings.Contains(fmt.Sprint(notes), "--prep logcpm") != want {
			t.Errorf("%q: notes %q", steps, notes)
		}
	}
}
