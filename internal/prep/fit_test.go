package prep

import (
	"cmp"
	"encoding/json"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/targets"
)

var (
	train  = []int{1, 2, 3, 5, 6, 7, 8, 9, 11, 12, 13}
	labels = targets.Target{Labels: []int{1, 0, 2, 3, 1, 0, 0, 2, 3, 3, 1, 0, 0, 2}}
	chains = []string{"scale", "msc,savgol=5:2:1", "top=9,scale", "log,scale,top=9,snv", "msc,top=30,scale,unit,top=4", "scale,scale", "quantile,pareto", "emsc=2,baseline=1"}
)

func prepared(t *testing.T, text string, set *data.Set, train []int, target targets.Target) (*data.Set, error) {
	c, err := Parse(text)
	if err != nil {
		return nil, err
	}
	if set, err = c.Fixed(t.Context(), set, nil); err != nil {
		return nil, err
	}
	f, err := c.Fit(t.Context(), set, train, target)
	if err != nil {
		return nil, err
	}
	return f.Apply(t.Context(), set)
}

func TestScaleAndMSCLearnFromTrainingSamples(t *testing.T) {
	x := noise(14, 600)
	for _, i := range train {
		x[i][5] = 0.1
	}
	x[0][8] = math.Inf(1)
	means, sds := make([]float64, 600), make([]float64, 600)
	for j := range means {
		means[j], sds[j] = stat.PopMeanStdDev(data.Pick(column(x, j), train), nil)
	}
	sds[5] = math.Inf(1)
	scaled := must(prepared(t, "scale", setOf(x), train, targets.Target{}))
	agree(t, "scale", valuesOf(scaled), each(x, func(i, j int) float64 { return (x[i][j] - means[j]) / sds[j] }), 1e-11)
	if constant := column(valuesOf(scaled), 5); slices.Min(constant) != 0 || slices.Max(constant) != 0 {
		t.Errorf("a constant became %v", constant)
	}
	agree(t, "pareto", valuesOf(must(prepared(t, "pareto", setOf(x), train, targets.Target{}))),
		each(x, func(i, j int) float64 { return (x[i][j] - means[j]) / math.Sqrt(sds[j]) }), 1e-11)
	agree(t, "view of a view", valuesOf(&data.Set{Source: data.Choose(scaled.Source, train)}), data.Pick(valuesOf(scaled), train), 0)
	agree(t, "msc", valuesOf(must(prepared(t, "msc", setOf(x), train, targets.Target{}))), each(x, func(i, j int) float64 {
		at, values := present(x[i])
		for k := range at {
			at[k] = means[int(at[k])]
		}
		a, b := stat.LinearRegression(at, values, nil, false)
		return (x[i][j] - a) / b
	}), 1e-10)
}

// score is the F statistic but for a factor, or the largest squared correlation.
func score(values []float64, target targets.Target) (best float64) {
	if target.Values != nil {
		for k := range target.Values.Cols {
			best = max(best, math.Pow(stat.Correlation(values, data.Pick(target.Values.Col(k), train), nil), 2))
		}
		return best
	}
	classes, within := map[int][]float64{}, 0.0
	for k, i := range train {
		classes[target.Labels[i]] = append(classes[target.Labels[i]], values[k])
	}
	for _, class := range classes {
		within += stat.PopVariance(class, nil) * float64(len(class))
	}
	return stat.PopVariance(values, nil)*float64(len(values))/within - 1
}

func someTargets() []targets.Target {
	return []targets.Target{labels, {Values: linalg.Wrap(14, 2, noise(1, 28)[0])}, {Values: linalg.Wrap(14, 1, noise(1, 20)[0][6:])}}
}

func TestTopRanksUsableFeatures(t *testing.T) {
	x, usable := noise(14, 1500), slices.Repeat([]bool{true}, 1500)
	for _, row := range x {
		copy(row[1000:], row) // ties
	}
	clear(usable[100:400])
	for _, i := range train[data.Enough(len(train))-1:] { // one too many
		floats.AddConst(nan, x[i][100:400])
	}
	for _, target := range someTargets() {
		scores := make([]float64, 1500)
		for j := range scores {
			scores[j] = score(data.Pick(column(x, j), train), target)
		}
		order := slices.DeleteFunc(data.Indices(1500), func(j int) bool { return !usable[j] })
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(float32(scores[b]), float32(scores[a])) })
		for text, count := range map[string]int{"top=1": 1, "top=25": 25, "top=40,top=6": 6, "top=9999": 1200} {
			f := must(must(Parse(text)).Fit(t.Context(), setOf(x), train, target))
			back := f.Expand(linalg.Wrap(1, f.Width(1500), valuesOf(must(f.Apply(t.Context(), setOf(x))))[0]))
			want := newRows(1, 1500)
			for _, j := range order[:count] {
				want[0][j] = x[0][j]
			}
			agree(t, text, data.MatrixRows(back), want, 0)
		}
	}
}

func TestResultsDependOnNothingElse(t *testing.T) {
	x, single := noise(14, 1500), setOf(noise(14, 1500))
	narrow := make(data.Rows[float32], 14)
	for i, row := range x {
		for _, v := range row {
			narrow[i] = append(narrow[i], float32(v))
		}
	}
	single.Source = narrow
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, text := range chains {
		runtime.GOMAXPROCS(1)
		set := fixed(t, text, setOf(x))
		many := must(must(Parse(text)).FitMany(t.Context(), set, train, someTargets()))
		runtime.GOMAXPROCS(3)
		for k, target := range someTargets() {
			want := valuesOf(must(prepared(t, text, single, train, target)))
			agree(t, text+" among many", valuesOf(must(many[k].Apply(t.Context(), set))), want, 0)
			agree(t, text+" alone", valuesOf(must(many[k].Apply(t.Context(), fixed(t, text, setOf(x[4:5]))))), want[4:5], 0)
		}
	}
	agree(t, "the input", x, noise(14, 1500), 0)
}

func reloaded(f *Fitted) (loaded *Fitted) {
	must(0, json.Unmarshal(must(json.Marshal(f)), &loaded))
	for name, tensor := range loaded.Tensors() {
		reflect.ValueOf(tensor).Elem().Set(reflect.ValueOf(f.Tensors()[name]).Elem())
	}
	return loaded
}

func TestSavedStepsAreTheSameOrRefused(t *testing.T) {
	set := setOf(noise(14, 60))
	for _, text := range chains {
		f := must(must(Parse(text)).Fit(t.Context(), set, train, labels))
		if loaded := reloaded(f); !reflect.DeepEqual(loaded, f) || !loaded.Consistent(60) || loaded.Consistent(59) {
			t.Errorf("%s changed on being saved", text)
		}
	}
	f := must(must(Parse("msc,top=3,scale")).Fit(t.Context(), set, train, labels))
	for k, mangle := range []func(f *Fitted){
		func(f *Fitted) { f.Stages = nil },
		func(f *Fitted) { f.Stages[0].Mean = nil },
		func(f *Fitted) { f.Stages[0].Step = oracle.Must(Parse("log")) },
		func(f *Fitted) { f.Stages[1].Picked = []int32{0, 1, 60} },
		func(f *Fitted) { f.Stages[1].Picked = []int32{-1, 1, 2} },
		func(f *Fitted) { f.Stages[1].Picked = []int32{1, 1, 2} },
		func(f *Fitted) { f.Stages[1].Picked = []int32{1, 2} },
		func(f *Fitted) { f.Stages[2].Factor = []float64{1, nan, 1} },
		func(f *Fitted) { f.Stages[2].Step = oracle.Must(Parse("range=1:2")) },
		func(f *Fitted) { f.Stages[2].Step = Chain{} },
	} {
		loaded := reloaded(f)
		if mangle(loaded); loaded.Consistent(60) {
			t.Errorf("mangling %d passed", k)
		}
	}
}

func BenchmarkSteps(b *testing.B) {
	set, rows := setOf(noise(200, 20_000)), data.Indices(200)
	for _, text := range []string{"log", "snv", "savgol=17:2:1", "detrend=run,zscore=run", "scale", "msc", "top=50", "logcpm", "baseline=4", "emsc=2", "quantile"} {
		b.Run(text, func(b *testing.B) {
			c := must(Parse(text))
			for b.Loop() {
				f := must(c.Fit(b.Context(), set, rows, targets.Target{Labels: slices.Repeat([]int{0, 1}, 100)}))
				must(f.Apply(b.Context(), must(c.Fixed(b.Context(), set, nil))))
			}
		})
	}
}
