package librarytest

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
)

func briefly(model string, study sigspace.Study) sigspace.FitOptions {
	study.Folds = "3"
	return sigspace.FitOptions{Model: model, Study: study, Permutations: new(0), Brief: true}
}

func TestONNXEqualsPredictForEveryModel(t *testing.T) {
	r, s := startONNX(t), lifted(1, 40)
	s.class = slices.Repeat([]string{"été", "hiver", "été", "automne", "été", "été", "été", "été"}, 5)
	for _, model := range []string{sigspace.Ridge, sigspace.Logistic, sigspace.PLS, sigspace.Sparse, sigspace.Network} {
		for _, target := range []string{"y", "y,age", "class"} {
			if model == sigspace.Logistic && target != "class" {
				continue
			}
			t.Run(model+"/"+target, func(t *testing.T) {
				loaded := oracle.Must(sigspace.Load(save(t, s.fit(t, briefly(model, sigspace.Study{Target: target})), false)))
				if refused := r.agrees(t, loaded, lifted(2, 20).x); refused != 0 {
					t.Errorf("%d samples were refused", refused)
				}
			})
		}
	}
	for name, options := range map[string]sigspace.PCAOptions{
		"pca":     {Components: 4},
		"pattern": {Components: 3, Study: sigspace.Study{Target: "y"}},
		"ssm":     {Components: 3, Study: sigspace.Study{Target: "class"}, SSM: true},
	} {
		t.Run(name, func(t *testing.T) {
			if refused := r.agrees(t, scans(5, 40).pca(t, options).Model, scans(7, 10).x); refused != 0 {
				t.Errorf("%d samples were refused", refused)
			}
		})
	}
}

func TestONNXEqualsPredictAfterEveryStep(t *testing.T) {
	r, s := startONNX(t), lifted(1, 30)
	for _, steps := range []string{
		"", "log", "log2", "log10", "log1p", "logcpm", "clip=4999:5003", "clip=1:,log", "clip=:5002", "centre", "snv", "unit", "range=280:2", "range=2:290,range=20:",
		"savgol=7:2:0", "savgol=17:3:2,snv", "scale", "msc", "top=150", "log,top=250,msc,scale,top=120,unit", "scale,savgol=5:2:1",
		"range=3:6+9:100+101:200,savgol=7:2:1", "pareto", "quantile", "clip=5000:,top=90,quantile", "baseline=3", "baseline=2,snv", "range=:99+200:,emsc=2",
	} {
		for _, target := range []string{"y", "class"} {
			t.Run(steps+"/"+target, func(t *testing.T) {
				model, fresh := s.fit(t, briefly("", sigspace.Study{Target: target, Prep: steps})).Model, lifted(2, 10).x
				fresh[0][0], fresh[0][1] = -1, 1e9 // left out, whatever they are
				fresh[1][50] = 0
				fresh[2] = slices.Repeat([]float64{4999.7}, 300)
				floats.AddConst(math.NaN(), fresh[3][:200])
				if !regexp.MustCompile("savgol|baseline|emsc").MatchString(steps) {
					fresh[4][30], fresh[5][2] = math.NaN(), math.Inf(-1)
				}
				if refused := r.agrees(t, model, fresh); refused < 1 || refused > 3 {
					t.Errorf("%d samples were refused, want 1 to 3", refused)
				}
			})
		}
	}
	fresh := lifted(2, 1).x
	fresh[0][30] = math.NaN()
	r.run(t, s.fit(t, briefly("", sigspace.Study{Target: "y", Prep: "savgol=3:1:0"})).Model, onnxInputs{"features": fresh}).refuses(t, 0)
}

func TestONNXFiltersEachStretchOfTheAxis(t *testing.T) {
	r, set := startONNX(t), lifted(1, 30).set()
	set.Space.SplitAtGaps = true
	for j := range set.Space.Features {
		set.Space.Names = append(set.Space.Names, fmt.Sprint(j+j/100*500))
	}
	for _, steps := range []string{"savgol=7:2:1", "range=50:,scale,savgol=7:2:0"} {
		result := oracle.Must(sigspace.Fit(t.Context(), set, briefly("", sigspace.Study{Target: "y", Group: "none", Prep: steps})))
		if refused := r.agrees(t, result.Model, lifted(2, 5).x); refused > 0 {
			t.Errorf("%s: %d samples were refused", steps, refused)
		}
	}
}

func TestONNXFillsGapsAsPredictDoes(t *testing.T) {
	r, s := startONNX(t), simulate(1, 30, 100, 3).WithGaps(1, 0.2)
	for _, steps := range []string{"", "snv", "quantile", "impute=mean,emsc=1", "impute=mean,snv", "impute=min", "scale,impute=min,top=40", "top=40,impute=min"} {
		fresh := slices.Concat(simulate(2, 8, 100, 3).WithGaps(2, 0.1).x, simulate(3, 2, 100, 3).WithGaps(3, 0.9).x)
		if refused := r.agrees(t, s.fit(t, briefly("", sigspace.Study{Target: "y", Prep: steps})).Model, fresh); refused != 2 {
			t.Errorf("%q: %d samples were refused, want 2", steps, refused)
		}
	}
}

func TestONNXTakesConfounds(t *testing.T) {
	r, s, fresh := startONNX(t), simulate(1, 40, 50, 3), simulate(2, 6, 50, 3)
	result := s.fit(t, briefly("", sigspace.Study{Target: "y", Confounds: "age,class", Prep: "scale"}))
	if result.Summary.Confounds[0].Knots == nil {
		t.Fatal("age has no curve")
	}
	model := result.Model
	fresh.class[0] = "automne"
	var confounds [][]float64
	for i, age := range oracle.Must(fresh.set().Sheet.Numbers("age")) {
		confounds = append(confounds, map[string][]float64{"hiver": {age, 1, 0}, "été": {age, 0, 1}, "automne": {age, 0, 0}}[fresh.class[i]])
	}
	confounds[5][0] = math.NaN()
	reply := r.run(t, model, onnxInputs{"features": fresh.x, "confounds": confounds})
	for i, want := range oracle.Must(model.Predict(t.Context(), fresh.set(), sigspace.PredictOptions{}))[:5] {
		reply.equals(t, i, want)
	}
	reply.refuses(t, 5)
}

func TestONNXTakesWholeVolumesOrTheirFeatures(t *testing.T) {
	r, set, fresh := startONNX(t), simulate(1, 30, 20, 3).set(), simulate(2, 1, 20, 3)
	set.Space.Kind, set.Space.Grid = data.Image, data.NewGrid([3]int{5, 4, 3}, [3][4]float64{{1}, {0, 1}, {0, 0, 1}})
	volume := slices.Repeat([]float64{math.NaN()}, 60)
	for j, v := range fresh.x[0] {
		set.Space.Voxels, volume[3*j+1] = append(set.Space.Voxels, int32(3*j+1)), v
	}
	model := oracle.Must(sigspace.Fit(t.Context(), set, briefly("", sigspace.Study{Target: "y", Prep: "snv"}))).Model
	want := oracle.Must(predict(t, model, fresh.x))
	for _, row := range [][]float64{fresh.x[0], volume} {
		r.run(t, model, onnxInputs{"features": {row}}).equals(t, 0, want...)
	}
	if reply := r.run(t, model, onnxInputs{"features": {volume[20:]}}); !strings.Contains(reply.Error, "Reshape") {
		t.Errorf("a volume of another size gave %v", reply)
	}
}

func TestONNXTakesABlendThatIsPlainRidge(t *testing.T) {
	r, s := startONNX(t), simulate(1, 60, 10, 0)
	for i, row := range s.x {
		s.y[i] = floats.Sum(row)
	}
	r.agrees(t, s.fit(t, briefly(sigspace.Auto, sigspace.Study{Target: "y"})).Model, simulate(2, 5, 10, 0).x)
}

func TestExportNamesWhatItRefuses(t *testing.T) {
	s, gapped := simulate(1, 30, 40, 3), simulate(1, 30, 40, 3)
	for _, row := range gapped.x[3:] {
		row[20] = math.NaN()
	}
	for want, result := range map[string]*sigspace.Result{
		"kernel model":           s.fit(t, briefly(sigspace.Kernel, sigspace.Study{Target: "y"})),
		"subspace":               corner(1, 300).subspace(t, sigspace.SubspaceOptions{Study: sigspace.Study{Target: "class"}}),
		"--prep zscore=fold":     s.fit(t, briefly("", sigspace.Study{Target: "y", Prep: "zscore=fold"})),
		"--prep detrend=fold":    s.fit(t, briefly("", sigspace.Study{Target: "y", Prep: "snv,detrend=fold"})),
		"--prep average=subject": s.fit(t, briefly("", sigspace.Study{Target: "age", Prep: "average=subject"})),
		"--prep savgol=5:2:1":    gapped.fit(t, briefly("", sigspace.Study{Target: "y", Prep: "savgol=5:2:1"})),
	} {
		dir := t.TempDir()
		if err := result.Model.Export(t.Context(), filepath.Join(dir, "model.onnx"), false); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("error %v, want %q", err, want)
		}
		if left := oracle.Must(os.ReadDir(dir)); len(left) > 0 {
			t.Errorf("%s left %v", want, left)
		}
	}
}

func TestAnExportDoesNotGrowWithTheSamples(t *testing.T) {
	var sizes []int
	for _, samples := range []int{20, 80} {
		path := filepath.Join(t.TempDir(), "model.onnx")
		if err := simulate(1, samples, 40, 3).fit(t, briefly("", sigspace.Study{Target: "y"})).Model.Export(t.Context(), path, false); err != nil {
			t.Fatal(err)
		}
		sizes = append(sizes, len(oracle.Must(os.ReadFile(path))))
	}
	if sizes[0] != sizes[1] {
		t.Errorf("the sizes are %v", sizes)
	}
}
