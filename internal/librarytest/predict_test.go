package librarytest

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/internal/oracle"
)

func predict(t *testing.T, model *sigspace.Model, rows [][]float64) ([]sigspace.Prediction, error) {
	ages := make([]float64, len(rows))
	for i, row := range rows {
		ages[i] = 50 + row[len(row)-1]
	}
	return model.Predict(t.Context(), oracle.Must(sigspace.FromRows(rows, sigspace.NewColumn("age", ages))), sigspace.PredictOptions{})
}

func save(t testing.TB, result *sigspace.Result, embed bool) string {
	dir := filepath.Join(t.TempDir(), "result")
	if err := result.Save(t.Context(), dir, sigspace.SaveOptions{Embed: embed}); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestASavedModelPredictsIdenticallyAloneOrInCompany(t *testing.T) {
	everyModel(t, func(t *testing.T, options sigspace.FitOptions) {
		result, fresh := simulate(1, 30, 3000, 10).fit(t, options), simulate(2, 10, 3000, 10).x
		loaded := oracle.Must(sigspace.Load(save(t, result, true)))
		for i, want := range oracle.Must(predict(t, result.Model, fresh)) {
			got := oracle.Must(predict(t, loaded, fresh[i:i+1]))[0]
			if got.ID = want.ID; !reflect.DeepEqual(got, want) {
				t.Errorf("sample %d: %+v, want %+v", i, got, want)
			}
		}
	})
}

func TestWeightsReproduceTheFitInSignalSpace(t *testing.T) {
	everyModel(t, func(t *testing.T, options sigspace.FitOptions) {
		s := simulate(3, 30, 200, 3)
		result := s.fit(t, options)
		for i, got := range oracle.Must(result.Model.Predict(t.Context(), s.set(), sigspace.PredictOptions{})) {
			want := result.TrainingFit[i].Predicted
			if got.Class != want.Class || math.Abs(got.Number-want.Number) > 1e-8 || got.Novelty.Elevation > 1 {
				t.Errorf("sample %d: %+v at %g°, want %+v in the span", i, got.Value, got.Novelty.Elevation, want)
			}
		}
	})
}

func TestAFewMissingValuesTakeTheTrainingMean(t *testing.T) {
	s, fresh := simulate(4, 20, 200, 3), simulate(5, 1, 200, 3).x
	model := s.fit(t, sigspace.FitOptions{Study: sigspace.Study{Target: "y"}}).Model
	copy(fresh[0], oracle.Mean(s.x)[:2])
	want := oracle.Must(predict(t, model, fresh))[0]
	fresh[0][0], fresh[0][1] = math.NaN(), math.Inf(1)
	got := oracle.Must(predict(t, model, fresh))[0]
	oracle.Near(t, "prediction", []float64{got.Number, got.Novelty.Distance, float64(got.Missing)}, []float64{want.Number, want.Novelty.Distance, 2}, 1e-12)

	fresh[0][2] = math.NaN()
	if got := oracle.Must(predict(t, model, fresh))[0]; !strings.Contains(got.Flag, "at most 2 of") || !math.IsNaN(got.Number) || got.Missing != 3 {
		t.Errorf("with three gaps: %+v", got)
	}
}

func TestTheAlarmRefusesOtherTrainingSamples(t *testing.T) {
	s := simulate(6, 20, 50, 3)
	result := s.fit(t, sigspace.FitOptions{Study: sigspace.Study{Target: "y"}})
	if _, err := predict(t, oracle.Must(sigspace.Load(save(t, result, false))), s.x); !strings.Contains(fmt.Sprint(err), "--no-alarm") {
		t.Errorf("saved without samples: error %v", err)
	}
	s.x[7][49]++
	if _, err := predict(t, result.Model, s.x); !strings.Contains(fmt.Sprint(err), `sample "7" has changed`) {
		t.Errorf("changed: error %v", err)
	}
}

func TestEmbeddedSinglePrecisionSamplesServeTheAlarm(t *testing.T) {
	rows := [][]float32{{1, 2, 4}, {2, 1, 0.1}, {0, 3, 1}, {5, 1, 1}}
	set := oracle.Must(sigspace.FromRows(rows, sigspace.NewColumn("y", []float64{0.5, 1, 2, 3})))
	dir := save(t, oracle.Must(sigspace.Fit(t.Context(), set, sigspace.FitOptions{Study: sigspace.Study{Target: "y"}})), true)
	if got := oracle.Must(predict(t, oracle.Must(sigspace.Load(dir)), [][]float64{{100, 0, 0}})); !got[0].Novelty.Novel {
		t.Errorf("no alarm: %+v", got[0].Novelty)
	}
}

func TestADamagedModelIsNeverUsed(t *testing.T) {
	s := simulate(7, 6, 5, 3)
	dir := save(t, s.fit(t, sigspace.FitOptions{Study: sigspace.Study{Target: "y"}}), true)
	path := filepath.Join(dir, "model.safetensors")
	whole := oracle.Must(os.ReadFile(path))
	load := func(content []byte) error {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := sigspace.Load(dir)
		return err
	}
	for i := range whole {
		flipped := bytes.Clone(whole)
		flipped[i] ^= 0x10
		if load(flipped) == nil || load(whole[:i]) == nil {
			t.Fatalf("a change or a cut at byte %d went unnoticed", i)
		}
	}
	newer := bytes.Replace(whole, []byte(`"sigspace_format":"2"`), []byte(`"sigspace_format":"3"`), 1)
	if err := load(newer); !strings.Contains(fmt.Sprint(err), "install a newer sigspace") {
		t.Errorf("a later format: error %v", err)
	}
}
