package blend

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/prep"
)

const (
	stretches = 16 // runs of features that are looked at, evenly spread
	stretch   = 32 // features in each
	smooth    = 0.97
)

// survey implements [learn.Kind.Survey].
func survey(ctx context.Context, set *data.Set, chain prep.Chain, confounded bool) (s learn.Surveyed, err error) {
	if chain.Supervised() { // chosen features are no curve, and would flatter the members that choose again
		return learn.Surveyed{Preselected: true}, nil
	}
	if set.Space.Blocks != nil { // each has its own preparation, which no view may reach across
		return s, nil
	}
	var counts prep.Counts
	var smooth bool
	var steps []string
	if set.Space.Features >= 20 { // or they are too few to be a curve
		if smooth, err = looksLikeSpectra(ctx, set); err == nil && !smooth && !chain.Learned() {
			counts, err = prep.SurveyCounts(ctx, set)
		}
		if s.Counts = counts.Raw; s.Counts && counts.Least > 0 {
			steps = append(steps, "logcpm")
		}
		if s.Counts {
			steps = append(steps, "log1p")
		} else if !confounded { // SNV would bend their effect out of the reach of a linear regression
			steps = append(steps, "snv")
		}
		if smooth {
			steps = append(steps, "savgol=17:2:1", "savgol=17:2:2")
		}
	}
	if err == nil && !smooth && !s.Counts && !chain.ScalesFeatures() && geometry.Of(set.Space).InRow() {
		s.MixedUnits, err = hasMixedUnits(ctx, set.Source)
	}
	views, parseErr := prep.Parse(strings.Join(steps, ","))
	s.Views = views.Steps()
	return s, cmp.Or(err, parseErr)
}

// hasMixedUnits reports whether the variance is as uneven as if a quarter of the features had it all,
// or the largest tenth of the deviations are ten times the smallest tenth.
func hasMixedUnits(ctx context.Context, src data.Source) (bool, error) {
	samples, _ := src.Dims()
	mean, err := data.Means(ctx, src, data.SpreadOut(samples, 16), 1)
	if err != nil {
		return false, err
	}
	factors, err := gram.Standardise(ctx, src, mean, nil, [][]int{data.Indices(samples)})
	if err != nil {
		return false, err
	}
	var variances []float64
	for _, factor := range factors.Data {
		if factor > 0 {
			variances = append(variances, 1/(factor*factor))
		}
	}
	slices.Sort(variances)
	if count := len(variances); count > 0 && variances[count-1-count/10] > 100*variances[count/10] {
		return true, nil
	}
	return 2*floats.Norm(variances, 1) < math.Sqrt(float64(len(variances)))*floats.Norm(variances, 2), nil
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

// median is the upper of two middle values.
func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
