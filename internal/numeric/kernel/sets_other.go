//go:build !amd64 && !arm64

package kernel

func tunedSingles() []*Set[float32] { return nil }
func tunedDoubles() []*Set[float64] { return nil }
