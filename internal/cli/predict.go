package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.org/sigspace"
	"example.org/sigspace/internal/store"
	"example.org/sigspace/internal/words"
)

const trainingDataHelp = "the folder `DIR` that the training files have moved to"

func (a *app) predictCommand() *cobra.Command {
	var input inputFlags
	var options sigspace.PredictOptions
	command := &cobra.Command{
		Use:   "predict DIR [DATA...]",
		Short: "Predict new samples, and say which are unlike the training ones",
		Long: "Predict new samples with the model in the result DIR, and say which are unlike\n" +
			"the training ones. Prints CSV.\n\n" + inputHelp,
		Example: "  sigspace predict result new_scan.nii.gz > predictions.csv",
		PreRunE: func(_ *cobra.Command, args []string) error {
			if options.Meshes != nil && options.Report == "" {
				return errors.New("--mesh is for the page about the new samples; add --report FILE")
			}
			return input.takeAfterResult(args)
		},
		RunE: a.job(func(ctx context.Context, args []string) error { return a.predict(ctx, args[0], &input, options) }),
	}
	flags := command.Flags()
	input.register(flags)
	flags.StringVar(&options.Report, "report", "", "write a page about the new samples to `FILE`")
	registerMesh(flags, &options.Meshes)
	flags.BoolVar(&options.NoAlarm, "no-alarm", false, "skip the alarm, which needs the training samples")
	flags.StringVar(&options.TrainingData, "training-data", "", trainingDataHelp)
	return command
}

func (a *app) predict(ctx context.Context, dir string, input *inputFlags, options sigspace.PredictOptions) error {
	options.Force, options.Command = a.force, a.command
	if options.Report != "" {
		if err := store.CheckFile(options.Report, a.force, input.Files()...); err != nil {
			return err
		}
	}
	model, err := sigspace.Load(dir)
	if err != nil {
		return err
	}
	set, err := model.Open(ctx, input.Input)
	if err != nil {
		return err
	}
	defer set.Close()
	predictions, err := model.Predict(ctx, set, options)
	if err != nil {
		return err
	}
	if err := model.WritePredictions(a.results(), predictions); err != nil {
		return err
	}
	a.note(set.Omissions...)
	a.note(sigspace.FlagNotes(predictions)...)
	var novel []string
	for _, p := range predictions {
		if p.Novelty != nil && p.Novelty.Novel && p.Target == predictions[0].Target {
			novel = append(novel, p.ID)
		}
	}
	if novel != nil {
		a.note(fmt.Sprintf("The alarm went off for %s: %s. Do not trust the prediction of a sample that is so unlike the training ones; if it is sound, 'sigspace add' learns from it.",
			words.Count(len(novel), "sample"), words.Some(novel)))
		a.note(model.AlarmNotes()...)
	}
	return nil
}
