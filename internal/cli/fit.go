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

type fitCall struct {
	input   inputFlags
	options sigspace.FitOptions
	decay   float64
	out     string
	embed   bool

	permutations int
}

func (a *app) fitCommand() *cobra.Command {
	var call fitCall
	command := &cobra.Command{
		Use:   "fit [DATA...] --target COL --out DIR",
		Short: "Learn a target, validate the model and draw its weights",
		Long:  "Learn a target, score the model by nested cross-validation and draw its weights.\n\n" + inputHelp,
		Example: "  sigspace fit --samples scans.csv --mask brain.nii.gz --target diagnosis --group subject --out result\n" +
			"  sigspace fit spectra.csv --samples fuels.csv --target octane --model net --out result",
		PreRunE: func(command *cobra.Command, args []string) error {
			call.options.Seed = a.seed
			return call.check(command.Flags(), args)
		},
		RunE: a.job(func(ctx context.Context, _ []string) error { return a.fit(ctx, &call) }),
	}
	call.register(command.Flags())
	return command
}

func (c *fitCall) register(flags *pflag.FlagSet) {
	flags.SortFlags = false
	c.input.register(flags)
	flags.StringVar(&c.options.Target, "target", "", "the `COL` to learn")
	flags.StringVar((*string)(&c.options.Task), "task", "", "`regress|classify` (default by the target's values)")
	flags.StringVar(&c.options.Group, "group", "", "the `COL` of what must be held out whole, such as a subject")
	flags.StringVar(&c.options.Folds, "folds", "", "`COL|K`: hold out each value of a column in turn, or make K folds")
	flags.StringVar(&c.options.Model, "model", sigspace.Ridge, "`ridge|net`")
	flags.IntVar(&c.options.Hidden, "hidden", 0, "give the network `H` hidden units (default 3, or more for many classes)")
	flags.Float64Var(&c.decay, "decay", 0, "fix the weight decay at `A` (default tuned inside each fold)")
	flags.Float64Var(&c.options.EffectiveParameters, "effective-parameters", 0, "take the decay that leaves `N` effective parameters")
	flags.StringVar(&c.out, "out", "", "write the result to the new folder `DIR`")
	flags.BoolVar(&c.embed, "embed", false, "store the training samples in the result, readable by you alone")
	flags.IntVar(&c.permutations, "permutations", 0, "only 0 is accepted: there is no permutation test")
	flags.Lookup("permutations").Hidden = true
}

func (c *fitCall) check(flags *pflag.FlagSet, args []string) error {
	if flags.Changed("decay") {
		c.options.Decay = &c.decay
	}
	if c.permutations != 0 {
		return errors.New("this sigspace has no permutation test; leave out --permutations")
	}
	return cmp.Or(c.input.take(args), c.options.Check(), notZero(flags, "hidden", "effective-parameters"), needOut(c.out))
}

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

func (a *app) fit(ctx context.Context, call *fitCall) error {
	if err := store.CheckFolder(call.out, a.force, call.input.files()...); err != nil {
		return err
	}
	set, err := sigspace.Open(ctx, call.options.Claim(call.input.Input))
	if err != nil {
		return err
	}
	defer set.Close()
	result, err := sigspace.Fit(ctx, set, call.options)
	if err != nil {
		return err
	}
	if err := result.Save(ctx, call.out, sigspace.SaveOptions{Force: a.force, Embed: call.embed}); err != nil {
		return err
	}
	lines := summaryLines(result.Summary)
	lines.add("Result", "%s", listFolder(call.out))
	err = lines.print(a.results())
	a.note(result.Summary.Notes...)
	return err
}
