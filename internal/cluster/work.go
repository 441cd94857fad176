// Package cluster cuts an analysis into steps that share nothing but a folder of
// files, and hands them to Slurm. They run the stages of package analysis, and
// save what each returns.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.org/sigspace/internal/store"
	"example.org/sigspace/internal/version"
)

// The names within a work folder.
const (
	markerFile  = ".sigspace-work"
	planFile    = "plan"
	logFolder   = "logs"
	shardSuffix = ".shard"
)

// Work is a folder that holds a plan, and the shards that its tasks have written.
type Work struct {
	Plan
	Path  string // absolute
	id    string
	parts [][]int
}

// Create writes a plan to a new folder, or to one that an earlier plan made. The
// shards there are kept if that plan was the same.
func Create(ctx context.Context, path string, plan Plan) (*Work, error) {
	plan, err := plan.complete(ctx, path)
	if err != nil {
		return nil, err
	}
	id, err := plan.id()
	if err != nil {
		return nil, err
	}
	if err := claim(path); err != nil {
		return nil, err
	}
	if earlier, err := Open(path); err != nil || earlier.id != id {
		if err := removeShards(path); err != nil {
			return nil, err
		}
	}
	if err := writeShard(ctx, filepath.Join(path, planFile), identity{Plan: id}, func(*writer) (any, error) { return plan, nil }); err != nil {
		return nil, err
	}
	return Open(path)
}

// claim makes a folder that only its owner can enter, or makes sure that we made it.
func claim(path string) error {
	marker := filepath.Join(path, markerFile)
	info, err := os.Lstat(path)
	if err != nil {
		if err = errors.Join(os.MkdirAll(filepath.Dir(filepath.Clean(path)), 0o777), os.Mkdir(path, 0o700)); err != nil {
			return fmt.Errorf("%s: cannot be made: %w; choose another work folder", path, err)
		}
		return os.WriteFile(marker, nil, 0o600)
	}
	// Only the owner can change the mode.
	if _, err := os.Lstat(marker); err != nil || !info.IsDir() || os.Chmod(path, 0o700) != nil {
		return fmt.Errorf("%s: already exists and is not a work folder that sigspace made for you; choose another", path)
	}
	return nil
}

// Open reads the plan in a folder.
func Open(path string) (w *Work, err error) {
	w = &Work{}
	if w.Path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	name := filepath.Join(path, planFile)
	s, err := openShard(name, func(err error) error {
		return fmt.Errorf("%s: %w; write it with fit or pca and --plan", name, plainly(err))
	})
	if err != nil {
		return nil, err
	}
	if err := errors.Join(s.note(&w.Plan), s.release()); err != nil {
		return nil, err
	}
	if w.Version != version.String() {
		return nil, fmt.Errorf("%s: was planned by sigspace %s, and this is %s; use one version for every step", path, w.Version, version.String())
	}
	w.id, w.parts = s.Plan, w.Plan.parts()
	return w, nil
}

func plainly(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("is missing")
	}
	return err
}

func removeShards(path string) error {
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, shardSuffix) || strings.HasPrefix(name, store.StagePrefix) && name != markerFile {
			err = errors.Join(err, os.RemoveAll(filepath.Join(path, name)))
		}
	}
	return err
}

// Remove deletes what the plan and its tasks wrote, and the folder unless it holds more.
func (w *Work) Remove() error {
	err := errors.Join(removeShards(w.Path), os.RemoveAll(filepath.Join(w.Path, logFolder)), os.Remove(filepath.Join(w.Path, planFile)))
	if left, _ := os.ReadDir(w.Path); err != nil || len(left) > 1 {
		return err
	}
	return errors.Join(os.Remove(filepath.Join(w.Path, markerFile)), os.Remove(w.Path))
}
