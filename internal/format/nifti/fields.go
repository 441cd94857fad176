package nifti

import (
	"encoding/binary"
	"errors"
	"math"
)

const (
	headerSize  = 348
	nifti2Size  = 540
	extender    = 4 // bytes after the header that announce extensions
	firstOffset = headerSize + extender
)

// fields is the header of NIfTI-1 as it is stored, and that of Analyze 7.5, which it extends.
type fields struct {
	Size                 int32
	_                    [36]byte
	Dim                  [8]int16
	_                    [12]byte
	Intent               int16
	Datatype, Bitpix     int16
	_                    int16
	Pixdim               [8]float32
	VoxOffset            float32
	Slope, Intercept     float32
	_                    [3]byte
	Units                uint8
	CalMax, CalMin       float32
	_                    [8]byte
	GlMax, GlMin         int32
	_                    [104]byte
	QformCode, SformCode int16
	Quaternion, Qoffset  [3]float32
	Srow                 [3][4]float32
	_                    [16]byte
	Magic                [4]byte
}

// wideFields is the header of NIfTI-2 as it is stored. It can hold any of the others.
type wideFields struct {
	Size                 int32
	Magic, LineEnds      [4]byte
	Datatype, Bitpix     int16
	Dim                  [8]int64
	_                    [24]byte
	Pixdim               [8]float64
	VoxOffset            int64
	Slope, Intercept     float64
	_                    [152]byte
	QformCode, SformCode int32
	Quaternion, Qoffset  [3]float64
	Srow                 [3][4]float64
	_                    int32
	Units, Intent        int32
	IntentName           [16]byte
	_                    [16]byte
}

var (
	singleMagic  = [4]byte{'n', '+', '1'}
	pairMagic    = [4]byte{'n', 'i', '1'}
	singleMagic2 = [4]byte{'n', '+', '2'}
	pairMagic2   = [4]byte{'n', 'i', '2'}
	lineEnds     = [4]byte{'\r', '\n', 0x1a, '\n'} // a transfer as text would change them
)

// The formats that a [Header] may come from.
const (
	NIfTI1  = "NIfTI-1"
	NIfTI2  = "NIfTI-2"
	Analyze = "Analyze 7.5"
)

var errNotNifti = errors.New("this is not a NIfTI or Analyze image; check the file, or convert it to NIfTI")

// decodeFields finds the format and the byte order from the header's statement of its own size.
func (h *Header) decodeFields(b []byte, paired bool) (*wideFields, error) {
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		h.bigEndian = order == binary.BigEndian
		var narrow fields
		if _, err := binary.Decode(b, order, &narrow); err != nil {
			break
		}
		switch {
		case narrow.Size == nifti2Size:
			h.Format = NIfTI2
			return decodeNifti2(b, order)
		case narrow.Size != headerSize:
		case narrow.Magic == singleMagic, narrow.Magic == pairMagic:
			h.Format = NIfTI1
			return narrow.widen(), nil
		case paired:
			h.Format = Analyze
			return narrow.fromAnalyze(b, order), nil
		}
	}
	return nil, errNotNifti
}

func decodeNifti2(b []byte, order binary.ByteOrder) (*wideFields, error) {
	f := new(wideFields)
	_, err := binary.Decode(b, order, f)
	switch {
	case err != nil, f.Magic != singleMagic2 && f.Magic != pairMagic2:
		return nil, errNotNifti
	case f.LineEnds != lineEnds && f.LineEnds != [4]byte{}:
		return nil, damaged("its line ends were converted, as by a transfer in text mode")
	}
	return f, nil
}

func convert[To, From int16 | int64 | float32 | float64](to []To, from []From) {
	for i, v := range from {
		to[i] = To(v)
	}
}

func (f *fields) widen() *wideFields {
	w := &wideFields{
		Size: f.Size, Magic: f.Magic, Datatype: f.Datatype, VoxOffset: -1, Slope: float64(f.Slope), Intercept: float64(f.Intercept),
		QformCode: int32(f.QformCode), SformCode: int32(f.SformCode), Units: int32(f.Units), Intent: int32(f.Intent),
	}
	if f.VoxOffset >= 0 && f.VoxOffset < math.MaxInt64 {
		w.VoxOffset = int64(f.VoxOffset)
	}
	convert(w.Dim[:], f.Dim[:])
	if [3]int16(f.Dim[1:]) == [3]int16{-1, 1, 1} && f.GlMin > 0 { // FreeSurfer's way to count more vertices than 16 bits can
		w.Dim[1] = int64(f.GlMin)
	}
	convert(w.Pixdim[:], f.Pixdim[:])
	convert(w.Quaternion[:], f.Quaternion[:])
	convert(w.Qoffset[:], f.Qoffset[:])
	for row := range 3 {
		convert(w.Srow[row][:], f.Srow[row][:])
	}
	return w
}

// narrow returns the NIfTI-1 header of a single file, whose dimensions must fit it.
func (w *wideFields) narrow() *fields {
	f := &fields{
		Size: headerSize, Magic: singleMagic, Datatype: w.Datatype, Bitpix: w.Bitpix, VoxOffset: firstOffset, Slope: float32(w.Slope),
		QformCode: int16(w.QformCode), SformCode: int16(w.SformCode), Units: uint8(w.Units),
	}
	convert(f.Dim[:], w.Dim[:])
	convert(f.Pixdim[:], w.Pixdim[:])
	convert(f.Quaternion[:], w.Quaternion[:])
	convert(f.Qoffset[:], w.Qoffset[:])
	for row := range 3 {
		convert(f.Srow[row][:], w.Srow[row][:])
	}
	return f
}
