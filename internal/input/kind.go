package input

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
	"example.org/sigspace/internal/geometry"
)

// extensions tell the kind of a file. A data file that has none of them is taken for text.
var extensions = []struct {
	kind  data.Kind
	names []string
}{
	{data.Surface, surfaceExtensions},
	{data.Image, slices.Concat(orGzipped(".nii .hdr .img"), mghExtensions)},
	{data.Picture, strings.Fields(".png .jpg .jpeg .tif .tiff .pgm")},
	{data.Array, strings.Fields(".npy .mat")},
	{data.Table, slices.Concat(jcampExtensions, orGzipped(".txt .csv .tsv .dat .dpt .prn .asc .xy .ttt .trt .tat .sf .tab .results .counts .count"))},
}

func orGzipped(extensions string) []string {
	return strings.Fields(extensions + " " + strings.ReplaceAll(extensions+" ", " ", ".gz "))
}

// splitExtension returns a file's stem and the kind of its extension, or else the name and no kind.
func splitExtension(name string) (stem string, kind data.Kind) {
	name = withoutVariable(name)
	for _, known := range extensions {
		for _, extension := range known.names {
			if cut := len(name) - len(extension); cut >= 0 && strings.EqualFold(name[cut:], extension) {
				return name[:cut], known.kind
			}
		}
	}
	return name, ""
}

// kindName is what a message calls a file of some kind.
func kindName(kind data.Kind) string { return geometry.Of(&data.Space{Kind: kind}).Name() }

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

// kindOfInput returns the kind of the samples, and the name of one of their files.
func kindOfInput(spec Spec, sheet *data.Sheet) (kind data.Kind, example string, err error) {
	if len(spec.Data) == 0 {
		return kindInSheet(sheet)
	}
	for _, path := range spec.Data {
		next, err := kindOfFile(path)
		if err != nil {
			return "", "", err
		}
		if kind != "" && next != kind {
			return "", "", fmt.Errorf("%s: this is %s, but %s is %s; give data of one kind, and a sample sheet with --samples",
				path, kindName(next), spec.Data[0], kindName(kind))
		}
		kind = next
	}
	return kind, spec.Data[0], nil
}

// kindInSheet goes by the first file that the sheet names, unless that is missing and its name leaves its kind open.
// The others are checked if --where keeps them.
func kindInSheet(sheet *data.Sheet) (kind data.Kind, example string, err error) {
	for row := range sheet.Rows {
		name, _ := splitVolume(sheet.Cell(row, sheet.ID))
		path := besideSheet(sheet, fileIn(sheet, row))
		switch found := kindAt(path); {
		case found == "":
		case isRegular(path) || !mayHideSurface(path):
			return found, name, nil
		case kind == "":
			kind, example = found, name
		}
	}
	if kind != "" {
		return kind, example, nil
	}
	return "", "", notAFile(sheet, 0)
}

func notAFile(sheet *data.Sheet, row int) error {
	cell := sheet.Cell(row, sheet.ID)
	err := refuseUnread(cell)
	if path := besideSheet(sheet, cell); err == nil && isRegular(path) {
		err = refuseContent(path)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", sheet.Place(row, sheet.ID), err)
	}
	return fmt.Errorf("%s: %s names no image, spectrum or array file; give the data files too, or --id with the column that names them",
		sheet.Place(row, sheet.ID), data.Quote(cell))
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func kindOfFile(path string) (data.Kind, error) {
	path, _ = table.SplitPart(withoutVariable(path))
	info, err := os.Stat(path)
	if err != nil {
		return "", inFile(path, err)
	}
	if info.IsDir() {
		return "", fmt.Errorf("%s: this is a folder; name the files in it, such as %s", path, filepath.Join(path, "*.nii.gz"))
	}
	if isFrame(path) {
		return data.Table, nil
	}
	if kind := kindAt(path); kind != "" && kind != data.Table {
		return kind, nil
	}
	if err := refuseUnread(path); err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() { // looking into a pipe would use it up
		return data.Table, nil
	}
	return data.Table, refuseContent(path)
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

// firstBytes returns the start of a file, unpacked if it is in gzip, or nothing if it cannot be read.
func firstBytes(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	const length = 544 // enough for the header of NIfTI-2
	start, _ := io.ReadAll(io.LimitReader(file, length))
	if bytes.HasPrefix(start, []byte{0x1f, 0x8b}) {
		unpacked, err := gzip.NewReader(io.MultiReader(bytes.NewReader(start), file))
		if err != nil {
			return nil
		}
		start, _ = io.ReadAll(io.LimitReader(unpacked, length))
	}
	return start
}
