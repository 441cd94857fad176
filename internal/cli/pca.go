package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"example.org/sigspace"
)

func (a *app) pcaCommand() *cobra.Command {
	var call analysis
	var options sigspace.PCAOptions
	command := &cobra.Command{
		Use:   "pca [DATA...] --out DIR",
		Short: "Find principal components, and what they explain of new samples",
		Long: "Find principal components, and how much they explain of held-out samples. With\n" +
			"--target, combine them into one cross-validated pattern.\n\n" + inputHelp,
		Example: "  sigspace pca spectra.csv --out components\n" +
			"  sigspace pca --samples scans.csv --mask grey.nii.gz --ssm --target diagnosis --out pattern",
		PreRunE: func(command *cobra.Command, args []string) error {
			options.Seed = a.seed
			return cmp.Or(call.take(args), options.Check(), notZero(command.Flags(), "components"))
		},
		RunE: a.job(func(ctx context.Context, _ []string) error {
			return a.analyse(ctx, &call, opening(options.Study), func(set *sigspace.Set) (*sigspace.Result, error) {
				return sigspace.PCA(ctx, set, options)
			})
		}),
	}
	flags := call.register(command, &options.Study)
	flags.IntVar(&options.Components, "components", 0, "keep `K` components, and make the pattern of them (default: each number is chosen by held-out error)")
	flags.StringVar(&options.Method, "method", sigspace.Exact, "`exact|sanger`")
	flags.BoolVar(&options.SSM, "ssm", false, "Scaled Subprofile Model: take logs, and centre each sample too")
	flags.StringVar(&options.Reference, "reference", "", "standardise expression scores on this `CLASS` (default control, or the like)")
	a.offerSteps(command, &call, sigspace.Job{PCA: &options})
	return command
}
