package data

// Samples returns a view of some consecutive samples of src.
func Samples(src Source, samples Span) Source { return stretch{src, samples} }

type stretch struct {
	src     Source
	samples Span
}

func (s stretch) Dims() (samples, features int) {
	_, features = s.src.Dims()
	return s.samples.Len(), features
}

func (s stretch) Read(block *Block, samples, features Span) error {
	return s.src.Read(block, Span{s.samples.Lo + samples.Lo, s.samples.Lo + samples.Hi}, features)
}

// Concat returns a view of the samples of a, then those of b. It keeps float32
// values only if both do.
func Concat(a, b Source) Source { return concatenation{[2]Source{a, b}, IsSingle(a) && IsSingle(b)} }

type concatenation struct {
	parts  [2]Source
	single bool
}

func (c concatenation) Dims() (samples, features int) {
	first, features := c.parts[0].Dims()
	second, _ := c.parts[1].Dims()
	return first + second, features
}

func (c concatenation) Read(block *Block, samples, features Span) error {
	block.Reset()
	for _, src := range c.parts {
		count, _ := src.Dims()
		if own := (Span{max(samples.Lo, 0), min(samples.Hi, count)}); own.Len() > 0 {
			var part Block
			if err := src.Read(&part, own, features); err != nil {
				return err
			}
			if !c.single {
				part.widen()
			}
			block.F32, block.F64 = append(block.F32, part.F32...), append(block.F64, part.F64...)
		}
		samples = Span{samples.Lo - count, samples.Hi - count}
	}
	return nil
}

// widen replaces float32 rows by float64 copies.
func (b *Block) widen() {
	for i, row := range b.F32 {
		wide := make([]float64, len(row))
		b.Row(wide, i)
		b.F64 = append(b.F64, wide)
	}
	b.F32 = nil
}

// Choose returns a view of the listed samples of src.
func Choose(src Source, samples []int) Source { return choice{src, samples} }

type choice struct {
	src     Source
	samples []int
}

func (c choice) Dims() (samples, features int) {
	_, features = c.src.Dims()
	return len(c.samples), features
}

func (c choice) Read(block *Block, samples, features Span) error {
	block.Reset()
	var one Block
	for _, i := range c.samples[samples.Lo:samples.Hi] {
		if err := c.src.Read(&one, Span{i, i + 1}, features); err != nil {
			return err
		}
		block.F32, block.F64 = append(block.F32, one.F32...), append(block.F64, one.F64...)
		block.owner = one.owner
		one.scratch = nil // the row may lie there
	}
	return nil
}

// Owned returns a view of src that keeps owner reachable, for values that lie
// outside the heap and last only as long as it does.
func Owned(src Source, owner any) Source { return owned{src, owner} }

type owned struct {
	Source
	owner any
}

func (o owned) Read(block *Block, samples, features Span) error {
	block.owner = o.owner
	return o.Source.Read(block, samples, features)
}
