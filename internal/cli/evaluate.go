package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/report"
	"example.org/sigspace/internal/store"
	"example.org/sigspace/internal/words"
)

func (a *app) evaluateCommand() *cobra.Command {
	var input inputFlags
	var out string
	options := sigspace.EvaluateOptions{Permutations: new(int)}
	command := &cobra.Command{
		Use:   "evaluate DIR [DATA...] --out DIR2",
		Short: "Score a saved model on a labelled cohort",
		Long: "Score the model in the result DIR on a labelled cohort, with intervals, a test\n" +
			"against chance and calibration. Samples that it was trained on are left out,\n" +
			"and so are other samples of their groups.\n\n" + inputHelp,
		Example: "  sigspace evaluate result cohort.csv --samples cohort_sheet.csv --out tested",
		PreRunE: func(_ *cobra.Command, args []string) error {
			return cmp.Or(input.takeAfterResult(args), needOut(out), options.Check())
		},
		RunE: a.job(func(ctx context.Context, args []string) error {
			return a.evaluate(ctx, args[0], input.Input, out, options)
		}),
	}
	flags := command.Flags()
	input.register(flags)
	flags.StringVar(&out, "out", "", "write the scores, predictions and report to the new folder `DIR`")
	flags.StringVar(&options.Target, "target", "", "the `COL` of the labels (default as in training)")
	flags.StringVar(&options.Group, "group", "", "the `COL` of what counts as independent, such as a subject, or none (default as in training)")
	flags.BoolVar(&options.KeepGroups, "keep-groups", false, "score new samples of groups that the model was trained on, or that only share their names")
	flags.StringVar(&options.By, "by", "", "give the scores for each level of `COL` too, such as each site")
	flags.IntVar(options.Permutations, "permutations", sigspace.DefaultPermutations, "test against `B` shuffles of the labels")
	flags.BoolVar(&options.NoAlarm, "no-alarm", false, "skip the alarm, which needs the training samples")
	flags.StringVar(&options.TrainingData, "training-data", "", trainingDataHelp)
	return command
}

func (a *app) evaluate(ctx context.Context, dir string, in sigspace.Input, out string, options sigspace.EvaluateOptions) error {
	model, err := sigspace.Load(dir)
	if err != nil {
		return err
	}
	if err := store.CheckFolder(out, a.force, append(in.Files(), model.Files()...)...); err != nil {
		return err
	}
	options.Seed = a.seed
	evaluation, err := sigspace.Evaluate(ctx, model, in, options)
	if err != nil {
		return err
	}
	if err := evaluation.Save(ctx, out, a.saving(false)); err != nil {
		return err
	}
	s := evaluation.Summary
	var l lines
	l.add("Read", "%s", words.Count(s.Samples, "sample"))
	for _, tested := range s.Each() {
		l.addTest(s, tested)
	}
	l.addVerdict(report.JudgeEvaluation(&s), s.Warnings)
	l.add("Result", "%s", listFolder(out))
	defer a.note(s.Notes...)
	return l.print(a.results())
}

func (l *lines) addTest(s data.Evaluated, t data.Tested) {
	account := words.Count(t.Scored, "sample")
	if t.Unit != "" {
		account += " in " + words.Count(t.Units, "group") + " by " + t.Unit
	}
	l.add("Scored", "%s on %s", t.Target, account)
	for _, reason := range s.Unscored(t) {
		l.add("", "but not on %s", reason)
	}
	rows := t.AsHeldOut().AllRows(s.Spectra)
	l.addRows("Test", rows, s.Positive)
	if t.PermutationP != nil {
		l.add("Significance", "p = %.3g from %s", *t.PermutationP, words.Count(t.Permutations, "permutation"))
	}
	if calibration := t.Calibration.InWords(); calibration != "" {
		l.add("Calibration", "%s", calibration)
	}
	if t.OnlyAlarms != nil {
		l.add("Alarm", "for %d of the %d", t.OnlyAlarms.Samples, t.Scored)
	}
	if t.WithoutAlarms != nil {
		l.add("", "without them: %s", levelScore(*t.WithoutAlarms, rows))
	}
	l.addLevels(t.By, rows)
}
