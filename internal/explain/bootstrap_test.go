package explain

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/shuffle"
)

// textbook regresses x on the design, and returns its residuals and the square of the
// last slope over its CR2 error, as Bell and McCaffrey define it.
func textbook(t *testing.T, design *mat.Dense, x []float64, units [][]int) (residuals []float64, square float64) {
	n, terms := design.Dims()
	var inverse, hat mat.Dense
	if err := inverse.Solve(design, mat.NewDense(n, n, linalg.Identity(n).Data)); err != nil {
		t.Fatal(err)
	}
	hat.Mul(design, &inverse)
	values, variance := mat.NewVecDense(n, x), 0.0
	for i := range n {
		residuals = append(residuals, x[i]-mat.Dot(hat.RowView(i), values))
	}
	for _, unit := range units {
		block := mat.NewSymDense(len(unit), linalg.Identity(len(unit)).Data)
		for a, i := range unit {
			for b, j := range unit[:a+1] {
				block.SetSym(a, b, block.At(a, b)-hat.At(i, j))
			}
		}
		var eigen mat.EigenSym
		var vectors mat.Dense
		eigen.Factorize(block, true)
		eigen.VectorsTo(&vectors)
		score := 0.0
		for k, value := range eigen.Values(nil) {
			along := func(all []float64) float64 {
				return mat.Dot(vectors.ColView(k), mat.NewVecDense(len(unit), data.Pick(all, unit)))
			}
			if value > 1e-9 {
				score += along(inverse.RawRowView(terms-1)) * along(residuals) / math.Sqrt(value)
			}
		}
		variance += score * score
	}
	slope := mat.Dot(inverse.RowView(terms-1), values)
	return residuals, slope * slope / variance
}

func TestBootstrapEqualsRefittingEachDraw(t *testing.T) {
	const n = 24
	clusters := []int{0, 0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 4, 5, 5, 6, 6, 6}
	for name, nesting := range map[string]folds.Nesting{"samples": {}, "groups": {Groups: clusters}, "blocks": {Blocks: clusters}, "few blocks": {Blocks: slices.Repeat([]int{0, 1, 2}, n/3)}} {
		drawn := oracle.Noise(oracle.Random(1), 4, n)
		x, y, confounds := drawn[0], drawn[1], linalg.Stack(linalg.Wrap(1, n, drawn[2]), linalg.Wrap(1, n, drawn[3])).Transposed()
		blocks := append(slices.Clone(nesting.Blocks), make([]int, n)...)
		levels := slices.Max(blocks) + 1
		design := mat.NewDense(n, levels+3, nil)
		for i := range n {
			design.Set(i, blocks[i], 1)
			copy(design.RawRowView(i)[levels:], []float64{drawn[2][i], drawn[3][i], y[i]})
		}
		units, nuisance := folds.Members(n, nesting.Units()), oracle.Must(shuffle.NewNuisance(n, confounds, nesting.Blocks))
		b := oracle.Must(newBootstrap(unitResiduals(nuisance, linalg.Wrap(1, n, y)), nuisance, units, 99, 1))
		restricted, _ := textbook(t, mat.DenseCopyOf(design.Slice(0, n, 0, levels+2)), x, nil)
		draws := 0
		b.run(unitResiduals(nuisance, linalg.Wrap(1, n, x)).Transposed(), func(draw, _ int, got []float64) {
			flipped := make([]float64, n)
			for g, unit := range units {
				for _, i := range unit {
					flipped[i] = b.signs.At(draw, g) * restricted[i]
				}
			}
			_, want := textbook(t, design, flipped, units)
			oracle.Near(t, fmt.Sprint(name, ", draw ", draw), got, []float64{want}, 1e-8)
			draws++
		})
		if want := map[int]int{n: 100, 7: 64}[len(units)]; draws != want {
			t.Errorf("%s: %d draws, want %d", name, draws, want)
		}
	}
}
