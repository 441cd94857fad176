package geometry

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
)

func TestRankingAgreesWithSortingAllFeatures(t *testing.T) {
	random := oracle.Random(1)
	for trial := range 200 {
		by, most := linalg.New(1, 30), trial%35
		for j := range by.Data {
			by.Data[j] = float64(random.IntN(15) - 7) // with ties and zeros
		}
		all := data.Indices(30)
		slices.SortStableFunc(all, func(a, b int) int { return int(math.Abs(by.Data[b]) - math.Abs(by.Data[a])) })
		also := func(j int) bool { return j%7 == 0 }
		features, ranks := Ranking(by, most, also)
		want := slices.DeleteFunc(slices.Clone(all), func(j int) bool { return !also(j) && (slices.Index(all, j) >= most || by.Data[j] == 0) })
		if !slices.Equal(features, want) {
			t.Fatalf("the %d largest of %v: got %v, want %v", most, by.Data, features, want)
		}
		for i, j := range features {
			if math.IsNaN(ranks[i]) != (by.Data[j] == 0) || by.Data[j] != 0 && math.Abs(by.Data[all[int(ranks[i])-1]]) != math.Abs(by.Data[j]) {
				t.Fatalf("feature %d of %v has rank %g", j, by.Data, ranks[i])
			}
		}
	}
}

func TestATableThatIsCutSaysSoAndKeepsWhatMatters(t *testing.T) {
	const features, significant, strongest = 4088, 4000, 4001
	weights, pattern, p := linalg.New(1, features), make([]float64, features), slices.Repeat([]float64{1}, features)
	for j := range weights.Data {
		weights.Data[j] = 1 / float64(j+1)
	}
	p[significant], pattern[strongest] = 0.05, -3
	drawn := rankedFigure(Of(&data.Space{Kind: data.Array, Features: features}), "feature", 200, weights, []figure.Map{
		{Kind: figure.Kind{Title: "weights", Stem: "weights"}, Values: weights.Data},
		{Kind: figure.Kind{Title: "pattern", Stem: "pattern"}, Values: pattern},
		{Kind: figure.Kind{Title: "p", Scale: figure.PValues}, Values: p},
	})
	table := drawn.Panels[0].Body.(figure.Table)
	if want := strconv.Itoa(table.Rows) + " of 4,088 features, by their size in the weights"; table.Rows > 200 || !strings.Contains(drawn.Caption, want) || !strings.Contains(drawn.Caption, "weights.npy and pattern.npy") {
		t.Errorf("%d rows: %s", table.Rows, drawn.Caption)
	}
	for k, feature := range []int{significant, strongest} {
		if row := table.Rows - 2 + k; table.Columns[1].Text(row) != strconv.Itoa(feature+1) || table.Columns[0].Number(row) != float64(feature+1) {
			t.Errorf("row %d has feature %s, with rank %g", row, table.Columns[1].Text(row), table.Columns[0].Number(row))
		}
	}
}

func TestALongSpectrumKeepsItsNarrowPeaksAndSaysItIsThinned(t *testing.T) {
	const features = 20_000
	axis, values := make([]float64, features), make([]float64, features)
	for j := range axis {
		axis[j] = float64(400 + j)
	}
	values[0], values[7], values[9001], values[9002], values[9003] = math.NaN(), 1, 2, -3, -1
	drawn := spectrum{&data.Space{Features: features}, axis, ""}.figures(values, []figure.Map{{Values: values}})[0]
	chart := drawn.Panels[0].Body.(figure.Chart)
	line, labels := chart.Series[0], chart.Series[1].Tips
	if !slices.Equal(labels, []string{"9402", "9401", "407"}) || len(line.X) > figure.CurvePoints+2 || !strings.Contains(drawn.Caption, "1,800 of 20,000") {
		t.Errorf("%d points with the labels %v: %s", len(line.X), labels, drawn.Caption)
	}
	for _, peak := range []float64{1, 2, -3} {
		if !slices.Contains(line.Y, peak) || !slices.Contains(chart.Readings.Y, peak) {
			t.Errorf("the peak of %g is not drawn, or not read out", peak)
		}
	}
}
