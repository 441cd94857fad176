// Package oracle serves tests alone. It makes seeded data and computes answers
// the slow, plain way, in input space and on gonum, sharing no code with the
// methods that it checks.
package oracle

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.org/sigspace/internal/numeric/linalg"
)

// Random returns a seeded generator.
func Random(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

// Noise returns rows of independent standard normal values.
func Noise(random *rand.Rand, rows, cols int) [][]float64 {
	x := make([][]float64, rows)
	for i := range x {
		x[i] = make([]float64, cols)
		for j := range x[i] {
			x[i][j] = random.NormFloat64()
		}
	}
	return x
}

// Shapes returns the kinds of data on which every closed form is tested.
func Shapes(random *rand.Rand) map[string][][]float64 {
	shapes := map[string][][]float64{
		"wide": Noise(random, 18, 60), "duplicates": Noise(random, 18, 60), "steep": Noise(random, 18, 60),
		"offset": Noise(random, 18, 60), "tall": Noise(random, 72, 5),
	}
	copy(shapes["duplicates"][1], shapes["duplicates"][0])
	copy(shapes["duplicates"][11], shapes["duplicates"][4])
	for i := range 18 {
		floats.AddConst(1000, shapes["offset"][i])
		for j := range 60 {
			shapes["steep"][i][j] *= math.Pow(0.6, float64(j))
		}
	}
	return shapes
}

// ManyShapes is Shapes for so many samples, for methods that change with their number.
func ManyShapes(random *rand.Rand, samples int) map[string][][]float64 {
	shapes := map[string][][]float64{
		"wide": Noise(random, samples, samples+20), "duplicates": Noise(random, samples, samples), "steep": Noise(random, samples, 150),
		"rank 100": Noise(random, samples, 100), "tall": Noise(random, samples, 5),
	}
	for i := range samples {
		copy(shapes["duplicates"][i], shapes["duplicates"][i-i%3/2])
		for j := range shapes["steep"][i] {
			shapes["steep"][i][j] *= math.Pow(0.88, float64(j))
		}
	}
	return shapes
}

// Mean returns the mean of the rows.
func Mean(x [][]float64) []float64 {
	mean := make([]float64, len(x[0]))
	for _, row := range x {
		floats.AddScaled(mean, 1/float64(len(x)), row)
	}
	return mean
}

// Less returns the rows, each less mean.
func Less(x [][]float64, mean []float64) *mat.Dense {
	centred := mat.NewDense(len(x), len(mean), nil)
	for i, row := range x {
		floats.SubTo(centred.RawRowView(i), row, mean)
	}
	return centred
}

// Products returns (x − mean)(train − mean)ᵀ, with the mean of train.
func Products(x, train [][]float64) *linalg.Matrix {
	var products mat.Dense
	mean := Mean(train)
	products.Mul(Less(x, mean), Less(train, mean).T())
	return linalg.Wrap(len(x), len(train), products.RawMatrix().Data)
}

// Damped returns the c that minimises |Ac − b|² + decay·|c|², and that minimum,
// by QR of the stacked system.
func Damped(a mat.Matrix, b []float64, decay float64) (c []float64, minimum float64) {
	rows, cols := a.Dims()
	stacked, wanted := mat.NewDense(rows+cols, cols, nil), mat.NewVecDense(rows+cols, nil)
	stacked.Copy(a)
	copy(wanted.RawVector().Data, b)
	for j := range cols {
		stacked.Set(rows+j, j, math.Sqrt(decay))
	}
	var solution, residual mat.VecDense
	if err := solution.SolveVec(stacked, wanted); err != nil {
		panic(err)
	}
	residual.MulVec(stacked, &solution)
	residual.SubVec(&residual, wanted)
	return solution.RawVector().Data, mat.Dot(&residual, &residual)
}

// Ridge fits one weight per feature and a free intercept.
func Ridge(x [][]float64, y []float64, decay float64) (weights []float64, predict func([]float64) float64) {
	mean, level := Mean(x), floats.Sum(y)/float64(len(y))
	centred := append([]float64(nil), y...)
	floats.AddConst(-level, centred)
	weights, _ = Damped(Less(x, mean), centred, decay)
	return weights, func(row []float64) float64 {
		return level + floats.Dot(weights, floats.SubTo(make([]float64, len(row)), row, mean))
	}
}

// Near fails the test unless got is within tolerance of want, relative to the
// largest of want. A NaN is near nothing.
func Near(t testing.TB, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: %d values, want %d", what, len(got), len(want))
	}
	limit := tolerance * floats.Norm(want, math.Inf(1))
	for i := range want {
		if near := math.Abs(got[i]-want[i]) <= limit; !near {
			t.Fatalf("%s[%d] = %.12g, want %.12g", what, i, got[i], want[i])
		}
	}
}

// RealData returns a path in the folder of public data sets that SIGSPACE_DATA
// names, and skips the test if it is unset.
func RealData(t testing.TB, path ...string) string {
	t.Helper()
	root := os.Getenv("SIGSPACE_DATA")
	if root == "" {
		t.Skip("SIGSPACE_DATA is not set")
	}
	return filepath.Join(append([]string{root}, path...)...)
}

// Must returns value, and panics on an error that the test does not expect.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
