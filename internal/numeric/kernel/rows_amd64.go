package kernel

// The row kernels follow the best set, but by direct calls: a call through a
// function value would move their callers' small arrays to the heap.
var (
	rowsOnAVX512 = doubles[0].Name == "AVX-512"
	rowsOnAVX2   = doubles[0].Name == "AVX2"
)

func dot(x, y []float64) float64 {
	if !rowsOnAVX512 && !rowsOnAVX2 {
		return dotAsRow(x, y)
	}
	whole := len(x) &^ 3
	sum := avx2F64Dot(x[:whole], y)
	for i := whole; i < len(x); i++ {
		sum += x[i] * y[i]
	}
	return sum
}

func dotRows(dots, rows []float64, stride int, x []float64) {
	switch {
	case rowsOnAVX512:
		avx512F64DotRows(dots, rows, stride, x)
	case rowsOnAVX2:
		avx2F64DotRows(dots, rows, stride, x)
	default:
		dotRowsGo(dots, rows, stride, x)
	}
}

func subtractRows(y []float64, count int, weights []float64, step int, rows []float64, stride int, scale float64) {
	switch {
	case rowsOnAVX512:
		avx512F64SubtractRows(y, count, weights, step, rows, stride, scale)
	case rowsOnAVX2:
		avx2F64SubtractRows(y, count, weights, step, rows, stride, scale)
	default:
		subtractRowsGo(y, count, weights, step, rows, stride, scale)
	}
}

func symmetricBand(y, rows []float64, stride int, x []float64) {
	switch {
	case rowsOnAVX512:
		avx512F64SymmetricBand(y, rows, stride, x)
	case rowsOnAVX2:
		avx2F64SymmetricBand(y, rows, stride, x)
	default:
		symmetricBandGo(y, rows, stride, x)
	}
}

func sumPoles(terms, weights, poles []float64, origin, offset float64) (sum, slope float64) {
	switch {
	case rowsOnAVX512:
		return avx512F64SumPoles(terms, weights, poles, origin, offset)
	case rowsOnAVX2:
		return avx2F64SumPoles(terms, weights, poles, origin, offset)
	default:
		return sumPolesGo(terms, weights, poles, origin, offset)
	}
}
