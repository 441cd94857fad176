package gram

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

const (
	batchSamples = 256 // new samples for each pass over the other factor
	crossParts   = 8   // sums over features that can proceed side by side
	crossOthers  = 48  // rows of the other factor centred at a time: whole tiles
)

// Products holds the inner products of new samples, less a mean, with the rows
// of another factor. A sample gets the same bits alone as among others.
type Products struct {
	Values *data.Matrix // samples × rows of the other factor
	Norms  []float64    // |x − mean|²
	// Missing counts each sample's non-finite values in features whose mean is
	// finite. They take the mean.
	Missing []int
}

// Cross returns (fresh − mean)(train − mean)ᵀ, in float64. Features whose mean is
// NaN are left out, and a gap counts as the mean.
func Cross(ctx context.Context, fresh, train data.Source, mean []float64) (*Products, error) {
	products, err := crossing{fresh, train, mean, mean}.run(ctx)
	if errors.Is(err, errOverflow) { // as in BackBlocks
		return crossing{fresh, data.Filled(train, mean), mean, mean}.run(ctx)
	}
	return products, err
}

// Apply returns (fresh − mean)·weightsᵀ for weights of linear scores × features, in
// float64. Features whose mean is NaN are left out.
func Apply(ctx context.Context, fresh data.Source, mean []float64, weights data.Source) (*Products, error) {
	zeroOrNaN := floats.ScaleTo(make([]float64, len(mean)), 0, mean)
	return crossing{fresh, weights, mean, zeroOrNaN}.run(ctx)
}

func newProducts(samples, others int) *Products {
	return &Products{Values: linalg.New(samples, others), Norms: make([]float64, samples), Missing: make([]int, samples)}
}

// add adds the leading samples of part to the given ones of p.
func (p *Products) add(samples data.Span, part *Products) {
	for i := range samples.Len() {
		floats.Add(p.Values.Row(samples.Lo+i), part.Values.Row(i))
		p.Norms[samples.Lo+i] += part.Norms[i]
		p.Missing[samples.Lo+i] += part.Missing[i]
	}
}

func (p *Products) reset() {
	clear(p.Values.Data)
	clear(p.Norms)
	clear(p.Missing)
}

// crossing is the product of two sources, each less its own mean.
type crossing struct {
	fresh, other    data.Source
	mean, otherMean []float64
}

// run cuts the features in a way that the number of new samples does not affect.
func (c crossing) run(ctx context.Context) (*Products, error) {
	for _, src := range []data.Source{c.fresh, c.other} {
		if rows, features := src.Dims(); rows > 0 && features != len(c.mean) {
			return nil, fmt.Errorf("the data have %d features, but the fit has %d; give the features that were fitted", features, len(c.mean))
		}
	}
	samples, _ := c.fresh.Dims()
	others, _ := c.other.Dims()
	blocks := pieces(len(c.mean), rectangleFeatures)
	parts := make([]*Products, min(crossParts, blocks))
	for i := range parts {
		parts[i] = newProducts(min(samples, batchSamples), others)
	}
	all, readers := newProducts(samples, others), make([][2]centredReader, parallel.Workers(len(parts)))
	for n := range pieces(samples, batchSamples) {
		batch := piece(n, samples, batchSamples)
		err := parallel.Limit(ctx, len(readers), len(parts), func(worker, i int) error {
			parts[i].reset()
			return c.addBlocks(ctx, parts[i], batch, data.Share(i, blocks, len(parts)), &readers[worker])
		})
		if err != nil {
			return nil, err
		}
		for _, part := range parts {
			all.add(batch, part)
		}
	}
	if checkOverflow(all.Values) != nil || checkOverflow(linalg.Wrap(1, samples, all.Norms)) != nil {
		return nil, errOverflow
	}
	return all, nil
}

func (c crossing) addBlocks(ctx context.Context, sum *Products, batch, blocks data.Span, readers *[2]centredReader) error {
	others := sum.Values.Cols
	for b := blocks.Lo; b < blocks.Hi; b++ {
		features := piece(b, len(c.mean), rectangleFeatures)
		x, err := readers[0].read(c.fresh, batch, features, c.mean)
		if err != nil {
			return err
		}
		sum.measure(x, &readers[0].block)
		for i := range pieces(others, crossOthers) {
			rows := piece(i, others, crossOthers)
			y, err := readers[1].read(c.other, rows, features, c.otherMean)
			if err != nil {
				return err
			}
			linalg.AddProduct(sum.Values.View(0, x.Rows, rows.Lo, rows.Hi), 1, x, linalg.AsIs, y, linalg.Transpose)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// measure adds the squares of x, which is raw less the mean, to the norms.
// It counts and zeroes the missing values, which show as a norm that is not finite.
func (p *Products) measure(x *data.Matrix, raw *data.Block) {
	var values []float64
	for i := range x.Rows {
		row := x.Row(i)
		norm := floats.Dot(row, row)
		if !data.Finite(norm) {
			if values == nil {
				values = make([]float64, x.Cols)
			}
			raw.Row(values, i)
			for j, v := range row {
				if v != 0 && !data.Finite(values[j]) {
					row[j] = 0
					p.Missing[i]++
				}
			}
			norm = floats.Dot(row, row)
		}
		p.Norms[i] += norm
	}
}
