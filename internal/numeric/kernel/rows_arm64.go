package kernel

// The assembly takes a positive multiple of neonRowUnit columns, and plain Go the rest.
const neonRowUnit = 8

func dot(x, y []float64) float64 { return dotAsRow(x, y) }

func dotRows(dots, rows []float64, stride int, x []float64) {
	bulk := len(x) &^ (neonRowUnit - 1)
	dotRowsGo(dots, rows[bulk:], stride, x[bulk:])
	if bulk > 0 {
		neonAddDots(dots, rows, stride, x[:bulk])
	}
}

func subtractRows(y []float64, count int, weights []float64, step int, rows []float64, stride int, scale float64) {
	if bulk := len(y) &^ (neonRowUnit - 1); bulk > 0 && count > 0 {
		neonSubtractRows(y[:bulk], count, weights, step, rows, stride, scale)
		y, rows = y[bulk:], rows[bulk:]
	}
	if len(y) > 0 {
		subtractRowsGo(y, count, weights, step, rows, stride, scale)
	}
}

func symmetricBand(y, rows []float64, stride int, x []float64) {
	first := len(x) - Band
	if first > 0 {
		neonBandBeforeDiagonal(y, rows, stride, x[:first])
	}
	neonAddDots(y[first:len(x)], rows[first:], stride, x[first:])
}

func sumPoles(terms, weights, poles []float64, origin, offset float64) (sum, slope float64) {
	return sumPolesGo(terms, weights, poles, origin, offset)
}

// neonAddDots adds to each of dots the inner product of its row with x.
//
//go:noescape
func neonAddDots(dots, rows []float64, stride int, x []float64)

//go:noescape
func neonSubtractRows(y []float64, count int, weights []float64, step int, rows []float64, stride int, scale float64)

// neonBandBeforeDiagonal is symmetricBand without the diagonal block, whose
// values of x and y follow the first len(x).
//
//go:noescape
func neonBandBeforeDiagonal(y, rows []float64, stride int, x []float64)
