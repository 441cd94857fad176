package sigspace

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.org/sigspace/internal/cluster"
	"example.org/sigspace/internal/input"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/report"
	"example.org/sigspace/internal/request"
)

// Job is an analysis to be run in steps that share only files, as on a cluster;
// see docs/cluster.md. One of Fit and PCA is set.
type Job struct {
	Input  Input
	Fit    *FitOptions
	PCA    *PCAOptions
	Shards int    // the number of tasks that share a step
	Out    string // the folder of the result
	Save   SaveOptions
	// Atlas, if set, lists the files of one that describes the result of a fit, and AtlasNames is that of its names; see [OpenAtlas].
	Atlas      []string
	AtlasNames string
}

// Check reports options that are wrong whatever the data, or that cannot be run in steps.
func (j Job) Check() error {
	_, err := j.request()
	return err
}

func (j Job) request() (r request.Request, err error) {
	switch {
	case j.Input.Blocks != nil:
		return r, errors.New("--block cannot be run in steps, since the tasks share out one kind of features; run it on one machine")
	case (j.Fit == nil) == (j.PCA == nil):
		return r, errors.New("a job is either a fit or a PCA; set one of them")
	case j.PCA != nil && len(j.Atlas) > 0:
		return r, errors.New("an atlas describes a fit, and not a PCA; leave it out")
	case j.PCA != nil:
		r, err = j.PCA.request()
	default:
		r, err = j.Fit.request()
	}
	return r, cmp.Or(err, cluster.Check(r, j.Shards))
}

// Work is a folder with the plan of a job, and what its steps have made so far.
type Work struct {
	Path string // absolute
	Dir  string // the folder in which the job was planned
	work *cluster.Work
}

func newWork(w *cluster.Work, err error) (Work, error) {
	if err != nil {
		return Work{}, err
	}
	return Work{w.Path, w.Dir, w}, nil
}

// Plan writes the job to a new work folder, or to one that an earlier plan made,
// where it keeps what is still valid. It reads only the sheet, the mask and headers.
func (j Job) Plan(ctx context.Context, dir string) (_ Work, err error) {
	defer parallel.CatchFault()(&err)
	r, err := j.request()
	if err != nil {
		return Work{}, err
	}
	j.Input.Columns = slices.Concat(j.Input.Columns, j.Save.Colour)
	return newWork(cluster.Create(ctx, dir, cluster.Plan{
		Request: r, Input: r.Claim(input.Spec(j.Input)), Shards: j.Shards, Out: j.Out, Save: report.Options(j.Save), Atlas: j.Atlas, AtlasNames: j.AtlasNames,
	}))
}

// OpenWork reads the plan in a work folder.
func OpenWork(dir string) (Work, error) { return newWork(cluster.Open(dir)) }

// Tasks is the number of a step's tasks, which may run at the same time.
func (w Work) Tasks(step string) int { return w.work.Tasks(step) }

// TaskOutcome says what a task did.
type TaskOutcome struct {
	Skipped bool     // its shard was already there
	Summary *Summary // of the result, after the last step
	Out     string   // where that is
}

// Step runs one task of a step. The current folder must be w.Dir.
func (w Work) Step(ctx context.Context, step string, task int) (_ TaskOutcome, err error) {
	defer parallel.CatchFault()(&err)
	ran, summary, err := w.work.Run(ctx, step, task)
	return TaskOutcome{!ran, summary, w.work.Out}, err
}

// Remove deletes what the plan and its tasks wrote, and the folder unless it holds more.
func (w Work) Remove() error { return w.work.Remove() }
