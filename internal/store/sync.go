package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"example.org/sigspace/internal/parallel"
)

// fsync is a variable so that tests can watch it.
var fsync = (*os.File).Sync

// syncTree puts a file, or a folder and all in it, on the disk.
func syncTree(ctx context.Context, root string) error {
	var paths []string
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	})
	return errors.Join(err, parallel.For(ctx, len(paths), func(_, i int) error { return syncOne(paths[i]) }))
}

// syncOne does nothing where the system cannot do it, as some cannot for a folder.
func syncOne(path string) error {
	access := os.O_RDONLY
	if runtime.GOOS == "windows" {
		access = os.O_WRONLY
	}
	file, err := os.OpenFile(path, access, 0)
	if err == nil {
		err = errors.Join(fsync(file), file.Close())
	}
	for _, cannot := range []error{errors.ErrUnsupported, syscall.EINVAL, syscall.EISDIR, fs.ErrPermission} {
		if errors.Is(err, cannot) {
			return nil
		}
	}
	return err
}
