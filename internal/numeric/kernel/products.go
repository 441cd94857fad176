package kernel

// AddProducts adds x[j]·y[j] to each sums[j].
func AddProducts(sums, x, y []float64) {
	x, y = x[:len(sums)], y[:len(sums)]
	for j := addWholeProducts(sums, x, y); j < len(sums); j++ {
		sums[j] += x[j] * y[j]
	}
}
