package cli

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace"
)

func (a *app) demoCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:   "demo",
		Short: "Repeat a PET study on simulated scans, from files to the alarm",
		Long: "Simulate the PET study of Hansen et al. (4 subjects at 7 frequencies), train its\n" +
			"network, and predict a normal new scan and a corrupted one. Then simulate a\n" +
			"second study, whose rule is not linear, so that the hidden units differ.",
		Args:    cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error { return needOut(out) },
		RunE: a.job(func(ctx context.Context, _ []string) error {
			demo, err := sigspace.Demo(ctx, out, a.seed, a.saving(false))
			if err != nil {
				return err
			}
			err = demoLines(demo, out).print(a.results())
			a.note(slices.Concat(demo.Summary.Notes, demo.ColourNotes(a.colour))...)
			return err
		}),
	}
	command.Flags().StringVar(&out, "out", "sigspace-demo", "write the scans and the result to the new folder `DIR`")
	a.registerColour(command.Flags())
	return command
}

func demoLines(demo *sigspace.Demonstration, dir string) lines {
	var l lines
	l.add("Simulated", "a PET study: 4 subjects do a task at 7 frequencies, which we read from the scans")
	l = append(l, summaryLines(demo.Summary)...)
	l.add("Training fit", "R² %.3f; optimistic, as the network has seen these scans", *demo.Summary.TrainingFit.R2)
	frequencies, training := meanPredictions(demo.TrainingFit)
	_, heldOut := meanPredictions(demo.HeldOut)
	l.add("", "true frequency    %s", row(frequencies))
	l.add("", "mean training fit %s", row(training))
	l.add("", "mean held out     %s", row(heldOut))
	l.add("Weights", "%s correlates with the planted regions at r = %.2f", demo.BestMap, demo.Correlation)
	heading := "New subject"
	for _, scan := range demo.NewScans {
		verdict := "no alarm"
		if scan.Novelty.Novel {
			verdict = "ALARM"
		}
		l.add(heading, "%-23s %.2f Hz (true %g), distance %.0f, %s", scan.ID, scan.Number, demo.NewFrequency, scan.Novelty.Distance, verdict)
		heading = ""
	}
	l.add("Result", "%s", listFolder(dir))
	return append(l, saccadeLines(demo.Saccades, dir)...)
}

func saccadeLines(study *sigspace.SaccadeStudy, dir string) lines {
	var l lines
	l.add("Second study", "a rule that is not linear: does the gaze go towards a light, or away from it?")
	l.addModel(study.Summary, &study.Summary.Scored)
	l.add("Held out", "R² %.3f, where ridge has %.3f", *study.Summary.CV.R2, study.RidgeR2)
	l.add("Weights", "the units' maps differ, and mix the two planted directions")
	l.add("", "cosine with light %s", row(study.Light))
	l.add("", "cosine with gaze  %s", row(study.Gaze))
	l.add("Result", "%s", filepath.Join(dir, study.Folder, "report.html"))
	return l
}

// meanPredictions returns the observed values in order, and the mean prediction of each.
func meanPredictions(outcomes []sigspace.Outcome) (observed, predicted []float64) {
	byValue := map[float64][]float64{}
	for _, o := range outcomes {
		byValue[o.Observed.Number] = append(byValue[o.Observed.Number], o.Predicted.Number)
	}
	observed = slices.Sorted(maps.Keys(byValue))
	for _, value := range observed {
		predicted = append(predicted, stat.Mean(byValue[value], nil))
	}
	return observed, predicted
}

func row(values []float64) string {
	var text strings.Builder
	for _, v := range values {
		fmt.Fprintf(&text, "%6.2f", v)
	}
	return text.String()
}
