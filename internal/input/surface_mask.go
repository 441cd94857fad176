package input

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"example.org/sigspace/data"
)

// readSurfaceMask chooses the positions that a mask selects. It is named as a mask of images is: FILE or FILE:CHOICE.
func readSurfaceMask(ctx context.Context, name string, samples *data.Brain) (chosen choice, err error) {
	m, kind, err := findMask(name)
	if err != nil {
		return chosen, err
	}
	if kind != data.Surface {
		return chosen, fmt.Errorf("%s: the mask is %s, and the samples are surfaces; give a CIFTI, GIFTI or FreeSurfer file of their vertices", m.path, kindName(kind))
	}
	file, err := readOverlay(ctx, m.path, samples)
	if err != nil {
		return chosen, err
	}
	if file.maps > 1 {
		return chosen, fmt.Errorf("%s: the mask has %d maps; give a file with one", m.path, file.maps)
	}
	least, most, places := math.Inf(1), math.Inf(-1), placesOf(samples)
	for position, v := range file.values {
		if m.keepsOnSurface(v, file.single) {
			chosen.positions, least, most = append(chosen.positions, int32(position)), min(least, v), max(most, v)
		}
	}
	for _, wanted := range m.labels {
		if one := (mask{labels: [][2]int{wanted}}); !slices.ContainsFunc(file.values, func(v float64) bool { return one.keepsOnSurface(v, false) }) {
			return chosen, fmt.Errorf("%s: none of the samples' %s has a label from %d to %d; choose among the file's labels other than 0", m.path, places, wanted[0], wanted[1])
		}
	}
	if chosen.positions == nil {
		return chosen, fmt.Errorf("%s: the mask is empty: it keeps none of the samples' %s; give one that is non-zero at those to use, or lower its threshold", name, places)
	}
	chosen.notes, chosen.doubts = []string{fmt.Sprintf("the mask keeps %d of %d %s", len(chosen.positions), samples.Size(), places)}, file.doubts
	if least != most && m.choice == "" {
		chosen.doubts = append(chosen.doubts, fmt.Sprintf("the mask %s is not binary: all %d %s that are not 0 were used alike, with values from %.6g to %.6g", filepath.Base(name), len(chosen.positions), places, least, most))
		chosen.warnings = []string{fmt.Sprintf("The mask %s is not binary, and all %s that are not 0 were used. Choose labels, as in %[1]s:3,7, or a threshold, as in %[1]s:min=0.5, or write %[1]s:%[3]s if all are meant.",
			filepath.Base(name), places, allNonZero)}
	}
	return chosen, nil
}

// keepsOnSurface takes a value that may have been stored as float32, and then rounds a threshold likewise, so that 0.7 reaches 0.7.
func (m *mask) keepsOnSurface(value float64, single bool) bool {
	switch {
	case value == 0 || math.IsNaN(value):
		return false
	case m.least != nil:
		return value >= *m.least || single && float32(value) == float32(*m.least)
	}
	label, whole := asLabel(value)
	return m.labels == nil || whole && m.listsLabel(label)
}
