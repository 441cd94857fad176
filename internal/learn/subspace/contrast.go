package subspace

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

// contraster finds the contrast of any labelling of one cloud. It first draws far
// samples in towards the mean. That keeps the symmetry on which the method rests,
// and stops a few samples of a heavy tail from deciding every second moment.
type contraster struct {
	*cloud
	centre, pull []float32    // a sample counts as pull·(x − centre)
	total        *data.Matrix // the scatter of all samples
	transform    *data.Matrix // whitens what was drawn in
}

func newContraster(ctx context.Context, c *cloud) (*contraster, error) {
	k := &contraster{cloud: c, centre: make([]float32, c.width), pull: make([]float32, c.samples)}
	k.drawIn()
	var err error
	if k.total, err = k.scatter(ctx, data.Indices(c.samples)); err != nil {
		return nil, err
	}
	k.transform, err = whitening(k.total.Row(c.width)[:c.width], k.total.View(0, c.width, 0, c.width), c.samples)
	return k, err
}

// drawIn limits the distance from the mean. In many dimensions nearly all samples end
// on one sphere, or else a bounded class of heavy-tailed samples would be narrower in
// every direction. In few the distance itself tells the classes apart, and most keep it.
func (k *contraster) drawIn() {
	sum, squares := make([]float64, k.width), make([]float64, k.samples)
	set, row := kernel.Best[float32](), make([]float64, k.width)
	for i := range k.samples {
		set.AddOffsets(sum, k.row(i), k.row(i), row)
	}
	floats.Scale(1/float64(k.samples), sum)
	narrowTo(k.centre, sum)
	for i := range squares {
		kernel.Centre(kernel.Best[float64](), row, k.row(i), k.row(min(i+2, k.samples-1)), sum)
		kernel.DotRows(squares[i:i+1], row, 0, row)
	}
	sorted := data.Pick(squares, data.SpreadOut(k.samples, 1001))
	slices.Sort(sorted)
	limit := sorted[len(sorted)/max(2, k.width)] * (1 + 8/float64(k.width*k.width))
	for i, square := range squares {
		k.pull[i] = 1
		if square > limit && limit > 0 {
			k.pull[i] = float32(math.Sqrt(limit / square))
		}
	}
}

// scatter returns Σ uuᵀ over the listed samples, where u is a sample drawn in
// and followed by a 1, so that the last row holds the sum.
func (k *contraster) scatter(ctx context.Context, rows []int) (*data.Matrix, error) {
	const partValues, mostParts = 1 << 17, 4
	set, order := kernel.Best[float32](), k.width+1
	stride := (order + set.Lanes - 1) / set.Lanes * set.Lanes
	parts := make([]*data.Matrix, min(mostParts, 1+len(rows)*order/partValues))
	err := parallel.For(ctx, len(parts), func(_, p int) error {
		own := rows[p*len(rows)/len(parts) : (p+1)*len(rows)/len(parts)]
		parts[p] = linalg.New(order, order)
		block := kernel.Aligned[float32](min(len(own), blockSamples) * stride)
		for chunk := range slices.Chunk(own, blockSamples) {
			k.gather(block, stride, chunk)
			for i := 0; i < order; i += set.Height {
				height := min(set.Height, order-i)
				set.Strip(parts[p].Data[i*order:], order, height, i+height, len(chunk), 1, block[i:], 1, stride, block, set.Lanes, stride)
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	for _, other := range parts[1:] {
		floats.Add(parts[0].Data, other.Data)
	}
	parts[0].MirrorLower()
	return parts[0], nil
}

func (k *contraster) gather(block []float32, stride int, rows []int) {
	for i, row := range rows {
		copy(block[i*stride:], k.row(row))
	}
	for i, row := range rows {
		out, pull := block[i*stride:][:len(k.centre)], k.pull[row]
		for j, centre := range k.centre {
			out[j] = pull * (out[j] - centre)
		}
		block[i*stride+k.width] = 1
	}
}

// of returns the contrast of the marked samples, at the cost of the smaller class.
func (k *contraster) of(ctx context.Context, marked []bool) (contrast, error) {
	smaller := 2*data.Count(marked) <= len(marked)
	rows := make([]int, 0, len(marked)/2)
	for i, mark := range marked {
		if mark == smaller {
			rows = append(rows, i)
		}
	}
	excess, err := k.scatter(ctx, rows)
	if err != nil {
		return contrast{}, err
	}
	share := float64(len(rows)) / float64(k.samples)
	scale := 1 / math.Sqrt(float64(len(rows))*(1-share))
	if !smaller {
		scale = -scale
	}
	floats.AddScaled(excess.Data, -share, k.total.Data)
	floats.Scale(scale, excess.Data)
	white := linalg.MulT(excess.View(0, k.width+1, 0, k.width), k.transform)
	return contrast{mean: white.Row(k.width), second: linalg.Mul(k.transform, white.RowRange(0, k.width))}, nil
}
