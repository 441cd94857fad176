package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"example.org/sigspace"
	"example.org/sigspace/internal/words"
)

func (a *app) searchlightCommand() *cobra.Command {
	var options sigspace.SearchlightOptions
	command := &cobra.Command{
		Use:   "searchlight [DATA...] --target COL --radius MM --out DIR",
		Short: "Map where a target can be predicted, sphere by sphere",
		Long: "Score the features around each voxel, or each point of a spectrum, on held-out\n" +
			"samples, and test them all with a family-wise corrected p.\n\n" + inputHelp,
		Example: "  sigspace searchlight trials.nii.gz --samples trials.csv --mask brain.nii.gz --target label --group run --radius 9 --out where",
	}
	call := searchBy(a, command, &options, &options.Study, &options.Permutations, &options.Atlas, sigspace.Searchlight)
	command.Flags().Float64Var(&options.Radius, "radius", 0, "take the features within `MM` of each centre; for spectra, in the axis's unit")
	call.atlas.register(command.Flags(), "name the peaks by")
	return command
}

func (a *app) regionsCommand() *cobra.Command {
	var options sigspace.RegionsOptions
	command := &cobra.Command{
		Use:   "regions [DATA...] --target COL --atlas ATLAS --out DIR",
		Short: "Rank the regions of an atlas, or gene sets, by how well each predicts",
		Long: "Score each region of an atlas, or each gene set, on held-out samples, and test\n" +
			"them all with a family-wise corrected p.\n\n" + inputHelp,
		Example: "  sigspace regions --samples scans.csv --target diagnosis --atlas atlas.nii.gz --atlas-names labels.csv --out where\n" +
			"  sigspace regions genes.csv --samples patients.csv --target response --atlas pathways.gmt --out where",
	}
	call := searchBy(a, command, &options, &options.Study, &options.Permutations, &options.Atlas, sigspace.Regions)
	call.atlas.register(command.Flags(), "score each region of")
	call.atlas.required = true
	return command
}

// searchBy is learnBy for a command that makes no model. The study, permutations and atlas point into options.
func searchBy[Options studyOptions](a *app, command *cobra.Command, options *Options, study *sigspace.Study, permutations **int, atlas **sigspace.Atlas,
	search func(context.Context, *sigspace.Set, Options) (*sigspace.Result, error)) (call *analysis) {
	call = studyBy(a, command, options, study, func(ctx context.Context, set *sigspace.Set, _ Options) (_ *sigspace.Result, err error) {
		if *atlas, err = call.atlas.open(ctx, set.Space); err != nil {
			return nil, err
		}
		return search(ctx, set, *options)
	})
	registerConfounds(command.Flags(), study)
	*permutations = command.Flags().Int("permutations", sigspace.DefaultPermutations, "correct the p-values by `B` shuffles; 0 skips the test")
	return call
}

func (l *lines) addSearch(s sigspace.Summary) {
	search := s.Search
	l.add("Searched", "%s, with %s each", search.InWords(), search.Sizes())
	l.add("Held out", "%s for %s (chance %.3f)", search.Score, targetAndClasses(s, &s.Scored), search.Chance)
	l.add("", "by %s", s.Validation)
	if search.Significant != nil {
		l.add("Significant", "%s at a corrected p of 0.05, from %s", words.Count(*search.Significant, search.Thing), words.Count(s.Permutations, "permutation"))
	}
	heading := "Leading"
	for _, place := range search.Leading {
		p := ""
		if place.P != nil {
			p = fmt.Sprintf("p = %-8.3g  ", *place.P)
		}
		l.add(heading, "%6.3f  %s%s", place.Score, p, words.If(place.Centre != "" || place.Position != nil, "at ", "")+place.Where())
		heading = ""
	}
	if search.Count > 1 {
		l.add("", "as the best of many, these scores are optimistic")
	}
}
