package kernel

import "testing"

func TestScalePanel(t *testing.T) {
	checkScalePanel(t, singles)
	checkScalePanel(t, doubles)
}

func checkScalePanel[T Float](t *testing.T, sets []*Set[T]) {
	for _, set := range sets {
		factors := []T{3, 0, -0.5, 7, 1} // the last column is left alone
		panel := make([]T, len(factors)*set.Lanes)
		for i := range panel {
			panel[i] = T(i + 1)
		}
		set.ScalePanel(panel, nil)
		set.ScalePanel(panel, factors[:4])
		for i, got := range panel {
			if want := T(i+1) * factors[i/set.Lanes]; got != want {
				t.Errorf("%s: value %d is %g, want %g", set.Name, i, got, want)
			}
		}
	}
}
