package kernel

// ScalePanel multiplies column k of a packed panel by factors[k].
func (s *Set[T]) ScalePanel(panel, factors []T) {
	panel = panel[:len(factors)*s.Lanes] // the assembly checks no bounds
	if s.scalePanel != nil && len(factors) > 0 {
		s.scalePanel(panel, factors)
		return
	}
	for k, factor := range factors {
		column := panel[k*s.Lanes:][:s.Lanes]
		for i := range column {
			column[i] *= factor
		}
	}
}
