package prep

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/targets"
)

type table = data.Rows[float64]

var nan = math.NaN()

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func noise(samples, features int) table {
	random, x := rand.New(rand.NewPCG(1, 2)), newRows(samples, features)
	for _, row := range x {
		for j := range row {
			row[j] = float64(float32(20 + 3*math.Sin(float64(j)) + random.NormFloat64()))
		}
	}
	return x
}

// setOf gives sample i the run i mod 3, in either case, and the half i mod 2.
func setOf(x table) *data.Set {
	set := &data.Set{Source: x, Space: &data.Space{Kind: data.Table, Features: len(x[0])}, Sheet: &data.Sheet{Path: "s.csv", Columns: []string{"id", "run", "half"}}}
	for i := range x {
		set.IDs = append(set.IDs, strconv.Itoa(i+1))
		set.Sheet.Rows = append(set.Sheet.Rows, []string{set.IDs[i], string("aBcAbC"[i%6]), strconv.Itoa(i % 2)})
	}
	return set
}

func valuesOf(set *data.Set) table {
	samples, features := set.Source.Dims()
	var block data.Block
	must(0, set.Source.Read(&block, data.Span{Hi: samples}, data.Span{Hi: features}))
	x := newRows(samples, features)
	for i := range x {
		block.Row(x[i], i)
	}
	return x
}

func fixed(t *testing.T, text string, set *data.Set) *data.Set {
	return must(must(Parse(text)).Fixed(t.Context(), set, slices.Repeat([]bool{true}, set.Space.Features)))
}

func agree(t *testing.T, what string, got, want table, tolerance float64) {
	t.Helper()
	if len(got) != len(want) || len(got[0]) != len(want[0]) {
		t.Fatalf("%s: %d × %d, want %d × %d", what, len(got), len(got[0]), len(want), len(want[0]))
	}
	for i := range want {
		for j, v := range want[i] {
			if math.IsNaN(v) != math.IsNaN(got[i][j]) || math.Abs(got[i][j]-v) > tolerance {
				t.Fatalf("%s: [%d][%d] = %v, want %v", what, i, j, got[i][j], v)
			}
		}
	}
}

// present returns the finite values and their places.
func present(values []float64) (at, kept []float64) {
	for j, v := range values {
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			at, kept = append(at, float64(j)), append(kept, v)
		}
	}
	return at, kept
}

// each maps the finite values of x, and makes the others NaN.
func each(x table, f func(i, j int) float64) table {
	out := newRows(x.Dims())
	for i := range x {
		for j, v := range x[i] {
			if out[i][j] = nan; !math.IsNaN(v) && !math.IsInf(v, 0) {
				out[i][j] = f(i, j)
			}
		}
	}
	return out
}

func column(x table, j int) (values []float64) {
	for _, row := range x {
		values = append(values, row[j])
	}
	return values
}

func TestStepsOfOneSample(t *testing.T) {
	x := noise(4, 30)
	x[1][0], x[2][7] = nan, math.Inf(-1)
	for text, f := range map[string]func(v, mean, sd, n float64) float64{
		"log":         func(v, _, _, _ float64) float64 { return math.Log(v) },
		"LOG2":        func(v, _, _, _ float64) float64 { return math.Log(v) / math.Ln2 },
		"log10":       func(v, _, _, _ float64) float64 { return math.Log(v) / math.Ln10 },
		"log1p":       func(v, _, _, _ float64) float64 { return math.Log(1 + v) },
		"logcpm":      func(v, mean, _, n float64) float64 { return math.Log2((v + 0.5) / (n*mean + 1) * 1e6) },
		"clip=19:21":  func(v, _, _, _ float64) float64 { return math.Min(21, math.Max(19, v)) },
		"clip=:21":    func(v, _, _, _ float64) float64 { return math.Min(21, v) },
		"center":      func(v, mean, _, _ float64) float64 { return v - mean },
		"snv":         func(v, mean, sd, _ float64) float64 { return (v - mean) / sd },
		"unit":        func(v, mean, sd, n float64) float64 { return v / math.Sqrt(n*(sd*sd+mean*mean)) },
		"centre,unit": func(v, mean, sd, n float64) float64 { return (v - mean) / sd / math.Sqrt(n) },
	} {
		agree(t, text, valuesOf(fixed(t, text, setOf(x))), each(x, func(i, j int) float64 {
			_, row := present(x[i])
			mean, sd := stat.PopMeanStdDev(row, nil)
			return f(x[i][j], mean, sd, float64(len(row)))
		}), 1e-12)
	}
}

func TestUnusableFeaturesDoNotCount(t *testing.T) {
	got := must(must(Parse("log2,centre")).Fixed(t.Context(), setOf(table{{2, -1, 8}, {4, nan, 4}}), []bool{true, false, true}))
	agree(t, "log2,centre", valuesOf(got), table{{-1, nan, 1}, {0, nan, 0}}, 1e-15)
}

func TestSavgolFitsEachWindow(t *testing.T) {
	x := noise(2, 41)
	for _, s := range []savgol{{3, 0, 0}, {5, 2, 0}, {17, 2, 1}, {17, 2, 2}, {11, 5, 3}, {5, 4, 1}, {41, 3, 1}} {
		text := fmt.Sprintf("savgol=%d:%d:%d", s.window, s.order, s.derivative)
		agree(t, text, valuesOf(fixed(t, text, setOf(x))), each(x, func(i, j int) float64 {
			lo, powers := min(max(0, j-s.window/2), 41-s.window), mat.NewDense(s.window, s.order+1, nil)
			powers.Apply(func(r, k int, _ float64) float64 { return math.Pow(float64(lo+r-j), float64(k)) }, powers)
			var fit mat.VecDense
			must(0, fit.SolveVec(powers, mat.NewVecDense(s.window, x[i][lo:lo+s.window])))
			return fit.AtVec(s.derivative) * math.Gamma(float64(s.derivative+1))
		}), 1e-8)
	}
	line := table{{nan, 2, 4, math.Inf(1), nan, 10, 12, nan}}
	agree(t, "gaps", valuesOf(fixed(t, "savgol=5:2:1", setOf(line))), each(line, func(_, _ int) float64 { return 2 }), 1e-12)
}

func TestSavgolStopsAtGapsInTheAxis(t *testing.T) {
	axis := []float64{1000, 1002, 1004, 1006, 1008, 1500, 1502, 1504, 1506, 1508, 1510}
	set := setOf(table{axis})
	for _, x := range axis {
		set.Space.Names = append(set.Space.Names, fmt.Sprint(x, "nm"))
	}
	unsplit := valuesOf(fixed(t, "savgol=5:2:1", setOf(table{axis})))
	old := fixed(t, "savgol=5:2:1", set)
	agree(t, "an earlier release's space", valuesOf(old), unsplit, 0)
	set.Space.SplitAtGaps = true
	agree(t, "split", valuesOf(fixed(t, "savgol=5:2:1", set)), each(table{axis}, func(_, _ int) float64 { return 2 }), 1e-12)
	if notes := fmt.Sprint(old.Omissions); !strings.Contains(notes, `gaps in the axis before "1500nm"`) {
		t.Errorf("notes: %s", notes)
	}
	narrow := fixed(t, "savgol=7:2:1", set)
	agree(t, "narrow stretches", valuesOf(narrow), each(table{axis}, func(_, _ int) float64 { return 2 }), 1e-12)
	if notes := fmt.Sprint(narrow.Omissions); !strings.Contains(notes, "narrowed") {
		t.Errorf("notes: %s", notes)
	}
}

func TestSavgolFiltersEachRangeByItself(t *testing.T) {
	set := setOf(noise(1, 60))
	for ranges, parts := range map[string][]string{
		"range=2:20+22:40":             {"range=2:20,savgol=7:2:1", "range=22:40,savgol=7:2:1"},
		"range=31:+:30":                {"range=:30,savgol=7:2:1", "range=31:,savgol=7:2:1"},
		"range=2:20+10:40":             {"range=2:40,savgol=7:2:1"},
		"range=2:20+22:40,range=10:30": {"range=10:20,savgol=7:2:1", "range=22:30,savgol=7:2:1"},
		"range=1:5+8:20":               {"range=1:5,savgol=5:2:1", "range=8:20,savgol=7:2:1"},
	} {
		var want []float64
		for _, part := range parts {
			want = append(want, valuesOf(fixed(t, part, set))[0]...)
		}
		agree(t, ranges, valuesOf(fixed(t, ranges+",savgol=7:2:1", set)), table{want}, 0)
	}
	squares := setOf(table{{1, 4, 9, 16, 25, 36, 49}})
	agree(t, "stretches of 1, 2 and 4", valuesOf(fixed(t, "range=1:1+2:3+4:7,savgol=5:2:1", squares)), table{{0, 5, 5, 8, 10, 12, 14}}, 1e-12)
}

func TestSmoothIsAWeightedMeanWithinTheMask(t *testing.T) {
	spacing := [3]float64{2, 3, 1.5}
	space := &data.Space{Kind: data.Image, Grid: data.NewGrid([3]int{13, 7, 6}, [3][4]float64{{0, 3}, {-2}, {0, 0, 1.5}})}
	var places [][3]int
	for v := range space.Grid.Size() {
		if p := [3]int{v % 13, v / 13 % 7, v / 91}; v%5 != 0 && p[0] > 0 && p[1] > 0 {
			space.Voxels, places = append(space.Voxels, int32(v)), append(places, p)
		}
	}
	space.Features = len(places)
	x := noise(4, len(places))
	x[1][40] = nan
	set := setOf(x)
	set.Space = space
	for _, fwhm := range []float64{0.1, 4, 60} {
		sigma := fwhm / 2.3548200450309493
		agree(t, "smooth", valuesOf(fixed(t, fmt.Sprint("smooth=", fwhm), set)), each(x, func(i, j int) float64 {
			at, values := present(x[i])
			weights := slices.Repeat([]float64{1}, len(at))
			for k := range at {
				for axis, mm := range spacing {
					d := math.Abs(float64(places[int(at[k])][axis] - places[j][axis]))
					if weights[k] *= math.Exp(-d * d * mm * mm / (2 * sigma * sigma)); d > math.Round(4*sigma/mm) {
						weights[k] = 0
					}
				}
			}
			return stat.Mean(values, weights)
		}), 1e-10)
	}
}

func TestRange(t *testing.T) {
	for _, c := range []struct{ text, names, want string }{
		{"range=902:904", "900 902 904 906", "902 904"},
		{"range=904:902", "906nm 904nm 902.5nm 900nm", "904nm 902.5nm"},
		{"range=:904", "weight X902 X904 X906", "X902 X904"},
		{"range=9.04e+2:905+901:903", "900 902 904 906", "902 904"},
		{"range=+2:+3", "", "2 3"},
		{"range=2:3", "TP53 CD4 CD8 IL2", "CD4 CD8"},
		{"range=2:,range=:3", "", "2 3"},
	} {
		set := setOf(table{{1, 2, 3, 4}})
		if c.names != "" {
			set.Space.Names = strings.Fields(c.names)
		}
		got := fixed(t, c.text, set)
		agree(t, c.text, valuesOf(got), table{{2, 3}}, 0)
		if strings.Join(got.Space.Names, " ") != c.want || !geometry.Of(got.Space).Consistent() || set.Space.Features != 4 {
			t.Errorf("%s: space %v", c.text, got.Space)
		}
	}
}

func TestWithinLevelsSeesRowsThatAreNotKept(t *testing.T) {
	x := noise(18, 700)
	x[0][3], x[4][600] = nan, math.Inf(1)
	set := setOf(x)
	set.Kept = []int{0, 3, 4, 17}
	within := func(x table, f func(time, v float64, times, values []float64) float64) table {
		return each(x, func(i, j int) float64 {
			times, values := present(data.Pick(column(x, j), []int{i % 3, i%3 + 3, i%3 + 6, i%3 + 9, i%3 + 12, i%3 + 15}))
			return f(float64(i/3), x[i][j], times, values)
		})
	}
	detrended := within(x, func(time, v float64, times, values []float64) float64 {
		a, b := stat.LinearRegression(times, values, nil, false)
		return v - a - b*time
	})
	scored := within(detrended, func(_, v float64, _, values []float64) float64 {
		mean, sd := stat.PopMeanStdDev(values, nil)
		return (v - mean) / sd
	})
	for text, want := range map[string]table{"detrend=RUN": detrended, "detrend=run,zscore=run": scored} {
		agree(t, text, valuesOf(fixed(t, text, set)), data.Pick(want, set.Kept), 1e-10)
	}
	if got := fixed(t, "", set); !slices.Equal(got.IDs, []string{"1", "4", "5", "18"}) || got.Kept != nil || len(got.Sheet.Rows) != 4 {
		t.Errorf("an empty chain kept %v", got.IDs)
	}
	straight := each(x, func(i, j int) float64 { return 0.1 + 0.3*float64(i*j) })
	agree(t, "lines", valuesOf(fixed(t, "detrend=run,zscore=run", setOf(straight))), each(x, func(_, _ int) float64 { return 0 }), 0)
}

func TestAverage(t *testing.T) {
	set := setOf(table{{1, nan}, {2, 2}, {9, 9}, {3, 5}, {4, 4}, {9, 9}})
	set.Kept = []int{0, 1, 3}
	got := fixed(t, "average=run", set)
	agree(t, "average", valuesOf(got), table{{2, 5}, {2, 2}}, 0)
	if _, err := got.Sheet.Text("half"); err == nil || !strings.Contains(err.Error(), "averaged rows differ") {
		t.Errorf("a column that varies: %v", err)
	}
	if runs := must(got.Sheet.Text("run")); !slices.Equal(runs, []string{"a", "B"}) {
		t.Errorf("runs %v", runs)
	}
	if ids := fixed(t, "average=half+run", set).IDs; !slices.Equal(ids, []string{"0+a", "1+B", "1+A"}) {
		t.Errorf("ids %v", ids)
	}
}

func TestErrorsSayWhy(t *testing.T) {
	set := setOf(table{{1, 2, 4}, {0.1, 0.1, 0.1}, {3, 0, 1}})
	for text, want := range map[string]string{
		"lgo": "log, log2", "log,": "no such step", "log=2": "write log", "top": "write top=K", "top=0": "above 0",
		"clip=2:1": "below HI", "clip=nan:": "numbers", "range=:": "numbers", "smooth=-1": "above 0", "average=a+": "missing",
		"savgol=4:2:0": "odd", "savgol=5:5:0": "below WINDOW", "savgol=5:1:2": "at most ORDER", "savgol=5:2:0": "wider",
		"top=2,savgol=3:1:0": "neighbours", "msc,range=1:2": "every fold", "scale,zscore=run": "every fold", "scale,msc": "zeros",
		"log": `sample "3": feature 2 is 0`, "range=2:3,log": `sample "3": feature "2" is 0`, "range=7:9": "no feature", "smooth=4": "use savgol",
		"snv": `sample "2"`, "unit": `sample "2"`, "msc": `sample "2"`, "savgol=3:2:1,snv": `sample "2"`,
		"range=1:2+7:9": "from 7 to 9", "range=1:2+3": "numbers", "baseline=13": "from 0 to 12", "baseline=2": "lower ORDER", "emsc=0": `sample "2"`,
		"pareto,emsc=1": "zeros", "top=2,emsc=1": "neighbours", "reference=": "missing", "reference=a.nii": "not brain images",
		"log,reference=a.nii": "intensities", "reference=a.nii,reference=b.nii": "one reference", "centre,logcpm": "negative",
		"clip=:0,logcpm": "all 0", "centre,log1p": "above -1", "range=1:1,quantile": "two values",
		"detrend=half": `level "0" has too few`, "zscore=half": `level "1" has too few`, "zscore=site": "no column",
	} {
		if _, err := prepared(t, text, set, []int{0, 1, 2}, targets.Target{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", text, err, want)
		}
	}
}

func TestChainDescribesItself(t *testing.T) {
	c := must(Parse(" Detrend = run, zscore=Run,average=run+label ,top=5"))
	if got := fmt.Sprint(c, c.Columns(), c.Levels(), c.Learned(), c.Supervised()); got != "detrend=run,zscore=Run,average=run+label,top=5 [run label] [run] true true" {
		t.Error(got)
	}
}

func newRows(samples, features int) data.Rows[float64] {
	return memory.Cut(make([]float64, samples*features), samples, features)
}
