package input

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"

	"example.org/sigspace/data"
)

// noRegion fits the names that atlases give to label 0 where it stands for what lies outside their regions.
var noRegion = regexp.MustCompile(`(?i)^$|\?\?\?|unknown|unlabel|unassigned|background|medial.?wall|^(none|null|0)$`)

// readSurfaceLabels reads a CIFTI or GIFTI label file, an annotation, or any surface map of whole numbers.
func readSurfaceLabels(ctx context.Context, path, namesPath string, space *data.Space) (*data.Atlas, error) {
	if kindAt(path) != data.Surface {
		return nil, otherKind(path, space, "a .dlabel.nii, .label.gii or .annot file")
	}
	labels, err := readOverlay(ctx, path, space.Brain)
	if err != nil {
		return nil, err
	}
	// Annotations count their labels from 0, so that one may be a region like others. It then takes a number that no file uses.
	keepZero := namesPath == "" && !noRegion.MatchString(labels.labels[0])
	labelOf := func(value float64) int {
		switch {
		case math.IsNaN(value):
			return 0
		case value == 0 && keepZero:
			return math.MinInt32
		}
		return int(value)
	}
	p := parcellation{path: path, of: make([]int, space.Features), names: map[int]string{}}
	for _, value := range labels.own {
		if !math.IsNaN(value) && (value != math.Round(value) || math.Abs(value) > math.MaxInt32) {
			return nil, fmt.Errorf("%s: it holds %g, and labels are whole numbers; give a .dlabel.nii, .label.gii or .annot file", path, value)
		}
	}
	for k, own := range labels.brain.Structures {
		// The other hemisphere's regions are not missed here. A list of names counts them, though.
		alike := func(s data.Structure) bool { return s.MayBe(own.Name) || s.Vertices+own.Vertices == 0 }
		if namesPath == "" && !slices.ContainsFunc(space.Brain.Structures, alike) {
			continue
		}
		for _, position := range labels.brain.Positions(k) {
			if value := labels.own[position]; labelOf(value) != 0 {
				p.names[labelOf(value)] = labels.labels[int(value)]
			}
		}
	}
	for j, position := range space.Voxels {
		p.of[j] = labelOf(labels.values[position])
	}
	atlas, err := p.atlas(ctx, namesPath)
	if err != nil {
		return nil, err
	}
	if bilateral := countBilateral(p.of, space); bilateral > 0 {
		atlas.Note("%d of its labels are used in both hemispheres, and each makes one region", bilateral)
	}
	if labels.maps > 1 {
		first := ""
		if labels.names != nil {
			first = ", " + data.Quote(labels.names[0]) + ","
		}
		atlas.Doubt("%s has %d maps, and the first%s was used; to use another, save it alone, as wb_command -cifti-merge NEW -cifti FILE -column N does", path, labels.maps, first)
	}
	for _, doubt := range labels.doubts {
		atlas.Doubt("%s", doubt)
	}
	return atlas, nil
}

// countBilateral counts the labels that features have in both the left and the right cortex.
func countBilateral(labelOf []int, space *data.Space) (count int) {
	in := map[string]map[int]bool{data.LeftCortex: {}, data.RightCortex: {}}
	for k, s := range space.Brain.Structures {
		for _, position := range space.Brain.Positions(k) {
			if j, isFeature := slices.BinarySearch(space.Voxels, position); isFeature && in[s.Name] != nil && labelOf[j] != 0 {
				in[s.Name][labelOf[j]] = true
			}
		}
	}
	for label := range in[data.LeftCortex] {
		if in[data.RightCortex][label] {
			count++
		}
	}
	return count
}
