package nifti

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/kernel"
)

const (
	ciftiExtension = 32
	longestXML     = 64 << 20 // bytes
)

// IsCIFTI reports whether a file starts with a NIfTI-2 header that has one of CIFTI's intents.
func IsCIFTI(start []byte) bool {
	f, err := new(Header).decodeFields(start, false)
	return err == nil && f.isCIFTI()
}

func (f *wideFields) isCIFTI() bool {
	return f.Size == nifti2Size && f.Intent >= 3000 && f.Intent <= 3099
}

// OpenCIFTI is Open for the NIfTI-2 file that holds a CIFTI matrix. Each row of that is a volume.
func (r *Reader) OpenCIFTI(ctx context.Context, path string) (*Header, error) {
	return r.open(ctx, path, parseCIFTI)
}

func parseCIFTI(b []byte, _ bool) (*Header, error) {
	h := new(Header)
	f, err := h.decodeFields(b, false)
	switch {
	case errors.Is(err, errNotNifti), err == nil && f.Size != nifti2Size:
		return nil, errors.New("this is not CIFTI-2, which has a NIfTI-2 header; check the file and its name")
	case err != nil:
		return nil, err
	case f.Dim[0] == 7 && f.Dim[7] > 1:
		return nil, errors.New("its matrix has three dimensions; give a .dscalar.nii or .dtseries.nii file")
	case f.Dim[0] < 6 || [4]int64(f.Dim[1:]) != [4]int64{1, 1, 1, 1}:
		return nil, errors.New("its dimensions are not those of a CIFTI-2 matrix; if it is a volume, name it plain .nii")
	case min(f.Dim[5], f.Dim[6]) < 1 || max(f.Dim[5], f.Dim[6]) > data.MaxFeatures:
		return nil, damaged("its matrix is %d × %d", f.Dim[5], f.Dim[6])
	}
	h.Grid.Shape, h.Volumes = [3]int{int(f.Dim[5]), 1, 1}, int(f.Dim[6])
	return h, h.parseValues(f)
}

// XML returns the extension that describes a CIFTI matrix. Call it before any value is read.
func (r *Reader) XML(ctx context.Context) ([]byte, error) {
	size := r.header.offset - nifti2Size - extender
	if size > longestXML {
		return nil, fmt.Errorf("header: its extensions of %d bytes are past the limit of %d; check the file", size, longestXML)
	}
	rest := make([]byte, max(size, 0))
	if err := r.readAt(ctx, rest, nifti2Size+extender); err != nil {
		return nil, err
	}
	var order binary.ByteOrder = binary.LittleEndian
	if r.header.bigEndian {
		order = binary.BigEndian
	}
	for len(rest) >= 8 {
		length, code := int64(order.Uint32(rest)), order.Uint32(rest[4:])
		if length < 8 || length > int64(len(rest)) {
			break
		}
		if code == ciftiExtension {
			return rest[8:length], nil
		}
		rest = rest[length:]
	}
	return nil, damaged("it lacks the XML that describes a CIFTI matrix")
}

// WriteCIFTI writes a float32 matrix, row after row, with its XML and its intent's code and name.
func WriteCIFTI(w io.Writer, intent int32, intentName string, xml []byte, columns int, values []float32) error {
	length := (8 + len(xml) + 15) / 16 * 16
	f := &wideFields{
		Size: nifti2Size, Magic: singleMagic2, LineEnds: lineEnds, VoxOffset: int64(nifti2Size + extender + length),
		Datatype: float32Code, Bitpix: 32, Slope: 1, Intent: intent,
		Dim: [8]int64{6, 1, 1, 1, 1, int64(columns), int64(len(values) / columns), 1}, Pixdim: [8]float64{1, 1, 1, 1, 1, 1, 1, 1},
	}
	copy(f.IntentName[:], intentName)
	start, _ := binary.Append(nil, binary.NativeEndian, f) // fails only for types of no fixed size
	start, _ = binary.Append(append(start, 1, 0, 0, 0), binary.NativeEndian, [2]int32{int32(length), ciftiExtension})
	start = append(append(start, xml...), make([]byte, length-8-len(xml))...)
	if _, err := w.Write(start); err != nil {
		return err
	}
	_, err := w.Write(kernel.Bytes(values))
	return err
}
