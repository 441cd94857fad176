package librarytest

import (
	"fmt"
	"maps"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.org/sigspace"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/request"
)

// withErrors has so many samples whose reference values have errors of some distribution.
func withErrors(samples int, freedom float64) design {
	return func(c *cohort, effect term) {
		for range samples {
			y := c.NormFloat64()
			c.add(row{"y": y + 0.3*distuv.StudentsT{Sigma: 1, Nu: freedom, Src: c.Rand}.Rand()}, 1, effect.times(y))
		}
	}
}

// withClasses has classes of some sizes, each with a pattern of its own. Spread draws a sample's noise level.
func withClasses(spread func(*cohort) float64, sizes ...int) design {
	return func(c *cohort, effect term) {
		for y, size := range sizes {
			own := term{effect.weight / math.Sqrt2, c.noise()}
			for range size {
				c.add(row{"y": level(y)}, spread(c), own)
			}
		}
	}
}

// withOffsets has groups that each have an offset in the features and one in the target.
func withOffsets(groups, size int) design {
	return func(c *cohort, effect term) {
		for g := range groups {
			offset, bias := c.noise(), c.NormFloat64()
			for range size {
				y := c.NormFloat64()
				c.add(row{"y": y + bias, "group": level(g)}, 1, term{1, offset}, effect.times(y))
			}
		}
	}
}

// withValues has 60 samples whose reference values are a function of what the features show.
func withValues(value func(c *cohort, shown float64) float64) design {
	return func(c *cohort, effect term) {
		for range 60 {
			shown := c.NormFloat64()
			c.add(row{"y": value(c, shown)}, 1, effect.times(shown))
		}
	}
}

func evenSpread(*cohort) float64     { return 1 }
func unevenSpread(c *cohort) float64 { return math.Exp(c.NormFloat64() / 2) }

var cleanDesigns = map[string]design{
	"normal errors":                   withErrors(60, 1000),
	"normal errors, 15 samples":       withErrors(15, 1000),
	"t5 errors":                       withErrors(60, 5),
	"t3 errors":                       withErrors(60, 3),
	"t3 errors, 300 samples":          withErrors(300, 3),
	"lognormal values":                withValues(func(c *cohort, z float64) float64 { return math.Exp(z + 0.3*c.NormFloat64()) }),
	"half the values 0":               withValues(func(c *cohort, z float64) float64 { return max(0, z+0.3*c.NormFloat64()) }),
	"most values 0":                   withValues(func(c *cohort, z float64) float64 { return max(0, z-0.7+0.3*c.NormFloat64()) }),
	"errors that grow with the value": withValues(func(c *cohort, z float64) float64 { return (3 + z) * (1 + 0.15*c.NormFloat64()) }),
	"offsets, 5 groups":               withOffsets(5, 12),
	"offsets, 20 groups":              withOffsets(20, 3),
	"two classes":                     withClasses(evenSpread, 30, 30),
	"two classes, 16 samples":         withClasses(evenSpread, 8, 8),
	"unequal classes":                 withClasses(evenSpread, 52, 8),
	"four classes":                    withClasses(evenSpread, 25, 15, 10, 10),
	"classes with heavy tails":        withClasses(unevenSpread, 30, 30),
}

func TestCleanStudiesRarelyHaveADoubtfulSample(t *testing.T) {
	const seeds = 10
	accusing, names := 0, []string{"normal errors", "t3 errors", "lognormal values", "most values 0", "offsets, 5 groups", "unequal classes"}
	for _, name := range names {
		for seed := range seeds {
			if cleanDesigns[name].draw(seed, float64(seed%2)).fit(t, sigspace.FitOptions{Permutations: new(0)}).Summary.Doubtful != nil {
				accusing++
			}
		}
	}
	if 20*accusing > seeds*len(names) {
		t.Errorf("%d of %d studies have one", accusing, seeds*len(names))
	}
}

// withWrongRecords is a clear study in which one sample's value and class are wrong.
func withWrongRecords(sample int) *study {
	s := simulate(1, 48, 100, 0)
	for i, row := range s.x {
		s.y[i] = math.Copysign(1, s.y[i]) + s.y[i]/5
		floats.AddConst(2*s.y[i], row[:40])
	}
	s.y[sample], s.class[sample] = -2*s.y[sample], map[string]string{"hiver": "été", "été": "hiver"}[s.class[sample]]
	return s
}

func wantDoubtful(t *testing.T, result *sigspace.Result, id string, rows int) {
	t.Helper()
	doubtful := result.Summary.Doubtful
	if len(doubtful) != 1 || doubtful[0].ID != id || result.Diagnostics[0].ID != id || len(result.Diagnostics) != rows {
		t.Errorf("got %v among %d rows, led by %+v; want only sample %s among %d", doubtful, len(result.Diagnostics), result.Diagnostics[0], id, rows)
	}
}

func TestEveryModelNamesAWrongRecord(t *testing.T) {
	const wrong = 7
	s := withWrongRecords(wrong)
	var split []string
	for i := range s.y {
		split = append(split, map[bool]string{true: "train", false: "test"}[i < 36])
	}
	set := oracle.Must(sigspace.FromRows(s.x, sigspace.NewColumn("y", s.y), sigspace.NewColumn("class", s.class),
		sigspace.NewColumn("subject", s.subject), sigspace.NewColumn("split", split), sigspace.NewColumn("age", oracle.Noise(oracle.Random(2), 1, len(s.y))[0])))
	for _, target := range []string{"y", "class"} {
		for _, folds := range []string{"4", "split"} { // the wrong record is among a split's training samples
			all := []sigspace.FitOptions{{Study: sigspace.Study{Confounds: "age"}}, {Study: sigspace.Study{Prep: "scale"}}, {Decay: new(100.0)}}
			for _, model := range request.Models() {
				if target == "class" || model != sigspace.Logistic {
					all = append(all, sigspace.FitOptions{Model: model})
				}
			}
			for _, options := range all {
				options.Target, options.Group, options.Folds, options.Permutations, options.Brief = target, "subject", folds, new(0), true
				t.Run(path.Join(target, folds, options.Model, options.Prep, options.Confounds), func(t *testing.T) {
					wantDoubtful(t, oracle.Must(sigspace.Fit(t.Context(), set, options)), set.IDs[wrong], len(s.y))
				})
			}
		}
	}
}

func TestAWrongRecordIsNamedInEveryKindOfFit(t *testing.T) {
	const wrong = 41
	s := withWrongRecords(wrong)
	id, options := s.set().IDs[wrong], inFolds(sigspace.PLS, "", "")
	t.Run("blocks", func(t *testing.T) {
		wantDoubtful(t, oracle.Must(sigspace.Fit(t.Context(), s.blocks(nil), options)), id, len(s.y))
	})
	t.Run("added", func(t *testing.T) {
		wantDoubtful(t, oracle.Must(s.first(40).fit(t, options).Model.Refit(t.Context(), s.set(), false)), id, len(s.y))
	})
	t.Run("repeats", func(t *testing.T) {
		repeated := options
		repeated.Folds, repeated.Repeats = "4", 3
		wantDoubtful(t, s.fit(t, repeated), id, len(s.y))
	})
	t.Run("two targets", func(t *testing.T) {
		both := options
		both.Target = "age,y"
		result := s.fit(t, both)
		if wantDoubtful(t, result, id, 2*len(s.y)); result.Diagnostics[0].Target != "y" {
			t.Errorf("got %+v", result.Diagnostics[0])
		}
	})
	t.Run("cross-decoding", func(t *testing.T) {
		across := options
		across.Folds, across.Train, across.Test = "4", "fold!=0", "fold=0"
		wantDoubtful(t, s.fit(t, across), id, 32)
	})
}

func TestAllScansOfASubjectWithAWrongRecordAreNamed(t *testing.T) {
	const subjects, scans = 16, 6
	for _, classes := range []bool{false, true} {
		study := design(func(c *cohort, effect term) {
			for g := range subjects {
				offset, truth := c.noise(), float64(2*(g%2)-1)+c.NormFloat64()/10
				recorded := map[bool]float64{false: truth, true: -2 * truth}[g == 0]
				for range scans {
					c.add(row{"y": map[bool]any{false: recorded, true: level(recorded > 0)}[classes], "group": level(g)}, 1, term{0.5, offset}, effect.times(truth))
				}
			}
		})
		result := study.draw(1, 1).fit(t, sigspace.FitOptions{Permutations: new(0)})
		var named []string
		for _, d := range result.Summary.Doubtful {
			named = append(named, d.ID)
		}
		if slices.Sort(named); !slices.Equal(named, result.IDs[:scans]) {
			t.Errorf("classes %t: got %v; the first is %+v", classes, named, result.Diagnostics[0])
		}
	}
}

// Each component is checked against NIPALS on the features themselves.
func TestPLSScoresAndLoadingsEqualNIPALS(t *testing.T) {
	s, options := simulate(1, 30, 50, 1), inFolds(sigspace.PLS, "", "")
	options.Components = 4
	result := s.fit(t, options)
	x, y := oracle.Less(s.x, oracle.Mean(s.x)), mat.NewVecDense(len(s.y), s.y)
	total := mat.Norm(x, 2)
	for k := range options.Components {
		var weights, scores, loadings mat.VecDense
		weights.MulVec(x.T(), y)
		scores.MulVec(x, &weights)
		scores.ScaleVec(1/weights.Norm(2), &scores)
		loadings.MulVec(x.T(), &scores)
		loadings.ScaleVec(1/mat.Dot(&scores, &scores), &loadings)
		x.RankOne(x, -1, &scores, &loadings)
		oracle.Near(t, "scores", result.Coordinates[k].Values, scores.RawVector().Data, 1e-5)
		oracle.Near(t, "loadings", result.Maps["loadings"].Values.Row(k), loadings.RawVector().Data, 1e-5)
		share := scores.Norm(2) * loadings.Norm(2) / total
		oracle.Near(t, "variance", []float64{result.Summary.PLS[k].VarianceX}, []float64{share * share}, 1e-5)
	}
}

// BenchmarkDoubtsInCleanStudies reports the share of simulated studies without a wrong record in which a sample is called doubtful.
func BenchmarkDoubtsInCleanStudies(b *testing.B) {
	all := maps.Clone(designs)
	maps.Copy(all, cleanDesigns)
	for _, model := range []string{sigspace.Ridge, sigspace.PLS, sigspace.Logistic} {
		for _, name := range slices.Sorted(maps.Keys(all)) {
			b.Run(model+"/"+name, func(b *testing.B) {
				if _, err := strconv.ParseFloat(all[name].draw(0, 0).columns["y"][0], 64); err == nil && model == sigspace.Logistic {
					b.Skip("it has no classes")
				}
				strengths, accusing, seed := []float64{0, 0.2, 0.4, 0.6, 1}, map[float64]float64{}, 0
				for ; b.Loop(); seed++ {
					for _, strength := range strengths {
						if all[name].draw(seed, strength).fit(b, sigspace.FitOptions{Model: model, Permutations: new(0)}).Summary.Doubtful != nil {
							accusing[strength]++
						}
					}
				}
				for _, strength := range strengths {
					b.ReportMetric(100*accusing[strength]/float64(seed), fmt.Sprint("%@", strength))
				}
			})
		}
	}
}

// planting fits a public data set after changing the target of some samples.
type planting struct {
	set     *sigspace.Set
	options sigspace.FitOptions
}

// outcome reports whether those samples come first, whether they are all doubtful, and whether any other is.
func (p planting) outcome(tb testing.TB, change func(cell string) string, samples ...int) (first, named, others bool) {
	column, _ := p.set.Sheet.Find(p.options.Target)
	var ids []string
	for _, i := range samples {
		cells := p.set.Sheet.Rows[i]
		defer func(cell string) { cells[column] = cell }(cells[column])
		cells[column], ids = change(cells[column]), append(ids, p.set.IDs[i])
	}
	first, named = true, true
	for rank, d := range oracle.Must(sigspace.Fit(tb.Context(), p.set, p.options)).Diagnostics {
		if slices.Contains(ids, d.ID) {
			first, named = first && rank < len(ids), named && d.Doubtful
		} else {
			others = others || d.Doubtful
		}
	}
	return first, named, others
}

func plantIn(tb testing.TB, p published, model string) planting {
	options := quickly(p.study)
	options.Model = model
	return planting{p.open(tb), options}
}

func miswritten(factor, shift float64) func(string) string {
	return func(cell string) string { return fmt.Sprint(factor*oracle.Must(strconv.ParseFloat(cell, 64)) + shift) }
}

func otherLeukaemia(cell string) string { return map[string]string{"ALL": "AML", "AML": "ALL"}[cell] }

const golubLogs = "clip=100:16000,log10"

func golubInFolds(prep string) published {
	p := golub.after(prep)
	p.study.Folds = ""
	return p
}

func TestAWrongOctaneNumberIsNamedFirst(t *testing.T) {
	for _, folds := range []string{"fold10", "split"} {
		for _, model := range []string{sigspace.Ridge, sigspace.PLS} {
			p := plantIn(t, gasoline, model)
			p.options.Folds = folds
			if _, _, others := p.outcome(t, nil); others {
				t.Errorf("%s, %s: the clean data have a doubtful sample", folds, model)
			}
			for _, change := range []func(string) string{miswritten(1, 5), miswritten(1, -5), miswritten(10, 0)} {
				for _, samples := range [][]int{{10}, {55}, {20, 33}} {
					if first, named, others := p.outcome(t, change, samples...); !first || !named || others {
						t.Errorf("%s, %s, 88 as %s in rows %v: first %t, doubtful %t, others %t", folds, model, change("88"), samples, first, named, others)
					}
				}
			}
		}
	}
}

func TestASwappedLeukaemiaIsNamedFirst(t *testing.T) {
	for _, set := range []published{golubInFolds(golubLogs), golub.after(golubLogs)} {
		p := plantIn(t, set, sigspace.Ridge)
		for _, i := range []int{0, 12, 28, 36, 48, 70} {
			if first, named, _ := p.outcome(t, otherLeukaemia, i); !first || !named {
				t.Errorf("folds %q, row %d: first %t, doubtful %t", set.study.Folds, i, first, named)
			}
		}
	}
}

// BenchmarkDoubtsInPublicData reports how many samples of each public data set are called doubtful.
func BenchmarkDoubtsInPublicData(b *testing.B) {
	const runs = "detrend=run,zscore=run"
	sets := []published{gasoline, peach, riboflavin, golubInFolds(golubLogs), golub.after(golubLogs), haxby.after(runs), haxby8.after(runs), wordsFaces.after("snv"), orlFaces, proteomics}
	for _, name := range []string{"west", "alon", "cervical_logcpm", "glioma", "pomeroy", "sorlie", "tcga_mrna", "cookie_fat", "mash_glucose", "pac_qspr"} {
		sets = append(sets, published{folder: filepath.Join("panel", name), data: []string{"x.npy"}, study: sigspace.Study{Target: "y", Folds: "fold"}})
	}
	for _, set := range sets {
		b.Run(set.folder, func(b *testing.B) {
			summary := oracle.Must(sigspace.Fit(b.Context(), set.open(b), quickly(set.study))).Summary
			b.ReportMetric(float64(len(summary.Doubtful)), "doubtful")
			b.ReportMetric(float64(summary.Samples), "samples")
			b.Log(summary.Doubtful)
		})
	}
}

// BenchmarkPlantedErrors changes each sample of gasoline and golub in turn, and then pairs of them.
func BenchmarkPlantedErrors(b *testing.B) {
	for _, model := range []string{sigspace.Ridge, sigspace.PLS} {
		for _, c := range []struct {
			name string
			published
			change func(string) string
			pairs  bool
		}{
			{"gasoline+1", gasoline, miswritten(1, 1), false}, {"gasoline-2", gasoline, miswritten(1, -2), false},
			{"gasoline+3", gasoline, miswritten(1, 3), false}, {"gasoline-5", gasoline, miswritten(1, -5), false},
			{"gasoline+10", gasoline, miswritten(1, 10), false}, {"gasoline+5 twice", gasoline, miswritten(1, 5), true},
			{"gasoline×10", gasoline, miswritten(10, 0), false}, {"gasoline÷10", gasoline, miswritten(0.1, 0), false},
			{"golub", golubInFolds(golubLogs), otherLeukaemia, false}, {"golub raw", golubInFolds(""), otherLeukaemia, false},
			{"golub split", golub.after(golubLogs), otherLeukaemia, false}, {"golub exchanged", golubInFolds(golubLogs), otherLeukaemia, true},
		} {
			b.Run(model+"/"+c.name, func(b *testing.B) {
				p := plantIn(b, c.published, model)
				cells, random := oracle.Must(p.set.Sheet.Text(c.study.Target)), oracle.Random(1)
				counts := map[string]float64{}
				for i := range cells {
					samples := []int{i}
					for c.pairs && len(samples) == 1 {
						if j := random.IntN(len(cells)); cells[j] != cells[i] {
							samples = append(samples, j)
						}
					}
					first, named, others := p.outcome(b, c.change, samples...)
					for what, so := range map[string]bool{"%first": first, "%doubtful": named, "%others": others} {
						counts[what] += map[bool]float64{true: 100}[so]
					}
				}
				for what, count := range counts {
					b.ReportMetric(count/float64(len(cells)), what)
				}
			})
		}
	}
}
