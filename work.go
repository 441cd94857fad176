package sigspace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"example.org/sigspace/internal/cluster"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/input"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/store"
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
}

// asked is the part of a job that a plan keeps for the analysis.
type asked struct {
	Analysis request.Analysis
	Options  request.Options
	Brief    bool
}

// delivery is the part that only the last step needs.
type delivery struct {
	Out  []byte // a path need not be text
	Save SaveOptions
}

func (j Job) request() (request.Request, error) {
	if j.PCA != nil {
		return j.PCA.request()
	}
	return j.Fit.request()
}

// Check reports options that are wrong whatever the data, or that cannot be run in steps.
func (j Job) Check() (err error) {
	switch {
	case (j.Fit == nil) == (j.PCA == nil):
		return errors.New("a job is either a fit or a PCA; set one of them")
	case j.Shards < 1 || j.Shards > cluster.MaxShards:
		return fmt.Errorf("--shards %d: give from 1 to %d", j.Shards, cluster.MaxShards)
	case j.PCA != nil:
		err = j.PCA.Check()
	case j.Fit.Model == Auto:
		err = errors.New("--model auto prepares the samples in several ways, which cannot be run in steps; choose another model, or run it on one machine")
	default:
		err = j.Fit.Check()
	}
	r, _ := j.request()
	for _, chain := range r.Chain.Steps() {
		if err == nil && (chain.Learned() || chain.Columns() != nil) {
			err = fmt.Errorf("--prep %s needs several samples at once, so it cannot be run in steps; leave it out, or run it on one machine", chain)
		}
	}
	return err
}

// Work is a folder with the plan of a job, and what its steps have made so far.
type Work struct{ *cluster.Work }

// Plan writes the job to a new work folder, or to one that an earlier plan made,
// where it keeps what is still valid. It reads only the sheet, the mask and headers.
func (j Job) Plan(ctx context.Context, dir string) (Work, error) {
	if err := errors.Join(j.Check(), store.CheckFolder(j.Out, j.Save.Force, j.Input.Files()...)); err != nil {
		return Work{}, err
	}
	study, _ := j.request()
	plan := cluster.Plan{Version: Version(), Input: study.Claim(input.Spec(j.Input)), Shards: j.Shards}
	var errs [4]error
	plan.Dir, errs[0] = os.Getwd()
	plan.Analysis, errs[1] = json.Marshal(asked{study.Analysis, study.Options, study.Brief})
	plan.Delivery, errs[2] = json.Marshal(delivery{[]byte(j.Out), j.Save})
	plan.Listing, errs[3] = input.List(ctx, plan.Input)
	if err := errors.Join(errs[:]...); err != nil {
		return Work{}, err
	}
	if err := errors.Join(checkApart(dir, j.Out), checkDesign(ctx, plan.Listing, study)); err != nil {
		return Work{}, err
	}
	work, err := cluster.Create(ctx, dir, plan)
	return Work{work}, err
}

func checkApart(work, out string) error {
	inner, innerErr := filepath.Abs(work)
	outer, outerErr := filepath.Abs(out)
	if path, err := filepath.Rel(outer, inner); err == nil && filepath.IsLocal(path) {
		return fmt.Errorf("%s: the work folder cannot be within the result; choose another", work)
	}
	return errors.Join(innerErr, outerErr)
}

// checkDesign finds what is wrong with the sheet before anything waits in a queue.
func checkDesign(ctx context.Context, listing *input.Listing, study request.Request) error {
	if listing == nil {
		return nil
	}
	spec := study.Design
	spec.Levels = nil
	_, err := design.New(listing.Set, spec)
	return err
}

// OpenWork reads the plan in a work folder.
func OpenWork(dir string) (Work, error) {
	work, err := cluster.Open(dir)
	if err == nil && work.Version != Version() {
		err = fmt.Errorf("%s: was planned by sigspace %s, and this is %s; use one version for every step", dir, work.Version, Version())
	}
	return Work{work}, err
}

// TaskOutcome says what a task did.
type TaskOutcome struct {
	Skipped bool     // its shard was already there
	Summary *Summary // of the result, after the last step
	Out     string   // where that is
}

// Step runs one task of a step. The current folder must be the one in which the
// job was planned, w.Dir.
func (w Work) Step(ctx context.Context, step string, task int) (done TaskOutcome, err error) {
	var job asked
	var to delivery
	if err := errors.Join(json.Unmarshal(w.Analysis, &job), json.Unmarshal(w.Delivery, &to)); err != nil {
		return done, err
	}
	job.Options.Brief = job.Brief
	r, err := request.New(job.Analysis, job.Options)
	if err != nil {
		return done, err
	}
	rehearse := func(ctx context.Context, set *Set) error {
		quick := r
		quick.Permutations, quick.MapP = new(0), false
		_, err := repeat(ctx, quick, set, nil)
		return err
	}
	analysis := cluster.Analysis{Prep: r.Chain, Rehearse: rehearse, Finish: func(ctx context.Context, set *Set) error {
		result, err := repeat(ctx, r, set, nil)
		if err != nil {
			return err
		}
		done.Summary, done.Out = &result.Summary, string(to.Out)
		return result.Save(ctx, done.Out, to.Save)
	}}
	ran, err := w.Run(ctx, step, task, analysis)
	done.Skipped = !ran
	return done, err
}
