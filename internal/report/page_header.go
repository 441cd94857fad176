package report

import (
	"fmt"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/version"
	"example.org/sigspace/internal/words"
)

// newPage starts a page with a verdict, the worries below it, and then the other notes.
func newPage(verdict Verdict, worries []data.Worry, notes []string) *figure.Page {
	page := &figure.Page{Verdict: verdict.String(), Doubtful: verdict.doubtful}
	for _, worry := range worries {
		page.Worries = append(page.Worries, worry.Text)
	}
	page.Notes = slices.DeleteFunc(slices.Clone(notes), func(note string) bool { return slices.Contains(page.Worries, note) })
	return page
}

func subtitle(s *data.Summary) string {
	parts := []string{words.Count(s.Samples, "sample"), words.Count(s.Features, "feature")}
	if s.Groups > 0 {
		parts[0] += " in " + words.Count(s.Groups, "group")
	}
	if s.Prep != "" {
		parts = append(parts, "prepared by "+s.Prep)
	}
	return strings.Join(append(parts, "sigspace "+version.String()), " · ")
}

// designNotes says what a reader might take the scores to be, and they are not.
func designNotes(s *data.Summary) (notes []string) {
	if s.Target != "" && s.HeldOut.Column == "" && s.HeldOut.Subjects == nil {
		notes = append(notes, "If several samples come from one subject, run or batch, the score is optimistic until --group names that column.")
	}
	if s.SavedModelSawTest {
		notes = append(notes, "The score is that of a model which learned from the training samples alone. "+
			"The saved model and its maps were fitted again on all samples: it has seen the test ones, so they cannot test it.")
	}
	return notes
}

// scoreFacts are the headline numbers of a target, or the main one if it is among several.
func scoreFacts(scored *data.Scored, prefix string, several bool) (facts []figure.Fact) {
	rows := scored.Rows()
	if rows == nil {
		return nil
	}
	main := rows[0]
	if several {
		rows = rows[:1]
		rows[0].Name += " of " + scored.Target
	}
	for _, row := range rows {
		facts = append(facts, rowFact(prefix+row.Name, row))
	}
	if p := scored.PermutationP; p != nil && several {
		facts[0].Detail += fmt.Sprintf("; p = %.3g", *p)
	} else if p != nil {
		facts = append(facts, figure.Fact{Label: "p-value", Value: fmt.Sprintf("%.3g", *p), Detail: words.Count(scored.Permutations, "permutation")})
	}
	name := rows[0].Name
	score := func(scores data.Scores) string { return main.Format(mainScore(scored, &scores)) }
	if w := scored.Within; w != nil && w.InWords() != "" {
		row := w.CV.Rows(w.Chance, w.CVInterval)[0]
		facts = append(facts, rowFact("Within the training condition: "+row.Name+words.If(several, " of "+scored.Target, ""), row))
	}
	if c := scored.Confounds; c != nil {
		facts = append(facts, figure.Fact{Label: "Confounds alone: " + name, Value: score(c.Alone), Detail: score(c.WithFeatures) + " with the features"})
	}
	if r := scored.Repeats; scored.OverRepeats() != "" {
		facts = append(facts, figure.Fact{Label: fmt.Sprintf("Mean of %d repeats: %s", r.Count, name), Value: score(r.Mean), Detail: "from " + score(r.Min) + " to " + score(r.Max)})
	}
	return facts
}

func rowFact(label string, row data.ScoreRow) figure.Fact {
	detail := "chance " + row.FormatChance()
	if row.Interval != nil {
		detail = row.FormatInterval() + "; " + detail
	}
	return figure.Fact{Label: label, Value: row.Format(row.Value), Detail: detail}
}
