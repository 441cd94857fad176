package librarytest

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
)

var blockSpans = map[string]data.Span{"a": {Hi: 30}, "b": {Lo: 30, Hi: 70}, "noise": {Lo: 70, Hi: 100}}

// threeBlocks has the target in blocks a and b, whose unit is a thousand times as large.
func threeBlocks(seed, samples int, signal float64) *study {
	s := simulate(seed, samples, 100, signal)
	for i, row := range s.x {
		floats.AddConst(signal*s.y[i], row[30:34])
		floats.Scale(1000, row[30:70])
	}
	return s
}

// blocks joins the named blocks, or all three, of the listed samples, or of all for nil.
func (s *study) blocks(samples []int, names ...string) *sigspace.Set {
	if names == nil {
		names = []string{"a", "b", "noise"}
	}
	var blocks []sigspace.Block
	for _, name := range names {
		set := s.set()
		if samples != nil {
			set.Source, set.IDs, set.Sheet = data.Choose(set.Source, samples), data.Pick(set.IDs, samples), set.Sheet.Pick(samples)
		}
		set.Source, set.Space = data.Part(set.Source, blockSpans[name]), nil
		blocks = append(blocks, sigspace.Block{Name: name, Set: set})
	}
	return oracle.Must(sigspace.Join(blocks...))
}

func inFolds(model, steps, confounds string) sigspace.FitOptions {
	options := quickly(sigspace.Study{Target: "y", Group: "subject", Folds: "fold", Prep: steps, Confounds: confounds})
	options.Model = model
	return options
}

// A fold's predictions are those of a saved model that never saw its samples, so nothing leaks through the weights.
func TestAFoldOfBlocksEqualsAFitToItsTrainingSamples(t *testing.T) {
	for _, options := range []sigspace.FitOptions{
		inFolds("", "", ""), inFolds("", "a:scale,b:snv", "class"), inFolds("", "a:top=8,noise:top=5,b:range=1:30,b:msc", ""), inFolds("", "impute=mean,scale", ""),
		inFolds(sigspace.PLS, "", ""), inFolds(sigspace.Kernel, "b:scale", ""), inFolds(sigspace.Sparse, "b:top=20", ""), inFolds(sigspace.Auto, "", ""),
	} {
		t.Run(options.Model+"/"+options.Prep, func(t *testing.T) {
			s := threeBlocks(1, 48, 1)
			train, test := s.split(0)
			s.x[train[0]][3], s.x[train[1]][80] = math.NaN(), math.NaN()
			s.x[test[0]][3] = math.NaN()
			heldOut := oracle.Must(sigspace.Fit(t.Context(), s.blocks(nil), options)).HeldOut
			model := oracle.Must(sigspace.Load(save(t, oracle.Must(sigspace.Fit(t.Context(), s.blocks(train), options)), true)))
			var want []float64
			for _, p := range oracle.Must(model.Predict(t.Context(), s.blocks(test), sigspace.PredictOptions{})) {
				want = append(want, p.Number)
			}
			oracle.Near(t, "predictions", predicted(data.Pick(heldOut, test)), want, 1e-5)
		})
	}
}

func TestBlocksAreComparedByFitsOfTheirOwn(t *testing.T) {
	s, options := threeBlocks(2, 60, 0.8), inFolds("", "", "")
	score := func(names ...string) float64 {
		return *oracle.Must(sigspace.Fit(t.Context(), s.blocks(nil, names...), options)).Summary.CV.R2
	}
	summary := oracle.Must(sigspace.Fit(t.Context(), s.blocks(nil), options)).Summary
	a, noise := summary.Blocks[0], summary.Blocks[2]
	oracle.Near(t, "alone, without and added", []float64{*a.Alone.R2, *a.Without.R2, *noise.Added.R2}, []float64{score("a"), score("b", "noise"), *summary.CV.R2 - score("a", "b")}, 1e-6)
	if noise.Weight > 0.001 || a.Weight < 0.2 || summary.Blocks[1].Weight < 0.2 || *a.Added.R2 < 0.03 {
		t.Errorf("the blocks are %+v, and a adds %.3f", summary.Blocks, *a.Added.R2)
	}
}

func TestCopiesInOneBlockAreHeldOutTogether(t *testing.T) {
	s := threeBlocks(4, 48, 0)
	for i, row := range s.x {
		clear(row[:30])
		row[i%3] = 1 // a category, which unrelated samples share
		if i%2 == 1 {
			copy(row[30:70], s.x[i-1][30:70])
			s.y[i] = s.y[i-1]
		}
	}
	summary := oracle.Must(sigspace.Fit(t.Context(), s.blocks(nil), quickly(sigspace.Study{Target: "y", Group: "none"}))).Summary
	if len(summary.Duplicates) != 24 || *summary.CV.R2 > 0.2 {
		t.Errorf("%d sets of duplicates, and R² %.2f on noise", len(summary.Duplicates), *summary.CV.R2)
	}
}

func TestMapsOfBlocksAreInTheirOwnUnits(t *testing.T) {
	for _, steps := range []string{"", "noise:top=3"} {
		s, options := threeBlocks(3, 40, 1), inFolds("", steps, "")
		options.Brief = false
		result := oracle.Must(sigspace.Fit(t.Context(), s.blocks(nil), options))
		weights, pattern, fitted := result.Maps["weights"].Values.Row(0), result.Maps["pattern"].Values.Row(0), predicted(result.TrainingFit)
		oracle.Near(t, "a difference, and weights times pattern", []float64{floats.Dot(weights, s.x[0]) - floats.Dot(weights, s.x[1]), floats.Dot(weights, pattern)}, []float64{fitted[0] - fitted[1], 1}, 1e-7)
	}
}

func TestBlocksOfNoiseScoreAtChance(t *testing.T) {
	const draws = 12
	var accuracy, p float64
	for seed := range draws {
		s := threeBlocks(seed, 48, 0)
		for i := range s.x { // unequal classes of subjects, whose two samples are much alike
			s.class[i] = fmt.Sprint(s.subject[i]%4 == 0)
			floats.AddScaled(s.x[i], float64(2*(i%2)), s.x[i/2*2])
			floats.Scale(1/float64(1+i%2), s.x[i])
		}
		options := inFolds("", []string{"", "top=5"}[seed%2], "")
		options.Target, options.Permutations = "class", new([]int{99, 9}[seed%2])
		summary := oracle.Must(sigspace.Fit(t.Context(), s.blocks(nil), options)).Summary
		accuracy, p = accuracy+*summary.CV.BalancedAccuracy/draws, p+*summary.PermutationP/draws
	}
	if math.Abs(accuracy-0.5) > 0.08 || math.Abs(p-0.5) > 0.25 {
		t.Errorf("on average the balanced accuracy is %.3f and p is %.3f", accuracy, p)
	}
}

func TestASampleThatLacksASmallBlockIsFlagged(t *testing.T) {
	s := simulate(1, 30, 1000, 3)
	join := func() *sigspace.Set {
		large, small := s.set(), s.set()
		large.Source, large.Space = data.Part(large.Source, data.Span{Lo: 3, Hi: 1000}), nil
		small.Source, small.Space = data.Part(small.Source, data.Span{Hi: 3}), nil
		return oracle.Must(sigspace.Join(sigspace.Block{Name: "large", Set: large}, sigspace.Block{Name: "small", Set: small}))
	}
	model := oracle.Must(sigspace.Fit(t.Context(), join(), inFolds("", "", ""))).Model
	floats.AddConst(math.NaN(), s.x[4][:3])
	if p := oracle.Must(model.Predict(t.Context(), join(), sigspace.PredictOptions{NoAlarm: true})); !strings.Contains(p[4].Flag, "block small") || p[3].Flag != "" {
		t.Errorf("the flags are %q and %q", p[4].Flag, p[3].Flag)
	}
	if _, err := sigspace.Fit(t.Context(), join(), inFolds("", "", "")); !strings.Contains(fmt.Sprint(err), `block small: sample "4" has no finite value`) {
		t.Errorf("the fit gave %v", err)
	}
}

func TestJoinPairsSamplesByID(t *testing.T) {
	s := threeBlocks(1, 6, 0)
	join := func(order ...int) (*sigspace.Set, error) {
		other := s.set()
		other.Source, other.IDs, other.Sheet = data.Choose(other.Source, order), data.Pick(other.IDs, order), nil
		return sigspace.Join(sigspace.Block{Name: "a", Set: s.set()}, sigspace.Block{Name: "b", Set: other})
	}
	for i, row := range rowsOf(oracle.Must(join(3, 1, 5, 0, 2, 4))) {
		oracle.Near(t, "a sample", row, slices.Concat(s.x[i], s.x[i]), 0)
	}
	if _, err := join(3, 1, 5, 0, 2); !strings.Contains(fmt.Sprint(err), `block b lacks 1 sample of block a: "4"`) {
		t.Errorf("got %v", err)
	}
}

func TestONNXTakesBlocksSideBySide(t *testing.T) {
	r := startONNX(t)
	for _, options := range []sigspace.FitOptions{inFolds("", "", ""), inFolds("", "a:top=8,b:range=2:30,b:snv,scale", ""), inFolds(sigspace.Sparse, "", "")} {
		fresh := threeBlocks(2, 6, 1).x
		floats.AddConst(math.NaN(), fresh[0][70:])
		if refused := r.agrees(t, oracle.Must(sigspace.Fit(t.Context(), threeBlocks(1, 40, 1).blocks(nil), options)).Model, fresh); refused != 1 {
			t.Errorf("%q: %d samples were refused, want 1", options.Prep, refused)
		}
	}
}

func TestRealBlocksOfMRNAAndMicroRNA(t *testing.T) {
	dir := oracle.RealData(t, "multiomics-breast-tcga")
	input := func(part string) sigspace.Input {
		in := sigspace.Input{Samples: filepath.Join(dir, part+"_samples.csv")}
		for _, name := range []string{"mrna", "mirna"} {
			in.Blocks = append(in.Blocks, sigspace.BlockInput{Name: name, Data: []string{filepath.Join(dir, part+"_"+name+".csv")}})
		}
		return in
	}
	options := quickly(sigspace.Study{Target: "subtype"})
	model := oracle.Must(sigspace.Fit(t.Context(), oracle.Must(sigspace.Open(t.Context(), options.Claim(input("train")))), options)).Model
	test, right := oracle.Must(model.Open(t.Context(), input("test"))), 0.0
	subtypes := oracle.Must(test.Sheet.Text("subtype"))
	for i, p := range oracle.Must(model.Predict(t.Context(), test, sigspace.PredictOptions{})) {
		if p.Class == subtypes[i] {
			right++
		}
	}
	if accuracy := right / float64(len(subtypes)); accuracy < 0.94 {
		t.Errorf("accuracy %.3f, want at least 0.94", accuracy)
	}
}
