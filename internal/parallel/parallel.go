// Package parallel spreads independent jobs over the cores that GOMAXPROCS allows.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers is the number of goroutines that For uses for n jobs.
func Workers(n int) int { return max(1, min(n, runtime.GOMAXPROCS(0))) }

// For runs job(worker, i) for each i in [0, n). Worker, below Workers(n), lets
// a job reuse scratch memory. No job starts after one has failed or ctx is
// done. The error is that of the lowest failed i, whatever the thread count.
func For(ctx context.Context, n int, job func(worker, i int) error) error {
	return Limit(ctx, Workers(n), n, job)
}

// Limit is For on a given number of workers.
func Limit(ctx context.Context, workers, n int, job func(worker, i int) error) error {
	var (
		next    atomic.Int64
		mu      sync.Mutex
		first   = n
		failure error
		running sync.WaitGroup
	)
	untilFailure := func(worker int) (i int, err error) {
		defer CatchFault()(&err)
		for i = int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			if err = ctx.Err(); err == nil {
				err = job(worker, i)
			}
			if err != nil {
				break
			}
		}
		return i, err
	}
	work := func(worker int) {
		if i, err := untilFailure(worker); err != nil {
			next.Store(int64(n))
			mu.Lock()
			defer mu.Unlock()
			if i < first {
				first, failure = i, err
			}
		}
	}
	for worker := 1; worker < workers; worker++ {
		running.Go(func() { work(worker) })
	}
	work(0)
	running.Wait()
	return failure
}

// Each is For for short jobs that cannot fail. A fault in one goes to the caller's [CatchFault].
func Each(n int, job func(worker, i int)) {
	err := For(context.Background(), n, func(worker, i int) error {
		job(worker, i)
		return nil
	})
	if err != nil {
		panic(fault{err})
	}
}
