package store

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// manifestName is the file that lists what sigspace wrote into a folder, and
// so what --force may delete.
const manifestName = ".sigspace-files"

// File browsers leave these in any folder that they show.
var browserLitter = []string{".DS_Store", "Thumbs.db", "desktop.ini", ".directory"}

// CheckFolder says, before any work is done, whether dir may be published. An
// existing one may only with force, if it holds nothing but what sigspace wrote
// and none of the job's inputs.
func CheckFolder(dir string, force bool, inputs ...string) error {
	dir = filepath.Clean(dir)
	info, err := os.Lstat(dir)
	if err != nil {
		return checkParent(dir)
	}
	manifest, err := os.ReadFile(filepath.Join(dir, manifestName))
	if err != nil || !info.IsDir() {
		return fmt.Errorf("%s: already exists and is not a folder that sigspace wrote, so even --force will not replace it; choose another --out", dir)
	}
	present, err := listFiles(dir)
	if err != nil {
		return err
	}
	written := strings.Split(string(manifest), "\n")
	for _, name := range present {
		if !slices.Contains(written, name) {
			return fmt.Errorf("%s: holds %s, which sigspace did not write; move that away, or choose another --out", dir, name)
		}
		if input, ok := among(filepath.Join(dir, name), inputs); ok {
			return fmt.Errorf("%s: holds %s, which this job reads; choose another --out", dir, input)
		}
	}
	if !force {
		return fmt.Errorf("%s: already exists; choose another --out, or replace it with --force", dir)
	}
	return nil
}

// CheckFile is CheckFolder for a single file.
func CheckFile(path string, force bool, inputs ...string) error {
	info, err := os.Lstat(path)
	if err != nil {
		return checkParent(path)
	}
	if _, ok := among(path, inputs); ok || !info.Mode().IsRegular() {
		return fmt.Errorf("%s: is an input of this job, or no plain file; choose another name", path)
	}
	if !force {
		return fmt.Errorf("%s: already exists; choose another name, or replace it with --force", path)
	}
	return nil
}

func checkParent(path string) error {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && !info.IsDir() {
			return fmt.Errorf("%s: cannot be written, because %s is a file; choose another place", path, dir)
		}
	}
	return nil
}

// among returns the first of paths that leads to the same file as path.
func among(path string, paths []string) (string, bool) {
	info, _ := os.Stat(path)
	for _, other := range paths {
		if otherInfo, err := os.Stat(other); err == nil && os.SameFile(info, otherInfo) {
			return other, true
		}
	}
	return "", false
}

func listFiles(dir string) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name != manifestName && !slices.Contains(browserLitter, entry.Name()) {
			names = append(names, name)
		}
		return err
	})
	return names, err
}

func (f *Folder) writeManifest() error {
	names, err := listFiles(f.path)
	if err != nil {
		return err
	}
	return f.Write(manifestName, func(w io.Writer) error {
		_, err := fmt.Fprintln(w, strings.Join(names, "\n"))
		return err
	})
}
