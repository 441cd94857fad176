package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"example.org/sigspace"
)

func (a *app) subspaceCommand() *cobra.Command {
	var call analysis
	var options sigspace.SubspaceOptions
	command := &cobra.Command{
		Use:     "subspace [DATA...] --target COL --out DIR",
		Short:   "Find the few directions that a target depends on",
		Long:    "Find the few directions that a target depends on, say how many there are, and\nlearn inside them.\n\n" + inputHelp,
		Example: "  sigspace subspace measurements.csv --target passed --out directions",
		PreRunE: func(command *cobra.Command, args []string) error {
			options.Seed = a.seed
			return cmp.Or(call.take(args), options.Check(), notZero(command.Flags(), "dimension"))
		},
		RunE: a.job(func(ctx context.Context, _ []string) error {
			return a.analyse(ctx, &call, opening(options.Study), func(set *sigspace.Set) (*sigspace.Result, error) {
				return sigspace.Subspace(ctx, set, options)
			})
		}),
	}
	flags := call.register(command, &options.Study)
	flags.StringVar(&options.Method, "method", "", "`refined|moments|slices` (default refined for two classes, else moments)")
	flags.IntVar(&options.Dimension, "dimension", 0, "find `D` directions (default chosen)")
	return command
}
