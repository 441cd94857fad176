package cli

import (
	"context"

	"github.com/spf13/cobra"

	"example.org/sigspace"
)

func (a *app) addCommand() *cobra.Command {
	var call analysis
	var trainingData string
	command := &cobra.Command{
		Use:   "add DIR [DATA...] --out DIR2",
		Short: "Extend a result with new samples, then fit and validate again",
		Long: "Extend the result DIR with new samples, then fit and validate again with its\n" +
			"settings. The new samples' sheet needs the columns that DIR was made with.\n\n" + inputHelp,
		Example: "  sigspace add result --samples new_scans.csv --out result2",
		PreRunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errNoResult
			}
			return call.take(args[1:])
		},
		RunE: a.job(func(ctx context.Context, args []string) error {
			model, err := sigspace.Load(args[0])
			if err != nil {
				return err
			}
			call.embed = call.embed || model.Embedded()
			return a.analyse(ctx, &call,
				func(ctx context.Context, in sigspace.Input) (*sigspace.Set, error) {
					return model.OpenWith(ctx, in, trainingData)
				},
				func(set *sigspace.Set) (*sigspace.Result, error) { return model.Refit(ctx, set, a.noReport) })
		}),
	}
	call.register(command, nil).StringVar(&trainingData, "training-data", "", trainingDataHelp)
	return command
}
