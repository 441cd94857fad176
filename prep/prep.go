// Package prep transforms samples before they are learned from.
package prep

import (
	"context"
	"fmt"
	"math"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
)

// Subprofiles applies the Scaled Subprofile Model's transform to each sample:
// the logarithm, less its mean over the features, which removes a global scale
// factor. Centring each feature, the model's last step, is the Gram matrix's.
// Only the usable features count; the others become NaN.
func Subprofiles(ctx context.Context, set *data.Set, usable []bool) (data.Source, error) {
	samples, features := set.Source.Dims()
	values, rows := memory.Floats[float64](samples*features), make(data.Rows[float64], samples)
	advance := progress.Start(ctx, "Preparing", samples)
	return rows, parallel.For(ctx, samples, func(_, i int) error {
		defer advance(1)
		var block data.Block
		if err := set.Source.Read(&block, data.Span{Lo: i, Hi: i + 1}, data.Span{Hi: features}); err != nil {
			return err
		}
		row, sum, count := values[i*features:][:features], 0.0, 0.0
		block.Row(row, 0)
		for j, v := range row {
			switch {
			case !usable[j] || math.IsNaN(v) || math.IsInf(v, 0):
				row[j] = math.NaN()
			case v <= 0:
				return fmt.Errorf("sample %s: %s is %g, which has no logarithm; give a --mask inside which every value is above 0", data.Quote(set.IDs[i]), set.Space.Describe(j), v)
			default:
				row[j] = math.Log(v)
				sum, count = sum+row[j], count+1
			}
		}
		for j := range row {
			row[j] -= sum / count
		}
		rows[i] = row
		return nil
	})
}
