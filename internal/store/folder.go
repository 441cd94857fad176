// Package store writes results so that they appear whole or not at all.
package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"example.org/sigspace/internal/parallel"
)

// Folder is a result being written, out of sight until it is complete.
type Folder struct {
	ctx  context.Context
	path string
}

// Publish has write fill a hidden folder beside dir, then moves it into place.
// An existing dir is refused unless force is set and [CheckFolder] allows it.
// After an error nothing has changed.
func Publish(ctx context.Context, dir string, force bool, write func(*Folder) error) error {
	if err := CheckFolder(dir, force); err != nil {
		return err
	}
	return stage(dir, func(staging, target string) error {
		if err := os.Mkdir(staging, 0o777); err != nil {
			return err
		}
		folder := &Folder{ctx, staging}
		if err := write(folder); err != nil {
			return err
		}
		if err := folder.writeManifest(); err != nil {
			return err
		}
		if !exists(target) {
			return os.Rename(staging, target)
		}
		// Checked again: the job may have run for hours.
		if err := errors.Join(CheckFolder(dir, force), ctx.Err()); err != nil {
			return err
		}
		return exchange(staging, target)
	})
}

// PublishFile is Publish for one file, which replaces another only with force.
func PublishFile(ctx context.Context, path string, force bool, mode fs.FileMode, write func(io.Writer) error) error {
	if err := CheckFile(path, force); err != nil {
		return err
	}
	return stage(path, func(staging, target string) error {
		if err := writeFile(ctx, staging, mode, write); err != nil {
			return err
		}
		return os.Rename(staging, target)
	})
}

// stage calls build with an unused name beside the target, and removes whatever
// bears that name afterwards, along with any parent folders made in vain.
func stage(name string, build func(staging, target string) error) error {
	target, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	parent := filepath.Dir(target)
	var made []string
	for dir := parent; !exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		made = append(made, dir)
	}
	if err = os.MkdirAll(parent, 0o777); err == nil {
		staging := filepath.Join(parent, ".sigspace-"+rand.Text()[:10])
		err = func() (err error) {
			defer parallel.CatchFault()(&err)
			return build(staging, target)
		}()
		_ = os.RemoveAll(staging) // the target is in its final state either way
	}
	if err == nil {
		return nil
	}
	for _, dir := range made {
		_ = os.Remove(dir) // fails, rightly, if another job has put something there
	}
	if refusal, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: cannot be written: %w; choose a place that you may write to and that has room", name, refusal.Err)
	}
	return err
}

// Path returns where the named file is while the folder is being written.
func (f *Folder) Path(name string) string { return filepath.Join(f.path, name) }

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
// an instant the target is absent, and its old content lies beside it.
func exchangeInSteps(staging, target string) error {
	aside := staging + "-old"
	if err := os.Rename(target, aside); err != nil {
		return err
	}
	if err := os.Rename(staging, target); err != nil {
		return errors.Join(err, os.Rename(aside, target))
	}
	return os.Rename(aside, staging)
}
