package kernel

func exp(x []float64) {
	switch {
	case rowsOnAVX512:
		avx512F64Exp(x)
	case rowsOnAVX2:
		avx2F64Exp(x)
	default:
		expGo(x)
	}
}

func tanh(x []float64) {
	switch {
	case rowsOnAVX512:
		avx512F64Tanh(x)
	case rowsOnAVX2:
		avx2F64Tanh(x)
	default:
		tanhGo(x)
	}
}

func log(x []float64) {
	switch {
	case rowsOnAVX512:
		avx512F64Log(x)
	case rowsOnAVX2:
		avx2F64Log(x)
	default:
		logGo(x)
	}
}
