// Package progress carries news of long stages up to whoever shows it, by way
// of the context, so that no layer between has to know.
package progress

import (
	"context"
	"sync"
)

// Func hears that done of a stage's total steps are finished. Each stage
// starts with a call at 0, and its calls never overlap.
type Func func(stage string, done, total int)

type key struct{}

// With returns a context whose stages report to f. A nil f silences them.
func With(ctx context.Context, f Func) context.Context { return context.WithValue(ctx, key{}, f) }

// Start announces a stage and returns the function that counts finished steps,
// which any goroutine may call.
func Start(ctx context.Context, stage string, total int) (advance func(steps int)) {
	report, _ := ctx.Value(key{}).(Func)
	if report == nil {
		return func(int) {}
	}
	report(stage, 0, total)
	var mu sync.Mutex
	done := 0
	return func(steps int) {
		mu.Lock()
		defer mu.Unlock()
		done += steps
		report(stage, done, total)
	}
}
