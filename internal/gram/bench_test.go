package gram

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

var benchmarkShapes = []struct{ samples, features int }{{28, 147_030}, {200, 200_000}, {1000, 200_000}}

func uniformRows[T data.Float](samples, features int) data.Rows[T] {
	rng, values := rand.NewPCG(1, 1), make([]T, samples*features)
	for i := range values {
		values[i] = 8 + T(rng.Uint64()>>44)*0x1p-20
	}
	rows := make(data.Rows[T], samples)
	for i := range rows {
		rows[i] = values[i*features:][:features]
	}
	return rows
}

// BenchmarkGram times means, centring and products, on a source of the kernels' own precision.
func BenchmarkGram(b *testing.B) {
	b.Run("float32", benchmarkGram[float32])
	b.Run("float64", benchmarkGram[float64])
}

func benchmarkGram[T data.Float](b *testing.B) {
	for _, s := range benchmarkShapes {
		b.Run(fmt.Sprintf("samples=%d", s.samples), func(b *testing.B) {
			src := uniformRows[T](s.samples, s.features)
			for b.Loop() {
				if _, _, err := compute[T](context.Background(), src); err != nil {
					b.Fatal(err)
				}
			}
			operations := float64(s.samples) * float64(s.samples+1) * float64(s.features)
			b.ReportMetric(operations*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
		})
	}
}

func BenchmarkBackAndCross(b *testing.B) {
	for _, s := range benchmarkShapes[:2] {
		src := uniformRows[float32](s.samples, s.features)
		g := &Gram{Mean: make([]float64, s.features)}
		for _, n := range []int{1, s.samples} {
			run := func(name string, f func() error) {
				b.Run(fmt.Sprintf("samples=%d/%s=%d", s.samples, name, n), func(b *testing.B) {
					for b.Loop() {
						if err := f(); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
			run("maps", func() error { _, err := Back(b.Context(), src, g.Mean, linalg.New(n, s.samples)); return err })
			run("fresh", func() error { _, err := Cross(b.Context(), src[:n], src, g.Mean); return err })
		}
	}
}
