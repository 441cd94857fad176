package simulate

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// Inputs is a distribution of samples, with mean 0 and unit covariance.
type Inputs int

// The distributions.
const (
	Ball        Inputs = iota // uniform in a ball, as Blum and Kannan assume
	Gaussian                  // normal
	HeavyTailed               // multivariate t with 3 degrees of freedom
	Skewed                    // independent and log-normal
)

// Halfspaces is a problem of Blum and Kannan: a sample is in class 1 if its product
// with each unit normal is at most that normal's threshold.
type Halfspaces struct {
	Name              string
	Features, Samples int
	Normals           [][]float64 // in the relevant subspace, which is placed at random
	Thresholds        []float64   // in standard deviations
	Inputs            Inputs
	Flipped           float64 // the share of training labels that are wrong
	// Distorted samples are mixed, scaled by factors from 0.1 to 10 and shifted, after labelling.
	Distorted bool
}

// HalfspaceProblems returns the test problems A to E.
func HalfspaceProblems() []Halfspaces {
	return []Halfspaces{
		{Name: "A", Features: 10, Samples: 2000, Normals: [][]float64{{1, 0}, {0.5, math.Sqrt(0.75)}}, Thresholds: []float64{0.5, 0.5}},
		{Name: "B", Features: 50, Samples: 5000, Normals: [][]float64{{1}, {-1}}, Thresholds: []float64{0.7, 0.7}},
		{Name: "C", Features: 50, Samples: 20_000, Normals: data.MatrixRows(linalg.Identity(3)), Thresholds: []float64{0.8, 0.8, 0.8}},
		{Name: "D", Features: 50, Samples: 10_000, Normals: data.MatrixRows(linalg.Identity(2)), Thresholds: []float64{-0.5, 0.5}},
		{Name: "E", Features: 200, Samples: 50_000, Normals: data.MatrixRows(linalg.Identity(4)), Thresholds: []float64{1, 1, 1, 1}},
	}
}

// Drawn is the training samples of a problem, followed by test samples with true labels.
type Drawn struct {
	X        data.Rows[float32]
	Labels   []int
	Relevant *data.Matrix // orthonormal rows that span the relevant subspace
}

// Draw returns the problem's samples and the given number more.
func (p Halfspaces) Draw(seed uint64, tests int) Drawn {
	random := rand.New(rand.NewPCG(seed, 0xb1a5))
	frame := randomFrame(random, len(p.Normals[0]), p.Features)
	mixing, scales := randomFrame(random, p.Features, p.Features), make([]float64, p.Features)
	for j := range scales {
		scales[j] = math.Pow(10, 2*random.Float64()-1)
	}
	d := Drawn{Relevant: frame}
	x, coordinates := make([]float64, p.Features), make([]float64, frame.Rows)
	for i := range p.Samples + tests {
		p.Inputs.draw(random, x)
		for j := range coordinates {
			coordinates[j] = floats.Dot(frame.Row(j), x)
		}
		label := p.label(coordinates)
		if random.Float64() < p.Flipped && i < p.Samples {
			label = 1 - label
		}
		row := make([]float32, p.Features)
		for j, v := range x {
			if p.Distorted {
				v = 30 + floats.Dot(mixing.Row(j), x)*scales[j]
			}
			row[j] = float32(v)
		}
		d.X, d.Labels = append(d.X, row), append(d.Labels, label)
	}
	if p.Distorted {
		d.Relevant = linalg.MulT(frame, mixing)
		for j := range frame.Rows {
			floats.Div(d.Relevant.Row(j), scales)
		}
		d.Relevant.Orthonormalise()
	}
	return d
}

func (p Halfspaces) label(coordinates []float64) int {
	for j, normal := range p.Normals {
		if floats.Dot(normal, coordinates) > p.Thresholds[j] {
			return 0
		}
	}
	return 1
}

func (in Inputs) draw(random *rand.Rand, x []float64) {
	for j := range x {
		x[j] = random.NormFloat64()
	}
	switch n := float64(len(x)); in {
	case Ball:
		floats.Scale(math.Sqrt(n+2)*math.Pow(random.Float64(), 1/n)/math.Sqrt(floats.Dot(x, x)), x)
	case HeavyTailed:
		floats.Scale(1/math.Sqrt(2*random.ExpFloat64()+math.Pow(random.NormFloat64(), 2)), x)
	case Skewed:
		for j, v := range x {
			x[j] = (math.Exp(v) - math.SqrtE) / math.Sqrt(math.E*(math.E-1))
		}
	case Gaussian:
	}
}

func randomFrame(random *rand.Rand, rows, cols int) *data.Matrix {
	frame := linalg.New(rows, cols)
	for i := range rows {
		Gaussian.draw(random, frame.Row(i))
	}
	return frame.Orthonormalise()
}

// Angle is the largest principal angle, in degrees, between the relevant subspace
// and the span of the orthonormal rows of basis. It is 90 if basis has too few rows.
func (d Drawn) Angle(basis *data.Matrix) float64 {
	if basis.Rows < d.Relevant.Rows {
		return 90
	}
	overlap := linalg.MulT(d.Relevant, basis)
	var svd mat.SVD
	svd.Factorize(mat.NewDense(overlap.Rows, overlap.Cols, overlap.Data), mat.SVDNone)
	return math.Acos(min(1, floats.Min(svd.Values(nil)))) * 180 / math.Pi
}

// Error is the percentage of the samples from first on whose largest output is not
// their class's, where outputs is given the coordinates basis·(x − mean).
func (d Drawn) Error(first int, mean []float64, basis *data.Matrix, outputs func([]float64) []float64) float64 {
	wrong, centred, coordinates := 0, make([]float64, len(mean)), make([]float64, basis.Rows)
	for i := first; i < len(d.X); i++ {
		for j, v := range d.X[i] {
			centred[j] = float64(v) - mean[j]
		}
		for j := range coordinates {
			coordinates[j] = floats.Dot(basis.Row(j), centred)
		}
		if floats.MaxIdx(outputs(coordinates)) != d.Labels[i] {
			wrong++
		}
	}
	return 100 * float64(wrong) / float64(len(d.X)-first)
}
