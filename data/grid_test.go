package data

import (
	"math"
	"math/rand/v2"
	"testing"
)

func worldOf(g *Grid, offset int) (world [3]float64) {
	voxel := [4]int{offset % g.Shape[0], offset / g.Shape[0] % g.Shape[1], offset / (g.Shape[0] * g.Shape[1]), 1}
	for w := range world {
		for i, v := range voxel {
			world[w] += g.Affine[w][i] * float64(v)
		}
	}
	return world
}

func TestLayoutLeadsToTheSamePlaceInTheWorld(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	g := NewGrid([3]int{3, 3, 4}, [3][4]float64{{2, 0.1, 0, -9}, {-0.1, 2, 0.3, 4}, {0, -0.2, 3, 7}})
	for range 300 {
		other := *g
		for axis, from := range random.Perm(3) {
			other.Shape[axis] = g.Shape[from]
			sign := float64(1 - 2*random.IntN(2))
			for w := range 3 {
				other.Affine[w][axis] = sign * g.Affine[w][from]
				other.Affine[w][3] += (1 - sign) / 2 * float64(g.Shape[from]-1) * g.Affine[w][from]
			}
		}
		found, ok := g.StridesIn(&other)
		if !ok {
			t.Fatalf("%v was refused", other)
		}
		for i := range g.Size() {
			want := worldOf(g, i)
			got := worldOf(&other, found.Start+i%3*found.Step[0]+i/3%3*found.Step[1]+i/9*found.Step[2])
			if math.Abs(got[0]-want[0])+math.Abs(got[1]-want[1])+math.Abs(got[2]-want[2]) > 1e-9 {
				t.Fatalf("voxel %d is at %v, not %v", i, got, want)
			}
		}
	}
}

func TestLayoutAllowsOnlyRounding(t *testing.T) {
	g := NewGrid([3]int{200, 3, 4}, [3][4]float64{{-2, 0, 0, 9}, {0, 2, 0, 4}, {0, 0, 2, 7}})
	for _, c := range []struct {
		column int
		by     float64
		ok     bool
	}{{3, 1e-7, true}, {3, 1e-4, true}, {3, 0.1, false}, {3, 3, false}, {0, 1e-6, true}, {0, 1e-3, false}, {0, 4, false}} {
		other := *g
		other.Affine[0][c.column] += c.by
		if _, ok := g.StridesIn(&other); ok != c.ok {
			t.Errorf("column %d changed by %g: accepted is %v", c.column, c.by, ok)
		}
	}
	if got := g.Orientation(); got != "LAS" {
		t.Errorf("orientation %s", got)
	}
}
