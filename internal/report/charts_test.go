package report

import (
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/novelty"
)

func TestTheSubspaceChartMarksAsManyDirectionsAsTheHeadline(t *testing.T) {
	for dimension, want := range []string{"dimension is 0, since", "dimension is 1, since", "", "dimension is 3 too", "need more"} {
		drawn := eigenvalueFigure(&data.Relevance{Dimension: dimension, Eigenvalues: []float64{9, 2, 1.5, 0.8, 0.1}, NullEdge: 1})
		kept := 0
		for _, series := range drawn.Panels[0].Body.(figure.Chart).Series {
			if strings.HasPrefix(series.Name, "kept") {
				kept = len(series.X)
			}
		}
		if kept != dimension || !strings.Contains(drawn.Caption, "propose 3 directions") || !strings.Contains(drawn.Caption, want) {
			t.Errorf("dimension %d: %d are marked, under %q", dimension, kept, drawn.Caption)
		}
	}
}

func TestTheAlarmChartRanksNewSamplesAmongTheTrainingOnes(t *testing.T) {
	var calibration novelty.Calibration
	calibration.Add([]data.Position{{Distance: 3}, {Distance: 1}, {Distance: 4}}, []int{0, 1, 2})
	fresh := make([]data.Prediction, 3*mostPoints)
	for i := range fresh {
		fresh[i].Novelty = &data.Novelty{Position: data.Position{Distance: 2}}
	}
	fresh[1] = data.Prediction{ID: "far", Novelty: &data.Novelty{Position: data.Position{Distance: 50}, Novel: true}}
	drawn := distanceFigure(calibration, nil, fresh)
	chart, last := drawn.Panels[0].Body.(figure.Chart), float64(len(fresh)+3)
	training, alarmed := chart.Series[0], chart.Series[2]
	if !strings.HasPrefix(chart.X.Label, "Rank") || !slices.Equal(training.X, []float64{1, last - 2, last - 1}) || !slices.Equal(alarmed.X, []float64{last}) || alarmed.Tips[0] != "far" {
		t.Errorf("along %q, the training samples lie at %v and the alarmed ones at %v", chart.X.Label, training.X, alarmed.X)
	}
	if !strings.Contains(drawn.Caption, "2,504 of 7,503 samples") {
		t.Errorf("the caption is %q", drawn.Caption)
	}
}
