package report

import (
	"fmt"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/words"
)

// levelInWords names one level of a column, or one sample if that is empty.
func levelInWords(column string) string {
	if noun := design.Noun(column); noun != "group" {
		return noun
	}
	return "level of " + words.Name(column)
}

func (p *paragraph) sayFolds(s *data.Summary) {
	h, how := s.HeldOut, ""
	switch {
	case s.Folds == 1:
		how = "on a single split into training and test samples" + words.If(h.FoldColumn != "", ", given by the column "+words.Name(h.FoldColumn), "")
	case h.FoldColumn != "":
		how = fmt.Sprintf("by cross-validation in the %d folds given by the column %s", s.Folds, words.Name(h.FoldColumn))
	case s.Folds == h.Count:
		how = fmt.Sprintf("by cross-validation that left out each of the %s in turn", words.Count(h.Count, h.Noun))
	default:
		how = fmt.Sprintf("by %d-fold cross-validation", s.Folds) + words.If(h.Stratified, ", stratified by class", "")
	}
	p.say("Performance was estimated %s%s.", how, words.If(s.Search != nil, "", ", with all tuning and fitting done on the training samples alone"))
	if s.Group != "" {
		p.sayGroups(s)
	}
	if said := s.Group != "" && s.Folds == h.Count && h.Subjects == nil && h.Sites == nil; !said {
		p.say("The held-out data were %s.", heldOutInWords(h))
	}
	if c := s.Cross; c != nil {
		p.say("Models learned only from the %s in which %s, and were scored only on the %s in which %s.",
			words.Count(c.TrainSamples, "sample"), conditionInWords(c.TrainWhere), words.Number(c.TestSamples), conditionInWords(c.TestWhere))
	}
}

func (p *paragraph) sayGroups(s *data.Summary) {
	p.say("Samples of the same %s were always held out together.", levelInWords(s.Group))
}

// resultInWords is scoreInWords as a manuscript has it, to follow "the".
func resultInWords(scored *data.Scored) string {
	row, doubt := scored.Rows()[0], ""
	if row.Interval != nil {
		doubt = "95% interval " + row.FormatInterval() + "; "
	}
	if doubt += "chance " + row.FormatChance(); scored.PermutationP != nil {
		doubt += fmt.Sprintf("; p = %.3g", *scored.PermutationP)
	}
	return fmt.Sprintf("%s for %s was %s (%s)", row.Name, scored.Target, row.Format(row.Value), doubt)
}

func (p *paragraph) sayScores(s *data.Summary) {
	intervals := false
	for _, scored := range s.Each() {
		if scored.Rows() == nil {
			continue
		}
		p.say("%s %s.", words.If(s.Folds > 1, "Pooled over the folds, the held-out", "The held-out"), resultInWords(scored))
		if w := scored.Within; w != nil && w.InWords() != "" {
			p.say("Within the condition that was learned from, the %s.", resultInWords(&data.Scored{Target: scored.Target, CV: w.CV, CVInterval: w.CVInterval, Chance: w.Chance}))
		}
		if spread := scored.OverRepeats(); spread != "" {
			p.say("Repeating the cross-validation gave %s; all other results are from the first deal.", spread)
		}
		if beside := scored.BesideConfounds(); beside != "" {
			p.say("That score leaves out what the confounds explain; the same folds gave %s.", beside)
		}
		intervals = intervals || scored.Rows()[0].Interval != nil
	}
	if intervals {
		p.say("Intervals came from a jackknife that left out each %s%s, and were widened to allow for the choice of training samples.",
			levelInWords(s.Unit), words.If(s.HeldOut.Inner != "", ", or each "+s.HeldOut.Inner+" where that gave wider bounds", ""))
	}
	p.sayLevels(s.Each()[0].By)
	if len(s.Blocks) > 1 && s.Blocks[0].BlockScores != nil {
		p.say("The model was also scored in the same folds on each block alone, and without each.")
	}
}

func (p *paragraph) sayLevels(by *data.ByLevel) {
	if by != nil {
		p.say("The same predictions were also scored within each of the %s of %s.", words.Count(len(by.Levels), "level"), words.Name(by.Column))
	}
}

func (p *paragraph) sayPermutations(s *data.Summary) {
	var said []string
	for _, scored := range s.Each() { // whose designs may allow different shuffles
		if scored.PermutationP != nil {
			test := permutationsInWords(scored.Permutations, scored.PermutationScheme, scored.PermutationStatistic)
			said = append(said, words.If(s.Targets != nil, " for "+scored.Target, "")+" was tested by repeating the validation in "+test)
		}
	}
	if said == nil {
		p.say("No permutation test was run on the score.")
		return
	}
	for _, test := range said {
		p.say("Significance%s.", test)
	}
	if s.Cross != nil {
		p.say("That gave the largest p of three tests, which shuffled the labels of one condition, of the other, and of both.")
	}
	if len(s.Blocks) > 1 {
		p.say("In each labeling, the true one too, the statistic was %s.", blockStatistic)
	}
}

func permutationsInWords(count int, scheme, statistic string) string {
	return fmt.Sprintf("%s (%s), with the %s as the statistic", words.Count(count, "permutation"), scheme, statistic)
}
