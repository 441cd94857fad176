// Package cli is the command line: flags in, library calls, words out.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"example.org/sigspace"
	"example.org/sigspace/internal/cluster"
	"example.org/sigspace/internal/words"
)

// The exit codes.
const (
	exitFailed    = 1
	exitWrongCall = 2
)

// app is one run of the program, with the flags that every command takes.
type app struct {
	stdout, stderr io.Writer
	command        string // as it was typed
	bars           *bars

	seed                   uint64
	threads                int
	memory                 byteSize
	force, quiet, noReport bool
	colour                 []string // of the commands that write a result
}

// jobError marks an error from the work itself. Any other is a wrong call.
type jobError struct{ error }

func (e jobError) Unwrap() error { return e.error }

// Run runs the program with the given arguments, and returns its exit code.
func Run(args []string, stdout, stderr io.Writer) int {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	// A second Ctrl-C ends the process at once. A second hangup does not, since a closing terminal may send two.
	context.AfterFunc(ctx, func() { signal.Reset(os.Interrupt, syscall.SIGTERM) })

	root := (&app{stdout: stdout, stderr: stderr, command: "sigspace " + words.Shell(args...)}).rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil && !errors.Is(err, cluster.ErrJobsLeft):
		fmt.Fprintln(stderr, "sigspace: interrupted; nothing was written")
		return exitFailed
	case errors.As(err, &jobError{}):
		fmt.Fprintln(stderr, "sigspace:", printable(err.Error()))
		return exitFailed
	}
	fmt.Fprintf(stderr, "sigspace: %s\nRun '%s --help' for usage.\n", printable(err.Error()), command.CommandPath())
	return exitWrongCall
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "sigspace",
		Short: "Learn from few, very wide samples: brain scans, spectra, gene expression",
		Long: "sigspace learns from few, very wide samples: brain scans, spectra, gene expression.\n" +
			"Start with 'sigspace demo'.",
		Version:       sigspace.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(*cobra.Command, []string) error {
			if a.threads < 0 {
				return fmt.Errorf("--threads %d: give 1 or more", a.threads)
			}
			if a.noReport && len(a.colour) > 0 {
				return errors.New("--colour is for the report, which --no-report skips; leave one of them out")
			}
			runtime.GOMAXPROCS(min(a.threads, mostThreads))
			return nil
		},
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	flags := root.PersistentFlags()
	flags.Uint64Var(&a.seed, "seed", 0, "seed `S` of every random choice")
	flags.IntVar(&a.threads, "threads", 0, "use `T` cores (default all); results do not depend on it")
	flags.Var(&a.memory, "memory", "keep within `SIZE`, such as 4GB, by using scratch files (default 3/4 of what is allowed)")
	flags.BoolVar(&a.force, "force", false, "replace an earlier result")
	flags.BoolVar(&a.quiet, "quiet", false, "show no progress and no notes")
	flags.BoolVar(&a.noReport, "no-report", false, "skip report.html, and the learning curve and split-half map that it shows")
	root.SetUsageFunc(usage)
	addCommands(root, "To begin", a.demoCommand(), a.inspectCommand())
	addCommands(root, "To learn from samples", a.fitCommand(), a.pcaCommand(), a.subspaceCommand())
	addCommands(root, "To find where the information lies", a.searchlightCommand(), a.regionsCommand())
	addCommands(root, "To use a result", a.predictCommand(), a.evaluateCommand(), a.compareCommand(), a.addCommand(), a.exportCommand())
	const other = "Other commands"
	addCommands(root, other, a.stepCommand())
	root.SetCompletionCommandGroupID(other)
	return root
}

const mostThreads = 1024

// job adapts a command's work to cobra, with progress bars on a terminal.
func (a *app) job(work func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		ctx := a.memory.bound(command.Context())
		if !a.quiet && isTerminal(a.stderr) {
			a.bars = &bars{terminal: a.stderr}
			ctx = sigspace.WithProgress(ctx, a.bars.report)
		}
		defer a.bars.clear()
		if err := work(ctx, args); err != nil {
			return jobError{err}
		}
		return nil
	}
}

// results returns standard output, once no bar is in the way.
func (a *app) results() io.Writer {
	a.bars.clear()
	return a.stdout
}

// note tells the user things that are no result.
func (a *app) note(notes ...string) {
	if a.quiet {
		return
	}
	a.bars.clear()
	for _, note := range notes {
		fmt.Fprintln(a.stderr, "Note:", printable(note))
	}
}
