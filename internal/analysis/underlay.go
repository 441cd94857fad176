package analysis

import (
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/prep"
)

// Underlay returns what maps are shown with: the mean, but for images that
// preparation may have robbed of their anatomy, the mean of a few raw ones. Prepared is the space of the mean.
func Underlay(raw *data.Set, chain prep.Chain, prepared *data.Space, mean []float64) ([]float64, error) {
	if raw.Space.Blocks != nil {
		return underlayOfBlocks(raw, chain, prepared, mean)
	}
	if chain.Empty() || geometry.Of(raw.Space).InRow() {
		return mean, nil
	}
	var block data.Block
	samples, src := data.SpreadOut(len(raw.IDs), 8), raw.Source
	if space := raw.Space; space.Reference != nil && len(mean) < space.Features {
		src = data.Columns(src, slices.DeleteFunc(data.Indices(space.Features), func(j int) bool { return space.Reference.Added(space.Voxels[j]) }))
	}
	if err := data.Choose(src, samples).Read(&block, data.Span{Hi: len(samples)}, data.Span{Hi: len(mean)}); err != nil {
		return nil, err
	}
	rows := linalg.New(len(samples), len(mean))
	for i := range samples {
		block.Row(rows.Row(i), i)
	}
	return rows.ColMeans(), nil
}

// underlayOfBlocks is Underlay for a set of blocks, given the space of the mean.
func underlayOfBlocks(raw *data.Set, chain prep.Chain, prepared *data.Space, mean []float64) (underlay []float64, err error) {
	spans := prepared.Spans()
	for b, block := range raw.Split() {
		own, err := Underlay(block, chain.Block(raw.Space.Blocks[b].Name), prepared.Blocks[b].Space, mean[spans[b].Lo:spans[b].Hi])
		if err != nil {
			return nil, err
		}
		underlay = append(underlay, own...)
	}
	return underlay, nil
}
