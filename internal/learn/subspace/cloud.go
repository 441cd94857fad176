package subspace

import (
	"example.org/sigspace/data"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

// blockSamples is the number of samples that are worked on while they stay in the cache.
const blockSamples = 256

// cloud is samples in memory, in coordinates of about unit variance, for which
// float32 is ample.
type cloud struct {
	samples, width int
	values         []float32
}

func newCloud(samples, width int) *cloud {
	return &cloud{samples, width, memory.Floats[float32](samples * width)}
}

func (c *cloud) row(i int) []float32 { return c.values[i*c.width:][:c.width] }

// pick returns a copy of the listed samples.
func (c *cloud) pick(rows []int) *cloud {
	picked := newCloud(len(rows), c.width)
	for i, row := range rows {
		copy(picked.row(i), c.row(row))
	}
	return picked
}

// project returns the samples' products with the rows of directions, samples × directions.
func (c *cloud) project(directions *data.Matrix) *data.Matrix {
	products, factor := linalg.New(c.samples, directions.Rows), transposed32(directions)
	parallel.Each(blockCount(c.samples), func(_, b int) {
		own := blockAt(b, c.samples)
		c.multiply(products.Data[own.Lo*directions.Rows:], own, factor, directions.Rows)
	})
	return products
}

// within returns the cloud of the samples' products with the rows of directions.
func (c *cloud) within(directions *data.Matrix) *cloud {
	narrow := newCloud(c.samples, directions.Rows)
	narrowTo(narrow.values, c.project(directions).Data)
	return narrow
}

// multiply sets out to some samples times factor, which is width × cols.
func (c *cloud) multiply(out []float64, samples data.Span, factor []float32, cols int) {
	set := kernel.Best[float32]()
	clear(out[:samples.Len()*cols])
	for i := samples.Lo; i < samples.Hi && len(factor) > 0; i += set.Height {
		set.Strip(out[(i-samples.Lo)*cols:], cols, min(set.Height, samples.Hi-i), cols, c.width, 1,
			c.values[i*c.width:], c.width, 1, factor, set.Lanes, cols)
	}
}

func transposed32(m *data.Matrix) []float32 {
	values := make([]float32, m.Rows*m.Cols)
	for i := range m.Rows {
		for j, v := range m.Row(i) {
			values[j*m.Rows+i] = float32(v)
		}
	}
	return values
}

func narrowTo(dst []float32, values []float64) {
	dst = dst[:len(values)]
	for i, v := range values {
		dst[i] = float32(v)
	}
}

func blockCount(samples int) int { return (samples + blockSamples - 1) / blockSamples }

func blockAt(b, samples int) data.Span {
	return data.Span{Lo: b * blockSamples, Hi: min((b+1)*blockSamples, samples)}
}
