package report

import (
	"io"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/explain"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/geometry"
)

// The files that an atlas adds to the result of a fit.
const (
	patternByRegionFile = "pattern_by_region.csv"
	namedPeaksFile      = "peaks.csv"
)

func (r result) atlasFiles() (files []file) {
	if r.Atlas == nil {
		return nil
	}
	if r.Space.Kind == data.Image || slices.ContainsFunc(r.Space.Blocks, func(b data.NamedSpace) bool { return b.Space.Kind == data.Image }) {
		files = append(files, file{namedPeaksFile, r.writeNamedPeaks})
	}
	return append(files, file{patternByRegionFile, r.writePatternByRegion})
}

func (r result) writePatternByRegion(w io.Writer) error {
	all := r.Regions
	columns := []column{
		textColumn("region", func(i int) string { return all[i].Region }),
		countColumn("features", func(i int) int { return all[i].Features }),
		numberColumn("strength", func(i int) float64 { return all[i].Strength }),
		numberColumn("rms", func(i int) float64 { return all[i].RMS }),
		numberColumn("mean", func(i int) float64 { return all[i].Mean }),
	}
	if len(all) > 0 && all[0].Significant != nil {
		columns = append(columns, countColumn("significant", func(i int) int { return *all[i].Significant }))
	}
	return writeColumns(w, len(all), append(columns, textColumn("map", func(i int) string { return all[i].Map })))
}

// writeNamedPeaks writes the peaks of the pattern, and then of the weights.
func (r result) writeNamedPeaks(w io.Writer) error {
	const most = 20
	type row struct {
		geometry.Peak
		kind, name string
		p          []float64
	}
	var rows []row
	for _, stem := range []string{explain.Pattern, explain.Weights} {
		for k, name := range r.Maps[stem].Names {
			p := r.CorrectedP(name)
			for _, peak := range geometry.Peaks(r.Space, r.Maps[stem].Values.Row(k), most) {
				rows = append(rows, row{peak, stem, name, p})
			}
		}
	}
	regions := r.Atlas.Names(r.Space.Features)
	columns := []column{textColumn("region", func(i int) string { return regions[rows[i].Feature] })}
	columns = append(columns, positionColumns(func(i, axis int) float64 { return rows[i].Position[axis] })...)
	columns = append(columns, numberColumn("value", func(i int) float64 { return rows[i].Value }))
	if r.Maps[analysis.FeatureP].Values != nil {
		columns = append(columns, numberColumn(analysis.FeatureP, func(i int) float64 { return rows[i].p[rows[i].Feature] }))
	}
	columns = append(columns, textColumn("kind", func(i int) string { return rows[i].kind }), textColumn("map", func(i int) string { return rows[i].name }))
	if r.Space.Blocks != nil {
		columns = append(columns, textColumn("block", func(i int) string {
			block, _ := r.Space.Locate(rows[i].Feature)
			return block.Name
		}))
	}
	return writeColumns(w, len(rows), columns)
}

// patternByRegionFigure has a table of the regions for each map of the pattern.
func (r result) patternByRegionFigure() figure.Figure {
	drawn := figure.Figure{Title: "The pattern by region", Chooser: "Map", Wide: true}
	names, cut := r.Maps[explain.Pattern].Names, ""
	for _, name := range names {
		own := where(r.Regions, func(s data.RegionPattern) bool { return s.Map == name })
		if len(own) == 0 {
			continue
		}
		table := figure.Table{Columns: []column{
			figure.RankColumn(),
			textColumn("Region", func(i int) string { return own[i].Region }),
			countColumn("Features", func(i int) int { return own[i].Features }),
			formatted("%.2f", numberColumn("Strength", func(i int) float64 { return own[i].Strength })),
			numberColumn("Mean", func(i int) float64 { return own[i].Mean }),
		}}
		if own[0].Significant != nil {
			table.Columns = append(table.Columns, countColumn("Significant features", func(i int) int { return *own[i].Significant }))
		}
		table.Rows = min(len(own), figure.RowsThatFit(len(names)*len(table.Columns)))
		cut = someOf(table.Rows, len(own), "region", "by strength", patternByRegionFile)
		drawn.Panels = append(drawn.Panels, figure.Panel{Name: name, Body: table})
	}
	drawn.Caption = "Strength is the pattern's root mean square in a region, over that of all features; small regions reach extremes more easily. This describes the model, and is no test." + cut
	return drawn
}
