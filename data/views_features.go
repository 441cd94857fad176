package data

import "slices"

// Columns returns a view of the listed features of src, which ascend.
func Columns(src Source, features []int) Source { return columns{src, features} }

type columns struct {
	src      Source
	features []int
}

func (c columns) Dims() (samples, features int) {
	samples, _ = c.src.Dims()
	return samples, len(c.features)
}

func (c columns) Read(block *Block, samples, features Span) error {
	const widest, farthest = 1 << 10, 32 // one read, and the features within it, since the source may compute all that lies between
	raw, rows := block.beneath(0), block.computed(samples.Len(), features.Len())
	for done := 0; done < features.Len(); {
		near := c.features[features.Lo+done : features.Hi]
		count := 1
		for count < len(near) && near[count] < near[0]+widest && near[count] <= near[count-1]+farthest {
			count++
		}
		near = near[:count]
		if err := c.src.Read(raw, samples, Span{near[0], near[len(near)-1] + 1}); err != nil {
			return err
		}
		pickColumns(rows, done, raw.F32, near)
		pickColumns(rows, done, raw.F64, near)
		done += len(near)
	}
	return nil
}

// pickColumns copies features of rows, which start at the first of them, to out from column at on.
func pickColumns[T Float](out [][]float64, at int, rows [][]T, features []int) {
	for i, row := range rows {
		picked := out[i][at:]
		for k, j := range features {
			picked[k] = float64(row[j-features[0]])
		}
	}
}

// Beside returns a view, in float64, of the features of one source after another. They have the same samples.
func Beside(sources ...Source) Source {
	b := beside{sources: sources}
	for _, src := range sources {
		_, features := src.Dims()
		b.spans, b.features = append(b.spans, Span{b.features, b.features + features}), b.features+features
	}
	return b
}

type beside struct {
	sources  []Source
	spans    []Span
	features int
}

func (b beside) Dims() (samples, features int) {
	samples, _ = b.sources[0].Dims()
	return samples, b.features
}

func (b beside) Read(block *Block, samples, features Span) error {
	rows := block.computed(samples.Len(), features.Len())
	for k, span := range b.spans {
		raw, lo, hi := block.beneath(k), max(span.Lo, features.Lo), min(span.Hi, features.Hi)
		if lo >= hi {
			continue
		}
		if err := b.sources[k].Read(raw, samples, Span{lo - span.Lo, hi - span.Lo}); err != nil {
			return err
		}
		for i, row := range rows {
			raw.Row(row[lo-features.Lo:], i)
		}
	}
	return nil
}

// Part returns a view of some consecutive features of src.
func Part(src Source, features Span) Source {
	if b, ok := src.(beside); ok && slices.Contains(b.spans, features) {
		return b.sources[slices.Index(b.spans, features)]
	}
	return part{src, features}
}

type part struct {
	src      Source
	features Span
}

func (p part) Dims() (samples, features int) {
	samples, _ = p.src.Dims()
	return samples, p.features.Len()
}

func (p part) Read(block *Block, samples, features Span) error {
	return p.src.Read(block, samples, Span{p.features.Lo + features.Lo, p.features.Lo + features.Hi})
}
