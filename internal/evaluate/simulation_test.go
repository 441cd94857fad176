package evaluate_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
)

// population simulates subjects whose samples share noise.
type population struct {
	name     string
	features int
	sizes    []int   // of which each subject takes one
	within   bool    // the target varies within a subject, who has an effect of their own
	share    float64 // of the second class; 0 for a continuous target
}

type samples struct {
	rows            [][]float64
	labels, subject []string
}

func (p population) draw(random *rand.Rand, subjects int, effect float64) (s samples) {
	for range subjects {
		name, shared, own := strconv.FormatUint(random.Uint64(), 36), make([]float64, p.features), effect
		for j := range shared {
			shared[j] = random.NormFloat64()
		}
		if p.within {
			own += 0.2 * random.NormFloat64()
		}
		y, label := 0.0, ""
		for n := range p.sizes[random.IntN(len(p.sizes))] {
			if n == 0 || p.within {
				y, label = p.target(random)
			}
			row := make([]float64, p.features)
			for j := range row {
				row[j] = shared[j] + 0.7*random.NormFloat64() + own*y
			}
			s.rows, s.labels, s.subject = append(s.rows, row), append(s.labels, label), append(s.subject, name)
		}
	}
	return s
}

func (p population) target(random *rand.Rand) (float64, string) {
	switch {
	case p.share == 0:
		y := random.NormFloat64()
		return y, fmt.Sprint(y)
	case random.Float64() < p.share:
		return 0.7, "ill"
	}
	return -0.7, "healthy"
}

func (s samples) set() *sigspace.Set {
	return oracle.Must(sigspace.FromRows(s.rows, sigspace.Column{Name: "y", Cells: s.labels}, sigspace.Column{Name: "subject", Cells: s.subject}))
}

func (s samples) fit(options sigspace.FitOptions) *sigspace.Model {
	options.Target, options.Group, options.Permutations, options.Brief = "y", "subject", new(0), true
	return oracle.Must(sigspace.Fit(context.Background(), s.set(), options)).Model
}

func (s samples) evaluate(model *sigspace.Model, permutations int) data.Evaluated {
	return oracle.Must(model.Evaluate(context.Background(), s.set(), sigspace.EvaluateOptions{NoAlarm: true, Permutations: &permutations})).Summary
}

func populations() (all []population) {
	for _, target := range []population{{name: "numbers"}, {name: "equal_classes", share: 0.5}, {name: "1_in_5", share: 0.2}} {
		for _, design := range []population{
			{name: "independent", sizes: []int{1}},
			{name: "equal_groups", sizes: []int{4}},
			{name: "unequal_groups", sizes: []int{1, 1, 2, 4, 12}},
			{name: "within_groups", sizes: []int{4, 6, 14}, within: true},
		} {
			all = append(all, population{target.name + "/" + design.name, 20, design.sizes, design.within, target.share})
		}
	}
	return all
}

const effect = 0.4

// truth returns a model of the population, and its scores on so many further subjects.
func (p population) truth(subjects int) (*sigspace.Model, []data.ScoreRow) {
	random := rand.New(rand.NewPCG(1, 1))
	model := p.draw(random, 60, effect).fit(sigspace.FitOptions{})
	return model, p.draw(random, subjects, effect).evaluate(model, 0).AsHeldOut().AllRows(true)
}

// rates returns the share of cohorts in which each score's interval holds the truth, and
// as "size" that of cohorts without an effect in which p is at most 0.05.
func (p population) rates(model *sigspace.Model, truth []data.ScoreRow, subjects, runs int) map[string]float64 {
	random, hits, tries := rand.New(rand.NewPCG(2, uint64(subjects))), map[string]float64{}, map[string]float64{}
	count := func(name string, hit bool) {
		if tries[name]++; hit {
			hits[name]++
		}
	}
	for range runs {
		tested := p.draw(random, subjects, effect).evaluate(model, 0)
		own := data.LevelScores{Scores: tested.Test, Interval: tested.TestInterval, Chance: tested.Chance}
		for _, want := range truth {
			if row, _ := own.Row(want.Name); row.Interval != nil {
				count(want.Name, row.Interval[0] <= want.Value && want.Value <= row.Interval[1])
			}
		}
		if p := p.draw(random, subjects, 0).evaluate(model, 39).PermutationP; p != nil {
			count("size", *p <= 0.05)
		}
	}
	for name := range tries {
		hits[name] /= tries[name]
	}
	return hits
}

func TestIntervalsCoverAndTheTestKeepsItsSize(t *testing.T) {
	const runs = 100
	slack := 3 * math.Sqrt(0.05*0.95/runs)
	for _, p := range data.Pick(populations(), []int{2, 7, 10}) {
		model, truth := p.truth(2000)
		for name, rate := range p.rates(model, truth, 25, runs) {
			if name == "size" && rate > 0.05+slack || name != "size" && rate < 0.95-slack {
				t.Errorf("%s: %s has the rate %.3f", p.name, name, rate)
			}
		}
	}
}

// BenchmarkCohorts measures the rates of docs/evaluate.md, with a run for each iteration.
func BenchmarkCohorts(b *testing.B) {
	for _, p := range populations() {
		model, truth := p.truth(15_000)
		for _, subjects := range []int{10, 30, 100} {
			b.Run(fmt.Sprint(p.name, "/", subjects), func(b *testing.B) {
				for name, rate := range p.rates(model, truth, subjects, b.N) {
					b.ReportMetric(rate, strings.ReplaceAll(name, " ", "_"))
				}
			})
		}
	}
}
