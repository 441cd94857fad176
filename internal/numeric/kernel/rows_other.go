//go:build !amd64 && !arm64

package kernel

func dot(x, y []float64) float64 { return dotAsRow(x, y) }

func dotRows(dots, rows []float64, stride int, x []float64) {
	dotRowsGo(dots, rows, stride, x)
}

func subtractRows(y []float64, count int, weights []float64, step int, rows []float64, stride int, scale float64) {
	subtractRowsGo(y, count, weights, step, rows, stride, scale)
}

func symmetricBand(y, rows []float64, stride int, x []float64) {
	symmetricBandGo(y, rows, stride, x)
}

func sumPoles(terms, weights, poles []float64, origin, offset float64) (sum, slope float64) {
	return sumPolesGo(terms, weights, poles, origin, offset)
}
