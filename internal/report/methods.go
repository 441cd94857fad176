package report

import (
	"fmt"
	"strconv"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/explain"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/searchlight"
	"example.org/sigspace/internal/validate"
	"example.org/sigspace/internal/version"
	"example.org/sigspace/internal/words"
)

// paragraph gathers sentences.
type paragraph []string

func (p *paragraph) say(format string, args ...any) { *p = append(*p, fmt.Sprintf(format, args...)) }

func (p paragraph) String() string { return strings.Join(p, " ") }

// Methods returns a paragraph for a manuscript. It goes by the summary alone, so the two cannot disagree.
func Methods(s *data.Summary) string {
	var p paragraph
	p.say("We analysed %s with sigspace %s (random seed %d).", samplesInWords(s.Input), version.String(), s.Seed)
	p.sayInput(s.Input, s.Samples, "learned within each training fold")
	p.sayScreened(s)
	p.sayBlocks(s)
	p.sayConfounds(s)
	if s.Analysis == string(request.PCA) {
		p.sayComponents(s)
	}
	if s.Search != nil {
		p.saySearched(s)
	} else if s.Target != "" {
		p.sayModel(s)
		p.sayFolds(s)
		p.sayScores(s)
		p.sayPermutations(s)
	}
	p.sayMaps(s)
	p.sayDiagnostics(s)
	return p.String()
}

func (p *paragraph) sayBlocks(s *data.Summary) {
	switch {
	case len(s.Blocks) < 2:
	case s.Analysis != string(request.Fit):
		p.say("The blocks were scaled to the same total variance.")
	default:
		var weights []string
		for _, block := range s.Blocks {
			weights = append(weights, fmt.Sprintf("%.3f for %s", block.Weight, words.Name(block.Name)))
		}
		p.say("The blocks were scaled to the same total variance and then weighted, with weights that were learned within each training fold from the inner held-out error of ridge regression; "+
			"those of the final model were %s.", words.And(weights...))
	}
}

func (p *paragraph) sayConfounds(s *data.Summary) {
	var each []string
	for _, c := range s.Confounds {
		form := "linear"
		if c.Levels != nil {
			form = "categorical, with " + words.Count(len(c.Levels), "level")
		} else if c.Knots != nil {
			form = fmt.Sprintf("a natural cubic spline with %d knots", len(c.Knots))
		}
		each = append(each, fmt.Sprintf("%s (%s)", c.Column, form))
	}
	if each != nil {
		p.say("We regressed %s out of every feature, with coefficients that were fitted within each training fold.", words.And(each...))
	}
}

func (p *paragraph) sayComponents(s *data.Summary) {
	how := words.If(s.Method == request.Sanger, "found by Sanger's network (Hansen et al., 1994)", "computed from the samples' Gram matrix")
	if s.SSM {
		p.say("The logarithms and the centring of each sample, followed by the centring of each feature and principal component analysis, make up the Scaled Subprofile Model (SSM).")
	}
	p.say("Principal components of the centred features were %s.", how)
	p.say("We kept %s to describe the samples, %s, and estimated the variance of each in new samples by refitting it without them (%s).",
		words.Count(s.ComponentsKept, "component"), words.If(s.HeldOutError != nil, "the fewest whose held-out reconstruction error was within one standard error of the least", "a number that we fixed"), s.HeldOutBy)
	if s.Target == "" && s.Group != "" {
		p.sayGroups(s)
	}
}

// targetInWords names the targets, with any classes.
func targetInWords(l *data.Learned) string {
	var names []string
	for _, scored := range l.Each() {
		names = append(names, scored.Target)
	}
	if l.Classes == nil {
		return words.And(names...)
	}
	return fmt.Sprintf("%s (%d classes: %s)", l.Target, len(l.Classes), words.Some(l.Classes))
}

func (p *paragraph) sayModel(s *data.Summary) {
	p.say("We predicted %s%s by %s", targetInWords(&s.Learned), words.If(s.Targets != nil, ", each by itself,", ""), s.Learner)
	learnedFrom := s.Samples
	if s.Cross != nil {
		learnedFrom = s.Cross.TrainSamples
	}
	for _, scored := range s.Each() {
		of := words.If(s.Targets != nil, " of "+scored.Target, "")
		p.say("The final model%s was fitted to %s and had %s.", of, words.Count(learnedFrom, "sample"), settingsInWords(s, scored.Settings, s.Dimension))
		if m := scored.ScoredModel; m != nil {
			dimension := 0
			if m.Dimension != nil {
				dimension = *m.Dimension
			}
			p.say("That model had seen the test samples, so a second one was scored, which learned from the %s alone and had %s.", words.Count(m.Samples, "training sample"), settingsInWords(s, m.Settings, dimension))
		}
	}
	if s.Analysis == string(request.PCA) {
		p.say("Expression was standardised to a mean of 0 and a standard deviation of 1 in %s.", words.If(s.Reference != "", "the class "+s.Reference, "the training samples"))
	}
}

// settingsInWords lists what fitting has settled, to follow "had".
func settingsInWords(s *data.Summary, settings data.Settings, dimension int) string {
	var parts []string
	switch {
	case s.Analysis == string(request.Subspace):
		return words.Count(dimension, "relevant direction") + words.If(settings.Components > 0, " among "+words.Count(settings.Components, "principal component"), "")
	case s.Analysis == string(request.PCA):
		return "a pattern of " + words.Count(settings.Components, "component")
	case settings.Blend != nil:
		return words.Count(len(settings.Blend), "candidate") + " with a weight above 0"
	case settings.Selected != nil:
		return fmt.Sprintf("%s, at a penalty of %s with an L1 ratio of %g on %s features", words.Count(*settings.Selected, "selected feature"), threeDigits(*settings.Decay), settings.L1Ratio,
			words.If(*settings.Standardised, "standardised", "unscaled"))
	case settings.Hidden > 0:
		parts = append(parts, words.Count(settings.Hidden, "hidden unit")+" on "+settings.NetworkInputs())
	case settings.Components > 0:
		parts = append(parts, words.Count(settings.Components, "component"))
	}
	if settings.Decay != nil {
		parts = append(parts, "a weight decay of "+threeDigits(*settings.Decay))
	}
	if settings.EffectiveParameters != nil {
		parts = append(parts, fmt.Sprintf("%.1f effective parameters", *settings.EffectiveParameters))
	}
	return words.And(parts...)
}

func (p *paragraph) saySearched(s *data.Summary) {
	search := s.Search
	where := "of a searchlight (Kriegeskorte et al., 2006)"
	if s.Analysis == string(request.Regions) {
		where = "of " + atlasInWords(s.Atlas)
	}
	p.say("We predicted %s by ridge regression in each of the %s %s, which had %s each.", targetInWords(&s.Learned), search.InWords(), where, search.Sizes())
	p.say("The weight decay was not tuned, but was %g times the mean squared length of the centred samples within the %s.", searchlight.Decay, search.Thing)
	p.sayFolds(s)
	p.say("The score of each %s was its held-out %s.", search.Thing, search.Score)
	if search.Significant == nil {
		p.say("No significance test was run.")
		return
	}
	p.say("The correlation of the held-out outputs with the target was tested in %s (%s), against its largest value over all %s in each, which controls the family-wise error rate (Nichols and Holmes, 2002).",
		words.Count(s.Permutations, "permutation"), s.PermutationScheme, words.Plural(search.Thing))
	if search.SecondTest != "" {
		p.say("A second such test used %s, with each %s as a unit, and the larger p-value was kept.", search.SecondTest, levelInWords(search.SecondUnit))
	}
	p.saySignificant(*search.Significant, search.Thing)
}

func (p *paragraph) saySignificant(count int, thing string) {
	p.say("At a corrected p of %g, %s significant.", validate.Significance, words.If(count == 0, "no "+thing+" was", words.Count(count, thing)+" "+wasOrWere(count)))
}

// threeDigits writes 1850 where %.3g would write 1.85e+03.
func threeDigits(value float64) string {
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", value), 64)
	return fmt.Sprint(rounded)
}

func wasOrWere(count int) string { return words.If(count == 1, "was", "were") }

func atlasInWords(atlas *data.AtlasRecord) string {
	if atlas.Files == nil {
		return "an atlas"
	}
	return "the atlas " + words.And(words.Names(atlas.Files)...)
}

// mapMethods says how the maps of a fit were made. Those of other analyses are the results that are described already.
var mapMethods = []struct{ stem, sentence string }{
	{explain.Pattern, "The final model's pattern was mapped as the slope of each feature on the model's scores in the training samples (Haufe et al., 2014)."},
	{explain.Sensitivity, "Sensitivity was the root mean square, over the training samples, of the output's derivative by each feature."},
	{explain.Importance, "Each feature's variable importance in projection (VIP) was mapped too."},
	{explain.Stability, "A feature's stability was the share of the outer folds that selected it."},
	{explain.Reproducibility, "Reproducibility was mapped as a Z score of the agreement between models that were refitted to random halves of the data; it is descriptive."},
}

func (p *paragraph) sayMaps(s *data.Summary) {
	for _, kind := range mapMethods {
		if kind.stem == explain.Stability && s.Folds == 1 {
			kind.sentence = "With a single split, a feature's stability was 1 if the model that was scored had selected it, and otherwise 0."
		}
		if s.Maps[kind.stem] != nil && s.Analysis == string(request.Fit) {
			p.say("%s", kind.sentence)
		}
	}
	if test := s.MapTest; test != nil {
		p.say("Each feature's correlation with the target was tested against the largest statistic over all features%s, which controls the family-wise error rate. "+
			"Its p-value was the larger of those from up to %s and from %s of a wild bootstrap with cluster-robust (CR2) errors, with each %s as a cluster.",
			words.If(len(s.Maps[analysis.FeatureP]) > 1, " and "+words.If(s.Classes != nil, "classes", "targets"), ""),
			words.Count(test.Draws, "permutation"), words.Count(test.Draws, "draw"), levelInWords(test.Unit))
		p.saySignificant(test.Significant, "feature")
	}
	if s.Atlas != nil && s.Analysis == string(request.Fit) {
		p.say("The pattern was described in each of the %s of %s by its root mean square, relative to that of all features.", words.Count(s.Atlas.Regions, "region"), atlasInWords(s.Atlas))
	} else if s.Atlas != nil && s.Analysis == string(request.Searchlight) {
		p.say("Peaks were named by %s.", atlasInWords(s.Atlas))
	}
}

func (p *paragraph) sayDiagnostics(s *data.Summary) {
	if s.Analysis == string(request.Fit) {
		records := words.If(s.Classes != nil, "Labels", "Reference values")
		found := fmt.Sprintf("%d %s doubtful but kept", len(s.Doubtful), wasOrWere(len(s.Doubtful)))
		p.say("%s were screened by their standardised held-out residuals, and %s.", records, words.If(s.Doubtful == nil, "none was doubtful", found))
	}
	if count := len(s.Outliers); count > 0 {
		p.say("We kept %s that lay far from all others.", words.Count(count, "sample"))
	}
}
