package input

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/gzip"
)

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
	{0, "\x00\x00\x00\x01\x00\x00", ".mgz"},
	{0, "\xd0\xcf\x11\xe0", ".xls"},
	{0, "PAR1\x15", ".parquet"},
}

// refuseContent returns an error if a file starts as no table does. The table reader reports one that cannot be read.
func refuseContent(path string) error {
	start := firstBytes(path)
	for _, s := range signatures {
		if len(start) > s.offset && bytes.HasPrefix(start[s.offset:], []byte(s.magic)) {
			return refuseFormat(path, s.extension)
		}
	}
	if bytes.HasPrefix(start, []byte("<")) && bytes.Contains(start, []byte("<GIFTI")) {
		return refuseFormat(path, ".gii")
	}
	// UTF-16 has no three zeros in a row, but a workbook has.
	if bytes.Contains(start, []byte{0, 0, 0}) && !bytes.HasPrefix(start, []byte("PK\x03\x04")) {
		return fmt.Errorf("%s: this is not a text table, nor named as a format that sigspace reads, such as .nii, .xlsx, .mat or .npy; convert it, or correct its name", path)
	}
	return nil
}

// firstBytes returns the start of a file, unpacked if it is in gzip, or nothing if it cannot be read.
func firstBytes(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	const length = 520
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

// refuseCIFTI goes by the name, which ends in .nii as that of a volume does.
func refuseCIFTI(path string) error {
	for _, kind := range strings.Fields("dtseries dscalar dlabel dconn ptseries pscalar plabel pconn") {
		if strings.HasSuffix(strings.TrimSuffix(strings.ToLower(path), ".gz"), "."+kind+".nii") {
			return fmt.Errorf("%s: sigspace does not read CIFTI; save the numbers as text with wb_command -cifti-convert -to-text, or as .npy with nibabel", path)
		}
	}
	return nil
}
