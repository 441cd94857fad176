package input

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
)

const (
	toImage = "convert it to .nii or .nii.gz"
	toTable = "save the numbers as CSV or .npy"
)

// unread lists formats that people bring and that no reader takes.
var unread = []struct{ extensions, name, remedy string }{
	{".dcm .ima", "DICOM", toImage + ", for example with dcm2niix"},
	{".mgz .mgh", "MGZ", toImage + ", for example with mri_convert"},
	{".mnc .nrrd .nhdr .mha .mhd .brik .head .par .rec", "this format of image", toImage},
	{".gii", "GIFTI", toTable + ", for example from nibabel's agg_data()"},
	{".bmp .gif .ppm .pbm .webp .heic", "this format of picture", "save it as PNG"},
	{".xls .xlsb .ods", "old .xls, encrypted or other workbooks", "save it as .xlsx without a password, or as CSV"},
	{".h5 .hdf5 .h5ad .nc", "HDF5 or MAT 7.3", toTable + ", for example with h5py, or in MATLAB with writematrix"},
	{".rdata .rda .rds", "R's data files", "load it in R and save the table with write.csv"},
	{".spc .spa", "this format of spectrum", "export it as JCAMP-DX or as two columns of text"},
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

// readerOfInput returns the reader of the samples, and the name of one of their files.
func readerOfInput(spec Spec, sheet *data.Sheet) (r *reader, example string, err error) {
	if len(spec.Data) == 0 {
		return readerInSheet(sheet)
	}
	for _, path := range spec.Data {
		next, err := readerOfFile(path)
		if err != nil {
			return nil, "", err
		}
		if r != nil && next != r {
			return nil, "", fmt.Errorf("%s: this is %s, but %s is %s; give data of one kind, and a sample sheet with --samples",
				path, kindName(next.kind), spec.Data[0], kindName(r.kind))
		}
		r = next
	}
	return r, spec.Data[0], nil
}

// readerInSheet goes by the first file that the sheet names. The others are checked if --where keeps them.
func readerInSheet(sheet *data.Sheet) (r *reader, example string, err error) {
	for row := range sheet.Rows {
		name, _ := splitVolume(sheet.Cell(row, sheet.ID))
		if _, r := splitExtension(name); r != nil {
			return r, name, nil
		}
	}
	return nil, "", notAFile(sheet, 0)
}

func notAFile(sheet *data.Sheet, row int) error {
	cell := sheet.Cell(row, sheet.ID)
	if err := refuseUnread(cell); err != nil {
		return fmt.Errorf("%s: %w", sheet.Place(row, sheet.ID), err)
	}
	return fmt.Errorf("%s: %s names no image, spectrum or array file; give the data files too, or --id with the column that names them",
		sheet.Place(row, sheet.ID), data.Quote(cell))
}

func readerOfFile(path string) (*reader, error) {
	path, _ = table.SplitPart(withoutVariable(path))
	info, err := os.Stat(path)
	if err != nil {
		return nil, inFile(path, err)
	}
	if info.IsDir() {
		return nil, fmt.Errorf("%s: this is a folder; name the files in it, such as %s", path, filepath.Join(path, "*.nii.gz"))
	}
	if err := refuseCIFTI(path); err != nil {
		return nil, err
	}
	if _, r := splitExtension(path); r != nil && r != textReader() {
		return r, nil
	}
	if err := refuseUnread(path); err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() { // looking into a pipe would use it up
		return textReader(), nil
	}
	return textReader(), refuseContent(path)
}

// inFile puts the name of a file before a reader's error.
func inFile(path string, err error) error {
	var system *fs.PathError
	switch {
	case err == nil, errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: %w; check its name and folder", path, fs.ErrNotExist)
	case errors.As(err, &system):
		return fmt.Errorf("%s: cannot be read: %w; check the file and its permissions", path, system.Err)
	}
	return fmt.Errorf("%s: %w", path, err)
}
