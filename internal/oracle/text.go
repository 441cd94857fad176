package oracle

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strconv"
)

var looseNumber = regexp.MustCompile(`[\[,: ]-?\d+(\.\d+)?(e[-+]?\d+)?`)

// SameText reports how two texts differ, unless that is only in the rounding of their numbers.
func SameText(got, want []byte) error {
	if a, b := looseNumber.ReplaceAll(got, nil), looseNumber.ReplaceAll(want, nil); !bytes.Equal(a, b) {
		return fmt.Errorf("but for numbers, got\n%s\nwant\n%s", a, b)
	}
	wanted := looseNumber.FindAll(want, -1)
	for i, text := range looseNumber.FindAll(got, -1) {
		a, b := Must(strconv.ParseFloat(string(text[1:]), 64)), Must(strconv.ParseFloat(string(wanted[i][1:]), 64))
		if math.Abs(a-b) > 1e-6*max(1, math.Abs(b)) {
			return fmt.Errorf("number %d is %g, want %g", i+1, a, b)
		}
	}
	return nil
}
