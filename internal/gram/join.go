package gram

import (
	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
)

// Join adds the features that follow g's, of the same samples. Both matrices are
// from [Complete], but the zero Gram may start a sum, and then takes over next's.
func (g *Gram) Join(next *Gram) error {
	if g.G == nil {
		*g = *next
		return nil
	}
	for i := range g.G.Rows {
		floats.Add(g.G.Row(i), next.G.Row(i))
	}
	g.Mean = append(g.Mean, next.Mean...)
	return g.checkSize()
}

// checkSize goes by the trace, which bounds every element; later steps sum whole rows.
func (g *Gram) checkSize() error {
	if !data.Finite(4 * float64(g.G.Rows) * g.G.Trace()) {
		return errOverflow
	}
	return nil
}
