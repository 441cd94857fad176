package input

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/freesurfer"
	"example.org/sigspace/internal/geometry"
)

// overlay is the first map of a mask or an atlas, carried over to the places of the samples.
type overlay struct {
	*surfaceFile
	own    []float64 // at the file's positions
	values []float64 // at the samples' positions; NaN where the file has none
	doubts []string
}

// readOverlay matches places by structure and by vertex or voxel, since label files often list more of them than data do.
func readOverlay(ctx context.Context, path string, samples *data.Brain) (*overlay, error) {
	o := new(overlay)
	var err error
	if endsIn(path, annotExtensions...) || endsIn(path, labelExtensions...) {
		err = inFile(path, o.readLabels(path, samples))
	} else {
		err = o.readFirstMap(ctx, path)
	}
	if err != nil {
		return nil, err
	}
	return o, inFile(path, o.carryTo(samples))
}

func (o *overlay) readFirstMap(ctx context.Context, path string) (err error) {
	var reader surfaceReader
	if o.surfaceFile, err = reader.describe(ctx, path); err != nil {
		return err
	}
	o.own = make([]float64, o.brain.Size())
	return inFile(path, readMaps(ctx, &reader, o.surfaceFile, [][]float64{o.own}, []int{0}, allOffsets(o.brain.Size())))
}

// readLabels reads FreeSurfer's .annot and .label files.
func (o *overlay) readLabels(path string, samples *data.Brain) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	o.surfaceFile = &surfaceFile{path: path, maps: 1}
	hemisphere := geometry.CortexNamedIn(path)
	if endsIn(path, annotExtensions...) {
		annotation, err := freesurfer.ReadAnnotation(file)
		if err != nil {
			return err
		}
		o.brain, o.labels = data.WholeSurface(data.FreeSurfer, hemisphere, len(annotation.Labels)), annotation.Names
		for _, label := range annotation.Labels {
			if o.own = append(o.own, float64(label)); label < 0 {
				o.own[len(o.own)-1] = math.NaN()
			}
		}
		return nil
	}
	listed, err := freesurfer.ReadLabel(file)
	if err != nil {
		return err
	}
	// It does not say how many vertices its surface has, so that is taken to be the samples'.
	s := data.Structure{Name: hemisphere, Vertices: 1 + int(slices.Max(append(listed, 0))), Indices: listed}
	for _, theirs := range samples.Structures {
		if theirs.MayBe(hemisphere) {
			s.Vertices = max(s.Vertices, theirs.Vertices)
		}
	}
	o.brain, o.own = &data.Brain{Structures: []data.Structure{s}}, slices.Repeat([]float64{1}, len(listed))
	return nil
}

func (o *overlay) carryTo(samples *data.Brain) error {
	if samples.Parcels != nil {
		if o.values = o.own; !samples.Same(o.brain) {
			return errors.New("the samples are parcellated, and it does not have their parcels; give a .pscalar.nii file that does")
		}
		return nil
	}
	if samples.HasVoxels() && o.brain.HasVoxels() && !samples.SameVoxels(o.brain) {
		return fmt.Errorf("its grid (%s) is not that of the samples' voxels (%s); resample it with wb_command -cifti-resample", describeGrid(o.brain.Grid), describeGrid(samples.Grid))
	}
	o.values = slices.Repeat([]float64{math.NaN()}, samples.Size())
	voxels, shared := map[int32]float64{}, false
	for k, s := range o.brain.Structures {
		if s.Vertices == 0 {
			o.addValues(voxels, k)
		}
	}
	for k, s := range samples.Structures {
		valueAt := voxels
		if s.Vertices > 0 {
			var err error
			if valueAt, err = o.onSurface(samples, s); err != nil {
				return err
			}
		}
		for index, position := range samples.Positions(k) {
			if value, listed := valueAt[index]; listed {
				o.values[position], shared = value, true
			}
		}
	}
	if !shared {
		return o.errMisfit(samples)
	}
	return nil
}

func (o *overlay) addValues(valueAt map[int32]float64, structure int) map[int32]float64 {
	for index, position := range o.brain.Positions(structure) {
		valueAt[index] = o.own[position]
	}
	return valueAt
}

// onSurface returns the values by vertex on one of the samples' surfaces: none if the file is of other structures.
func (o *overlay) onSurface(samples *data.Brain, s data.Structure) (map[int32]float64, error) {
	k := slices.IndexFunc(o.brain.Structures, func(own data.Structure) bool { return own.Vertices > 0 && own.MayBe(s.Name) })
	if k < 0 {
		return nil, nil
	}
	switch own := o.brain.Structures[k]; {
	case own.Vertices != s.Vertices:
		return nil, o.errMisfit(samples)
	case own.Name == "" && len(samples.Structures) > 1:
		return nil, errors.New("it does not say which hemisphere it is of; start its name with lh. or rh. to say so")
	case s.Name == "" && len(o.brain.Structures) > 1:
		return nil, errors.New("it has several structures, and the samples do not say which they are of; start their names with lh. or rh., or give them as --block lh=DATA")
	case s.Name == "" && own.Name != "":
		o.doubts = append(o.doubts, fmt.Sprintf("%s is of the %s, and the samples do not say that they are; check that", o.path, own.Title()))
	}
	return o.addValues(make(map[int32]float64, len(o.brain.Structures[k].Indices)), k), nil
}

func (o *overlay) errMisfit(samples *data.Brain) error {
	return fmt.Errorf("it has %s, but the samples have %s; give a file for their hemisphere and template", describeBrain(o.brain), describeBrain(samples))
}
