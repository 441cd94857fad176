package gram

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// MSC derives the Gram matrix after multiplicative scatter correction against any training
// samples from that after the correction against all.
//
// Less its level, sample i is bᵢ(r + eᵢ), where r is the mean of all samples less its level, and
// the residual eᵢ is orthogonal to r. The reference of any training samples, and so every
// sample that is corrected against it, is a combination of r and the residuals.
type MSC struct {
	g      *data.Matrix // of the residuals about their mean
	slopes []float64    // b
	length float64      // |r|²
	shift  []float64    // eᵢ·eⱼ is gᵢⱼ − shiftᵢ − shiftⱼ
}

// mostSpread bounds the mean squared residual over the median one. A sample
// whose slope is near 0 has a huge residual, and centring then blurs the others.
const mostSpread = 1e4

// NewMSC takes the float64 Gram matrix of samples without gaps after their correction, their slopes,
// and the squared length of the reference less its level. It returns nil if too few digits would be left.
func NewMSC(g *data.Matrix, slopes []float64, length float64) *MSC {
	// Since r is the mean, Σbᵢeᵢ = 0, which places the residuals' origin.
	weights := floats.ScaleTo(make([]float64, len(slopes)), 1/floats.Sum(slopes), slopes)
	shift := linalg.Mul(linalg.Wrap(1, len(weights), weights), g).Data
	floats.AddConst(-floats.Dot(shift, weights)/2, shift)
	squares := floats.AddScaledTo(make([]float64, g.Rows), g.Diagonal(), -2, shift)
	slices.Sort(squares)
	if sound := Scale(g) <= mostSpread*squares[g.Rows/2]; !sound {
		return nil
	}
	return &MSC{g, slopes, length, shift}
}

// Refit returns the Gram matrix of some samples, corrected against the mean of the training ones and
// centred on that mean, and one over the slope of each. They are not finite if a sample has no slope.
func (m *MSC) Refit(samples, train []int) (g *data.Matrix, gains []float64) {
	// The reference is βr + f, with f = Σ weightsᵢeᵢ.
	weights := make([]float64, len(m.slopes))
	for _, i := range train {
		weights[i] = m.slopes[i] / float64(len(train))
	}
	beta, withShift := floats.Sum(weights), floats.Dot(weights, m.shift)
	withF := linalg.Mul(linalg.Wrap(1, len(weights), weights), m.g).Data
	for i := range withF {
		withF[i] -= beta*m.shift[i] + withShift
	}
	ff := floats.Dot(weights, withF)

	// Sample i less the reference is (tᵢ − β)r + tᵢeᵢ − f.
	count := len(samples)
	t, along, across, shift := make([]float64, count), make([]float64, count), make([]float64, count), data.Pick(m.shift, samples)
	gains = make([]float64, count)
	for k, i := range samples {
		along[k] = (ff - beta*withF[i]) / (beta*m.length + withF[i]) // tᵢ − β, without the subtraction
		t[k] = beta + along[k]
		across[k], gains[k] = t[k]*withF[i]-ff/2, t[k]/m.slopes[i]
	}
	g = m.g.Pick(samples, samples)
	for a := range count {
		row := g.Row(a)
		for b, product := range row[:a+1] {
			row[b] = m.length*along[a]*along[b] + t[a]*t[b]*(product-shift[a]-shift[b]) - across[a] - across[b]
		}
	}
	g.MirrorLower()
	return g, gains
}
