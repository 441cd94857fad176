package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.org/sigspace"
	"example.org/sigspace/internal/cluster"
	"example.org/sigspace/internal/words"
)

const defaultShards = 16

// clusterFlags are the flags that have an analysis run in steps.
type clusterFlags struct {
	slurm      bool
	sbatch     []string
	work, plan string
	job        sigspace.Job
}

// offerSteps lets an analysis command run its job in steps instead. Job points to the command's options.
func (a *app) offerSteps(command *cobra.Command, call *analysis, job sigspace.Job) {
	c, flags := &clusterFlags{job: job}, command.Flags()
	flags.BoolVar(&c.slurm, "slurm", false, "run as Slurm job arrays, and wait; see docs/cluster.md")
	flags.StringArrayVar(&c.sbatch, "sbatch", nil, "pass an `OPTION` to sbatch, as in --sbatch=--mem=8G; may be repeated")
	flags.IntVar(&c.job.Shards, "shards", defaultShards, "share each step among `N` tasks")
	flags.StringVar(&c.work, "work", "", "keep the steps' files in the new folder `DIR` (default OUT.work)")
	flags.StringVar(&c.plan, "plan", "", "only write a plan to the new folder `WORK`, and print its steps")
	check, runHere := command.PreRunE, command.RunE
	command.PreRunE = func(command *cobra.Command, args []string) error { return cmp.Or(check(command, args), c.check(flags)) }
	command.RunE = func(command *cobra.Command, args []string) error {
		c.job.Input, c.job.Out, c.job.Save = call.input.Input, call.out, a.saving(call.embed, call.meshes...)
		c.job.Atlas, c.job.AtlasNames = call.atlas.paths, call.atlas.names
		switch {
		case c.slurm:
			return a.job(func(ctx context.Context, _ []string) error { return a.submit(ctx, c, flags) })(command, args)
		case c.plan != "":
			return a.job(func(ctx context.Context, _ []string) error { return a.printPlan(ctx, c) })(command, args)
		}
		return runHere(command, args)
	}
}

func (c *clusterFlags) check(flags *pflag.FlagSet) error {
	switch {
	case flags.Changed("plan") && (c.slurm || c.plan == ""):
		return errors.New("--plan takes the name of a new folder, and does not go with --slurm")
	case !c.slurm && (c.sbatch != nil || c.work != ""):
		return errors.New("--sbatch and --work belong to --slurm; add it")
	case !c.slurm && c.plan == "" && flags.Changed("shards"):
		return errors.New("--shards belongs to --slurm or --plan; add one")
	case !c.slurm && c.plan == "":
		return nil
	}
	for _, option := range c.sbatch {
		if !strings.HasPrefix(option, "-") {
			return fmt.Errorf("--sbatch=%s: give an option with its value in one word, as in --sbatch=--mem=8G", option)
		}
	}
	return c.job.Check()
}

func (a *app) printPlan(ctx context.Context, c *clusterFlags) error {
	work, err := c.job.Plan(ctx, c.plan)
	if err != nil {
		return err
	}
	var commands strings.Builder
	for _, step := range cluster.Steps {
		for task := range work.Tasks(step) {
			fmt.Fprintln(&commands, words.Shell("sigspace", "step", work.Path, step, "--task", strconv.Itoa(task)))
		}
	}
	_, err = fmt.Fprint(a.results(), commands.String())
	return err
}

func (a *app) submit(ctx context.Context, c *clusterFlags, flags *pflag.FlagSet) error {
	program, err := os.Executable()
	out, outErr := filepath.Abs(c.job.Out)
	if err := errors.Join(err, outErr, cluster.CheckSlurm()); err != nil {
		return err
	}
	work, err := c.job.Plan(ctx, cmp.Or(c.work, out+".work"))
	if err != nil {
		return err
	}
	slurm := cluster.Slurm{Path: work.Path, Tasks: work.Tasks, Program: []string{program}, Options: c.sbatch, Submitted: func(step, job string) {
		a.note(fmt.Sprintf("Step %s is job %s, of %s.", step, job, words.Count(work.Tasks(step), "task")))
	}}
	for _, name := range []string{"threads", "memory", "quiet"} {
		if flags.Changed(name) {
			slurm.Program = append(slurm.Program, "--"+name+"="+flags.Lookup(name).Value.String())
		}
	}
	summary, notes, err := slurm.Run(ctx)
	if err != nil {
		return err
	}
	_, err = a.results().Write(summary)
	fmt.Fprint(a.stderr, string(notes))
	if err := work.Remove(); err != nil {
		a.note(fmt.Sprintf("%s holds the samples and could not be removed: %v", work.Path, err))
	}
	return err
}

func (a *app) stepCommand() *cobra.Command {
	var task int
	command := &cobra.Command{
		Use:   "step WORK " + strings.Join(cluster.Steps, "|"),
		Short: "Run one step of a plan, for a cluster or a workflow engine",
		Long: "Run one step of the plan that fit or pca wrote with --plan. A task whose shard is\n" +
			"already there, sound and up to date, does nothing. See docs/cluster.md.",
		Example: "  sigspace step result.work gram --task 3",
		Args:    cobra.ExactArgs(2),
	}
	command.RunE = a.job(func(ctx context.Context, args []string) error {
		work, err := sigspace.OpenWork(args[0])
		if err != nil {
			return err
		}
		if err := os.Chdir(work.Dir); err != nil {
			return fmt.Errorf("%w; every step must see the folder in which the plan was made", err)
		}
		if command.Flags().Changed("task") {
			return a.runTask(ctx, work, args[1], task)
		}
		for task := 0; task < work.Tasks(args[1]) && err == nil; task++ {
			err = a.runTask(ctx, work, args[1], task)
		}
		return err
	})
	command.Flags().IntVar(&task, "task", 0, "run only task `I`, counting from 0 (default each in turn)")
	return command
}

func (a *app) runTask(ctx context.Context, work sigspace.Work, step string, task int) error {
	done, err := work.Step(ctx, step, task)
	switch {
	case err != nil:
		return err
	case done.Skipped:
		a.note(fmt.Sprintf("Task %d of step %s was already done.", task, step))
	case done.Summary != nil:
		return a.sumUp(*done.Summary, done.Out)
	}
	return nil
}
