package librarytest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/report"
)

// column has a value for each of 48 samples.
func column[T string | int](name string, value func(sample int) T) sigspace.Column {
	values := make([]T, 48)
	for i := range values {
		values[i] = value(i)
	}
	return sigspace.NewColumn(name, values)
}

func every(name string, samples int) sigspace.Column {
	return column(name, func(i int) int { return i / samples })
}

// verdictOf fits y, and returns the verdict, which starts with its class if it is doubtful.
func verdictOf(t *testing.T, s *study, options sigspace.Study, columns ...sigspace.Column) (string, *sigspace.Result) {
	t.Helper()
	options.Target = "y"
	result := oracle.Must(sigspace.Fit(t.Context(), oracle.Must(sigspace.FromRows(s.x, append(columns, sigspace.NewColumn("y", s.y))...)), quickly(options)))
	verdict := strings.TrimPrefix(partOfPage(t, result, `<p class="verdict`), `">`)
	for _, sentence := range report.Judge(&result.Summary).Sentences() { // as the terminal has them
		mustSay(t, verdict, strings.TrimSuffix(sentence, "."))
	}
	return verdict, result
}

func TestTheVerdictSaysWhatWasHeldOut(t *testing.T) {
	split := column("split", func(i int) string { return []string{"train", "train", "test"}[i/16] })
	dates := func(day func(int) int) sigspace.Column {
		return column("date", func(i int) string { return fmt.Sprintf("2020-%02d-%02d", 1+day(i)/28, 1+day(i)%28) })
	}
	runs := column("run", func(i int) int { return i % 12 })
	for _, c := range []struct {
		study   sigspace.Study
		columns []sigspace.Column
		want    string
	}{
		{sigspace.Study{}, nil, "48 single samples, taken to be independent."},
		{sigspace.Study{}, []sigspace.Column{every("subject", 1)}, "48 samples of new subjects."},
		{sigspace.Study{Group: "none"}, []sigspace.Column{every("subject", 4)}, "48 single samples, from subjects that training had too. That does not test new subjects."},
		{sigspace.Study{Group: "patient_id"}, []sigspace.Column{every("patient_id", 4)}, "12 new patients (column “patient_id”)."},
		{sigspace.Study{Group: "subj"}, []sigspace.Column{every("subj", 4), every("site", 16)}, "12 new subjects (column “subj”), from sites that training had too."},
		{sigspace.Study{Folds: "site"}, []sigspace.Column{every("subject", 4), every("site", 16)}, "3 new sites (column “site”)."},
		{sigspace.Study{Group: "run"}, []sigspace.Column{runs}, "12 whole runs (column “run”). Nothing shows that the result holds for new subjects."},
		{sigspace.Study{Group: "run"}, []sigspace.Column{runs, every("subject", 48)}, "12 whole runs (column “run”), all from one subject. That does not test new subjects."},
		{sigspace.Study{Group: "run"}, []sigspace.Column{runs, every("subject", 12)}, "12 whole runs (column “run”), from subjects that training had too. That does not test new subjects."},
		{sigspace.Study{Group: "tray"}, []sigspace.Column{every("tray", 4)}, "12 whole groups (column “tray”)."},
		{sigspace.Study{Folds: "split", Group: "batch"}, []sigspace.Column{split, every("batch", 4)}, "4 new batches (column “batch”), in one split."},
		{sigspace.Study{Folds: "split"}, []sigspace.Column{split, dates(func(i int) int { return i })}, "16 single samples, taken to be independent, all later in time than the training samples, in one split."},
		{sigspace.Study{Folds: "split"}, []sigspace.Column{split, dates(func(i int) int { return i % 40 })}, "16 single samples, taken to be independent, in one split."},
	} {
		if verdict, _ := verdictOf(t, simulate(1, 48, 30, 3), c.study, c.columns...); !strings.HasSuffix(verdict, "Held out: "+c.want) {
			t.Errorf("%+v: got %q, want %q", c.study, verdict, c.want)
		}
	}
}

func TestTheGravestWorryOpensTheVerdict(t *testing.T) {
	copied := func(s *study) { s.x[30], s.y[30] = s.x[1], s.y[1] }
	wrong := func(s *study) { s.y[9] += 2 }
	halves := column("fold", func(i int) int { return i % 2 })
	const care, distrust = ` doubtful">Take this result with care: `, ` doubtful">Do not trust this result yet: `
	for _, c := range []struct {
		study   sigspace.Study
		columns []sigspace.Column
		faults  []func(*study)
		want    string
	}{
		{sigspace.Study{}, nil, nil, "The model predicts y better than chance"},
		{sigspace.Study{}, nil, []func(*study){copied}, care + "some samples are copies of others."},
		{sigspace.Study{}, nil, []func(*study){wrong}, care + "1 reference value may be wrong."},
		{sigspace.Study{Group: "subject"}, []sigspace.Column{every("subject", 8)}, nil, care + "it rests on only 6 subjects."},
		{sigspace.Study{Folds: "fold"}, []sigspace.Column{halves, every("subject", 4)}, []func(*study){wrong}, distrust + "the folds part samples of the same subject, which makes it optimistic (the gravest of 2"},
		{sigspace.Study{Folds: "fold"}, []sigspace.Column{halves}, []func(*study){copied}, distrust + "copies of a sample are both learned from and tested"},
	} {
		s := simulate(1, 48, 30, 3)
		for _, fault := range c.faults {
			fault(s)
		}
		verdict, result := verdictOf(t, s, c.study, c.columns...)
		if !strings.HasPrefix(verdict, c.want) || *result.Summary.CV.R2 < 0.8 || len(verdict) > 450 {
			t.Errorf("got %q, want %q", verdict, c.want)
		}
		worries := result.Summary.Worries
		if !slices.IsSortedFunc(worries, func(a, b data.Worry) int { return b.Gravity - a.Gravity }) || worries != nil && partOfPage(t, result, `<ul class="worries"><li>`) != worries[0].Text {
			t.Errorf("the worries are not listed by gravity: %v", worries)
		}
	}
}

func TestAConfoundThatPredictsAsWellOpensTheVerdict(t *testing.T) {
	for _, c := range []struct {
		noise float64 // of the confound about the target
		want  bool
	}{{0.05, true}, {1, false}} {
		s, ages := simulate(1, 48, 30, 3), oracle.Noise(oracle.Random(2), 1, 48)[0]
		for i := range ages {
			ages[i] = s.y[i] + c.noise*ages[i]
		}
		if verdict, _ := verdictOf(t, s, sigspace.Study{Confounds: "age"}, sigspace.NewColumn("age", ages)); strings.Contains(verdict, "seems: the confounds alone predict y") != c.want {
			t.Errorf("with noise %g: %s", c.noise, verdict)
		}
	}
}

func TestAFeatureThatPredictsAsWellOutweighsFewGroups(t *testing.T) {
	s := simulate(1, 48, 30, 0)
	for i, y := range s.y {
		s.x[i][3] = 20*y + s.x[i][3]
	}
	set := oracle.Must(sigspace.FromRows(s.x, sigspace.NewColumn("y", s.y), every("subject", 8)))
	set.Space.Kind = data.Table
	for j := range set.Space.Features {
		set.Space.Names = append(set.Space.Names, fmt.Sprint("gene", j))
	}
	result := oracle.Must(sigspace.Fit(t.Context(), set, quickly(sigspace.Study{Target: "y", Group: "subject"})))
	mustSay(t, partOfPage(t, result, `<p class="verdict doubtful">`), `This result may not mean what it seems: feature "gene3" alone predicts y as well (the gravest of 2`)
}
