package figure

import (
	"math"
	"slices"
	"testing"

	"example.org/sigspace/data"
)

func TestLongNamesKeepWhatTellsThemApart(t *testing.T) {
	const folder, file = "/data/a_long_study/derivatives/", "/anat/space-MNI152_label-GM_probseg.nii.gz"
	for _, c := range [][2][]string{
		{{"face", "house"}, {"face", "house"}},
		{{folder + "one.nii", folder + "two.nii"}, {"one.nii", "two.nii"}},
		{{folder + "oslo/sub-01" + file, folder + "oslo/sub-02" + file, folder + "bonn/sub-01" + file}, {"oslo sub-01", "oslo sub-02", "bonn sub-01"}},
		{{folder + "x/y/t1.nii", folder + "y/x/t1.nii"}, {"1: t1.nii", "2: t1.nii"}},
	} {
		if got := ShortNames(c[0]); !slices.Equal(got, c[1]) {
			t.Errorf("got %q, want %q", got, c[1])
		}
	}
}

func TestRoundingKeepsEachValueOnItsSideOfEveryThreshold(t *testing.T) {
	const step = 0.001
	for k := 1; k < 20_000; k++ {
		threshold := float64(k) / 1000
		for _, value := range []float64{threshold, -threshold, threshold - 1e-7, threshold + 0.0004999, threshold + 0.0005001} {
			size := math.Abs(float64(halfSteps(value, step))-map[bool]float64{true: -0.5, false: 1.5}[value < 0]) * step / 2
			if size >= threshold != (math.Abs(value) >= threshold) || math.Round(size/step) != math.Round(math.Abs(value)/step) {
				t.Fatalf("%g comes back as %g", value, size)
			}
		}
	}
}

func TestACellOfSeveralFeaturesIsSignificantIfAnyIs(t *testing.T) {
	m, merged := Map{Values: []float64{9, -1, 2, 1, -3}, P: []float64{0.3, 0.01, 0.01, 1, 1}}, cells{count: 3, of: []int32{0, 0, 0, 2, 2}}
	for tested, want := range map[bool][]int32{true: {2, -1, 3}, false: {0, -1, 4}} {
		if got := merged.shown(func() []float64 { return m.strengths(tested) }); !slices.Equal(got, want) {
			t.Errorf("tested %v: got %v, want %v", tested, got, want)
		}
	}
}

func TestOnlyMapsInTheSameUnitsShareAScale(t *testing.T) {
	own, shared := Kind{Title: "weights", OwnUnits: true}, Kind{Title: "Z"}
	maps := ShareScales([]Map{
		{Kind: own, Name: "age", Values: []float64{1, -50}}, {Kind: own, Name: "height", Values: []float64{0.5, 0}},
		{Kind: shared, Name: "age", Values: []float64{1, 2}}, {Kind: shared, Name: "height", Values: []float64{3, -7}},
	})
	for k := range maps {
		maps[k] = maps[k].Pick([]int{0})
	}
	var ends []float64
	for _, scale := range (mapDrawing{maps: maps, cells: cellsOf([]int32{0}), overAnatomy: true}).pack().Scales {
		ends = append(ends, scale.End)
	}
	if !slices.Equal(ends, []float64{50, 0.5, 7}) {
		t.Errorf("the scales end at %v", ends)
	}
}

func TestMapsOfAnySizeCanBePacked(t *testing.T) {
	for _, value := range []float64{0, 1e-320, 1e300, math.NaN(), math.Inf(1)} {
		for _, scale := range []Scale{Signed, Rising} {
			maps := []Map{{Kind: Kind{Scale: scale}, Values: []float64{value}}}
			if s := (mapDrawing{maps: maps, cells: cellsOf([]int32{0})}).pack().Scales[0]; !data.Finite(s.End+s.Step+s.Threshold+s.Extreme) || s.Step <= 0 || s.End <= 0 {
				t.Errorf("%g has the scale %g", value, s.End)
			}
		}
	}
}
