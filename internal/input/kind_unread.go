package input

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	toImage    = "convert it to .nii or .nii.gz"
	toTable    = "save the numbers as CSV or .npy"
	toSpectrum = "export it as JCAMP-DX or as two columns of text"

	// opus stands for the extensions .0, .1 and so on. Text files and ids end so too, so the name alone refuses nothing.
	opus = ".opus"
)

var opusExtension = regexp.MustCompile(`\.\d{1,4}$`)

// unread lists formats that people bring and that no reader takes.
var unread = []struct{ extensions, name, remedy string }{
	{".dcm .ima", "DICOM", toImage + ", for example with dcm2niix"},
	{".mnc .nrrd .nhdr .mha .mhd .brik .head .par .rec", "this format of image", toImage},
	{".bmp .gif .ppm .pbm .webp .heic", "this format of picture", "save it as PNG"},
	{".xls .xlsb .ods", "old .xls, encrypted or other workbooks", "save it as .xlsx without a password, or as CSV"},
	{".h5 .hdf5 .h5ad .nc", "HDF5 or MAT 7.3", toTable + ", for example with h5py, or in MATLAB with writematrix"},
	{".rdata .rda .rds", "R's data files", "load it in R and save the table with write.csv"},
	{".spc", "SPC spectra", toSpectrum},
	{".spa", "OMNIC spectra", toSpectrum},
	{opus, "Bruker OPUS files", toSpectrum + ", which OPUS calls a data point table (.dpt)"},
	{".npz", ".npz archives", "save the one array with numpy.save"},
	{".parquet", "Parquet", "save it as CSV, for example with pandas' read_parquet and to_csv"},
	{".feather .pkl .pickle .json .sav .dta", "this format", toTable},
	{".zip .tar .tgz .bz2 .xz .zst .7z", "archives", "unpack it first"},
}

// refuseUnread returns an error if the name is that of a format in unread.
func refuseUnread(name string) error {
	return refuseFormat(name, filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz")))
}

func refuseFormat(name, extension string) error {
	for _, format := range unread {
		if slices.Contains(strings.Fields(format.extensions), extension) {
			return fmt.Errorf("%s: sigspace does not read %s; %s", name, format.name, format.remedy)
		}
	}
	return nil
}

// signatures tell formats that no reader takes by their first bytes, each under an extension in unread.
var signatures = []struct {
	offset           int
	magic, extension string
}{
	{128, "DICM", ".dcm"},
	{0, "\x89HDF\r\n", ".h5"},
	{512, "\x89HDF\r\n", ".h5"}, // as in MAT 7.3
	{0, "RDX2\n", ".rdata"},
	{0, "RDX3\n", ".rdata"},
	{0, "X\n\x00\x00\x00", ".rds"},
	{0, "\xd0\xcf\x11\xe0", ".xls"},
	{0, "PAR1\x15", ".parquet"},
	{0, "\x0a\x0a\xfe\xfe", opus},
	{0, "Spectral Data File\x00", ".spa"},
}

// refuseContent returns an error if a file starts as no table does. The table reader reports one that cannot be read.
func refuseContent(path string) error {
	start := firstBytes(path)
	for _, s := range signatures {
		if len(start) > s.offset && bytes.HasPrefix(start[s.offset:], []byte(s.magic)) {
			return refuseFormat(path, s.extension)
		}
	}
	// UTF-16 has no three zeros in a row, but a workbook has, and instruments pad lines of text with them.
	if !bytes.Contains(start, []byte{0, 0, 0}) || bytes.HasPrefix(start, []byte("PK\x03\x04")) {
		return nil
	}
	isPadded := bytes.ContainsAny(start, "\r\n") && !bytes.ContainsAny(start, "\x01\x02\x03\x04\x05\x06\x07\x08") && start[0] != 0
	switch {
	case isSPC(start):
		return refuseFormat(path, ".spc")
	case isPadded:
		return nil
	case opusExtension.MatchString(path):
		return refuseFormat(path, opus)
	}
	return fmt.Errorf("%s: this is not a text table, nor named as a format that sigspace reads, such as .nii, .xlsx, .mat or .npy; convert it, or correct its name", path)
}

// isSPC tells Galactic's SPC among binary files. It has no signature: a byte of flags, the
// version, and then a code for the technique or, in the old version, an exponent of 16 bits.
func isSPC(start []byte) bool {
	const littleEndian, bigEndian, old, lastTechnique = 0x4b, 0x4c, 0x4d, 14
	if len(start) < 256 || bytes.HasPrefix(start, []byte("BM")) || bytes.HasPrefix(start, []byte("MM")) { // BMP and TIFF
		return false
	}
	return (start[1] == littleEndian || start[1] == bigEndian) && start[2] <= lastTechnique || start[1] == old && (start[3] == 0 || start[3] == 0xff)
}
