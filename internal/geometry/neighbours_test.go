package geometry

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
)

// checkNeighbours compares the neighbourhoods with all distances. Every seventh feature is not usable.
func checkNeighbours(t *testing.T, space *data.Space, radius float64, place func(feature int) []float64) {
	t.Helper()
	unusable, usable := func(j int) bool { return j%7 == 3 }, make([]bool, space.Features)
	for j := range usable {
		usable[j] = !unusable(j)
	}
	n, all := oracle.Must(Within(space, radius, usable)), slices.DeleteFunc(data.Indices(space.Features), unusable)
	if !slices.Equal(slices.Sorted(slices.Values(n.Centres)), all) || !slices.IsSorted(n.Keys) || len(slices.Compact(slices.Clone(n.Keys))) != len(all) {
		t.Fatalf("the centres are %v, with keys %v", n.Centres, n.Keys)
	}
	for set, centre := range n.Centres {
		want := slices.DeleteFunc(slices.Clone(all), func(j int) bool { return floats.Distance(place(j), place(centre), 2) > radius+1e-9 })
		if got := slices.Sorted(slices.Values(n.Append(nil, set))); !slices.Equal(got, want) {
			t.Fatalf("around %d: %v, not %v", centre, got, want)
		}
	}
}

func gridSpace(kind data.Kind, grid *data.Grid) *data.Space {
	space, random := &data.Space{Kind: kind, Grid: grid}, oracle.Random(1)
	for voxel := range int32(grid.Size()) {
		if random.IntN(5) > 0 {
			space.Voxels, space.Features = append(space.Voxels, voxel), space.Features+1
		}
	}
	return space
}

func TestSpheresAreInMillimetres(t *testing.T) {
	const metres = 1
	inMetres := data.NewGrid([3]int{6, 6, 6}, [3][4]float64{{0.002}, {0, 0.002}, {0, 0, 0.003}})
	inMetres.Frame.Units = metres
	for _, grid := range []*data.Grid{
		data.NewGrid([3]int{9, 7, 5}, [3][4]float64{{-3, 0, 0, 90}, {0, 3}, {0, 0, 3}}),
		data.NewGrid([3]int{12, 5, 6}, [3][4]float64{{0.2, 2.5, 1}, {1, -1.9, 0.3}, {0.5, 0, 4}}),
		data.NewGrid([3]int{9, 9, 1}, [3][4]float64{{3.1}, {0, 3.75}, {0, 0, 3.75}}),
		inMetres,
	} {
		space := gridSpace(data.Image, grid)
		for _, radius := range []float64{0.5, 6, 100} {
			checkNeighbours(t, space, radius, func(j int) []float64 { return new(Position(space, j))[:] })
		}
	}
}

func TestDiscsHoldEveryChannel(t *testing.T) {
	space := gridSpace(data.Picture, data.NewPictureGrid([3]int{8, 6, 3}))
	checkNeighbours(t, space, 2, func(j int) []float64 {
		at := space.Grid.Place(int(space.Voxels[j]))
		return []float64{float64(at[0]), float64(at[1])}
	})
}

func TestWindowsFollowTheAxis(t *testing.T) {
	axis := []float64{4000, 3996, 3992, 3988, 3984, 1800, 1799.9, 1796, 1792, 1700}
	space := &data.Space{Kind: data.Table, Features: len(axis), Names: strings.Fields("4000 3996 3992 3988 3984 1800 1799.9 1796 1792 1700")}
	checkNeighbours(t, space, 8, func(j int) []float64 { return axis[j : j+1] })
	checkNeighbours(t, &data.Space{Kind: data.Array, Features: 20}, 2, func(j int) []float64 { return []float64{float64(j)} })
}

func TestWhatHasNoNeighbourhoodsIsRefused(t *testing.T) {
	large := &data.Space{Kind: data.Image, Features: 2, Voxels: []int32{0, 999*999*999 - 1}, Grid: data.NewGrid([3]int{999, 999, 999}, [3][4]float64{{1}, {0, 1}, {0, 0, 1}})}
	for want, space := range map[string]*data.Space{
		"no place on an axis": {Kind: data.Table, Features: 2, Names: []string{"TP53", "BRCA1"}},
		"use regions":         {Kind: data.Edges, Features: 1, Nodes: []string{"a", "b"}},
		"give a smaller one":  large,
		"over 10000 features": {Kind: data.Array, Features: 2 * MostNeighbours},
	} {
		if _, err := Within(space, math.MaxFloat32, slices.Repeat([]bool{true}, space.Features)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
