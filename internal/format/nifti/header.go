// Package nifti reads NIfTI-1, NIfTI-2 and Analyze 7.5 images, in one file or as
// .hdr/.img pairs, and writes NIfTI. It also reads the values of the formats that
// store them likewise: FreeSurfer's MGH and curv, and CIFTI.
//
// Errors say what is wrong and what to do, and leave it to the caller to name the file.
package nifti

import (
	"errors"
	"fmt"
	"math"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/freesurfer"
	"example.org/sigspace/internal/format/internal/raw"
)

const float32Code = 16

var datatypes = map[int16]raw.Type{
	2: raw.Uint8, 4: raw.Int16, 8: raw.Int32, float32Code: raw.Float32, 64: raw.Float64,
	256: raw.Int8, 512: raw.Uint16, 768: raw.Uint32, 1024: raw.Int64, 1280: raw.Uint64,
}

var unreadDatatypes = map[int16]string{
	1: "single bits", 32: "complex", 1792: "complex", 2048: "complex", 128: "colours", 2304: "colours", 1536: "128-bit floats",
}

// Header describes an image.
type Header struct {
	Format     string
	Grid       data.Grid
	Volumes    int
	Compressed bool
	Overlay    bool // the file is FreeSurfer's, and its voxels are the vertices of a surface

	kind             raw.Type
	bigEndian        bool
	slope, intercept float64
	offset           int64
	zeroDimension    int // one whose length of 0 was read as 1, if any
}

// FitsFloat32 reports whether float32 holds every value that the image can have exactly.
func (h *Header) FitsFloat32() bool { return h.kind.FitsFloat32() && !h.scaled() }

// Storage says how the values are stored, such as "scaled int16".
func (h *Header) Storage() string {
	if h.scaled() {
		return "scaled " + h.kind.String()
	}
	return h.kind.String()
}

func (h *Header) scaled() bool { return h.slope != 1 || h.intercept != 0 }

func (h *Header) volumeBytes() int { return h.Grid.Size() * h.kind.Size() }

// start is the position of a volume in the uncompressed file.
func (h *Header) start(volume int) int64 { return h.offset + int64(volume)*int64(h.volumeBytes()) }

func damaged(format string, args ...any) error {
	return raw.Damaged("header: "+format, args...)
}

// parseHeader reads the start of an uncompressed image, or of the header file of a pair.
func parseHeader(b []byte, paired bool) (*Header, error) {
	if !paired && freesurfer.HasHeader(b) {
		return parseFreeSurfer(b)
	}
	h := new(Header)
	f, err := h.decodeFields(b, paired)
	if err != nil {
		return nil, err
	}
	if f.isCIFTI() {
		return nil, errors.New("this is CIFTI and no volume; name it .dscalar.nii or .dtseries.nii, and give it only with other surfaces")
	}
	if !paired && (f.Magic == pairMagic || f.Magic == pairMagic2) {
		return nil, errors.New("this is the header of a .hdr/.img pair; name it .hdr, and put its .img beside it")
	}
	for _, parse := range []func(*wideFields) error{h.parseShape, h.parseValues, h.parseGeometry} {
		if err := parse(f); err != nil {
			return nil, err
		}
	}
	if !paired {
		h.offset = max(h.offset, int64(f.Size)+extender) // as the specification reads a smaller one
	}
	return h, nil
}

func (h *Header) parseShape(f *wideFields) error {
	if f.Dim[0] < 1 || f.Dim[0] > 7 {
		return damaged("it gives %d dimensions", f.Dim[0])
	}
	dim := [7]int{1, 1, 1, 1, 1, 1, 1}
	for i, n := range f.Dim[1 : 1+f.Dim[0]] {
		if n == 0 && i > 0 { // as nifti1_io.c reads it
			n, h.zeroDimension = 1, i+1
		}
		if n < 1 || n > math.MaxInt32 {
			return damaged("dimension %d has length %d", i+1, n)
		}
		dim[i] = int(n)
	}
	// AFNI lists volumes along the fifth dimension. With an intent, that holds the parts of one voxel's value.
	switch {
	case max(min(dim[3], dim[4]), dim[5], dim[6]) > 1:
		return fmt.Errorf("the image has %d dimensions; save it as a 3-D or 4-D image", f.Dim[0])
	case dim[4] > 1 && f.Intent != 0:
		return fmt.Errorf("each voxel holds %d values, such as those of a vector or tensor (intent code %d); save the one to analyse as a 3-D image", dim[4], f.Intent)
	}
	h.Grid.Shape, h.Volumes = [3]int(dim[:3]), dim[3]*dim[4]
	if float64(dim[0])*float64(dim[1])*float64(dim[2]) > data.MaxFeatures {
		return fmt.Errorf("header: %d × %d × %d voxels are past the limit of %d features; check the file, or crop or downsample it",
			dim[0], dim[1], dim[2], data.MaxFeatures)
	}
	return nil
}

func (h *Header) parseValues(f *wideFields) error {
	if name, ok := unreadDatatypes[f.Datatype]; ok {
		return fmt.Errorf("the voxels are %s, which sigspace does not read; save them as integers, float32 or float64", name)
	}
	if h.kind = datatypes[f.Datatype]; h.kind == 0 {
		return damaged("%d is no NIfTI data type", f.Datatype)
	}
	if f.VoxOffset < 0 || f.VoxOffset >= 1<<40 {
		return damaged("the voxels are said to start at byte %d", f.VoxOffset)
	}
	h.offset, h.slope = f.VoxOffset, 1
	if f.Slope != 0 && data.Finite(f.Slope) {
		h.slope, h.intercept = f.Slope, f.Intercept
	}
	if !data.Finite(h.intercept) {
		return damaged("the scaling has slope %g but intercept %g", h.slope, h.intercept)
	}
	return nil
}
