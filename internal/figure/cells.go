package figure

import (
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/parallel"
)

// cells are the values that a drawing has room for. Each shows one feature, or the strongest of several.
type cells struct {
	count    int
	features []int32 // of each cell, if none has several
	of       []int32 // or else the cell of each feature
}

func cellsOf(features []int32) cells { return cells{count: len(features), features: features} }

// Cells is the most values that a drawing holds of each map of a space.
func Cells(space *data.Space) (count int) {
	switch space.Kind {
	case data.Blocks:
		for _, block := range space.Blocks {
			count += Cells(block.Space)
		}
		return count
	case data.Edges:
		return min(space.Features, mostCells*mostCells/2)
	case data.Picture:
		return min(space.Features, mostPixels*mostPixels*space.Grid.Shape[2])
	}
	return space.Features
}

// shown returns the feature that each cell shows, or −1.
func (c cells) shown(strengths func() []float64) []int32 {
	if c.of == nil {
		return c.features
	}
	features, strength := slices.Repeat([]int32{-1}, c.count), strengths()
	for j, cell := range c.of {
		if features[cell] < 0 || strength[j] > strength[features[cell]] {
			features[cell] = int32(j)
		}
	}
	return features
}

// holding returns a feature's cell, or −1 if it is out of sight.
func (c cells) holding(feature int) int {
	if c.of != nil {
		return int(c.of[feature])
	}
	return slices.Index(c.features, int32(feature))
}

// stepFor returns the power of ten to which values of up to some size are rounded. It is coarser on a page that holds many.
func stepFor(size float64, values int) float64 {
	steps := 1000.0 // at least, from 0 to the size
	switch {
	case values > 1_000_000:
		steps = 20
	case values > 250_000:
		steps = 500
	}
	return math.Pow10(int(math.Floor(math.Log10(max(size, 1e-290) / steps))))
}

// halfSteps numbers a value by the half of a step in which its size lies: upwards from 2, or if it is negative, downwards from −1.
// That is enough to round it to a step, and to compare it exactly with any multiple of one. No value is 0, and exactly 0 is 1.
func halfSteps(value, step float64) int32 {
	const onTheEdge = 1e-7 // a value such as 0.6 is a little less in binary
	switch {
	case !data.Finite(value):
		return 0
	case value == 0:
		return 1
	}
	halves := int32(min(2*math.Abs(value)/step+onTheEdge, 1<<29))
	if value < 0 {
		return -1 - halves
	}
	return 2 + halves
}

// distinctPValues lists, in rising order, those of some maps. Permutations give few, so a page holds them unrounded.
func distinctPValues(maps []Map) []float32 {
	distinct := []float32{1}
	for _, m := range maps {
		for _, p := range m.pValues() {
			if p < 1 {
				distinct = append(distinct, float32(p))
			}
		}
	}
	slices.Sort(distinct)
	return slices.Compact(distinct)
}

// packedField is a number for each cell. A step of 0 stands for p-values.
type packedField struct {
	Step   float64  `json:"step"`
	Cells  [][]byte `json:"cells"`
	Counts [][]byte `json:"counts,omitempty"`
}

// fieldPacker packs each field once, however many views show it.
type fieldPacker struct {
	pValues []float32
	fields  []field
}

type field struct {
	values   []float64
	features []int32
	step     float64
}

// add returns the index of the field of some features' values.
func (p *fieldPacker) add(values []float64, features []int32, step float64) int {
	i := slices.IndexFunc(p.fields, func(f field) bool {
		return f.step == step && (&f.values[0] == &values[0] || slices.Equal(f.values, values)) && slices.Equal(f.features, features)
	})
	if i < 0 {
		i, p.fields = len(p.fields), append(p.fields, field{values, features, step})
	}
	return i
}

func (p *fieldPacker) pack() []packedField {
	rank := func(value float64) int {
		i, _ := slices.BinarySearch(p.pValues, float32(value))
		return min(i, len(p.pValues)-1)
	}
	packed := make([]packedField, len(p.fields))
	parallel.Each(len(p.fields), func(_, i int) {
		f := p.fields[i]
		codes := make([]int32, len(f.features))
		for cell, j := range f.features {
			switch {
			case j < 0 || !data.Finite(f.values[j]):
			case f.step > 0:
				codes[cell] = halfSteps(f.values[j], f.step)
			default:
				codes[cell] = int32(1 + rank(f.values[j]))
			}
		}
		if packed[i] = (packedField{Step: f.step, Cells: packCodes(codes)}); f.step > 0 {
			return
		}
		counts := make([]int32, len(p.pValues))
		for _, value := range f.values {
			if data.Finite(value) {
				counts[rank(value)]++
			}
		}
		packed[i].Counts = packCodes(counts)
	})
	return packed
}

// packRegions numbers the regions from 1, and returns their names and the number of each of some features.
func packRegions(regions []string, features []int32) (names []string, numbers [][]byte) {
	if regions == nil || features == nil {
		return nil, nil
	}
	known, of := map[string]int32{"": 0}, make([]int32, len(features))
	for cell, j := range features {
		if _, ok := known[regions[j]]; !ok {
			names = append(names, regions[j])
			known[regions[j]] = int32(len(names))
		}
		of[cell] = known[regions[j]]
	}
	return names, packCodes(of)
}

// packCodes returns what unpackCodes reads. Neighbours in a map are alike, so it holds how each number differs from
// the last, with the sign in the lowest bit. It compresses the lowest bytes of those, then the next, for as many as any has.
func packCodes(numbers []int32) (planes [][]byte) {
	changes, plane := make([]uint32, len(numbers)), make([]byte, len(numbers))
	used, last := uint32(1), int32(0)
	for i, number := range numbers {
		change := number - last
		changes[i], last = uint32(change<<1^change>>31), number
		used |= changes[i]
	}
	for shift := 0; used>>shift > 0; shift += 8 {
		for i, change := range changes {
			plane[i] = byte(change >> shift)
		}
		planes = append(planes, gzipped(plane))
	}
	return planes
}
