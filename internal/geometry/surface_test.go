package geometry

import (
	"encoding/binary"
	"fmt"
	"os"
	"strings"
	"testing"

	"example.org/sigspace/data"
)

func TestNamesTellTheHemisphere(t *testing.T) {
	for want, names := range map[string]string{
		data.LeftCortex:  "lh.thickness s1/lh.right_hand.mgz sub-1_hemi-L_RH.func.gii 1001.L.thickness.32k.shape.gii ces.lh.mgh thick_left.gii.gz s1_lh_thick.mgz lh LH left L",
		data.RightCortex: "rh.white sub-1_hemi-R_task-left.func.gii S1200.R.inflated.surf.gii pial_right.gii s1_R.func.gii rh_thickness",
		"":               "lh/thickness.mgz left_hand_tapping.gii bright.gii myelh.gii rhythm.mgz SUB_LR.gii thickness",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := CortexNamedIn(name); got != want {
				t.Errorf("%s: got %q", name, got)
			}
		}
	}
}

// saveMesh writes one triangle among so many points, as FreeSurfer does.
func saveMesh(t *testing.T, name string, points, corner int32) {
	content, _ := binary.Append([]byte("\xff\xff\xfe\n\n"), binary.BigEndian, append(append([]int32{points, 1}, make([]int32, 3*points)...), 0, 1, corner))
	if err := os.WriteFile(name, content, 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestMeshesFindTheirSurfaces(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"lh.pial", "lh.white", "rh.pial", "pial"} {
		saveMesh(t, name, 4, 2)
	}
	saveMesh(t, "lh.finer", 9, 2)
	saveMesh(t, "lh.broken", 4, 4)
	of := func(names ...string) *data.Space {
		space := &data.Space{Brain: new(data.Brain)}
		for _, name := range names {
			space.Brain.Structures = append(space.Brain.Structures, data.Structure{Name: name, Vertices: 4})
		}
		return space
	}
	left, both := of(data.LeftCortex), of(data.LeftCortex, data.RightCortex)
	for _, c := range []struct {
		space        *data.Space
		meshes, want string
	}{
		{both, "rh.pial lh.pial", "drawn: CORTEX_LEFT CORTEX_RIGHT."},
		{both, "rh.pial", "drawn: CORTEX_RIGHT."},
		{left, "rh.pial lh.pial", "drawn: CORTEX_LEFT."},
		{left, "pial", "drawn: CORTEX_LEFT."},
		{of(""), "rh.pial", "drawn: CORTEX_RIGHT."},
		{&data.Space{Blocks: []data.NamedSpace{{Space: left}, {Space: new(data.Space)}, {Space: left}}}, "lh.pial", "drawn: CORTEX_LEFT CORTEX_LEFT."},
		{left, "rh.pial", "it is of the right cortex, and the samples are of the left"},
		{left, "lh.pial lh.white", "both fit"},
		{of(""), "lh.pial rh.pial", "both fit"},
		{both, "pial", "which hemisphere"},
		{of(""), "pial", "which hemisphere"},
		{left, "lh.finer", "it has 9 vertices, and the samples' left cortex has 4"},
		{left, "lh.broken", "damaged"},
		{left, "lh.gone", "no such file"},
		{new(data.Space), "lh.pial", "these are not"},
	} {
		space, err := WithMeshes(c.space, strings.Fields(c.meshes))
		got := fmt.Sprint(err)
		if err == nil {
			got = "drawn:"
			for _, s := range surfacesOf(space) {
				if s.Mesh != nil {
					got += " " + s.Name
				}
			}
		}
		if !strings.Contains(got+".", c.want) || left.Brain.Structures[0].Mesh != nil {
			t.Errorf("%s: want %q, got %q", c.meshes, c.want, got)
		}
	}
}

func TestDamagedBrainsAreRefused(t *testing.T) {
	whole := &data.Space{Kind: data.Surface, Features: 2, Voxels: []int32{0, 2}, Brain: &data.Brain{Format: data.CIFTI, Grid: data.NewPictureGrid([3]int{2, 2, 1}),
		Structures: []data.Structure{{Name: data.LeftCortex, Vertices: 9, Indices: []int32{8, 1}}, {Name: "BRAIN_STEM", Indices: []int32{3}}}}}
	if g := Of(whole); !g.Consistent() || g.Label(0) != "left cortex vertex 8" || g.Label(1) != "brain stem voxel (1, 1, 0)" {
		t.Errorf("got %v, %q, %q", g.Consistent(), g.Label(0), g.Label(1))
	}
	for i, damage := range []func(*data.Brain){
		func(b *data.Brain) { b.Grid = nil },
		func(b *data.Brain) { b.Format = data.GIFTI },
		func(b *data.Brain) { b.Structures = b.Structures[:1] },
		func(b *data.Brain) { b.Structures[0].Vertices = 8 },
		func(b *data.Brain) { b.Structures[1].Indices[0] = 4 },
		func(b *data.Brain) { b.Parcels = []string{"a", "b", "c"} },
	} {
		space := whole.Clone()
		if damage(space.Brain); Of(space).Consistent() {
			t.Errorf("damage %d was accepted", i)
		}
	}
}
