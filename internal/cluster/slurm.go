package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.org/sigspace/internal/words"
)

const (
	shortestPause = 250 * time.Millisecond
	longestPause  = 30 * time.Second
	// patience is how long the controller may fail to answer, as when it restarts.
	patience = 5 * time.Minute
)

// CheckSlurm says, before any work is done, whether jobs can be submitted.
func CheckSlurm() error {
	for _, program := range []string{"sbatch", "squeue", "scancel"} {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("--slurm: there is no %s on PATH; run this where you submit jobs, or use --plan and run the steps another way", program)
		}
	}
	return nil
}

// Slurm runs the steps of a work folder as job arrays.
type Slurm struct {
	Path      string // of the work folder
	Tasks     func(step string) int
	Program   []string // the command that runs sigspace on a node
	Options   []string // for sbatch
	Submitted func(step, job string)

	jobs    []string // by step
	cluster []string // the option that names it, if sbatch did
}

// Run submits all steps, waits, and returns what the last one printed. After a
// failure, or once ctx is done, it cancels the jobs that are left.
func (s *Slurm) Run(ctx context.Context) (stdout, stderr []byte, err error) {
	logs := filepath.Join(s.Path, logFolder)
	if err := errors.Join(os.RemoveAll(logs), os.Mkdir(logs, 0o700)); err != nil {
		return nil, nil, err
	}
	if err = s.submitAll(ctx); err == nil {
		err = s.wait(ctx)
	}
	if err != nil {
		return nil, nil, errors.Join(cmp.Or(context.Cause(ctx), err), s.cancel(ctx))
	}
	stdout, outErr := os.ReadFile(s.stem(Finish) + "0.out")
	stderr, err = os.ReadFile(s.stem(Finish) + "0.log")
	return stdout, stderr, errors.Join(outErr, err)
}

// ErrJobsLeft reports jobs that could not be cancelled.
var ErrJobsLeft = errors.New("jobs may still be queued or running")

func (s *Slurm) cancel(ctx context.Context) error {
	if s.jobs == nil {
		return nil
	}
	args := slices.Concat(s.cluster, s.jobs)
	if _, err := call(context.WithoutCancel(ctx), "", "scancel", args...); err != nil {
		return fmt.Errorf("%w (%w); cancel them with: scancel %s", ErrJobsLeft, err, words.Shell(args...))
	}
	return nil
}

// stem is how the names of a step's logs start; the task's number follows.
func (s *Slurm) stem(step string) string { return filepath.Join(s.Path, logFolder, step+"-") }

var jobID = regexp.MustCompile(`(?m)^(\d+)(?:;(\S+))?$`)

func (s *Slurm) submitAll(ctx context.Context) error {
	for _, step := range Steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		// It runs to its end, so that no job is submitted unknown to us.
		answer, err := call(context.WithoutCancel(ctx), s.script(step), "sbatch", s.arguments(step)...)
		if err != nil {
			return fmt.Errorf("step %s was not submitted: %w", step, err)
		}
		found := jobID.FindStringSubmatch(answer)
		if found == nil {
			return fmt.Errorf("step %s was not submitted: sbatch named no job; check the --sbatch options", step)
		}
		if s.jobs = append(s.jobs, found[1]); found[2] != "" {
			s.cluster = []string{"--clusters=" + found[2]}
		}
		if ctx.Err() == nil { // Ctrl-C may have ended the reader of our pipe, and writing to that would end us
			s.Submitted(step, found[1])
		}
	}
	return nil
}

// arguments puts the user's options before those that the steps depend on, since the last one counts.
func (s *Slurm) arguments(step string) []string {
	// Slurm's own messages, such as of a time limit, join the task's. It expands %
	// in the name, and cannot be given a backslash at all.
	log := strings.ReplaceAll(s.stem(step), "%", "%%") + "%a.log"
	if strings.Contains(log, `\`) {
		log = os.DevNull
	}
	args := slices.Concat([]string{"--job-name=sigspace-" + step}, s.Options, []string{
		"--parsable", fmt.Sprint("--array=0-", s.Tasks(step)-1), "--output=" + log, "--open-mode=append",
	})
	if s.jobs != nil {
		args = append(args, "--dependency=afterok:"+s.jobs[len(s.jobs)-1], "--kill-on-invalid-dep=yes")
	}
	return args
}

// script leaves a mark of success, since not every cluster keeps accounts to ask.
func (s *Slurm) script(step string) string {
	const task = `"$SLURM_ARRAY_TASK_ID"`
	stem, stdout := words.Shell(s.stem(step))+task, ".log"
	if step == Finish {
		stdout = ".out"
	}
	command := words.Shell(slices.Concat(s.Program, []string{"step", s.Path, step, "--task"})...)
	return fmt.Sprintf("#!/bin/sh\n%s %s >>%s%s 2>>%[3]s.log && : >%[3]s.done\n", command, task, stem, stdout)
}

// wait asks less often the longer it has waited, to spare the controller.
func (s *Slurm) wait(ctx context.Context) error {
	start, answered := time.Now(), time.Now()
	for next := 0; ; {
		queue, err := call(ctx, "", "squeue", append([]string{"--noheader", "--all", "--format=%F", "--jobs=" + strings.Join(s.jobs, ",")}, s.cluster...)...)
		if err == nil {
			answered = time.Now()
		} else if time.Since(answered) > patience {
			return err
		}
		for ; err == nil && !slices.Contains(strings.Fields(queue), s.jobs[next]); next++ {
			if err := s.outcome(Steps[next]); err != nil || Steps[next] == Finish {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(max(time.Since(start)/20, shortestPause), longestPause)):
		}
	}
}

// outcome names the first task that failed, of a step that has left the queue.
func (s *Slurm) outcome(step string) error {
	for task := range s.Tasks(step) {
		stem := s.stem(step) + strconv.Itoa(task)
		if _, err := os.Stat(stem + ".done"); err == nil {
			continue
		}
		log, _ := os.ReadFile(stem + ".log") // a task that never started has none
		said := strings.TrimSpace(string(log))
		if said != "" {
			said = " (" + strings.TrimPrefix(said[strings.LastIndexByte(said, '\n')+1:], "sigspace: ") + ")"
		}
		return fmt.Errorf("step %s, task %d, failed%s; see %s.log, then run the same command again to redo what is missing", step, task, said, stem)
	}
	return nil
}

// withheld matches what Slurm's programs must not inherit. A user's filters would hide our
// jobs, and tasks would take the memory of the job that we run in for their own.
var withheld = regexp.MustCompile(`^(SQUEUE|SCANCEL|SLURM_MEM_PER)_`)

// call runs one of Slurm's programs. Ctrl-C stops it only through ctx.
func call(ctx context.Context, stdin, program string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, program, args...)
	var complaint strings.Builder
	command.Stdin, command.Stderr = strings.NewReader(stdin), &complaint
	command.Env, command.SysProcAttr = slices.DeleteFunc(os.Environ(), withheld.MatchString), detached()
	answer, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", program, err, strings.Join(strings.Fields(complaint.String()), " "))
	}
	return string(answer), nil
}
