package sigspace

import (
	"cmp"
	"context"
	"fmt"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/compare"
	"example.org/sigspace/internal/parallel"
)

// The outcome of [Compare], whose fields package data describes.
//
//nolint:revive // one comment serves both
type (
	Comparison = data.Comparison
	Pair       = data.Pair
)

// Comparable is a [Result] or an [Evaluation] in memory, or a [Saved] one.
type Comparable interface {
	compared(context.Context) (compare.Result, error)
}

// Saved is the folder of a result or an evaluation.
type Saved string

func (dir Saved) compared(ctx context.Context) (compare.Result, error) {
	return compare.Read(ctx, string(dir))
}

func (e *Evaluation) compared(ctx context.Context) (compare.Result, error) {
	return compare.FromEvaluation(e.Summary, e.Predictions), ctx.Err()
}

func (r *Result) compared(ctx context.Context) (compare.Result, error) {
	return compare.Result{Summary: r.Summary, HeldOut: r.HeldOut}, ctx.Err()
}

// CompareOptions says what is compared. The zero value is ready to use.
type CompareOptions struct {
	// Score is a key of a summary's scores, such as "auc" or "rmse". By default it is "balanced_accuracy" or "r2".
	Score string
	// Names has one for each result. By default it is the folder, or the result's place, as in "result 2".
	Names []string
}

// Check reports options that are wrong whatever the results.
func (o CompareOptions) Check() error { return compare.CheckScore(o.Score) }

// Compare tests each pair of two or more results for a difference in a held-out score; see
// docs/compare.md. It fails unless they have the same samples, targets, folds and groups.
func Compare(ctx context.Context, options CompareOptions, results ...Comparable) (_ *Comparison, err error) {
	defer parallel.CatchFault()(&err)
	if options.Names != nil && len(options.Names) != len(results) {
		return nil, fmt.Errorf("there are %d names for %d results; give one for each, or none", len(options.Names), len(results))
	}
	all := make([]compare.Result, len(results))
	for k, result := range results {
		if all[k], err = result.compared(ctx); err != nil {
			return nil, err
		}
		if all[k].Name = cmp.Or(all[k].Name, fmt.Sprint("result ", k+1)); options.Names != nil {
			all[k].Name = options.Names[k]
		}
	}
	return compare.Run(all, options.Score)
}
