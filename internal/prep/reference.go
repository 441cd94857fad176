package prep

import (
	"errors"
	"fmt"
	"slices"

	"example.org/sigspace/data"
)

// Reference returns the file of the reference region, or "" if no step names one.
func (c Chain) Reference() string {
	if _, rest := before(c.steps, func(s step) bool { return s.name == "reference" }); rest != nil {
		return rest[0].file
	}
	return ""
}

// referenceIn lists the features of the step's region, and those that stay after it.
func (s step) referenceIn(space *data.Space) (region, kept []int, err error) {
	switch {
	case space.Kind != data.Image:
		return nil, nil, errors.New("these are not brain images, so they have no reference region; leave the step out")
	case space.Reference == nil || space.Reference.File != s.file:
		return nil, nil, errors.New("the images were read without this region; open them with the Input that Study.Claim returns")
	}
	for j, voxel := range space.Voxels {
		if space.Reference.Has(voxel) {
			region = append(region, j)
		}
		if !space.Reference.Added(voxel) {
			kept = append(kept, j)
		}
	}
	if region == nil {
		return nil, nil, errors.New("every voxel of the region is 0 or not finite in every scan; check that the region lies where the scans do")
	}
	return region, kept, nil
}

// reference divides a scan by its mean in the region, and drops the voxels that were read only for that.
func (s step) reference(w *work) (func() rowFunc, error) {
	region, kept, err := s.referenceIn(w.Space)
	if err != nil {
		return nil, err
	}
	all := len(w.Space.Reference.Voxels)
	if w.usable != nil {
		if region = slices.DeleteFunc(region, func(j int) bool { return !w.usable[j] }); len(region) == 0 {
			return nil, errors.New("every voxel of the region is missing in more than a quarter of the scans; choose a region that they cover")
		}
	}
	if w.Notes = append(w.Notes, fmt.Sprintf("%s divided each scan by its mean in %d voxels", s.text, len(region))); len(region) < all {
		w.warn("%s: %d of the region's %d voxels are background or too often missing, and do not count in its mean", s.text, all-len(region), all)
	}
	w.narrow(kept)
	w.Space.Reference = nil
	return plain(func(row []float64) error {
		sum, count := 0.0, 0.0
		for _, j := range region {
			if data.Finite(row[j]) {
				sum, count = sum+row[j], count+1
			}
		}
		mean := sum / count
		if 2*count < float64(len(region)) { // the rest need not be like the region
			return errTooFew
		} else if mean <= 0 {
			return fmt.Errorf("its mean in the reference region %s is %g, and a ratio needs one above 0; check that the scan covers the region, or leave it out", s.file, mean)
		}
		for k, j := range kept {
			row[k] = row[j] / mean
		}
		return nil
	})(w)
}
