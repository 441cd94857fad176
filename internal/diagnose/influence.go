package diagnose

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
)

const (
	// mostNeighbours bounds the cost of a sample's influence, which is slight on any further ones.
	mostNeighbours = 300
	// mostFollowed is how many times further than ridge a model may follow a wrong value.
	mostFollowed = 3
)

// standInDecays, times the Gram matrix's scale, are those at which ridge stands in for any model.
var standInDecays = []float64{1e-4, 1e-3, 1e-2, 1e-1, 1, 10}

// spoiledBy estimates the part of each residual that is due to the last of some suspects, were its
// own residual an error in its record. That is the multiple of its influence, at one of the
// decays, which explains most of the residuals of the samples whose models learned from it.
func (s Study) spoiledBy(suspects []int, residuals, widths []float64) ([]float64, error) {
	suspect := suspects[len(suspects)-1]
	samples := neighbours(s.Gram, s.HeldOut.Samples[suspect])
	g, best, mostExplained := s.Gram.Pick(samples, samples), make([]float64, len(residuals)), 0.0
	precisions := make([]float64, len(widths))
	for row, width := range widths {
		if !slices.Contains(suspects, row) {
			precisions[row] = 1 / (width * width)
		}
	}
	for _, decay := range standInDecays {
		weights, err := influenceOfFirst(g, decay*gram.Scale(s.Gram))
		if err != nil {
			return nil, err
		}
		spoiled := make([]float64, len(residuals))
		for k, i := range samples {
			row, heldOut := slices.BinarySearch(s.HeldOut.Samples, i)
			if heldOut && s.HeldOut.Folds[row] != s.HeldOut.Folds[suspect] && !slices.Contains(suspects, row) {
				spoiled[row] = -weights[k] * residuals[suspect]
			}
		}
		_, slope := stat.LinearRegression(spoiled, residuals, precisions, false)
		multiple := min(slope, mostFollowed)
		if explained := multiple * (2*slope - multiple) * stat.PopVariance(spoiled, precisions); multiple > 0 && explained > mostExplained {
			mostExplained = explained
			floats.ScaleTo(best, multiple, spoiled)
		}
	}
	return best, nil
}

// neighbours lists a sample, and then those nearest to it.
func neighbours(g *data.Matrix, sample int) []int {
	distances, order := g.Diagonal(), make([]int, g.Rows) // squared, less a constant
	floats.AddScaled(distances, -2, g.Row(sample))
	floats.ArgsortStable(distances, order)
	order = slices.DeleteFunc(order, func(i int) bool { return i == sample })
	return append([]int{sample}, order[:min(len(order), mostNeighbours)]...)
}

// influenceOfFirst returns the weight of the first sample's value in ridge's prediction of each other sample from all the rest.
func influenceOfFirst(g *data.Matrix, decay float64) ([]float64, error) {
	inverse := g.Clone()
	floats.AddConst(gram.Scale(g), inverse.Data) // which leaves the intercept all but free
	inverse.AddDiagonal(decay)
	if err := linalg.InvertPositive(inverse); err != nil {
		return nil, err
	}
	weights := floats.DivTo(make([]float64, g.Rows), inverse.Col(0), inverse.Diagonal())
	floats.Scale(-1, weights)
	return weights, nil
}
