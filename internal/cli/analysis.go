package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.org/sigspace"
	"example.org/sigspace/internal/store"
)

// analysis holds the flags of every command that turns samples into a result.
type analysis struct {
	input inputFlags
	out   string
	embed bool
}

// register adds those flags to a command, and a study's unless it is nil.
func (c *analysis) register(command *cobra.Command, study *sigspace.Study) *pflag.FlagSet {
	flags := command.Flags()
	flags.SortFlags = false
	c.input.register(flags)
	flags.StringVar(&c.out, "out", "", "write the result to the new folder `DIR`")
	flags.BoolVar(&c.embed, "embed", false, "store the training samples in the result, readable by you alone")
	if study != nil {
		registerPrep(flags, &study.Prep)
		flags.StringVar(&study.Target, "target", "", "the `COL` to learn")
		flags.StringVar((*string)(&study.Task), "task", "", "`regress|classify` (default by the target's values)")
		flags.StringVar(&study.Group, "group", "", "the `COL` of what must be held out whole, such as a subject; none if the samples are independent")
		flags.StringVar(&study.Folds, "folds", "", "`COL|K`: hold out each value of a column in turn, or make K folds")
	}
	return flags
}

func (c *analysis) take(files []string) error { return cmp.Or(c.input.take(files), needOut(c.out)) }

// notZero refuses an explicit 0 for flags where the library takes 0 for "not set".
func notZero(flags *pflag.FlagSet, names ...string) error {
	for _, name := range names {
		if flags.Changed(name) && flags.Lookup(name).Value.String() == "0" {
			return fmt.Errorf("--%s 0: give a number above 0", name)
		}
	}
	return nil
}

func needOut(dir string) error {
	if dir == "" {
		return errors.New("--out is missing; name a new folder for the result")
	}
	return nil
}

type opener func(context.Context, sigspace.Input) (*sigspace.Set, error)

func opening(study sigspace.Study) opener {
	return func(ctx context.Context, in sigspace.Input) (*sigspace.Set, error) {
		in.Learns = study.Prep == "" // steps may change the counts
		return sigspace.Open(ctx, study.Claim(in))
	}
}

func (a *app) saving(embed bool) sigspace.SaveOptions {
	return sigspace.SaveOptions{Force: a.force, Embed: embed, NoReport: a.noReport, Command: a.command}
}

// analyse reads the samples, has run make a result of them, saves it and sums it up.
func (a *app) analyse(ctx context.Context, call *analysis, open opener, run func(*sigspace.Set) (*sigspace.Result, error)) error {
	if err := store.CheckFolder(call.out, a.force, call.input.Files()...); err != nil {
		return err
	}
	set, err := open(ctx, call.input.Input)
	if err != nil {
		return err
	}
	defer set.Close()
	result, err := run(set)
	if err != nil {
		return err
	}
	if err := result.Save(ctx, call.out, a.saving(call.embed)); err != nil {
		return err
	}
	return a.sumUp(result.Summary, call.out)
}

func (a *app) sumUp(summary sigspace.Summary, out string) error {
	lines := summaryLines(summary)
	lines.add("Result", "%s", listFolder(out))
	err := lines.print(a.results())
	a.note(summary.Notes...)
	return err
}
