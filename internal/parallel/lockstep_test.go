package parallel

import (
	"fmt"
	"slices"
	"testing"
)

func TestLockstep(t *testing.T) {
	var steps [3]int
	var seen [][3]int
	err := Lockstep(len(steps), func(i int, pause func()) error {
		for range i + 1 {
			steps[i]++
			pause()
		}
		if i > 0 {
			return fmt.Errorf("job %d", i)
		}
		return nil
	}, func() { seen = append(seen, steps) })
	if !slices.Equal(seen, [][3]int{{1, 1, 1}, {1, 2, 2}, {1, 2, 3}}) || fmt.Sprint(err) != "job 1" {
		t.Errorf("saw %v, and the error %v", seen, err)
	}
}
