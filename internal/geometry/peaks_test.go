package geometry

import (
	"cmp"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
)

// holedGrid lacks every so many voxels of a grid whose x runs to the left.
func holedGrid(every int32) *data.Space {
	space := &data.Space{Kind: data.Image, Grid: data.NewGrid([3]int{15, 11, 7}, [3][4]float64{{-2, 0, 0, 10}, {0, 3, 0, -5}, {0, 0, 4, 1}})}
	for voxel := range int32(space.Grid.Size()) {
		if (voxel+1)%every != 0 {
			space.Voxels = append(space.Voxels, voxel)
		}
	}
	space.Features = len(space.Voxels)
	return space
}

func TestPeaksEqualBruteForce(t *testing.T) {
	space, random := holedGrid(7), rand.New(rand.NewPCG(1, 2))
	var all, want []Peak
	values := make([]float64, space.Features)
	for j, voxel := range space.Voxels {
		at := space.Grid.Place(int(voxel))
		values[j] = random.NormFloat64()
		all = append(all, Peak{j, [3]float64{10 - 2*float64(at[0]), 3*float64(at[1]) - 5, 4*float64(at[2]) + 1}, values[j]})
	}
	slices.SortFunc(all, func(a, b Peak) int { return cmp.Compare(math.Abs(b.Value), math.Abs(a.Value)) })
	for i, peak := range all {
		near := func(other Peak) bool { return floats.Distance(peak.Position[:], other.Position[:], 2) < 8 }
		if math.Abs(peak.Value) > 0.3*math.Abs(all[0].Value) && !slices.ContainsFunc(all[:i], near) {
			want = append(want, peak)
		}
	}
	values[all[len(all)-1].Feature] = math.NaN()
	if got := Peaks(space, values, 1000); len(want) < 10 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}

	blocks := &data.Space{Kind: data.Blocks, Features: 1 + space.Features, Blocks: []data.NamedSpace{{Name: "a", Space: &data.Space{Kind: data.Table, Features: 1}}, {Name: "b", Space: space}}}
	want[0].Feature++
	if got := Peaks(blocks, append([]float64{99}, values...), 1); !reflect.DeepEqual(got, want[:1]) {
		t.Errorf("of blocks: got %v, want %v", got, want[:1])
	}
}

func TestAPlateauPeaksOnceInItsMiddle(t *testing.T) {
	space := holedGrid(math.MaxInt32)
	values := make([]float64, space.Features)
	if got := Peaks(space, values, 9); got != nil {
		t.Errorf("an empty map: got %v", got)
	}
	for j := range values {
		if at := space.Grid.Place(j); at[0] < 13 && at[1] < 9 && at[2] < 5 {
			values[j] = 1
		} else {
			values[j] = 0.5
		}
	}
	if got := Peaks(space, values, 9); len(got) != 1 || got[0].Position != [3]float64{-2, 7, 9} {
		t.Errorf("got %v", got)
	}
}
