package report

import (
	"cmp"
	"fmt"
	"strings"

	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/version"
	"example.org/sigspace/internal/words"
)

// paragraph gathers sentences.
type paragraph []string

func (p *paragraph) say(format string, args ...any) { *p = append(*p, fmt.Sprintf(format, args...)) }

// methods returns a paragraph for a manuscript.
func (r result) methods() string {
	s := &r.Summary
	var p paragraph
	p.say("We analysed %s of %s with sigspace %s (seed %d).", words.Count(s.Samples, "sample"), words.Count(s.Features, "feature"), version.String(), s.Seed)
	if s.Prep != "" {
		p.say("Samples were prepared by the steps %s, and any step that is learned from data was fitted within each training fold.", s.Prep)
	}
	r.sayBlocks(&p)
	if s.Confounds != nil {
		p.say("The confounds %s were regressed out of every feature within each training fold.", strings.Join(r.Design.Spec.Confounds, ", "))
	}
	for _, c := range s.Confounds {
		if c.Knots != nil {
			p.say("The effect of %s was a natural cubic spline with %d knots at its quantiles.", c.Column, len(c.Knots))
		}
	}
	if s.Search != nil {
		r.saySearched(&p)
	} else if d := s.Decomposition; r.Model.Request.Analysis == request.PCA {
		how := "were computed from the Gram matrix of the centred samples"
		if d.Method == request.Sanger {
			how = "were found by Sanger's network in signal space (Hansen et al., 1994)"
		}
		p.say("Principal components %s. We kept %d, and estimated their variances in new samples by refitting them (%s).", how, len(d.Variance), d.HeldOutBy)
		if len(d.HeldOutError) > 2 {
			p.say("Their number was chosen by held-out error.")
		}
	}
	if r.Validation != nil {
		r.sayLearned(&p)
	}
	return strings.Join(p, " ")
}

// saySplit follows what is said of the final model, and tells the scored one from that.
func (r result) saySplit(p *paragraph) {
	s := &r.Summary
	p.say("That model was fitted on all %d samples, the test ones among them, and was not scored.", s.Samples)
	p.say("Performance was estimated on %d test samples by a second model, with every choice made on the %d training ones.", len(r.Validation.HeldOut.Samples), s.Each()[0].ScoredModel.Samples)
	for _, scored := range s.Each() {
		p.say("For %s, the scored model had %s.", scored.Target, scored.ScoredModel.Describe())
	}
}

func (r result) sayLearned(p *paragraph) {
	s := &r.Summary
	if r.Model.Request.Analysis == request.Subspace {
		p.say("The subspace relevant to %s was found by %s, and had dimension %d%s.", s.Target, r.Validation.Title, s.Dimension,
			map[bool]string{true: ", which we fixed"}[r.Model.Request.Dimension > 0])
	} else if first := s.Each()[0]; first.Selected != nil {
		p.say("We predicted %s by %s (Zou and Hastie, 2005).", s.Target, r.Validation.Title)
	} else {
		p.say("We predicted %s by %s in signal space (Hansen et al., 1994).", s.Target, r.Validation.Title)
	}
	if r.Model.Request.Analysis == request.PCA && s.Tuning != nil {
		p.say("The pattern combined %s, a number tuned on inner folds for that prediction, apart from the number kept.", words.Count(s.Components, "component"))
	}
	for _, scored := range s.Each() {
		if scored.Hidden > 0 {
			p.say("The final network for %s had %s on %s.", scored.Target, words.Count(scored.Hidden, "hidden unit"), scored.NetworkInputs())
		}
	}
	if s.Selected != nil {
		p.say("The final model kept %s, at a penalty of %.3g with an L1 ratio of %g, on %s.", words.Count(*s.Selected, "feature"), *s.Decay, s.L1Ratio,
			map[bool]string{true: "standardised features", false: "features in their own unit"}[*s.Standardised])
	} else if s.Decay != nil && s.Blend == nil {
		p.say("The final model had a weight decay of %.3g.", *s.Decay)
	}
	if s.EffectiveParameters != nil && s.Blend == nil {
		p.say("It had %.1f effective parameters.", *s.EffectiveParameters)
	}
	if c := s.Cross; c != nil {
		p.say("Models learned only from the %d samples with %s, and were scored only on the %d with %s.", c.TrainSamples, c.Train, c.TestSamples, c.Test)
	}
	if s.SavedModelSawTest {
		r.saySplit(p)
	} else if s.Folds > 1 {
		p.say("Performance was estimated by cross-validation (%s), with every choice made from the data repeated within each training fold.", s.Validation)
	}
	if group := s.Group; group != "" {
		p.say("Samples of the same %s were always held out together.", group)
	}
	for _, scored := range s.Each() {
		if scored.Rows() != nil {
			p.say("For %s, %s.", scored.Target, scoreInWords(scored))
		}
		if spread := scored.OverRepeats(); spread != "" {
			p.say("Repeating the cross-validation gave %s.", spread)
		}
		if beside := scored.BesideConfounds(); beside != "" {
			p.say("In the same folds we found %s.", beside)
		}
	}
	p.say("Intervals are from a jackknife that leaves out each %s, widened to allow for the choice of training samples.", cmp.Or(s.Unit, "sample"))
	if first := s.Each()[0]; first.PermutationP != nil {
		p.say("Significance was tested by repeating the validation on %s (%s), with the %s as the statistic.", words.Count(first.Permutations, "permutation"), first.PermutationScheme, first.Permutation.Statistic)
		if s.Cross != nil {
			p.say("That gave the largest p of three tests, which shuffled the labels of one condition, of the other, and of both.")
		}
		if len(s.Blocks) > 1 {
			p.say(blockStatistic)
		}
	}
	if r.Atlas != nil {
		p.say("The model's pattern (Haufe et al., 2014) was described in each of %s by its root mean square, relative to that of all features.", words.Count(len(r.Atlas.Regions), "region"))
	}
	if s.Maps["p_corrected"] != nil {
		p.say("Each feature's p-value, corrected over all features, is the larger of that from permutations and that from a wild bootstrap with cluster-robust (CR2) errors, with each %s as a cluster.", cmp.Or(r.Design.Plan.Nesting.Unit(), "sample"))
	}
}
