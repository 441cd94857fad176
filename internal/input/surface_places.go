package input

import (
	"fmt"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/words"
)

func errOtherStructure(path string, theirs data.Structure, owner string, ours data.Structure) error {
	return fmt.Errorf("%s: this is the %s, but %s is of the %s; give each hemisphere as a block of its own, as in --block lh=DATA --block rh=DATA. "+
		"Where a file does not state its hemisphere, its name does, first by lh., rh., hemi-L or hemi-R", path, theirs.Title(), owner, ours.Title())
}

// errOtherPlaces says how a file's places differ from the owner's.
func errOtherPlaces(path string, theirs *data.Brain, owner string, ours *data.Brain) error {
	const remedy = "bring all to one template, as mri_surf2surf and wb_command -metric-resample or -cifti-create-dense-from-template do"
	if len(ours.Structures) == 1 && len(theirs.Structures) == 1 && !ours.Structures[0].MayBe(theirs.Structures[0].Name) {
		return errOtherStructure(path, theirs.Structures[0], owner, ours.Structures[0])
	}
	if a, b := describeBrain(theirs), describeBrain(ours); a != b {
		return fmt.Errorf("%s: it has %s, but %s has %s; %s", path, a, owner, b, remedy)
	}
	what := "its voxels lie on another grid"
	if !slices.Equal(ours.Parcels, theirs.Parcels) {
		what = "it has other parcels"
	}
	for k, s := range theirs.Structures {
		if k >= len(ours.Structures) || !s.Same(ours.Structures[k]) {
			what = "it lists other vertices or voxels for the " + s.Title()
			break
		}
	}
	return fmt.Errorf("%s: %s than %s has; %s", path, what, owner, remedy)
}

func describeBrain(brain *data.Brain) string {
	var parts []string
	voxels := 0
	for _, s := range brain.Structures {
		switch {
		case s.Vertices == 0:
			voxels += len(s.Indices)
		case len(s.Indices) < s.Vertices:
			parts = append(parts, fmt.Sprintf("%d of the %d vertices of the %s", len(s.Indices), s.Vertices, s.Title()))
		case s.Name == "":
			parts = append(parts, fmt.Sprintf("%d vertices of an unstated hemisphere", s.Vertices))
		default:
			parts = append(parts, fmt.Sprintf("%d vertices of the %s", s.Vertices, s.Title()))
		}
	}
	if voxels > 0 {
		parts = append(parts, fmt.Sprintf("%d voxels", voxels))
	}
	if brain.Parcels != nil {
		return words.Count(len(brain.Parcels), "parcel") + " over " + strings.Join(parts, " and ")
	}
	return strings.Join(parts, " and ")
}

// placesOf is what a message calls the places of a brain.
func placesOf(brain *data.Brain) string {
	switch {
	case brain.Parcels != nil:
		return "parcels"
	case brain.HasVoxels():
		return "vertices and voxels"
	}
	return "vertices"
}

// nameHemisphere has the name of a block tell the hemisphere of its surface, if its files do not.
// It warns if they tell the other, since the block's name goes into those of maps and regions.
func nameHemisphere(set *data.Set, block string) {
	brain, named := set.Space.Brain, data.Structure{Name: geometry.CortexNamedIn(block)}
	if brain == nil || brain.Format == data.CIFTI {
		return
	}
	switch own := &brain.Structures[0]; {
	case own.Name == "":
		own.Name = named.Name
	case !own.MayBe(named.Name):
		set.Warnings = append(set.Warnings, fmt.Sprintf("The name %s suggests the %s, but the block's files are of the %s, and are taken so. Check the files, or rename the block.", block, named.Title(), own.Title()))
	}
}

// withoutHemispheres gives the files of a subject's two hemispheres one id.
func withoutHemispheres(ids []string) []string {
	ids = slices.Clone(ids)
	for i, id := range ids {
		ids[i] = geometry.WithoutHemisphere(id)
	}
	return ids
}
