package nifti

import (
	"encoding/binary"
	"fmt"
	"os"

	"example.org/sigspace/data"
)

// fromAnalyze restates an Analyze 7.5 header b in NIfTI's terms, by SPM's
// conventions: x runs to the left, and spare fields hold a scale and an origin.
func (f *fields) fromAnalyze(b []byte, order binary.ByteOrder) *wideFields {
	const aligned, millimetres = 2, 2
	w := f.widen()
	w.QformCode, w.SformCode, w.Units, w.Pixdim[0] = 0, aligned, millimetres, 1
	w.Quaternion, w.Qoffset, w.Srow = [3]float64{}, [3]float64{}, [3][4]float64{}
	sizes := parseFrame(w).VoxelSize
	sizes[0] = -sizes[0]
	for axis, origin := range f.analyzeOrigin(b, order) {
		w.Srow[axis][axis], w.Srow[axis][3] = sizes[axis], -origin*sizes[axis]
	}
	stored, meant := float64(f.GlMax)-float64(f.GlMin), float64(f.CalMax-f.CalMin)
	switch {
	case w.Slope != 0 && data.Finite(w.Slope):
		if !data.Finite(w.Intercept) {
			w.Intercept = 0
		}
	case stored != 0 && meant != 0:
		w.Slope = meant / stored
		w.Intercept = float64(f.CalMin) - float64(w.Slope*float64(f.GlMin))
	}
	return w
}

// analyzeOrigin is the voxel at the world's origin: SPM's, which counts from 1,
// if it is set and near the image, or else the centre.
func (f *fields) analyzeOrigin(b []byte, order binary.ByteOrder) [3]float64 {
	const originator = 253 // where NIfTI has its qform
	var stated, centre [3]float64
	near := true
	for axis := range 3 {
		at, length := float64(int16(order.Uint16(b[originator+2*axis:]))), float64(f.Dim[axis+1])
		stated[axis], centre[axis] = at-1, (length-1)/2
		near = near && at > -length && at < 2*length
	}
	if near && stated != [3]float64{-1, -1, -1} {
		return stated
	}
	return centre
}

// refuseSidecar stops at the file in which old versions of SPM overrule the geometry of a header.
func refuseSidecar(path string) error {
	stem, _, _ := splitPair(path)
	for _, sidecar := range []string{stem + ".mat", stem + ".MAT"} {
		if info, err := os.Stat(sidecar); err == nil && info.Size() > 0 {
			return fmt.Errorf("its place in the world is in %s, which sigspace does not read; "+
				`convert the image with nibabel.save(nibabel.load(FILE), "scan.nii.gz")`, sidecar)
		}
	}
	return nil
}
