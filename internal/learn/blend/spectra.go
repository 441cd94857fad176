package blend

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/prep"
)

const (
	stretches = 16 // runs of features that are looked at, evenly spread
	stretch   = 32 // features in each
	smooth    = 0.97
)

// views returns the further preparations that are worth trying.
func views(ctx context.Context, set *data.Set, confounded bool) ([]prep.Chain, error) {
	if set.Space.Features < 20 { // too few to be a curve
		return nil, nil
	}
	var steps []string
	if !confounded { // SNV would bend their effect out of the reach of a linear regression
		steps = []string{"snv"}
	}
	smooth, err := looksLikeSpectra(ctx, set)
	if smooth {
		steps = append(steps, "savgol=17:2:1", "savgol=17:2:2")
	}
	chain, parseErr := prep.Parse(strings.Join(steps, ","))
	return chain.Steps(), cmp.Or(err, parseErr)
}

// looksLikeSpectra reports whether the samples are smooth curves, whose derivatives
// are worth trying: neighbouring features are very strongly correlated, and more so
// than those further apart, which a mere difference in gain would not explain.
// It reads no target, and only a few hundred features.
func looksLikeSpectra(ctx context.Context, set *data.Set) (bool, error) {
	samples, features := set.Source.Dims()
	if features < stretch || !geometry.Of(set.Space).InRow() {
		return false, nil
	}
	var block data.Block
	var near, far []float64
	values := linalg.New(samples, stretch)
	for s := range stretches {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		first := s * (features - stretch) / (stretches - 1)
		if err := set.Source.Read(&block, data.Span{Hi: samples}, data.Span{Lo: first, Hi: first + stretch}); err != nil {
			return false, err
		}
		for i := range samples {
			block.Row(values.Row(i), i)
		}
		columns := values.Transposed()
		near, far = append(near, correlations(columns, 1)...), append(far, correlations(columns, stretch/2)...)
	}
	if len(near) == 0 || len(far) == 0 {
		return false, nil
	}
	return median(near) > smooth && 2*(1-median(near)) < 1-median(far), nil
}

// correlations returns those of rows that are lag apart, where they are defined.
func correlations(rows *data.Matrix, lag int) (defined []float64) {
	for j := lag; j < rows.Rows; j++ {
		if r := stat.Correlation(rows.Row(j-lag), rows.Row(j), nil); !math.IsNaN(r) {
			defined = append(defined, r)
		}
	}
	return defined
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
