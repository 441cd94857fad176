package report

import (
	"cmp"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/novelty"
	"example.org/sigspace/internal/words"
)

// distanceFigure ranks the left-out distances of the training samples, and among them those of any new ones.
// Ids names the former, and may be nil.
func distanceFigure(calibration novelty.Calibration, ids []string, fresh []data.Prediction) figure.Figure {
	alarm := novelty.NewAlarm(calibration)
	usual := figure.Series{Name: "training, left out", Colour: figure.Grey}
	passed, alarmed := figure.Series{Name: "new", Colour: figure.Blue}, figure.Series{Name: words.If(fresh == nil, "outlier", "new, alarmed"), Colour: figure.Orange}
	type point struct {
		id       string
		distance float64
		series   *figure.Series
	}
	points := make([]point, len(calibration.LeftOut))
	for i, position := range calibration.LeftOut {
		if points[i] = (point{"", position.Distance, &usual}); len(ids) > 0 {
			points[i].id = ids[i]
		}
		if fresh == nil && slices.Contains(alarm.Outliers, i) {
			points[i].series = &alarmed
		}
	}
	for _, p := range fresh {
		points = append(points, point{p.ID, p.Novelty.Distance, map[bool]*figure.Series{false: &passed, true: &alarmed}[p.Novelty.Novel]})
	}
	slices.SortStableFunc(points, func(a, b point) int { return cmp.Compare(a.distance, b.distance) })
	for rank, p := range points {
		p.series.Add(float64(rank+1), p.distance, p.id)
	}

	limit, shown := alarm.DistanceLimit(), 0
	chart := figure.Chart{
		X: figure.Axis{Label: "Rank by distance (1 is the nearest)", Whole: true}, Y: figure.Axis{Label: "Distance", Log: len(alarmed.Y) > 0 && slices.Max(alarmed.Y) > 10*limit}, Flat: true,
		Guides: []figure.Guide{{Name: "alarm threshold", At: limit, Colour: figure.Orange}},
	}
	for _, s := range []figure.Series{usual, passed, alarmed} {
		if some := data.SpreadOut(len(s.X), mostPoints); len(some) > 0 {
			s.X, s.Y, s.Tips = data.Pick(s.X, some), data.Pick(s.Y, some), data.Pick(s.Tips, some)
			chart.Series, shown = append(chart.Series, s), shown+len(some)
		}
	}
	caption := "Each training sample is measured without itself and any others of its group. A new sample raises the alarm above the threshold, or below it if it lies far out within that space."
	if !slices.ContainsFunc(calibration.LeftOut, func(p data.Position) bool { return p.Distance >= limit/1.01 }) {
		caption += " Some training samples lie far out in that way, which lifts the threshold above all their distances."
	}
	if shown < len(points) {
		caption += fmt.Sprintf(" These are %s of %s, evenly spread over the ranks of each colour.", words.Number(shown), words.Count(len(points), "sample"))
	}
	return figure.NewFigure("Distance from the space of the training samples", caption, chart).Widened()
}
