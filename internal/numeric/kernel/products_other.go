//go:build !amd64

package kernel

func addWholeProducts(_, _, _ []float64) int { return 0 }
