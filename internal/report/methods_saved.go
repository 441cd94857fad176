package report

import (
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/novelty"
	"example.org/sigspace/internal/predict"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/version"
	"example.org/sigspace/internal/words"
)

// modelInWords names a saved model in a sentence.
func modelInWords(m *modelfile.Model) string {
	method := map[request.Analysis]string{
		request.Fit: m.Request.Kind().Title, request.Subspace: "a relevant subspace",
		request.PCA: words.If(m.Request.SSM, "the Scaled Subprofile Model", "principal components"),
	}[m.Request.Analysis]
	if m.Training.IDs != nil {
		method += ", fitted to " + words.Count(len(m.Groups), "sample")
	}
	if m.Confounds != nil {
		method += ", with " + words.And(m.Request.Design.Confounds...) + " regressed out of the features"
	}
	return fmt.Sprintf("a saved model%s (%s)", words.If(m.Targets != nil, " of "+words.And(m.Targets...), ""), method)
}

// predictionMethods is [Methods] for new samples, given a prediction for each.
func predictionMethods(job *predict.Job, samples []data.Prediction) string {
	var p paragraph
	m := job.Model
	in := analysis.Record(job.Raw, m.Request.Chain, job.Fresh.Space)
	p.say("We applied %s, without refitting, to %s with sigspace %s.", modelInWords(m), samplesInWords(in), version.String())
	p.sayNewInput(in, len(samples))
	if flagged := len(where(samples, isFlagged)); flagged > 0 {
		p.say("No prediction was made for %s with too many missing values.", words.Count(flagged, "sample"))
	}
	if m.Task == data.Regress {
		if p.say("Each prediction was given a 90%% CV+ interval."); predict.HasCaveat(samples) {
			p.say("For samples that lacked features which the model did not select, it was the prediction ± the 90%% quantile of the held-out errors.")
		}
	}
	if slices.ContainsFunc(samples, isJudged) {
		p.say("Each sample's novelty was the larger of two robust z-scores, of its log distance from the space of the training samples and of its log leverage within it (after Hansen et al., 1994). "+
			"A sample was called novel if that ranked in the top %g%% of those of left-out training samples, or above them all where they were too few for that.", 100*novelty.Level)
	}
	return p.String()
}

// evaluationMethods is [Methods] for a model's test on a cohort. Model names it in a sentence.
func evaluationMethods(s *data.Evaluated, model string) string {
	var p paragraph
	p.say("We applied %s, without refitting, to a cohort of %s with sigspace %s (random seed %d).", model, samplesInWords(s.Input), version.String(), s.Seed)
	p.sayNewInput(s.Input, s.Samples)
	for _, tested := range s.Each() {
		reasons := s.Unscored(tested)
		p.say("We scored %s%s.", words.Count(tested.Scored, "sample"), words.If(reasons != nil, ", and left out "+words.And(reasons...), ""))
		if len(tested.NewClasses) > 0 {
			p.say("Samples of classes that the model had never seen (%s) counted as errors.", words.And(tested.NewClasses...))
		}
		if scored := tested.AsHeldOut(); scored.Rows() != nil {
			if p.say("The %s.", resultInWords(scored)); scored.Rows()[0].Interval != nil {
				p.say("The interval came from a jackknife that left out each %s.", levelInWords(tested.Unit))
			}
		}
		if tested.PermutationP != nil {
			p.say("Significance was tested by scoring the same predictions in %s.", permutationsInWords(tested.Permutations, tested.PermutationScheme, tested.PermutationStatistic))
		}
		if calibration := tested.Calibration.InWords(); calibration != "" {
			p.say("We also assessed calibration: %s.", calibration)
		}
	}
	if p.sayLevels(s.Each()[0].By); s.Alarmed != nil {
		p.say("A novelty test marked %s as unlike the training samples, which kept none out of the scores.", words.Count(len(s.Alarmed), "sample"))
	}
	return p.String()
}

func (p *paragraph) sayNewInput(in data.Record, samples int) {
	p.sayInput(in, samples, "as learned from the training samples")
	p.say("Any missing values were filled as in training.")
}
