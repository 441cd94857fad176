package kernel

// addWholeProducts does the whole vectors of AddProducts, and returns their length.
func addWholeProducts(sums, x, y []float64) int {
	if !rowsOnAVX512 && !rowsOnAVX2 {
		return 0
	}
	avx2F64AddProducts(sums, x, y)
	return len(sums) &^ 3
}
