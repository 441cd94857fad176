package nifti

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/mat"
	"example.org/sigspace/internal/memory"
)

// fromAnalyze restates an Analyze 7.5 header b in NIfTI's terms, by SPM's
// conventions: x runs to the left, and spare fields hold a scale and an origin.
func (f *fields) fromAnalyze(b []byte, order binary.ByteOrder) *wideFields {
	const aligned, millimetres = 2, 2
	w := f.widen()
	w.QformCode, w.SformCode, w.Units, w.Intent, w.Pixdim[0] = 0, aligned, millimetres, 0, 1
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

// placeBySidecar reads the file in which old versions of SPM overrule the geometry of a header, if there is one.
func (h *Header) placeBySidecar(ctx context.Context, path string) error {
	stem, _, zipped := splitPair(path)
	for _, sidecar := range []string{stem + ".mat", stem + ".MAT", stem + ".mat" + zipped} {
		if info, err := os.Stat(sidecar); err != nil || info.Size() == 0 {
			continue
		}
		affine, err := readSidecar(ctx, sidecar)
		if err != nil {
			return fmt.Errorf("its place in the world is in %s: %w", sidecar, err)
		}
		h.Grid = *data.NewGrid(h.Grid.Shape, affine)
		break
	}
	return nil
}

var errSidecar = errors.New(`it is not one 4 × 4 affine named "mat" or "M"; if the file is not SPM's, move it away, ` +
	`and else convert the image with nibabel.save(nibabel.load(FILE), "scan.nii.gz")`)

// readSidecar prefers mat to the older M, which leaves out that x runs to the left. Both count voxels from 1.
func readSidecar(ctx context.Context, path string) (affine [3][4]float64, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return affine, err
	}
	file := bytes.NewReader(content)
	variables, err := mat.List(ctx, file, file.Size())
	if err != nil {
		return affine, cmp.Or(ctx.Err(), errSidecar)
	}
	find := func(name string) int {
		return slices.IndexFunc(variables, func(v *mat.Variable) bool { return v.Name == name })
	}
	i, xSign := find("mat"), 1.0
	if i < 0 {
		i, xSign = find("M"), -1
	}
	if i < 0 || variables[i].Unfit != "" || variables[i].Rows != 4 || variables[i].Cols != 4 {
		return affine, errSidecar
	}
	arena := new(memory.Arena) // so that these few values do not count as samples
	defer arena.Close()
	rows, err := mat.Read[float64](memory.Into(ctx, arena), file, variables[i], data.Indices(3))
	if err != nil {
		return affine, err
	}
	floats.Scale(xSign, rows[0])
	for w, row := range rows {
		if affine[w] = [4]float64{row[0], row[1], row[2], row[0] + row[1] + row[2] + row[3]}; !data.Finite(affine[w][3]) {
			return affine, errSidecar
		}
	}
	return affine, nil
}
