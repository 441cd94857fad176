package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/store"
)

func (a *app) fitCommand() *cobra.Command {
	var options sigspace.FitOptions
	command := &cobra.Command{
		Use:   "fit [DATA...] --target COL --out DIR",
		Short: "Learn a target, validate the model and draw its weights",
		Long:  "Learn a target, score the model by nested cross-validation and draw its weights.\n\n" + inputHelp,
		Example: "  sigspace fit --samples scans.csv --mask brain.nii.gz --target diagnosis --group subject --out result\n" +
			"  sigspace fit spectra.csv --samples fuels.csv --target octane --model net --out result",
	}
	call, flags := learnBy(a, command, &options, &options.Study, sigspace.Fit), command.Flags()
	flags.StringVar(&options.Model, "model", sigspace.Ridge, "the `MODEL` to fit: "+strings.Join(request.Models(), "|"))
	registerConfounds(flags, &options.Study)
	flags.IntVar(&options.Hidden, "hidden", 0, "give the network `H` hidden units (default tuned; 3 if the decay is fixed)")
	decay := flags.Float64("decay", 0, "fix the weight decay at `A` (default tuned inside each fold)")
	flags.Float64Var(&options.EffectiveParameters, "effective-parameters", 0, "take the decay that leaves `N` effective parameters")
	flags.IntVar(&options.Components, "components", 0, "give pls `K` components, or the network only the leading K (default tuned)")
	flags.Float64Var(&options.L1Ratio, "l1-ratio", 0, "make a share `R` of the sparse model's penalty L1; 1 is the lasso (default tuned)")
	flags.IntVar(&options.MaxFeatures, "max-features", 0, "let the sparse model keep at most `K` features for each target")
	standardise := flags.Bool("standardise", false, "penalise the sparse model's features standardised or, with =false, as they are (default tuned)")
	permutations := flags.Int("permutations", 0, "test the score on `B` shuffles (default 1000 for ridge, else 0)")
	flags.BoolVar(&options.MapP, "map-p", false, "map each feature's permutation p-value, corrected over them all")
	call.atlas.register(flags, "name the peaks, and sum up the pattern, by the regions of")
	flags.IntVar(&options.Repeats, "repeats", 0, "deal the outer folds `R` times, and give the spread of the score (default once)")
	flags.StringVar(&options.Train, "train", "", "learn only in the condition `COL=a`, and score in that of --test")
	flags.StringVar(&options.Test, "test", "", "score only in the condition `COL=b`, with groups still left out")
	flags.StringVar(&options.By, "by", "", "give the held-out scores for each level of `COL` too, such as site or sex")
	check := command.PreRunE
	command.PreRunE = func(command *cobra.Command, args []string) error {
		options.Brief = a.noReport
		if flags.Changed("decay") {
			options.Decay = decay
		}
		if flags.Changed("l1-ratio") && options.L1Ratio == 0 {
			return errors.New("--l1-ratio 0 would keep every feature; give a number above 0, or use --model ridge --prep scale")
		}
		if flags.Changed("standardise") {
			options.Standardise = standardise
		}
		if flags.Changed("permutations") {
			options.Permutations = permutations
		}
		return check(command, args)
	}
	a.offerSteps(command, call, sigspace.Job{Fit: &options})
	return command
}

func (a *app) pcaCommand() *cobra.Command {
	var options sigspace.PCAOptions
	command := &cobra.Command{
		Use:   "pca [DATA...] --out DIR",
		Short: "Find principal components, and what they explain of new samples",
		Long: "Find principal components, and how much they explain of held-out samples. With\n" +
			"--target, combine them into one cross-validated pattern.\n\n" + inputHelp,
		Example: "  sigspace pca spectra.csv --out components\n" +
			"  sigspace pca --samples scans.csv --mask grey.nii.gz --ssm --target diagnosis --out pattern",
	}
	call, flags := learnBy(a, command, &options, &options.Study, sigspace.PCA), command.Flags()
	flags.IntVar(&options.Components, "components", 0, "keep `K` components, and make the pattern of them (default: each number is chosen by held-out error)")
	flags.StringVar(&options.Method, "method", sigspace.Exact, "the `METHOD` that finds the components: exact|sanger")
	flags.BoolVar(&options.SSM, "ssm", false, "Scaled Subprofile Model: take logs, and centre each sample too")
	flags.StringVar(&options.Reference, "reference", "", "standardise expression scores on this `CLASS` (default control, or the like)")
	a.offerSteps(command, call, sigspace.Job{PCA: &options})
	return command
}

func (a *app) subspaceCommand() *cobra.Command {
	var options sigspace.SubspaceOptions
	command := &cobra.Command{
		Use:     "subspace [DATA...] --target COL --out DIR",
		Short:   "Find the few directions that a target depends on",
		Long:    "Find the few directions that a target depends on, say how many there are, and\nlearn inside them.\n\n" + inputHelp,
		Example: "  sigspace subspace measurements.csv --target passed --out directions",
	}
	learnBy(a, command, &options, &options.Study, sigspace.Subspace)
	flags := command.Flags()
	flags.StringVar(&options.Method, "method", "", "the `METHOD` that finds the directions: refined|moments|slices (default refined for two classes, else moments)")
	flags.IntVar(&options.Dimension, "dimension", 0, "find `D` directions (default chosen)")
	return command
}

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
			return cmp.Or(call.input.takeAfterResult(args), needOut(call.out))
		},
		RunE: a.job(func(ctx context.Context, args []string) error {
			model, err := sigspace.Load(args[0])
			if err != nil {
				return err
			}
			if err := store.CheckFolder(call.out, a.force, model.Files()...); err != nil {
				return err
			}
			call.embed = call.embed || model.Embedded()
			return a.analyse(ctx, &call,
				func(in sigspace.Input) (*sigspace.Set, error) {
					set, err := model.OpenWith(ctx, in, trainingData)
					if err == nil && a.saving(false).Check(set) != nil {
						return nil, errors.Join(fmt.Errorf("--colour: of the old samples, %s keeps only the columns that it was made with, [%s]; choose among those, or analyse all the samples afresh", args[0], data.List(set.Sheet.Columns)), set.Close())
					}
					return set, err
				},
				func(set *sigspace.Set) (*sigspace.Result, error) { return model.Refit(ctx, set, a.noReport) })
		}),
	}
	call.register(command.Flags())
	a.registerModelled(command.Flags(), &call)
	command.Flags().StringVar(&trainingData, "training-data", "", trainingDataHelp)
	return command
}
