package prep

import (
	"example.org/sigspace/data"
)

// scaled is a view of (src − mean)·factor, so that no fold needs a copy of the samples.
type scaled struct {
	data.Source
	mean, factor []float64
}

// Read implements data.Source.
func (s scaled) Read(block *data.Block, samples, features data.Span) error {
	clear(block.F64[:cap(block.F64)]) // since a source may reuse the rows, and the last read's lie in the scratch memory
	if err := s.Source.Read(block, samples, features); err != nil {
		return err
	}
	// If the source is such a view too, each row is rewritten where it lies.
	width := features.Len()
	room, mean, factor := block.Scratch(samples.Len()*width), s.mean[features.Lo:features.Hi], s.factor[features.Lo:features.Hi]
	for i, row := range block.F64 {
		block.F64[i] = scaleRow(room[i*width:][:width], row, mean, factor)
	}
	for i, row := range block.F32 {
		block.F64 = append(block.F64, scaleRow(room[i*width:][:width], row, mean, factor))
	}
	block.F32 = block.F32[:0]
	return nil
}

func scaleRow[T data.Float](out []float64, row []T, mean, factor []float64) []float64 {
	out, mean, factor = out[:len(row)], mean[:len(row)], factor[:len(row)]
	for j, v := range row {
		x := float64(v)
		out[j] = (x-mean[j])*factor[j] + 0*x // the last term turns an infinity into NaN
	}
	return out
}
