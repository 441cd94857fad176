package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.org/sigspace"
	"example.org/sigspace/internal/store"
)

// analysis holds the flags of every command that turns samples into a result.
type analysis struct {
	input  inputFlags
	atlas  atlasFlags // which only some register
	out    string
	meshes []string
	embed  bool
}

func (c *analysis) register(flags *pflag.FlagSet) {
	c.input.register(flags)
	flags.StringVar(&c.out, "out", "", "write the result to the new folder `DIR`")
	registerMesh(flags, &c.meshes)
}

// registerModelled adds the flags of a command whose result has a model.
func (a *app) registerModelled(flags *pflag.FlagSet, c *analysis) {
	flags.BoolVar(&c.embed, "embed", false, "store the training samples in the result, readable by you alone")
	a.registerColour(flags)
}

func registerConfounds(flags *pflag.FlagSet, study *sigspace.Study) {
	flags.StringVar(&study.Confounds, "confound", "", "regress `COLS`, such as age,site, out of the features, inside each fold")
}

func registerMesh(flags *pflag.FlagSet, meshes *[]string) {
	flags.StringArrayVar(meshes, "mesh", nil, "draw the maps of surfaces on the mesh in `FILE`; give one for each hemisphere; see docs/surfaces.md")
}

func (a *app) registerColour(flags *pflag.FlagSet) {
	flags.StringSliceVar(&a.colour, "colour", nil, "put the sheet's `COLS` in the report too, to colour the samples")
}

// studyOptions are those of any analysis.
type studyOptions interface {
	Check() error
	Claim(sigspace.Input) sigspace.Input
}

// learnBy is studyBy for a command whose result has a model.
func learnBy[Options studyOptions](a *app, command *cobra.Command, options *Options, study *sigspace.Study,
	learn func(context.Context, *sigspace.Set, Options) (*sigspace.Result, error)) *analysis {
	call := studyBy(a, command, options, study, learn)
	a.registerModelled(command.Flags(), call)
	return call
}

// studyBy has a command check its options, read the samples and pass both to learn.
// It registers the flags of study, which points into options.
func studyBy[Options studyOptions](a *app, command *cobra.Command, options *Options, study *sigspace.Study,
	learn func(context.Context, *sigspace.Set, Options) (*sigspace.Result, error)) *analysis {
	call, flags := new(analysis), command.Flags()
	call.register(flags)
	registerPrep(flags, &study.Prep)
	flags.StringVar(&study.Target, "target", "", "the `COL` to learn")
	flags.StringVar((*string)(&study.Task), "task", "", "the `TASK`: regress|classify (default by the target's values)")
	flags.StringVar(&study.Group, "group", "", "the `COL` of what must be held out whole, such as a subject; none if the samples are independent")
	flags.StringVar(&study.Folds, "folds", "", "`COL|K`: hold out each value of a column in turn, or make K folds")
	command.PreRunE = func(_ *cobra.Command, args []string) error {
		study.Seed = a.seed
		return cmp.Or(call.input.take(args), needOut(call.out), call.atlas.check(), (*options).Check(), notZero(flags))
	}
	command.RunE = a.job(func(ctx context.Context, _ []string) error {
		return a.analyse(ctx, call,
			func(in sigspace.Input) (*sigspace.Set, error) {
				in.Learns = study.Prep == "" // steps may change the counts
				return sigspace.Open(ctx, (*options).Claim(in))
			},
			func(set *sigspace.Set) (*sigspace.Result, error) { return learn(ctx, set, *options) })
	})
	return call
}

// notZero refuses an explicit 0 for those flags, of any command, where the library takes 0 for "not set".
func notZero(flags *pflag.FlagSet) error {
	for _, name := range []string{"hidden", "components", "effective-parameters", "dimension", "repeats"} {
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

func (a *app) saving(embed bool, meshes ...string) sigspace.SaveOptions {
	return sigspace.SaveOptions{Force: a.force, Embed: embed, NoReport: a.noReport, Command: a.command, Colour: a.colour, Meshes: meshes}
}

// analyse reads the samples, has run make a result of them, saves it and sums it up.
func (a *app) analyse(ctx context.Context, call *analysis, open func(sigspace.Input) (*sigspace.Set, error), run func(*sigspace.Set) (*sigspace.Result, error)) error {
	if err := store.CheckFolder(call.out, a.force, slices.Concat(call.input.Files(), call.atlas.files(), call.meshes)...); err != nil {
		return err
	}
	call.input.Columns = a.colour
	set, err := open(call.input.Input)
	if err != nil {
		return err
	}
	defer set.Close()
	saving := a.saving(call.embed, call.meshes...)
	if err := saving.Check(set); err != nil {
		return err
	}
	atlas, err := call.atlas.open(ctx, set.Space)
	if err != nil {
		return err
	}
	result, err := run(set)
	if err == nil && atlas != nil && result.Model != nil {
		if atlas, err = call.atlas.open(ctx, result.Space); err == nil {
			result, err = result.WithAtlas(atlas)
		}
	}
	if err != nil {
		return err
	}
	if err := result.Save(ctx, call.out, saving); err != nil {
		return err
	}
	defer a.note(result.ColourNotes(a.colour)...)
	return a.sumUp(result.Summary, call.out)
}

func (a *app) sumUp(summary sigspace.Summary, out string) error {
	lines := summaryLines(summary)
	lines.add("Result", "%s", listFolder(out))
	err := lines.print(a.results())
	a.note(summary.Notes...)
	return err
}
