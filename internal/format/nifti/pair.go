package nifti

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// splitPair takes the name of one half of a .hdr/.img pair apart. Half is
// ".hdr" or ".img", or empty for any other name; zipped is ".gz" or empty.
func splitPair(path string) (stem, half, zipped string) {
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		path, zipped = path[:len(path)-len(".gz")], ".gz"
	}
	if half = strings.ToLower(filepath.Ext(path)); half != ".hdr" && half != ".img" {
		return "", "", ""
	}
	return path[:len(path)-len(half)], half, zipped
}

// Identity is a name that both halves of a pair share. Any other path is its own identity.
func Identity(path string) string {
	if stem, half, _ := splitPair(path); half != "" {
		return stem + ".hdr"
	}
	return path
}

// filesOf returns the files that hold the header and the voxels of the image at path.
func filesOf(path string) (header, voxels string, err error) {
	stem, half, zipped := splitPair(path)
	if half == "" {
		return path, path, nil
	}
	if _, err := os.Stat(path); err != nil {
		return "", "", err
	}
	if half == ".hdr" {
		voxels, err = findHalf(stem, ".img", zipped, "voxels")
		return path, voxels, err
	}
	header, err = findHalf(stem, ".hdr", zipped, "header")
	return header, path, err
}

// findHalf tries the usual spellings first, because listing a large folder for each of its files is slow.
func findHalf(stem, half, zipped, content string) (string, error) {
	for _, ending := range []string{half + zipped, half, half + ".gz"} {
		for _, path := range []string{stem + ending, stem + strings.ToUpper(ending)} {
			if _, err := os.Stat(path); err == nil {
				return path, nil
			}
		}
	}
	folder, name := filepath.Split(stem)
	entries, _ := os.ReadDir(filepath.Clean(folder))
	for _, entry := range entries {
		if s, h, _ := splitPair(entry.Name()); s == name && h == half {
			return folder + entry.Name(), nil
		}
	}
	return "", fmt.Errorf("this is half of a .hdr/.img pair, and %s, with its %s, is missing; put both files in one folder", name+half, content)
}
