package gram

import (
	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/parallel"
)

// centring moves the origin of products to the mean m of some samples, since
// (x − m)·(y − m) = x·y + m·m − (x·m + y·m).
type centring struct {
	withMean []float64 // x·m for each sample
	meanNorm float64
}

func centringOn(g *data.Matrix, samples []int) centring {
	c, count := centring{withMean: make([]float64, g.Cols)}, float64(len(samples))
	for _, i := range samples {
		floats.Add(c.withMean, g.Row(i))
	}
	for j := range c.withMean {
		c.withMean[j] /= count
	}
	c.meanNorm = floats.Sum(data.Pick(c.withMean, samples)) / count
	return c
}

// pick sets to, which may be from, to some rows and columns of from about the mean, and returns it.
// Own has each row's product with the mean. What was exactly symmetric stays so.
func (c centring) pick(to, from *data.Matrix, rows, cols []int, own []float64) *data.Matrix {
	const together = 1 << 16 // values that repay a task
	others, height := data.Pick(c.withMean, cols), pieces(together, max(1, len(cols)))
	parallel.Each(pieces(len(rows), height), func(_, task int) {
		some := piece(task, len(rows), height)
		for i := some.Lo; i < some.Hi; i++ {
			centred, row, mine := to.Row(i)[:len(cols)], from.Row(rows[i]), own[rows[i]]
			for j, other := range others[:len(cols)] {
				centred[j] = row[cols[j]] + (c.meanNorm - (mine + other))
			}
		}
	})
	return to
}

// norms centres squared lengths in place, given the samples' products with the mean, and returns them.
func (c centring) norms(norms, own []float64) []float64 {
	for i := range norms {
		norms[i] += c.meanNorm - 2*own[i]
	}
	return norms
}

// recentre removes what rounding left of the mean.
func recentre(g *data.Matrix) { recentreOn(g, data.Indices(g.Rows)) }

// recentreOn centres g, in place, on the mean of some samples.
func recentreOn(g *data.Matrix, samples []int) centring {
	c, all := centringOn(g, samples), data.Indices(g.Rows)
	c.pick(g, g, all, all, c.withMean)
	return c
}
