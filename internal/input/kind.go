package input

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/freesurfer"
	"example.org/sigspace/internal/format/gifti"
	"example.org/sigspace/internal/format/gunzip"
	"example.org/sigspace/internal/format/nifti"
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

// firstBytes returns the start of a file, unpacked if it is in gzip, or nothing if it cannot be read.
func firstBytes(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	content, err := gunzip.IfPacked(file)
	if err != nil {
		return nil
	}
	const length = 544 // enough for the header of NIfTI-2
	start, _ := io.ReadAll(io.LimitReader(content, length))
	return start
}

func endsIn(path string, extensions ...string) bool {
	path = strings.ToLower(path)
	return slices.ContainsFunc(extensions, func(extension string) bool { return strings.HasSuffix(path, extension) })
}

// mayHideSurface reports whether a name leaves it open: MGH and .nii may hold one, and FreeSurfer's own files have no extension.
func mayHideSurface(path string) bool {
	_, kind := splitExtension(path)
	return kind == "" || endsIn(path, mghExtensions...) || endsIn(path, ".nii")
}

// kindAt is the kind of a file's extension, or else none, unless its content tells a surface or an MGH volume.
func kindAt(path string) data.Kind {
	_, kind := splitExtension(path)
	if !mayHideSurface(path) || !isRegular(path) {
		return kind
	}
	start := firstBytes(path)
	if freesurfer.HasHeader(start) {
		switch header, err := freesurfer.ParseHeader(start); {
		case err == nil && header.IsOverlay():
			return data.Surface
		case err == nil:
			return data.Image
		}
	}
	if nifti.IsCIFTI(start) || gifti.Is(start) || freesurfer.IsMesh(start) || freesurfer.IsCurv(start) {
		return data.Surface
	}
	return kind
}
