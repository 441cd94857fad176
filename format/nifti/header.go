// Package nifti reads and writes single-file NIfTI-1 images.
//
// Errors say what is wrong and what to do, and leave it to the caller to name the file.
package nifti

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"example.org/sigspace/data"
	"example.org/sigspace/format/internal/raw"
)

const (
	headerSize  = 348
	firstOffset = 352 // of the voxels: the header, and four bytes that announce extensions
	nifti2Size  = 540
)

// fields is the header as it is stored.
type fields struct {
	Size                 int32
	_                    [36]byte
	Dim                  [8]int16
	_                    [14]byte
	Datatype, Bitpix     int16
	_                    int16
	Pixdim               [8]float32
	VoxOffset            float32
	Slope, Intercept     float32
	_                    [3]byte
	Units                uint8
	_                    [128]byte
	QformCode, SformCode int16
	Quaternion, Qoffset  [3]float32
	Srow                 [3][4]float32
	_                    [16]byte
	Magic                [4]byte
}

var (
	singleMagic = [4]byte{'n', '+', '1'}
	pairMagic   = [4]byte{'n', 'i', '1'}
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
	Grid       data.Grid
	Volumes    int
	Compressed bool

	kind             raw.Type
	bigEndian        bool
	slope, intercept float64
	offset           int64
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

var errNotNifti = errors.New("this is not a NIfTI-1 image; check the file, or convert it to NIfTI-1")

func damaged(format string, args ...any) error {
	return fmt.Errorf("header: %s; the file is damaged, so make or copy it again", fmt.Sprintf(format, args...))
}

// parseHeader reads the first headerSize bytes of an uncompressed image.
func parseHeader(b []byte) (*Header, error) {
	f, bigEndian, err := decodeFields(b)
	if err != nil {
		return nil, err
	}
	h := &Header{bigEndian: bigEndian}
	for _, parse := range []func(*fields) error{h.parseShape, h.parseValues, h.parseGeometry} {
		if err := parse(f); err != nil {
			return nil, err
		}
	}
	return h, nil
}

// decodeFields finds the byte order from the header's statement of its own size.
func decodeFields(b []byte) (f *fields, bigEndian bool, err error) {
	f = new(fields)
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if _, err := binary.Decode(b, order, f); err != nil {
			return nil, false, errNotNifti
		}
		switch {
		case f.Size == nifti2Size:
			return nil, false, errors.New("this is NIfTI-2 or CIFTI, which sigspace does not read; save the volumes as NIfTI-1")
		case f.Size == headerSize && f.Magic == pairMagic:
			return nil, false, errors.New("this is the header of a .hdr/.img pair, which sigspace does not read; save the pair as one .nii file")
		case f.Size == headerSize && f.Magic == singleMagic:
			return f, order == binary.BigEndian, nil
		}
	}
	return nil, false, errNotNifti
}

func (h *Header) parseShape(f *fields) error {
	if f.Dim[0] < 1 || f.Dim[0] > 7 {
		return damaged("it gives %d dimensions", f.Dim[0])
	}
	dim := [7]int{1, 1, 1, 1, 1, 1, 1}
	for i, n := range f.Dim[1 : 1+f.Dim[0]] {
		if n < 1 {
			return damaged("dimension %d has length %d", i+1, n)
		}
		dim[i] = int(n)
	}
	if dim[4]*dim[5]*dim[6] > 1 {
		return fmt.Errorf("the image has %d dimensions; save it as a 3-D or 4-D image", f.Dim[0])
	}
	h.Grid.Shape, h.Volumes = [3]int(dim[:3]), dim[3]
	if h.Grid.Size() > data.MaxFeatures {
		return fmt.Errorf("header: %d × %d × %d voxels are past the limit of %d features; check the file, or crop or downsample it",
			dim[0], dim[1], dim[2], data.MaxFeatures)
	}
	return nil
}

func (h *Header) parseValues(f *fields) error {
	if name, ok := unreadDatatypes[f.Datatype]; ok {
		return fmt.Errorf("the voxels are %s, which sigspace does not read; save them as integers, float32 or float64", name)
	}
	if h.kind = datatypes[f.Datatype]; h.kind == 0 {
		return damaged("%d is no NIfTI data type", f.Datatype)
	}
	if !(f.VoxOffset >= 0 && f.VoxOffset < 1<<40) {
		return damaged("the voxels are said to start at byte %g", f.VoxOffset)
	}
	h.offset = max(firstOffset, int64(f.VoxOffset)) // as the specification reads a smaller one
	h.slope = 1
	if f.Slope != 0 && finite(float64(f.Slope)) {
		h.slope, h.intercept = float64(f.Slope), float64(f.Intercept)
	}
	if !finite(h.intercept) {
		return damaged("the scaling has slope %g but intercept %g", h.slope, h.intercept)
	}
	return nil
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
