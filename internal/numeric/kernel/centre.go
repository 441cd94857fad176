package kernel

// centreFunc is a loop over a row x, whose length is a positive multiple of streamUnit.
type centreFunc[T, S Float] func(out []T, x, ahead []S, mean []float64)

const streamUnit = 16

// AddOffsets adds x − origin to sums, in float64. It asks the cache for ahead,
// a row that the caller will need soon.
func (s *Set[T]) AddOffsets(sums []float64, x, ahead []T, origin []float64) {
	stream(s.addOffsets, addOffsets, sums, x, ahead, origin)
}

// Centre sets out to x − mean, subtracted in float64, and to 0 where the mean
// is NaN. It asks the cache for ahead, a row that the caller will need soon.
func Centre[T, S Float](s *Set[T], out []T, x, ahead []S, mean []float64) {
	tuned, ok := any(s.centre32).(centreFunc[T, S])
	if !ok {
		tuned = any(s.centre64).(centreFunc[T, S])
	}
	stream(tuned, centre, out, x, ahead, mean)
}

// stream gives the bulk of a row to the tuned loop, and the rest to the plain one.
func stream[T, S Float](tuned, plain centreFunc[T, S], out []T, x, ahead []S, mean []float64) {
	bulk := len(x) &^ (streamUnit - 1)
	if bulk > 0 {
		tuned(out[:bulk], x[:bulk], ahead, mean[:bulk])
	}
	if bulk < len(x) {
		plain(out[bulk:], x[bulk:], nil, mean[bulk:])
	}
}
