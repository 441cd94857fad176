package input

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
	"example.org/sigspace/internal/words"
)

// mask is an image that selects voxels, named as FILE or FILE:CHOICE. With no choice they are those that are neither 0 nor NaN.
type mask struct {
	path, choice string
	header       *nifti.Header
	labels       [][2]int // ranges, if the choice lists some
	least        *float64 // if it is a threshold
}

const (
	allNonZero  = "nonzero" // the choice that confirms the default
	maskChoices = "after the colon write labels, as in :3,7 or :3+7 or :10-20, a threshold, as in :min=0.5, or :" + allNonZero
)

var labelRange = regexp.MustCompile(`^\s*(-?\d{1,15})(?:-(\d{1,15}))?\s*$`)

// findMask reads the name of a mask of images or surfaces, and finds the kind of its file.
func findMask(name string) (*mask, data.Kind, error) {
	m := new(mask)
	m.path, m.choice = splitVolume(name)
	if m.path != name && !m.parseChoice() {
		return nil, "", fmt.Errorf("%s: %s", name, maskChoices)
	}
	kind, err := kindOfFile(m.path)
	return m, kind, err
}

// openMask reads the name and the header of an image.
func openMask(ctx context.Context, name string) (*mask, error) {
	m, kind, err := findMask(name)
	if err != nil {
		return nil, err
	}
	if kind != data.Image {
		return nil, fmt.Errorf("%s: the mask is %s; give a .nii or .nii.gz image", m.path, kindName(kind))
	}
	im, err := readImageHeaders(ctx, []string{m.path})
	if err != nil {
		return nil, err
	}
	if m.header = im.headers[0]; m.header.Volumes > 1 {
		return nil, fmt.Errorf("%s: the mask has %d volumes; give a 3-D image", m.path, m.header.Volumes)
	}
	return m, nil
}

func (m *mask) parseChoice() bool {
	choice := strings.ToLower(m.choice)
	if text, ok := strings.CutPrefix(choice, "min="); ok {
		least, err := strconv.ParseFloat(text, 64)
		m.least = &least
		return err == nil && data.Finite(least)
	}
	if choice == allNonZero {
		return true
	}
	for part := range strings.SplitSeq(strings.ReplaceAll(choice, "+", ","), ",") {
		match := labelRange.FindStringSubmatch(part)
		if match == nil {
			return false
		}
		first, _ := strconv.Atoi(match[1])
		last := first
		if match[2] != "" {
			last, _ = strconv.Atoi(match[2])
		}
		if m.labels = append(m.labels, [2]int{first, last}); last < first {
			return false
		}
	}
	return true
}

// listsLabel reports whether a label is among the chosen ones.
func (m *mask) listsLabel(label int) bool {
	return slices.ContainsFunc(m.labels, func(r [2]int) bool { return label >= r[0] && label <= r[1] })
}

// selects reports whether the choice is one of labels or a threshold.
func (m *mask) selects() bool { return m.labels != nil || m.least != nil }

// masked has the voxels that a mask selects, and what it holds on their grid.
type masked struct {
	voxels    []int32
	content   *imageContent // nil if the mask is binary, and was used so
	resampled bool
}

var errEmptyMask = errors.New("the mask is empty: every voxel is 0 or NaN; give one that is non-zero at the voxels to use")

// readMask reads a mask on the region's grid. Labels and thresholds are taken from any grid, as an atlas is.
func (r *region) readMask(ctx context.Context, m *mask, mayResample bool) (*masked, error) {
	whole, grid := &region{grid: r.grid, owner: r.owner}, nifti.InUnitOf(r.grid, &m.header.Grid)
	way, err := whole.wayInto(m.path, m.header, grid, mayResample || m.selects())
	if err != nil {
		return nil, err
	}
	if way.resampler != nil {
		if way.resampler, err = nearestIn(grid, &data.Space{Grid: r.grid}); err != nil {
			return nil, inFile(m.path, err)
		}
	}
	read := readMasked[float64]
	if m.header.FitsFloat32() {
		read = readMasked[float32]
	}
	inside, err := read(ctx, m, way, r.grid)
	if err == nil {
		err = m.check(inside)
	}
	return inside, inFile(m.path, err)
}

func readMasked[T data.Float](ctx context.Context, m *mask, way way, grid *data.Grid) (*masked, error) {
	values, err := readVolume[T](ctx, imageJob{m.path, m.header, way, []int{0}}, grid.Size())
	if err != nil {
		return nil, err
	}
	inside, binary := &masked{voxels: make([]int32, 0, len(values)), resampled: way.resampler != nil}, true // the pages that stay unused cost nothing
	for i, v := range values {
		keep := v > 0 || v < 0
		if m.least != nil {
			keep = keep && v >= T(*m.least) // rounded as the values were, so that 0.7 reaches 0.7
		} else if keep && m.labels != nil {
			label, _ := asLabel(float64(v))
			keep = label != 0 && m.listsLabel(label)
		}
		if keep {
			inside.voxels = append(inside.voxels, int32(i))
			binary = binary && math.Abs(float64(v/values[inside.voxels[0]])-1) < 1e-4
		}
	}
	if !binary || m.selects() {
		inside.content = new(contentOf(values, grid.Shape))
	}
	return inside, nil
}

// check refuses a choice that the mask does not offer.
func (m *mask) check(inside *masked) error {
	c := inside.content
	empty := len(inside.voxels) == 0 && (c == nil || c.voxels == 0)
	switch {
	case empty && inside.resampled:
		return fmt.Errorf("where the samples lie, %w", errEmptyMask)
	case empty:
		return errEmptyMask
	case m.labels != nil && c.labels == nil:
		return fmt.Errorf("it has no labels, but values such as %.4g; give a threshold, as in :min=0.5, or a label image", c.fraction)
	case m.least != nil && len(inside.voxels) == 0:
		return fmt.Errorf("no voxel reaches %g, since the largest value is %.4g; lower the threshold", *m.least, c.most)
	}
	if m.labels == nil {
		return nil
	}
	labels := slices.Sorted(maps.Keys(c.labels))
	for _, wanted := range m.labels {
		if at, _ := slices.BinarySearch(labels, wanted[0]); at == len(labels) || labels[at] > wanted[1] {
			return fmt.Errorf("no voxel of the samples' grid has the label %s; choose among its %s, from %d to %d",
				strings.TrimSuffix(fmt.Sprintf("%d-%d", wanted[0], wanted[1]), fmt.Sprint("-", wanted[0])), words.Count(len(labels), "label"), labels[0], labels[len(labels)-1])
		}
	}
	return nil
}

// noteMask says what a mask that is not binary holds and how it was used, and warns if the user has not chosen that.
func (r *region) noteMask(role string, m *mask, inside *masked) {
	if m.header.Mirrored() {
		r.doubts = append(r.doubts, doubtSides(m.path)...)
	}
	name, c := filepath.Base(m.path), inside.content
	if inside.resampled {
		r.doubts = append(r.doubts, fmt.Sprintf("%s %s has another grid, so each voxel took the value at its centre", role, name))
	}
	if c == nil {
		return
	}
	holds, kind, example := "values", "a probability map", fmt.Sprintf("Give a threshold, as in %s:min=%.3g", name, (max(c.least, 0)+c.most)/2)
	if !c.graded() {
		holds, kind, example = words.Count(len(c.labels), "label"), "an atlas", fmt.Sprintf("Choose labels, as in %s:%.0f", name, c.most)
	}
	holds, voxels := fmt.Sprintf("%s from %.6g to %.6g", holds, c.least, c.most), len(inside.voxels)
	var note string
	switch {
	case m.least != nil:
		note = fmt.Sprintf("has %s, and the %d voxels with at least %g were used", holds, voxels, *m.least)
	case m.labels != nil:
		note = fmt.Sprintf("has %s, and the %d voxels with the labels %s were used", holds, voxels, m.choice)
	default:
		note = fmt.Sprintf("is not binary: all %d voxels that are not 0 were used alike, with %s", voxels, holds)
	}
	if r.doubts = append(r.doubts, role+" "+name+" "+note); m.choice == "" {
		r.warnings = append(r.warnings, fmt.Sprintf("%s %s looks like %s, and every voxel that is not 0 was used. %s, or write %[2]s:%[5]s if all are meant.",
			strings.ToUpper(role[:1])+role[1:], name, kind, example, allNonZero))
	}
}
