package store

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"example.org/sigspace/internal/parallel"
)

// StagePrefix starts the name of a stage: a hidden folder beside an output, in which that is written.
const StagePrefix = ".sigspace-"

// The names within a stage.
const (
	lockName  = "lock"  // held for as long as the run lives
	ownerName = "owner" // written once the lock is held
	newName   = "new"   // the output; after an exchange, what it replaced
	oldName   = "old"   // the target, in the middle of exchangeInSteps
)

// foreignLife is how long another host's stage is spared whatever its lock says,
// since some shared file systems show a lock only on the host that took it.
const foreignLife = 7 * 24 * time.Hour

// owner says that sigspace made a stage, where, and for which name beside it.
type owner struct {
	Host   string `json:"sigspace_host"`
	Target string `json:"target"`
}

// stage calls build with an unused name in a new stage, and removes that afterwards,
// along with any parent folders made in vain.
func stage(name string, build func(staging, target string) error) error {
	target := Resolve(name)
	parent := filepath.Dir(target)
	var made []string
	for dir := parent; !exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		made = append(made, dir)
	}
	dir := filepath.Join(parent, StagePrefix+rand.Text()[:10])
	err := cmp.Or(os.MkdirAll(parent, 0o777), os.Mkdir(dir, 0o700))
	if err == nil {
		lock := flock.New(filepath.Join(dir, lockName))
		if held, _ := lock.TryLock(); held { // without locks nothing could tell that we live, so the stage has no owner
			text, _ := json.Marshal(owner{host(), filepath.Base(target)})
			err = os.WriteFile(filepath.Join(dir, ownerName), text, 0o600)
		}
		if err == nil {
			err = func() (err error) {
				defer parallel.CatchFault()(&err)
				return build(filepath.Join(dir, newName), target)
			}()
		}
		removeStage(dir, target, lock)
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

// removeStage removes a stage, or leaves to a later run what it cannot. An old result that
// was set aside and never replaced goes back to its place, or else stays.
func removeStage(dir, target string, lock *flock.Flock) {
	staging, aside := filepath.Join(dir, newName), filepath.Join(dir, oldName)
	onlyCopy := exists(staging) && exists(aside) && (exists(target) || os.Rename(aside, target) != nil)
	emptied := !onlyCopy && errors.Join(os.RemoveAll(aside), os.RemoveAll(staging)) == nil
	_ = lock.Close() // NFS and Windows keep an open file
	if emptied {
		_, _, _ = os.Remove(lock.Path()), os.Remove(filepath.Join(dir, ownerName)), os.Remove(dir)
	}
}

// sweep removes the stages that killed runs have left beside an output.
func sweep(output string) {
	parent := filepath.Dir(Resolve(output))
	entries, _ := os.ReadDir(parent) // the job does not depend on it
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), StagePrefix) {
			continue
		}
		var o owner
		dir := filepath.Join(parent, entry.Name())
		text, _ := os.ReadFile(filepath.Join(dir, ownerName))
		info, err := entry.Info()
		if err != nil || json.Unmarshal(text, &o) != nil || o.Host == "" || !filepath.IsLocal(o.Target) ||
			o.Host != host() && time.Since(info.ModTime()) < foreignLife {
			continue
		}
		lock := flock.New(filepath.Join(dir, lockName))
		if dead, _ := lock.TryLock(); dead {
			removeStage(dir, filepath.Join(parent, o.Target), lock)
		}
	}
}

func host() string {
	name, _ := os.Hostname() // a stage without one is never swept
	return name
}

// Resolve returns the absolute path without symbolic links, as far as it exists.
func Resolve(path string) string {
	path = filepath.Clean(path)
	if !filepath.IsAbs(path) {
		if cwd, err := os.Getwd(); err == nil && strings.HasPrefix(path, "..") {
			path = filepath.Join(Resolve(cwd), path) // the shell may have come here by a link, which .. does not follow back
		} else if abs, err := filepath.Abs(path); err == nil {
			path = abs
		}
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolve(parent), filepath.Base(path))
	}
	return path
}
