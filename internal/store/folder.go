// Package store writes results so that they appear whole or not at all.
package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Folder is a result being written, out of sight until it is complete.
type Folder struct {
	Target string // where it will be, as [Resolve] gives it
	ctx    context.Context
	path   string
}

// Publish has write fill a hidden folder beside dir, then moves it into place.
// An existing dir is refused unless force is set and [CheckFolder] allows it.
// After an error nothing has changed. Only a replacement waits for the disk, since
// only there can a power cut lose what was safe.
func Publish(ctx context.Context, dir string, force bool, write func(*Folder) error) error {
	sweep(dir)
	if err := CheckFolder(dir, force); err != nil {
		return err
	}
	return stage(dir, func(staging, target string) error {
		if err := os.Mkdir(staging, 0o777); err != nil {
			return err
		}
		folder := &Folder{target, ctx, staging}
		if err := write(folder); err != nil {
			return err
		}
		if err := folder.writeManifest(); err != nil {
			return err
		}
		if !exists(target) {
			return os.Rename(staging, target)
		}
		if err := syncTree(ctx, staging); err != nil {
			return err
		}
		// Checked again: the job may have run for hours.
		if err := errors.Join(CheckFolder(dir, force), ctx.Err()); err != nil {
			return err
		}
		if err := exchange(staging, target); err != nil {
			return err
		}
		if err := syncOne(filepath.Dir(target)); err != nil {
			return errors.Join(err, exchange(staging, target))
		}
		return nil
	})
}

// PublishFile is Publish for one file, which replaces another only with force.
func PublishFile(ctx context.Context, path string, force bool, mode fs.FileMode, write func(io.Writer) error) error {
	sweep(path)
	if err := CheckFile(path, force); err != nil {
		return err
	}
	return stage(path, func(staging, target string) error {
		if err := writeFile(ctx, staging, mode, write); err != nil {
			return err
		}
		if !exists(target) {
			return os.Rename(staging, target)
		}
		// Checked again: another job may have taken the name meanwhile.
		if err := errors.Join(CheckFile(path, force), syncOne(staging)); err != nil {
			return err
		}
		if err := os.Rename(staging, target); err != nil {
			return err
		}
		return syncOne(filepath.Dir(target))
	})
}

// Path returns where the named file is while the folder is being written.
func (f *Folder) Path(name string) string { return filepath.Join(f.path, name) }

// Within returns a folder inside this one, which is published with it.
func (f *Folder) Within(name string) (*Folder, error) {
	return &Folder{filepath.Join(f.Target, name), f.ctx, f.Path(name)}, os.Mkdir(f.Path(name), 0o777)
}

// Restrict makes the folder, and each file written from now on, readable by
// its owner alone.
func (f *Folder) Restrict() error { return os.Chmod(f.path, 0o700) }

// Write creates a file, whose name may include folders, and has write fill it.
// Several goroutines may write different files.
func (f *Folder) Write(name string, write func(io.Writer) error) error {
	info, err := os.Stat(f.path)
	if err != nil {
		return err
	}
	mode := info.Mode().Perm()
	if err := os.MkdirAll(filepath.Dir(f.Path(name)), mode); err != nil {
		return err
	}
	return writeFile(f.ctx, f.Path(name), mode&^0o111, write)
}

func writeFile(ctx context.Context, path string, mode fs.FileMode, write func(io.Writer) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// exchangeInSteps swaps two folders where the system cannot do it at once. For
// an instant the target is absent, and its old content lies in the stage.
func exchangeInSteps(staging, target string) error {
	aside := filepath.Join(filepath.Dir(staging), oldName)
	if err := os.Rename(target, aside); err != nil {
		return err
	}
	if err := os.Rename(staging, target); err != nil {
		return errors.Join(err, os.Rename(aside, target))
	}
	return os.Rename(aside, staging)
}
