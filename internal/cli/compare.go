package cli

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/words"
)

func (a *app) compareCommand() *cobra.Command {
	var options sigspace.CompareOptions
	var asJSON bool
	command := &cobra.Command{
		Use:   "compare DIR DIR...",
		Short: "Test whether results on the same samples and folds differ",
		Long: "Compare the held-out scores of results on the same samples and folds, such as those of\n" +
			"different models, preparations or masks. Each pair gets its difference, an interval,\n" +
			"and a p that allows for groups, for overlapping training folds and for the other pairs.",
		Example: "  sigspace compare ridge pls sparse",
		PreRunE: func(_ *cobra.Command, args []string) error {
			if len(args) < 2 {
				return errors.New("name two results or more, each the --out folder of fit or evaluate")
			}
			return options.Check()
		},
		RunE: a.job(func(ctx context.Context, args []string) error {
			var results []sigspace.Comparable
			for _, dir := range args {
				results = append(results, sigspace.Saved(dir))
			}
			comparison, err := sigspace.Compare(ctx, options, results...)
			if err != nil {
				return err
			}
			if asJSON {
				return json.NewEncoder(a.results()).Encode(comparison)
			}
			return comparisonLines(comparison).print(a.results())
		}),
	}
	command.Flags().StringVar(&options.Score, "score", "", "the `SCORE` to compare: "+strings.Join(targets.MeasureKeys(""), "|")+" (default balanced_accuracy or r2)")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func comparisonLines(c *sigspace.Comparison) lines {
	var l lines
	units := ""
	if c.Unit != "" {
		units = " in " + words.Count(c.Units, "group") + " (" + c.Unit + ")"
	}
	l.add("Paired", "%s%s, by %s", words.Count(c.Samples, "sample"), units, c.Validation)
	each := len(c.Results) * (len(c.Results) - 1) / 2
	for pairs := range slices.Chunk(c.Pairs, each) {
		l.addPairs(pairs, c)
	}
	l.addConclusions(c)
	for _, warning := range c.Warnings {
		l.add("Warning", "%s", warning)
	}
	return l
}

// addPairs tells of those of one target. The first ones pair the first result with each other.
func (l *lines) addPairs(pairs []sigspace.Pair, c *sigspace.Comparison) {
	measure, _ := targets.MeasureNamed(pairs[0].Score)
	score := measure.Row()
	l.add("Held out", "%s for %s", score.Name, pairs[0].Target)
	l.add("", "%-8s  %s", score.Format(pairs[0].ScoreA), pairs[0].A)
	for _, p := range pairs[:len(c.Results)-1] {
		l.add("", "%-8s  %s", score.Format(p.ScoreB), p.B)
	}
	heading := "Difference"
	for _, p := range pairs {
		verdict := "no clear difference"
		if p.Better != "" {
			verdict = p.Better + " is better"
		}
		l.add(heading, "%s less %s: %s, %.4g%% interval %s to %s, p = %.2g: %s", p.A, p.B, score.Format(p.Difference), 100*c.Confidence, score.Format(p.Interval[0]), score.Format(p.Interval[1]), p.P, verdict)
		if heading = ""; p.Repeats != nil {
			l.add("", "  That is the first deal of the folds. Over %d, the mean is %s (from %s to %s).",
				len(p.Repeats), score.Format(stat.Mean(p.Repeats, nil)), score.Format(slices.Min(p.Repeats)), score.Format(slices.Max(p.Repeats)))
		}
	}
}

func (l *lines) addConclusions(c *sigspace.Comparison) {
	switch {
	case c.Fixed:
		l.add("Meaning", "These are the models as saved; other training samples could rank them otherwise.")
	case c.Folds > 1:
		l.add("Meaning", "The intervals and p-values allow for training folds that overlap.")
	default:
		l.add("Meaning", "The intervals and p-values allow for the luck of the training samples too.")
	}
	if len(c.Pairs) > 1 {
		l.add("", "Each p is corrected for %d comparisons (Holm), and the intervals agree with it.", len(c.Pairs))
	}
	if slices.ContainsFunc(c.Pairs, func(p sigspace.Pair) bool { return p.Better == "" }) {
		l.add("", "No clear difference is no proof of equality: any in the interval may be the true one.")
	}
}
