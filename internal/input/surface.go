package input

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/words"
)

// surfaces are files that have values for the same places.
type surfaces struct {
	files   []*surfaceFile
	brain   *data.Brain
	readers []surfaceReader // one for each worker
}

func openSurfaces(ctx context.Context, spec Spec, sheet *data.Sheet) (*data.Set, error) {
	var notes []string
	if files := without(spec.Data, spec.Mask); len(files) > 0 && len(files) < len(spec.Data) {
		spec.Data, notes = files, []string{spec.Mask + " is the mask, so it is not a sample"}
	}
	roster, err := newRoster(spec, sheet, data.Surface)
	if err != nil {
		return nil, err
	}
	if spec.Like != nil && !geometry.Of(spec.Like).Consistent() {
		return nil, errors.New("the model's vertices do not fit its surface; the model is damaged, so fit it again")
	}
	su, err := describeSurfaces(ctx, roster.files, spec.Like)
	if err != nil {
		return nil, err
	}
	return roster.read(su.counts(), func(samples []sample) (*data.Set, error) {
		chosen, err := su.choose(ctx, spec, len(samples))
		if err != nil {
			return nil, err
		}
		set, err := su.read(ctx, samples, chosen.positions)
		if err != nil {
			return nil, err
		}
		set.Notes, set.Warnings = slices.Concat(set.Notes, chosen.notes, notes), chosen.warnings
		for _, doubt := range chosen.doubts {
			noteOmission(set, doubt)
		}
		return set, nil
	})
}

func reopenSurfaces(ctx context.Context, origins []data.Origin, space *data.Space) (*data.Set, error) {
	su, err := describeSurfaces(ctx, filesOf(origins), space)
	if err != nil {
		return nil, err
	}
	samples, err := samplesAt(origins, su.counts())
	if err != nil {
		return nil, err
	}
	return su.read(ctx, samples, space.Voxels)
}

// describeSurfaces makes sure that the files have the places of a model, or else those of the first.
func describeSurfaces(ctx context.Context, paths []string, model *data.Space) (*surfaces, error) {
	su := &surfaces{files: make([]*surfaceFile, len(paths)), readers: make([]surfaceReader, parallel.Workers(math.MaxInt))}
	owner, first := "the model", 0
	if model != nil {
		su.brain = model.Brain.Clone()
	} else {
		f, err := su.readers[0].describe(ctx, paths[0])
		if err != nil {
			return nil, err
		}
		su.files[0], su.brain, owner, first = f, f.brain, paths[0], 1
	}
	structures := make([]string, len(paths))
	err := parallel.For(ctx, len(paths)-first, func(worker, i int) error {
		f, err := su.readers[worker].describe(ctx, paths[first+i])
		if err != nil {
			return err
		}
		if !su.brain.Same(f.brain) {
			return errOtherPlaces(f.path, f.brain, owner, su.brain)
		}
		su.files[first+i], structures[first+i] = f, f.brain.Structures[0].Name
		f.brain = nil // which is as large as a sample
		return nil
	})
	// A file that does not say which hemisphere it is of goes with either, but not with both.
	for i := first; i < len(paths) && err == nil; i++ {
		switch s := &su.brain.Structures[0]; {
		case !s.MayBe(structures[i]):
			err = errOtherStructure(paths[i], data.Structure{Name: structures[i]}, owner, *s)
		case s.Name == "":
			s.Name, owner = structures[i], paths[i]
		}
	}
	return su, err
}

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

func (su *surfaces) counts() map[string]int {
	counts := map[string]int{}
	for _, f := range su.files {
		counts[f.path] = f.maps
	}
	return counts
}

func allPositions(brain *data.Brain) []int32 {
	return data.WholeSurface("", "", brain.Size()).Structures[0].Indices
}

// choice is the positions that are features: nil for all but the background.
type choice struct {
	positions               []int32
	notes, doubts, warnings []string
}

// choose takes the model's positions, else those of the mask. Without either it keeps the
// background only where that cannot be told: in a lone sample, and among labels, where 0 is a value like others.
func (su *surfaces) choose(ctx context.Context, spec Spec, samples int) (chosen choice, err error) {
	if spec.Mask != "" {
		if chosen, err = readSurfaceMask(ctx, spec.Mask, su.brain); err != nil {
			return chosen, err
		}
	}
	if spec.Like != nil {
		outside := func(position int32) bool { _, found := slices.BinarySearch(chosen.positions, position); return !found }
		if spec.Mask != "" && slices.ContainsFunc(spec.Like.Voxels, outside) {
			return chosen, fmt.Errorf("%s: the mask leaves out %s that the model uses; leave out --mask, since the model has its own", spec.Mask, placesOf(su.brain))
		}
		return choice{positions: spec.Like.Voxels, notes: []string{fmt.Sprintf("the model uses %d of %d %s", spec.Like.Features, su.brain.Size(), placesOf(su.brain))}}, nil
	}
	labelled := slices.IndexFunc(su.files, func(f *surfaceFile) bool { return f.labels != nil })
	if labelled >= 0 {
		chosen.doubts = append(chosen.doubts, su.files[labelled].path+" holds labels, whose numbers are taken as values; to use them as regions, give the file with --atlas")
	}
	if chosen.positions == nil && (samples == 1 || labelled >= 0) {
		chosen.positions = allPositions(su.brain)
	}
	return chosen, nil
}

// read decodes the samples at some positions, as float32 if that loses nothing. Nil stands for all but the background.
func (su *surfaces) read(ctx context.Context, samples []sample, positions []int32) (*data.Set, error) {
	decode := decodeSurfaces[float32]
	var formats, storage []string
	for _, f := range su.files {
		if formats, storage = append(formats, f.format), append(storage, f.storage); !f.single {
			decode = decodeSurfaces[float64]
		}
	}
	source, kept, err := decode(ctx, su, samples, positions)
	if err != nil {
		return nil, err
	}
	set := newSet(samples, &data.Space{Kind: data.Surface, Features: len(kept), Brain: su.brain, Voxels: kept})
	for j := 0; su.brain.Parcels != nil && j < len(kept); j++ {
		set.Space.Names = append(set.Space.Names, su.brain.Parcels[kept[j]])
	}
	set.Source, set.Notes = source, []string{strings.Join(distinct(formats), ", ") + ", stored as " + strings.Join(distinct(storage), ", "), describeBrain(su.brain)}
	if size := su.brain.Size(); positions == nil && len(kept) < size {
		set.Space.Background = true
		noteOmission(set, fmt.Sprintf("no mask: %d of %d %s are 0 or not finite in every sample, as the medial wall is, and were left out as background", size-len(kept), size, placesOf(su.brain)))
	}
	return set, nil
}

func decodeSurfaces[T data.Float](ctx context.Context, su *surfaces, samples []sample, positions []int32) (data.Source, []int32, error) {
	unmasked := positions == nil
	if unmasked {
		positions = allPositions(su.brain)
	}
	rows, err := memory.Rows[T](ctx, len(samples), len(positions))
	if err != nil {
		return nil, nil, err
	}
	advance, inEach := progress.Start(ctx, stage, len(samples)), byFile(samples)
	err = parallel.For(ctx, len(su.files), func(worker, i int) error {
		f := su.files[i]
		defer advance(len(inEach[f.path]))
		return inFile(f.path, decodeSurface(ctx, &su.readers[worker], f, data.Pick(rows, inEach[f.path]), data.Pick(samples, inEach[f.path]), positions))
	})
	if err != nil || !unmasked {
		return data.Rows[T](rows), positions, err
	}
	kept, err := dropBackground(ctx, data.Rows[T](rows))
	if errors.Is(err, errAllBackground) {
		err = inFile(su.files[0].path, errors.New("every value is 0 or not finite, in every sample; check the files"))
	}
	if kept != nil {
		positions = kept
	}
	return data.Rows[T](rows), positions, err
}

// decodeSurface reads the samples of one file in one pass.
func decodeSurface[T data.Float](ctx context.Context, r *surfaceReader, f *surfaceFile, rows [][]T, samples []sample, positions []int32) error {
	rowOf := map[int][]T{}
	for i, s := range samples {
		rowOf[s.index] = rows[i]
	}
	indices := slices.Sorted(maps.Keys(rowOf))
	ordered := make([][]T, len(indices))
	for i, index := range indices {
		ordered[i] = rowOf[index]
	}
	err := readMaps(ctx, r, f, ordered, indices, positions)
	for i, s := range samples {
		if read := rowOf[s.index]; &read[0] != &rows[i][0] { // a model may have met a sample twice
			copy(rows[i], read)
		}
	}
	return err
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
