package geometry

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
)

// Peak is a voxel at which a map is larger in size than anywhere near.
type Peak struct {
	Feature  int
	Position [3]float64 // in the world, in millimetres
	Value    float64
}

const (
	peaksApart       = 8.0 // millimetres
	mostVoxelsApart  = 8   // so that a small brain has several peaks too
	weakestPeakShare = 0.3 // of the strongest
)

// Peaks finds at most so many peaks of a map, the strongest first, in each block of brain images.
// Other features have none. Peaks may have either sign, so 0 must stand for no finding; NaN is passed over.
// Where adjacent voxels tie, the peak is the middle one.
func Peaks(space *data.Space, values []float64, most int) (peaks []Peak) {
	for _, span := range space.Spans() {
		if block, _ := space.Locate(span.Lo); block.Space.Kind == data.Image {
			for _, peak := range newPeakSearch(block.Space, values[span.Lo:span.Hi]).run(most) {
				peak.Feature += span.Lo
				peaks = append(peaks, peak)
			}
		}
	}
	return peaks
}

// peakSearch visits the voxels by falling size, so one that has a visited voxel near it is no peak.
type peakSearch struct {
	*data.Space
	values         []float64
	adjacent, near [][3]int // steps to other voxels
	visit          []int32  // the turn, from 1, in which each feature was reached
}

func newPeakSearch(space *data.Space, values []float64) *peakSearch {
	s := &peakSearch{Space: space, values: values, visit: make([]int32, len(values))}
	grid := space.Grid
	_, millimetres := nifti.Unit(grid)
	apart := min(peaksApart/millimetres, mostVoxelsApart*min(grid.Spacing(0), grid.Spacing(1), grid.Spacing(2)))
	const side = 2*mostVoxelsApart + 1
	cube := data.Grid{Shape: [3]int{side, side, side}}
	for i := range cube.Size() {
		step, squared, steps := cube.Place(i), 0.0, 0
		for axis := range step {
			step[axis] -= mostVoxelsApart
			length := float64(step[axis]) * grid.Spacing(axis)
			squared, steps = squared+length*length, max(steps, step[axis], -step[axis])
		}
		if steps == 1 {
			s.adjacent = append(s.adjacent, step)
		} else if squared < apart*apart {
			s.near = append(s.near, step)
		}
	}
	return s
}

func (s *peakSearch) run(most int) (peaks []Peak) {
	largest := 0.0
	for _, v := range s.values {
		if data.Finite(v) {
			largest = max(largest, math.Abs(v))
		}
	}
	var strong []int
	for j, v := range s.values {
		if size := math.Abs(v); size > weakestPeakShare*largest && size <= largest {
			strong = append(strong, j)
		}
	}
	slices.SortFunc(strong, func(i, j int) int { return cmp.Or(cmp.Compare(math.Abs(s.values[j]), math.Abs(s.values[i])), i-j) })
	for i, j := range strong {
		if len(peaks) >= most {
			break
		}
		if s.visit[j] == 0 {
			if top, ok := s.top(j, int32(i+1)); ok {
				peaks = append(peaks, Peak{top, Position(s.Space, top), s.values[top]})
			}
		}
	}
	return peaks
}

// top visits the adjacent voxels that tie with one, and returns their middle one if it is a peak.
func (s *peakSearch) top(start int, turn int32) (feature int, isPeak bool) {
	earlier := func(j int) bool { return s.visit[j] != 0 && s.visit[j] != turn }
	s.visit[start] = turn
	tied := []int{start}
	for i := 0; i < len(tied); i++ {
		for j := range s.around(tied[i], s.adjacent) {
			if earlier(j) {
				return 0, false
			}
			if s.visit[j] == 0 && s.values[j] == s.values[start] {
				s.visit[j], tied = turn, append(tied, j)
			}
		}
	}
	var centre [3]float64
	for _, j := range tied {
		at := Position(s.Space, j)
		floats.AddScaled(centre[:], 1/float64(len(tied)), at[:])
	}
	offCentre := func(j int) float64 {
		at := Position(s.Space, j)
		return floats.Distance(at[:], centre[:], 2)
	}
	feature = slices.MinFunc(tied, func(i, j int) int { return cmp.Compare(offCentre(i), offCentre(j)) })
	for j := range s.around(feature, s.near) {
		if earlier(j) {
			return 0, false
		}
	}
	return feature, true
}

// around yields the features that some steps lead to from one.
func (s *peakSearch) around(feature int, steps [][3]int) iter.Seq[int] {
	return func(yield func(int) bool) {
		at := s.Grid.Place(int(s.Voxels[feature]))
		for _, step := range steps {
			voxel, inside := beside(s.Grid, at, step)
			if !inside {
				continue
			}
			if j, found := slices.BinarySearch(s.Voxels, int32(voxel)); found && !yield(j) {
				return
			}
		}
	}
}

// Position returns where a feature of a brain image lies in the world, in millimetres.
func Position(s *data.Space, feature int) (world [3]float64) {
	_, millimetres := nifti.Unit(s.Grid)
	at := s.Grid.Place(int(s.Voxels[feature]))
	for w, row := range s.Grid.Affine {
		world[w] = millimetres * (row[0]*float64(at[0]) + row[1]*float64(at[1]) + row[2]*float64(at[2]) + row[3])
	}
	return world
}
