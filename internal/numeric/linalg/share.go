package linalg

import "example.org/sigspace/internal/parallel"

// sharedSteps is the number of simple steps, such as copying a value, that repay waking other cores.
const sharedSteps = 1 << 17

// eachRange visits ranges that cover [0, n), on all cores if n items of so many
// steps each repay that. The ranges depend on the thread count, so results may not.
func eachRange(n, steps int, visit func(lo, hi int)) {
	if n*steps < sharedSteps {
		visit(0, n)
		return
	}
	length := ceilDiv(n, parallel.Workers(n)*tasksPerWorker)
	parallel.Each(ceilDiv(n, length), func(_, i int) { visit(i*length, min((i+1)*length, n)) })
}
