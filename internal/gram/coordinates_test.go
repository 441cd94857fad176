package gram_test

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
)

func TestCoordinatesFactorTheGramMatrix(t *testing.T) {
	for _, shapes := range []map[string][][]float64{oracle.Shapes(oracle.Random(1)), oracle.ManyShapes(oracle.Random(1), 2*gram.MostDecomposed)} {
		for name, x := range shapes {
			g := oracle.Products(x, x)
			c := oracle.Must(gram.NewCoordinates(t.Context(), g))
			axes := len(c.Energy)
			if axes > len(x[0])+1 { // rounding may add one
				t.Errorf("%s: %d features have %d axes", name, len(x[0]), axes)
			}
			z := linalg.New(axes, len(x))
			c.Scores(z, linalg.Identity(axes))
			oracle.Near(t, name+": products", linalg.TMul(z, z).Data, g.Pick(c.Order, c.Order).Data, 1e-11)
			for k, energy := range c.Energy {
				oracle.Near(t, name+": energy", []float64{energy}, []float64{floats.Dot(z.Row(k), z.Row(k))}, 1e-3)
			}
			if leading := oracle.Must(gram.Decompose(g)).Values[0]; name == "steep" && c.Energy[0] < 0.999*leading {
				t.Errorf("%s: the first axis has the energy %g, of %g", name, c.Energy[0], leading)
			}

			// Any three rows will do, as weights and as slopes.
			byScore, byWeight, scores := g.RowRange(0, 3), linalg.New(3, axes), linalg.New(3, len(x))
			c.Slopes(byWeight, byScore)
			oracle.Near(t, name+": slopes", byWeight.Data, linalg.MulT(byScore, z).Data, 1e-12)
			c.Scores(scores, byWeight)
			oracle.Near(t, name+": scores", scores.Data, linalg.Mul(byWeight, z).Data, 1e-12)
			oracle.Near(t, name+": dual", linalg.Mul(c.Dual(byWeight), g).Pick(data.Indices(3), c.Order).Data, scores.Data, 1e-9)
		}
	}
}
