//go:build !amd64

package kernel

func exp(x []float64) { expGo(x) }

func tanh(x []float64) { tanhGo(x) }

func log(x []float64) { logGo(x) }
