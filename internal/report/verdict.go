package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/validate"
	"example.org/sigspace/internal/words"
)

// Verdict is what a page opens with, and what the terminal ends with. Any part may be empty.
type Verdict struct {
	caveat   string   // the gravest worry
	findings []string // of which the last is about the scores
	evidence string   // the numbers behind that
	scope    []string // what was held out
	doubtful bool
}

// Sentences returns the verdict without its numbers.
func (v Verdict) Sentences() []string {
	return slices.DeleteFunc(slices.Concat([]string{v.caveat}, v.findings, v.scope), func(sentence string) bool { return sentence == "" })
}

func (v Verdict) String() string {
	if last := len(v.findings) - 1; v.evidence != "" {
		v.findings = append(slices.Clone(v.findings[:last]), strings.TrimSuffix(v.findings[last], ".")+": "+v.evidence+".")
	}
	return strings.Join(v.Sentences(), " ")
}

// Judge returns the verdict on a result.
func Judge(s *data.Summary) (v Verdict) {
	switch {
	case s.Search != nil:
		v.judgeSearch(s)
	case s.Analysis == string(request.Subspace):
		v.findings = []string{dimensionInWords(s.Relevance)}
		fallthrough
	default:
		v.judgeScores(s.Each())
	}
	if s.Target != "" {
		v.scope = scopeOf(s)
	}
	v.weigh(s.Worries)
	return v
}

// JudgeEvaluation returns the verdict on a model's test.
func JudgeEvaluation(s *data.Evaluated) (v Verdict) {
	var each []*data.Scored
	for _, tested := range s.Each() {
		if tested.Test.R2 != nil || tested.Test.BalancedAccuracy != nil {
			each = append(each, tested.AsHeldOut())
		} else {
			v.findings, v.doubtful = append(v.findings, "The cohort cannot show how well the model predicts "+tested.Target+", since that is the same in every scored sample."), true
		}
	}
	v.judgeScores(each)
	first := s.Each()[0]
	scope := "It was tested on " + words.Count(first.Scored, "sample") + " of this cohort"
	if first.Unit != "" {
		scope += ", from " + unitsInWords(data.Units{Column: first.Unit, Noun: design.Noun(first.Unit), Count: first.Units}, "")
	} else {
		scope += ", taken to be independent"
	}
	v.scope = []string{scope + "."}
	v.weigh(s.Worries)
	return v
}

// openings introduce the gist of a worry of each gravity.
var openings = map[words.Gravity]string{
	words.Warning: "Do not trust this result yet",
	words.Doubt:   "This result may not mean what it seems",
	words.Caution: "Take this result with care",
}

// weigh opens the verdict with the gravest of some worries, which come gravest first.
func (v *Verdict) weigh(worries []data.Worry) {
	grave := where(worries, func(w data.Worry) bool { return words.Gravity(w.Gravity) >= words.Caution })
	if len(grave) == 0 {
		return
	}
	v.caveat, v.doubtful = openings[words.Gravity(grave[0].Gravity)]+": "+cmp.Or(grave[0].Gist, "see the first note below"), true
	if len(grave) > 1 {
		v.caveat += fmt.Sprintf(" (the gravest of %d reasons, listed below)", len(grave))
	}
	v.caveat += "."
}

// standing is how a score compares with chance.
type standing int

const (
	betterThanChance standing = iota
	uncertain
	untested
	perhapsChance
	atChance
)

// findings has a sentence about targets of each standing.
var findings = []string{
	betterThanChance: "The model predicts %s better than chance.",
	uncertain:        "The samples carry information about %s, but how well new ones are predicted is uncertain.",
	untested:         "These samples cannot test whether the model predicts %s better than chance.",
	perhapsChance:    "The model may be no better than chance at predicting %s.",
	atChance:         "The model predicts %s no better than chance.",
}

func standingOf(scored *data.Scored) standing {
	row, p := scored.Rows()[0], scored.PermutationP
	clearOfChance := row.Interval != nil && row.Interval[0] > row.Chance
	switch {
	case row.Value <= row.Chance:
		return atChance
	case p == nil && row.Interval == nil:
		return untested
	case p != nil && *p > validate.Significance, p == nil && !clearOfChance:
		return perhapsChance
	case !clearOfChance:
		return uncertain
	}
	return betterThanChance
}

// judgeScores has a sentence for all targets of one standing. The numbers of several targets are left to the facts.
func (v *Verdict) judgeScores(each []*data.Scored) {
	each = slices.DeleteFunc(each, func(scored *data.Scored) bool { return scored.Rows() == nil })
	targets := make([][]string, len(findings))
	for _, scored := range each {
		own := standingOf(scored)
		targets[own], v.doubtful = append(targets[own], scored.Target), v.doubtful || own != betterThanChance
	}
	for own, names := range targets {
		if names != nil {
			v.findings = append(v.findings, fmt.Sprintf(findings[own], words.And(names...)))
		}
	}
	if len(each) == 1 {
		v.evidence = scoreInWords(each[0])
	}
}

// scoreInWords states the main score with all that qualifies it.
func scoreInWords(scored *data.Scored) string {
	if p := scored.PermutationP; p != nil {
		return fmt.Sprintf("%s; p = %.3g", scored.InWords(), *p)
	}
	return scored.InWords()
}

func (v *Verdict) judgeSearch(s *data.Summary) {
	all, finding := words.Count(s.Search.Count, s.Search.Thing), ""
	switch significant := s.Search.Significant; {
	case significant == nil:
		finding, v.doubtful = fmt.Sprintf("Nothing was tested, and the best of %s may score above chance by luck alone. Leave out --permutations 0 to learn which count.", all), true
	case *significant == 0:
		finding, v.doubtful = fmt.Sprintf("Nothing is significant: none of the %s predicts %s better than the best of them does by luck.", all, s.Target), true
	default:
		finding = fmt.Sprintf("There is information about %s in %s of %s, at a p of 0.05 corrected over all of them.", s.Target, words.Number(*significant), all)
	}
	v.findings = []string{finding}
}

func dimensionInWords(found data.Relevance) string {
	switch {
	case found.DimensionGiven:
		return fmt.Sprintf("The dimension, %d, was given and not found.", found.Dimension)
	case found.Dimension == 0:
		return "No relevant direction was found."
	}
	return "The search found " + words.Count(found.Dimension, "relevant direction") + "."
}

// scopeOf says what the scores were tested on.
func scopeOf(s *data.Summary) []string {
	scope := []string{"Held out: " + heldOutInWords(s.HeldOut) + words.If(s.Folds == 1 && s.Cross == nil, ", in one split.", ".")}
	if subjects := s.HeldOut.Subjects; subjects != nil && subjects.Shared {
		scope = append(scope, "That does not test new subjects.")
	} else if subjects == nil && design.AreRuns(s.HeldOut.Noun) {
		scope = append(scope, "Nothing shows that the result holds for new subjects.")
	}
	if c := s.Cross; c != nil {
		scope = append(scope, fmt.Sprintf("The model learned where %s, and was tested where %s.", conditionInWords(c.TrainWhere), conditionInWords(c.TestWhere)))
	}
	if s.Confounds != nil {
		scope = append(scope, "The scores leave out what "+words.And(confoundNames(s)...)+words.If(len(s.Confounds) > 1, " explain.", " explains."))
	}
	return scope
}

// heldOutInWords names what the folds tested, and whatever that has in common with what they learned from.
func heldOutInWords(h data.HeldOut) string {
	var text string
	switch {
	case h.Column != "":
		text = unitsInWords(h.Units, words.If(h.Noun == "group" || design.AreRuns(h.Noun), "whole ", "new "))
	case h.Subjects != nil && !h.Subjects.Shared:
		text = words.Count(h.Samples, "sample") + " of new subjects"
	case h.Subjects != nil:
		text = words.Count(h.Samples, "single sample")
	default:
		text = words.Count(h.Samples, "single sample") + ", taken to be independent"
	}
	for _, common := range []*data.Units{h.Subjects, h.Sites} {
		if common != nil && common.Shared {
			text += words.If(common.Count == 1, ", all from one "+common.Noun, ", from "+words.Plural(common.Noun)+" that training had too")
			break
		}
	}
	return text + words.If(h.Later, ", all later in time than the training samples", "")
}

// unitsInWords counts the levels of a column, as in "12 whole runs (column “run”)".
func unitsInWords(units data.Units, adjective string) string {
	return fmt.Sprintf("%s %s%s (column %s)", words.Number(units.Count), adjective, words.If(units.Count == 1, units.Noun, words.Plural(units.Noun)), words.Name(units.Column))
}

func confoundNames(s *data.Summary) (names []string) {
	for _, c := range s.Confounds {
		names = append(names, c.Column)
	}
	return names
}
