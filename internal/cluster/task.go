package cluster

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/words"
)

// The steps.
const (
	Read     = "read"
	Features = "features"
	Prepare  = "prepare"
	Gram     = "gram"
	Learn    = "learn"
	Project  = "project"
	Finish   = "finish"
)

// Steps lists them in order. Each needs every task of the one before.
var Steps = []string{Read, Features, Prepare, Gram, Learn, Project, Finish}

// Tasks is the number of a step's tasks, which may run at the same time.
func (w *Work) Tasks(step string) int {
	switch step {
	case Read, Prepare:
		return len(w.parts)
	case Gram, Project:
		return w.Shards
	}
	return 1
}

// task is one run of part of a step, with the shards of all earlier steps.
type task struct {
	*Work
	index  int
	shards map[string][]*shard
}

// Run runs one task of a step, unless its shard is already sound and up to date.
// The last step returns the summary of the result.
func (w *Work) Run(ctx context.Context, step string, index int) (ran bool, summary *data.Summary, err error) {
	at := slices.Index(Steps, step)
	if at < 0 {
		return false, nil, fmt.Errorf("there is no step %s; choose one of %s", data.Quote(step), strings.Join(Steps, ", "))
	}
	if index < 0 || index >= w.Tasks(step) {
		return false, nil, fmt.Errorf("--task %d: step %s has %s; give from 0 to %d", index, step, words.Count(w.Tasks(step), "task"), w.Tasks(step)-1)
	}
	t := &task{w, index, map[string][]*shard{}}
	defer t.close()
	basis, err := t.openSteps(Steps[:at])
	if err != nil {
		return false, nil, err
	}
	if step == Finish {
		summary, err = t.finish(ctx)
		return true, summary, err
	}
	id := identity{w.id, step, index, basis}
	if own, err := t.open(id); err == nil && (step != Read || inputsUnchanged(own)) && own.sound(ctx) {
		return false, nil, nil
	}
	fill := map[string]func(context.Context, *writer) (any, error){
		Read: t.read, Features: t.features, Prepare: t.prepare, Gram: t.gram, Learn: t.learn, Project: t.project,
	}[step]
	return true, nil, writeShard(ctx, w.shardPath(id), id, func(out *writer) (any, error) { return fill(ctx, out) })
}

func (w *Work) shardPath(id identity) string {
	return filepath.Join(w.Path, fmt.Sprint(id.Step, "-", id.Task, shardSuffix))
}

// openSteps makes sure that each step has exactly its own shards, made from those
// that the step before has now. It returns the basis of the next step.
func (t *task) openSteps(steps []string) (basis uint64, err error) {
	for _, step := range steps {
		var sums []byte
		for index := range t.Tasks(step) {
			s, err := t.open(identity{t.id, step, index, basis})
			if err != nil {
				return 0, err
			}
			sums = binary.LittleEndian.AppendUint64(sums, s.sum)
		}
		basis = xxh3.Hash(sums)
	}
	return basis, nil
}

func (t *task) open(want identity) (*shard, error) {
	path := t.shardPath(want)
	s, err := openShard(path, func(err error) error {
		return fmt.Errorf("%s: %w; run sigspace %s", path, plainly(err), words.Shell("step", t.Path, want.Step, "--task", strconv.Itoa(want.Task)))
	})
	switch {
	case err != nil:
		return nil, err
	case s.Plan != want.Plan:
		return nil, s.blame(errors.New("belongs to another plan"))
	case s.Step != want.Step || s.Task != want.Task:
		return nil, s.blame(fmt.Errorf("repeats task %d of step %s", s.Task, s.Step))
	case s.Basis != want.Basis:
		return nil, s.blame(errors.New("was made from other shards than are here now"))
	}
	t.shards[want.Step] = append(t.shards[want.Step], s)
	return s, nil
}

func (t *task) close() {
	for _, shards := range t.shards {
		for _, s := range shards {
			_ = s.release() // they were only read
		}
	}
}
