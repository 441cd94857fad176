package kernel

// The kernels in this file are the memory-bound steps of the decompositions.
// Each reads rows that start stride values apart.

// Band is the number of rows that AddSymmetricBand takes at a time.
const Band = 8

// Dot returns the inner product of x and the start of y.
func Dot(x, y []float64) float64 { return dot(x, y[:len(x)]) }

// dotAsRow is Dot where it has no kernel of its own.
func dotAsRow(x, y []float64) float64 {
	var sum [1]float64
	DotRows(sum[:], y, 0, x)
	return sum[0]
}

// DotRows sets each of dots to the inner product of its row with x.
func DotRows(dots, rows []float64, stride int, x []float64) {
	if len(dots) == 0 || len(x) == 0 {
		clear(dots)
		return
	}
	_ = rows[(len(dots)-1)*stride+len(x)-1] // the assembly checks no bounds
	dotRows(dots, rows, stride, x)
}

// SubtractRows sets y to scale·(y − Σ weights[r·step]·row r), over count rows.
func SubtractRows(y []float64, count int, weights []float64, step int, rows []float64, stride int, scale float64) {
	if len(y) == 0 {
		return
	}
	if count > 0 {
		_, _ = weights[(count-1)*step], rows[(count-1)*stride+len(y)-1]
	}
	subtractRows(y, count, weights, step, rows, stride, scale)
}

// AddSymmetricBand adds to y the part of Ax that comes from the last Band rows
// and columns of the symmetric A, reading only the rows. The order of A is
// len(x), a multiple of Band.
func AddSymmetricBand(y, rows []float64, stride int, x []float64) {
	n := len(x) &^ (Band - 1)
	_, _ = y[n-1], rows[(Band-1)*stride+n-1]
	symmetricBand(y, rows, stride, x[:n])
}

// SumPoles sets terms to weights/((poles − origin) − offset), for one pole or
// more. It returns Σ terms·weights and its derivative by offset, Σ terms².
func SumPoles(terms, weights, poles []float64, origin, offset float64) (sum, slope float64) {
	_, _ = terms[len(poles)-1], weights[len(poles)-1]
	return sumPoles(terms, weights, poles, origin, offset)
}

func dotRowsGo(dots, rows []float64, stride int, x []float64) {
	for r := range dots {
		sum := 0.0
		for j, v := range rows[r*stride:][:len(x)] {
			sum += v * x[j]
		}
		dots[r] = sum
	}
}

func subtractRowsGo(y []float64, count int, weights []float64, step int, rows []float64, stride int, scale float64) {
	for r := range count {
		weight := weights[r*step]
		for j, v := range rows[r*stride:][:len(y)] {
			y[j] -= weight * v
		}
	}
	for j := range y {
		y[j] *= scale
	}
}

func symmetricBandGo(y, rows []float64, stride int, x []float64) {
	first := len(x) - Band
	for r := range Band {
		row, weight, sum := rows[r*stride:][:len(x)], x[first+r], 0.0
		for j, v := range row[:first] {
			sum += v * x[j]
			y[j] += v * weight
		}
		for j := first; j < len(x); j++ {
			y[j] += row[j] * weight
		}
		y[first+r] += sum
	}
}

func sumPolesGo(terms, weights, poles []float64, origin, offset float64) (sum, slope float64) {
	for i, pole := range poles {
		term := weights[i] / ((pole - origin) - offset)
		terms[i] = term
		sum += term * weights[i]
		slope += term * term
	}
	return sum, slope
}
