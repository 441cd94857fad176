package report

import (
	"io"
	"math"

	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/request"
)

func (r result) ofRegions() bool { return r.Summary.Analysis == string(request.Regions) }

func (r result) placesFile() string {
	if r.ofRegions() {
		return "regions.csv"
	}
	return namedPeaksFile
}

// placeColumns are those of the file and of the page's table.
func (r result) placeColumns() (columns []column) {
	all := r.Places
	if len(all) > 0 && all[0].Position != nil {
		columns = positionColumns(func(i, axis int) float64 { return all[i].Position[axis] })
	} else if !r.ofRegions() {
		columns = append(columns, textColumn("centre", func(i int) string { return all[i].Centre }))
	}
	if r.Atlas != nil {
		columns = append(columns, textColumn("region", func(i int) string { return all[i].Region }))
	}
	return append(columns,
		countColumn("features", func(i int) int { return all[i].Features }),
		numberColumn(analysis.Score, func(i int) float64 { return all[i].Score }),
		numberColumn(analysis.FeatureP, func(i int) float64 {
			if all[i].P == nil {
				return math.NaN()
			}
			return *all[i].P
		}))
}

func (r result) writePlaces(w io.Writer) error {
	return writeColumns(w, len(r.Places), r.placeColumns())
}
