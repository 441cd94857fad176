package librarytest

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
)

var errDisk = errors.New("the disk failed")

// counted is a source that counts what is read, and fails one read.
type counted struct {
	data.Source
	values, reads atomic.Int64
	failing       int64 // counting from 1
}

func (c *counted) Read(block *data.Block, samples, features data.Span) error {
	c.values.Add(int64(samples.Len() * features.Len()))
	if c.reads.Add(1) == c.failing {
		return errDisk
	}
	return c.Source.Read(block, samples, features)
}

func (c *counted) passes() float64 {
	samples, features := c.Dims()
	return float64(c.values.Load()) / float64(samples*features)
}

func counting(set *sigspace.Set) (*sigspace.Set, *counted) {
	source := &counted{Source: set.Source}
	set.Source = source
	return set, source
}

func TestPredictReadsNewSamplesOnce(t *testing.T) {
	everyModel(t, func(t *testing.T, options sigspace.FitOptions) {
		model := simulate(1, 30, 200, 5).fit(t, options).Model
		var answers [2][]sigspace.Prediction
		for k, budget := range []int64{1 << 30, 100_000} { // the second holds a few samples at a time
			fresh, source := counting(simulate(2, 20, 200, 5).set())
			answers[k] = oracle.Must(model.Predict(sigspace.WithMemory(t.Context(), budget), fresh, sigspace.PredictOptions{}))
			if source.passes() > 2 {
				t.Errorf("the samples were read %.1f times", source.passes())
			}
		}
		if !reflect.DeepEqual(answers[0], answers[1]) {
			t.Error("the answers depend on the batches")
		}
	})
}

func TestPermutationsShareTheFolds(t *testing.T) {
	passes := func(permutations int) float64 {
		set, source := counting(simulate(1, 60, 200, 5).set())
		oracle.Must(sigspace.Fit(t.Context(), set, sigspace.FitOptions{Study: sigspace.Study{Target: "y", Group: "subject", Prep: "scale"}, Permutations: &permutations, Brief: true}))
		return source.passes()
	}
	if without, with := passes(0), passes(50); with != without {
		t.Errorf("the samples are read %.1f times, and %.1f with permutations", without, with)
	}
}

func TestLearnedStepsReadTheSamplesAFewTimes(t *testing.T) {
	for steps, most := range map[string]float64{"scale": 9, "pareto": 9, "impute=min,scale": 9, "msc": 11, "top=3": 8, "scale,top=3": 8} {
		study := sigspace.Study{Target: "y", Group: "subject", Prep: steps}
		set, source := counting(simulate(1, 60, 3000, 5).set())
		summary := oracle.Must(sigspace.Fit(t.Context(), set, sigspace.FitOptions{Study: study, Permutations: new(0)})).Summary
		if len(summary.LearningCurve) < 4 || summary.SplitHalf == nil {
			t.Fatal("the fit has no learning curve, or no halves")
		}
		if source.passes() > most+0.1 {
			t.Errorf("fit with %s read the samples %.1f times", steps, source.passes())
		}
		if strings.Contains(steps, "top") {
			continue
		}
		set, source = counting(simulate(1, 60, 3000, 5).set())
		if oracle.Must(sigspace.PCA(t.Context(), set, sigspace.PCAOptions{Study: study})); source.passes() > most+0.1 {
			t.Errorf("PCA with %s read the samples %.1f times", steps, source.passes())
		}
	}
}

func TestNoFailedReadIsIgnored(t *testing.T) {
	options := sigspace.FitOptions{Study: sigspace.Study{Target: "y", Group: "subject", Folds: "2", Prep: "scale"}, Permutations: new(0)}
	set, source := counting(simulate(1, 24, 30, 5).set())
	if result := oracle.Must(sigspace.Fit(t.Context(), set, options)); len(result.Summary.LearningCurve) < 3 || result.Summary.SplitHalf == nil {
		t.Fatal("the fit has no learning curve, or no halves")
	}
	for read := range source.reads.Load() {
		set, source := counting(simulate(1, 24, 30, 5).set())
		source.failing = read + 1
		if _, err := sigspace.Fit(t.Context(), set, options); !errors.Is(err, errDisk) {
			t.Fatalf("read %d failed, and the error is %v", source.failing, err)
		}
	}
}

// reusing copies its samples into the rows that a block already has.
type reusing struct{ data.Rows[float64] }

func (r reusing) Read(block *data.Block, samples, features data.Span) error {
	block.F64 = slices.Grow(block.F64[:0], samples.Len())[:samples.Len()]
	for i, row := range r.Rows[samples.Lo:samples.Hi] {
		block.F64[i] = append(block.F64[i][:0], row[features.Lo:features.Hi]...)
	}
	return nil
}

func TestASourceMayReuseTheRowsOfABlock(t *testing.T) {
	everyModel(t, func(t *testing.T, options sigspace.FitOptions) {
		s := simulate(1, 30, 200, 5)
		plain, own := s.set(), s.set()
		own.Source, options.Group = reusing{s.x}, "subject"
		var answers [2][]sigspace.Prediction
		for k, set := range []*sigspace.Set{plain, own} {
			answers[k] = oracle.Must(oracle.Must(sigspace.Fit(t.Context(), set, options)).Model.Predict(t.Context(), set, sigspace.PredictOptions{}))
		}
		if !reflect.DeepEqual(answers[0], answers[1]) {
			t.Error("the predictions differ")
		}
	})
}

// unreset forgets to empty the block.
type unreset struct{ data.Rows[float64] }

func (u unreset) Read(block *data.Block, samples, features data.Span) error {
	for _, row := range u.Rows[samples.Lo:samples.Hi] {
		block.F64 = append(block.F64, row[features.Lo:features.Hi])
	}
	return nil
}

func TestASetNeedsOnlyASoundSource(t *testing.T) {
	s := simulate(1, 12, 30, 5)
	bare := &sigspace.Set{Source: s.set().Source}
	result := oracle.Must(sigspace.PCA(t.Context(), bare, sigspace.PCAOptions{Components: 2}))
	if got := oracle.Must(result.Model.Predict(t.Context(), bare, sigspace.PredictOptions{})); len(got) != 12 || got[11].ID != "11" {
		t.Errorf("the predictions are %v", got)
	}
	save(t, result, true)
	oracle.Must(sigspace.Inspect(t.Context(), bare))

	rows := data.Rows[float64]{{1, 2, 3}, {4, 5, 7}, {6, 8, 9}}
	for want, set := range map[string]*sigspace.Set{
		"has no Source":   {},
		"no samples":      {Source: data.Rows[float32]{}},
		"must reset":      {Source: unreset{rows}},
		"do not fit":      {Source: rows, IDs: []string{"a"}},
		"no sample sheet": {Source: rows},
	} {
		if _, err := sigspace.Fit(t.Context(), set, sigspace.FitOptions{Study: sigspace.Study{Target: "y", Group: "subject"}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q in it", err, want)
		}
	}
}

// spoil overwrites all that a caller can reach from v.
func spoil(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer && !v.IsNil():
		spoil(v.Elem())
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				spoil(value)
			}
		}
	case kind == reflect.Slice && v.Len() < v.Cap() && v.Type().Elem().Kind() == reflect.Float64:
		spoil(v.Slice(0, v.Cap())) // which append can reach
	case kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map:
		for _, element := range v.Seq2() {
			spoil(element)
		}
	case v.CanSet() && kind == reflect.Float64:
		v.SetFloat(math.NaN())
	case v.CanSet() && kind == reflect.String:
		v.SetString("spoilt")
	}
}

func TestChangingAResultLeavesItsModel(t *testing.T) {
	s := simulate(1, 30, 40, 5)
	check := func(t *testing.T, result *sigspace.Result) {
		answer := func() string {
			var csv strings.Builder
			oracle.Must(0, result.Model.WritePredictions(&csv, oracle.Must(result.Model.Predict(t.Context(), s.set(), sigspace.PredictOptions{}))))
			return csv.String()
		}
		before := answer()
		if spoil(reflect.ValueOf(result)); answer() != before {
			t.Error("the predictions changed")
		}
	}
	everyModel(t, func(t *testing.T, options sigspace.FitOptions) { check(t, s.fit(t, options)) })
	study := sigspace.Study{Target: "class", Group: "subject"}
	check(t, oracle.Must(sigspace.PCA(t.Context(), s.set(), sigspace.PCAOptions{Study: study})))
	check(t, oracle.Must(sigspace.Subspace(t.Context(), s.set(), sigspace.SubspaceOptions{Study: study, Dimension: 1})))
}

func TestASummaryLeavesOutWhatDoesNotApply(t *testing.T) {
	summary := oracle.Must(sigspace.PCA(t.Context(), simulate(1, 12, 30, 5).set(), sigspace.PCAOptions{})).Summary
	if summary.CV.R2 != nil || summary.Dimension != 0 || len(summary.Each()) > 0 || summary.Rows() != nil {
		t.Errorf("the summary is %+v", summary)
	}
	var keys map[string]any
	oracle.Must(0, json.Unmarshal(oracle.Must(json.Marshal(summary)), &keys))
	if keys["variance"] == nil || keys["cv"] != nil || keys["dimension"] != nil || keys["model"] != nil {
		t.Errorf("the JSON has %v", keys)
	}
}
