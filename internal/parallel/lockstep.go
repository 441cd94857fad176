package parallel

import (
	"cmp"
	"iter"
)

// Lockstep runs n jobs side by side. Whenever all have paused or ended, it calls between, and
// resumes them. So between can do for all at once what each has left for it. Every job runs
// to its end. The error is that of the lowest failed i.
func Lockstep(n int, job func(i int, pause func()) error, between func()) error {
	resume, paused, errs := make([]func() (struct{}, bool), n), make([]bool, n), make([]error, n)
	for i := range resume {
		resume[i], _ = iter.Pull(func(yield func(struct{}) bool) { // nothing to stop: it is run to its end
			defer CatchFault()(&errs[i])
			errs[i] = job(i, func() { yield(struct{}{}) })
		})
	}
	for {
		Each(n, func(_, i int) { _, paused[i] = resume[i]() })
		if !cmp.Or(paused...) {
			return cmp.Or(errs...)
		}
		between()
	}
}
