package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"example.org/sigspace"
	"example.org/sigspace/internal/request"
)

func (a *app) fitCommand() *cobra.Command {
	var (
		call         analysis
		options      sigspace.FitOptions
		decay        float64
		permutations int
	)
	command := &cobra.Command{
		Use:   "fit [DATA...] --target COL --out DIR",
		Short: "Learn a target, validate the model and draw its weights",
		Long:  "Learn a target, score the model by nested cross-validation and draw its weights.\n\n" + inputHelp,
		Example: "  sigspace fit --samples scans.csv --mask brain.nii.gz --target diagnosis --group subject --out result\n" +
			"  sigspace fit spectra.csv --samples fuels.csv --target octane --model net --out result",
		PreRunE: func(command *cobra.Command, args []string) error {
			options.Seed, options.Brief = a.seed, a.noReport
			if command.Flags().Changed("decay") {
				options.Decay = &decay
			}
			if command.Flags().Changed("permutations") {
				options.Permutations = &permutations
			}
			return cmp.Or(call.take(args), options.Check(), notZero(command.Flags(), "hidden", "components", "effective-parameters"))
		},
		RunE: a.job(func(ctx context.Context, _ []string) error {
			return a.analyse(ctx, &call, opening(options.Study), func(set *sigspace.Set) (*sigspace.Result, error) {
				return sigspace.Fit(ctx, set, options)
			})
		}),
	}
	flags := call.register(command, &options.Study)
	flags.StringVar(&options.Model, "model", sigspace.Ridge, "fit `"+strings.Join(request.Models(), "|")+"`")
	flags.StringVar(&options.Confounds, "confound", "", "regress `COLS`, such as age,site, out of the features, inside each fold")
	flags.IntVar(&options.Hidden, "hidden", 0, "give the network `H` hidden units (default 3, or more for many classes)")
	flags.Float64Var(&decay, "decay", 0, "fix the weight decay at `A` (default tuned inside each fold)")
	flags.Float64Var(&options.EffectiveParameters, "effective-parameters", 0, "take the decay that leaves `N` effective parameters")
	flags.IntVar(&options.Components, "components", 0, "give pls `K` components (default tuned)")
	flags.IntVar(&permutations, "permutations", 0, "test the score on `B` shuffles (default 1000 for ridge, else 0)")
	flags.BoolVar(&options.MapP, "map-p", false, "map each feature's permutation p-value, corrected over them all")
	a.offerSteps(command, &call, sigspace.Job{Fit: &options})
	return command
}
