package geometry

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
)

// MostNeighbours is the most features that a sphere or a window may hold.
const MostNeighbours = 10_000

// FeatureSets are sets of features, none of them empty, in an order that keeps overlapping ones together.
type FeatureSets struct {
	// Keys ascend. The more leading bits two sets share, the more features they tend to.
	Keys []uint64
	// Append adds those of a set to a list. Several goroutines may call it at a time.
	Append func(list []int, set int) []int
}

// Len is the number of sets.
func (s FeatureSets) Len() int { return len(s.Keys) }

// InOrder returns keys for so many sets.
func InOrder(count int) []uint64 {
	keys := make([]uint64, count)
	for i := range keys {
		keys[i] = uint64(i)
	}
	return keys
}

// Neighbourhoods are the features within a radius of each of some centres.
type Neighbourhoods struct {
	FeatureSets
	Centres     []int
	Shape, Unit string // such as "sphere", and "mm" for its radius
}

// Within returns the neighbourhood of each usable feature, among the usable ones.
func Within(space *data.Space, radius float64, usable []bool) (n Neighbourhoods, err error) {
	switch {
	case space.Kind == data.Image:
		_, millimetres := nifti.Unit(space.Grid)
		n, err = spheres(space, space.Grid, radius/millimetres, usable)
		n.Shape, n.Unit = "sphere", "mm"
	case space.Kind == data.Picture: // a disc holds every channel of its pixels
		n, err = spheres(space, data.NewGrid(space.Grid.Shape, [3][4]float64{{1}, {0, 1}, {0, 0, 1e-4}}), radius, usable)
		n.Shape, n.Unit = "disc", "pixels"
	case space.Blocks != nil:
		err = errors.New("a searchlight moves within one kind of features; give one block's files as the data, without --block")
	case Of(space).InRow():
		n, err = windows(space, radius, usable)
	default:
		err = fmt.Errorf("the features of %s have no distances for a searchlight; use regions with an atlas", Of(space).Name())
	}
	if errors.Is(err, errTooMany) {
		err = fmt.Errorf("--radius %g: %w", radius, err)
	}
	return n, err
}

// slack lets a feature that lies at the radius count, though a header has rounded its place.
const slack = 1 + 1e-6

var errTooMany = fmt.Errorf("that takes in over %d features at a time; give a smaller one, or use regions or fit", MostNeighbours)

// spheres measures distances in a grid of the space's shape.
func spheres(space *data.Space, grid *data.Grid, radius float64, usable []bool) (n Neighbourhoods, err error) {
	steps, err := stepsWithin(grid, radius, extent(space))
	if err != nil {
		return n, err
	}
	features, keys := make([]int32, grid.Size()), make([]uint64, space.Features) // each voxel's feature, plus 1
	for j, voxel := range space.Voxels {
		if usable[j] {
			features[voxel], keys[j], n.Centres = int32(j+1), interleave(grid.Place(int(voxel))), append(n.Centres, j)
		}
	}
	slices.SortFunc(n.Centres, func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
	n.Keys, n.Append = data.Pick(keys, n.Centres), func(list []int, set int) []int {
		at := grid.Place(int(space.Voxels[n.Centres[set]]))
		for _, step := range steps {
			if voxel, inside := beside(grid, at, step); inside && features[voxel] > 0 {
				list = append(list, int(features[voxel]-1))
			}
		}
		return list
	}
	return n, nil
}

// beside returns the offset of the voxel that a step leads to from some indices, if that is within the grid.
func beside(g *data.Grid, at, step [3]int) (voxel int, inside bool) {
	x, y, z := at[0]+step[0], at[1]+step[1], at[2]+step[2]
	return x + g.Shape[0]*(y+g.Shape[1]*z), uint(x) < uint(g.Shape[0]) && uint(y) < uint(g.Shape[1]) && uint(z) < uint(g.Shape[2])
}

// extent returns how far the indices of a space's voxels differ along each axis.
func extent(space *data.Space) (spread [3]int) {
	low, high := space.Grid.Shape, [3]int{}
	for _, voxel := range space.Voxels {
		for axis, i := range space.Grid.Place(int(voxel)) {
			low[axis], high[axis] = min(low[axis], i), max(high[axis], i)
			spread[axis] = high[axis] - low[axis]
		}
	}
	return spread
}

// stepsWithin lists the differences of indices, up to the most along each axis, that lead no farther than a radius.
func stepsWithin(grid *data.Grid, radius float64, most [3]int) (steps [][3]int, err error) {
	toIndices, ok := data.NewGrid(grid.Shape, [3][4]float64{{1}, {0, 1}, {0, 0, 1}}).IndicesIn(grid)
	if !ok {
		return nil, errors.New("the images' affine is flat, so their voxels have no distances; mend their headers")
	}
	var reach [3]int
	for axis, row := range toIndices {
		reach[axis] = int(min(float64(most[axis]), slack*radius*math.Hypot(math.Hypot(row[0], row[1]), row[2])))
	}
	for z := -reach[2]; z <= reach[2]; z++ {
		for y := -reach[1]; y <= reach[1]; y++ {
			for x := -reach[0]; x <= reach[0]; x++ {
				squared := 0.0
				for _, row := range grid.Affine {
					d := row[0]*float64(x) + row[1]*float64(y) + row[2]*float64(z)
					squared += d * d
				}
				if math.Sqrt(squared) <= slack*radius {
					steps = append(steps, [3]int{x, y, z})
				}
			}
			if len(steps) > MostNeighbours {
				return nil, errTooMany
			}
		}
	}
	return steps, nil
}

// interleave returns a voxel's place along Morton's curve, which fills one cube after another.
func interleave(at [3]int) (key uint64) {
	for bit := 0; (at[0]|at[1]|at[2])>>bit != 0; bit++ {
		key |= uint64(at[0]>>bit&1|at[1]>>bit&1<<1|at[2]>>bit&1<<2) << (3 * bit)
	}
	return key
}

// windows lie along an axis, or else go by the positions of features that have no names.
func windows(space *data.Space, radius float64, usable []bool) (n Neighbourhoods, err error) {
	places, by := Places(space)
	unit := cmp.Or(space.XUnits, "on the axis")
	if by != "name" {
		if unit = "features"; space.Names != nil {
			return n, fmt.Errorf("features such as %s have no place on an axis, and so no neighbours; name them by their wavelengths, or use regions with sets of them in a GMT file", data.Quote(space.Names[0]))
		}
	}
	centres := slices.DeleteFunc(data.Indices(space.Features), func(j int) bool { return !usable[j] || math.IsNaN(places[j]) })
	slices.SortStableFunc(centres, func(a, b int) int { return cmp.Compare(places[a], places[b]) })
	places = data.Pick(places, centres)
	window := func(set int) []int {
		lo, hi := places[set]-slack*radius, places[set]+slack*radius
		return centres[sort.SearchFloat64s(places, lo):sort.Search(len(places), func(i int) bool { return places[i] > hi })]
	}
	for set := range centres {
		if len(window(set)) > MostNeighbours {
			return n, errTooMany
		}
	}
	return Neighbourhoods{FeatureSets{InOrder(len(centres)), func(list []int, set int) []int { return append(list, window(set)...) }}, centres, "window", unit}, nil
}
