package validate

import (
	"context"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/shuffle"
	"example.org/sigspace/internal/targets"
)

// PermuteFixed tests predictions that stay as they are, against up to count other labelings
// of the predicted samples. It returns a test for each numeric target, or one for classes.
//
// The design is that of all samples, and its Splits are ignored. The test is exact only if no
// label that it shuffles had a part in any prediction, not even through another sample of its group.
func PermuteFixed(ctx context.Context, d shuffle.Design, p targets.Predictions, count int) ([]data.Permutation, error) {
	d = shuffle.Design{
		Target: d.Target.Pick(p.Samples), Nesting: d.Nesting.Pick(p.Samples), Confounds: d.Confounds.PickRows(p.Samples),
		IDs: data.Pick(d.IDs, p.Samples), Seed: d.Seed,
	}
	d.Nesting.Stratified = false
	exchanges, err := shuffle.New(d, count, true)
	if err != nil {
		return nil, err
	}
	nuisance, err := shuffle.NewNuisance(len(p.Samples), d.Confounds, d.Nesting.Blocks)
	if err != nil {
		return nil, err
	}
	predicted := nuisance.Residual(d.Target.Kind().Expected(p.Outputs.Clone()).Transposed())
	units, width := folds.Members(len(p.Samples), d.Nesting.Units()), predicted.Rows/len(exchanges)
	gains := make([][]gain, len(exchanges))
	for t := range gains {
		gains[t] = make([]gain, exchanges.Count()+1)
	}
	advance := progress.Start(ctx, "Permuting", exchanges.Count()+1)
	err = parallel.For(ctx, exchanges.Count()+1, func(_, b int) error {
		defer advance(1)
		coded := nuisance.Residual(exchanges.Target(b).Kind().Contrasts().Transposed())
		for t := range gains {
			gains[t][b] = correlation(coded.RowRange(t*width, (t+1)*width), predicted.RowRange(t*width, (t+1)*width), units)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	statistic := correlationStatistic
	if d.Target.IsClass() {
		statistic = "correlation of probabilities and classes"
	}
	tests := make([]data.Permutation, len(exchanges))
	for t, e := range exchanges {
		// Where a unit has several labels it may have an effect of its own, which even flips do not keep whole.
		labels := d.Target.Column(t).Kind().Numbers()
		mixed := slices.ContainsFunc(units, func(unit []int) bool { return !folds.Uniform(unit, labels) })
		tests[t] = testGains(d.Nesting, e, statistic, gains[t], mixed)
	}
	return tests, nil
}
