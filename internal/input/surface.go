package input

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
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
		noteOmission(set, chosen.doubts...)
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
	owner, first := theModel, 0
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

func (su *surfaces) counts() map[string]int {
	counts := map[string]int{}
	for _, f := range su.files {
		counts[f.path] = f.maps
	}
	return counts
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
		chosen.positions = allOffsets(su.brain.Size())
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
	set.Source, set.Notes = source, []string{describeStorage(formats, storage), describeBrain(su.brain)}
	if size := su.brain.Size(); positions == nil && len(kept) < size {
		set.Space.Background = true
		noteOmission(set, fmt.Sprintf("no mask: %d of %d %s are 0 or not finite in every sample, as the medial wall is, and were left out as background", size-len(kept), size, placesOf(su.brain)))
	}
	return set, nil
}

func decodeSurfaces[T data.Float](ctx context.Context, su *surfaces, samples []sample, positions []int32) (data.Source, []int32, error) {
	unmasked := positions == nil
	if unmasked {
		positions = allOffsets(su.brain.Size())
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
