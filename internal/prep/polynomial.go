package prep

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/numeric/linalg"
)

func parseOrder(argument string) (order int, err error) {
	if order, err = strconv.Atoi(argument); err != nil || order < 0 || order > maxOrder {
		return 0, fmt.Errorf("ORDER must be a whole number from 0 to %d", maxOrder)
	}
	return order, nil
}

// axisFor returns the places of features to which polynomials of an order are to be fitted.
func axisFor(space *data.Space, order int) ([]float64, error) {
	features := geometry.Of(space)
	if !features.InRow() {
		return nil, errUnsuited("polynomial", space)
	}
	places, _ := geometry.Places(space)
	if j := slices.IndexFunc(places, func(place float64) bool { return !data.Finite(place) }); j >= 0 {
		return nil, fmt.Errorf("%s has no place on the axis, as the others have; leave it out with --exclude, or by a range before this step", features.Describe(j))
	}
	if len(places) <= order+1 {
		return nil, fmt.Errorf("such a polynomial passes through all %d features, and would leave nothing; lower ORDER", len(places))
	}
	return places, nil
}

// Polynomials returns orthonormal rows that span the polynomials up to an order at the places that
// are present, and are 0 at the others. It is nil if one of them could pass through any values there.
func Polynomials(places []float64, present []bool, order int) *data.Matrix {
	count := data.Count(present)
	if count <= order+1 {
		return nil
	}
	basis, centred := linalg.New(order+1, len(places)), slices.Clone(places)
	for j, ok := range present {
		if ok {
			basis.Set(0, j, 1/math.Sqrt(float64(count)))
		}
	}
	floats.AddConst(-floats.Dot(places, basis.Row(0))/math.Sqrt(float64(count)), centred)
	for k := 1; k <= order; k++ { // each from the last, since plain powers are nearly dependent
		row := floats.MulTo(basis.Row(k), basis.Row(k-1), centred)
		whole := floats.Norm(row, 2)
		removeAlong(basis.RowRange(0, k), row)
		removeAlong(basis.RowRange(0, k), row)
		left := floats.Norm(row, 2)
		if left <= Flat*whole { // places repeat
			return nil
		}
		floats.Scale(1/left, row)
	}
	return basis
}

// coefficients are those of a polynomial in the rows of a basis.
type coefficients [maxOrder + 1]float64

// removeAlong leaves what orthonormal rows cannot fit of some values, and returns the fit.
func removeAlong(basis *data.Matrix, values []float64) (fit coefficients) {
	kernel.DotRows(fit[:basis.Rows], basis.Data, basis.Cols, values)
	fit.subtractFrom(values, basis)
	return fit
}

func (c *coefficients) subtractFrom(values []float64, basis *data.Matrix) {
	kernel.SubtractRows(values, basis.Rows, c[:], 1, basis.Data, basis.Cols, 1)
}

// polynomialFit fits one sample after another. It keeps its basis for as long as they have the same gaps.
type polynomialFit struct {
	places  []float64
	order   int
	present []bool
	basis   *data.Matrix
}

// start suits the basis to a sample, whose gaps it sets to 0 until finish, and returns the sum of its squares.
func (p *polynomialFit) start(row []float64) (float64, error) {
	mean, _ := meanOf(row)
	if err := checkSquares(mean, squaresAbout(row, mean)); err != nil {
		return 0, err
	}
	if p.present == nil {
		p.present = make([]bool, len(row))
	}
	changed := false
	for j, v := range row {
		present := data.Finite(v)
		if changed, p.present[j] = changed || present != p.present[j], present; !present {
			row[j] = 0
		}
	}
	if changed {
		p.basis = Polynomials(p.places, p.present, p.order)
	}
	if p.basis == nil {
		return 0, errTooFew
	}
	return linalg.Dot(row, row), nil
}

func (p *polynomialFit) finish(row []float64) {
	for j, present := range p.present {
		if !present {
			row[j] = math.NaN()
		}
	}
}

// BaselineRounds is the number of polynomials that baseline fits. A test of convergence
// would make the result depend on how large a sample's baseline is.
const BaselineRounds = 100

// baseline subtracts the modified polynomial fit of Lieber and Mahadevan-Jansen, which
// cuts a sample down to its last polynomial before it fits the next.
func (s step) baseline(w *work) (func() rowFunc, error) {
	places, err := axisFor(w.Space, s.order)
	return func() rowFunc {
		fit, below := polynomialFit{places: places, order: s.order}, make([]float64, len(places))
		return func(row []float64) error {
			squares, err := fit.start(row)
			if err != nil {
				return err
			}
			if removeAlong(fit.basis, row); onlyRounding(row, squares) { // which a later step would magnify
				clear(row)
			}
			copy(below, row)
			var polynomial coefficients
			for range BaselineRounds - 1 { // below is kept less the polynomial
				for j, v := range below {
					bits := math.Float64bits(v)
					below[j] = math.Float64frombits(bits & uint64(int64(bits)>>63)) // min(v, 0), several times as fast
				}
				change := removeAlong(fit.basis, below)
				floats.Add(polynomial[:], change[:])
			}
			polynomial.subtractFrom(row, fit.basis)
			fit.finish(row)
			return nil
		}
	}, err
}

// Unfitted is the share of values' length up to which what a polynomial leaves of them is only rounding.
const Unfitted = 1e-12

// onlyRounding takes what a polynomial leaves of values, and the sum of their squares.
func onlyRounding(left []float64, squares float64) bool {
	return linalg.Dot(left, left) <= Unfitted*Unfitted*squares
}

// emsc fits a sample as a polynomial + slope·reference, subtracts the one and divides by the other.
func (s step) emsc(w *work) (func() rowFunc, error) {
	places, err := axisFor(w.Space, s.order)
	reference := s.learnt.Mean
	return func() rowFunc {
		fit, shape := polynomialFit{places: places, order: s.order}, make([]float64, len(places))
		return func(row []float64) error {
			for j, r := range reference {
				if row[j], shape[j] = row[j]+0*r, r; !data.Finite(row[j]) {
					shape[j] = 0
				}
			}
			squares, err := fit.start(row)
			if err != nil {
				return err
			}
			level := linalg.Dot(shape, shape)
			removeAlong(fit.basis, row)
			removeAlong(fit.basis, shape)
			slope := linalg.Dot(row, shape) / linalg.Dot(shape, shape)
			switch {
			case onlyRounding(row, squares):
				return errors.New("its values are all the same or lie on the polynomial, so --prep emsc cannot rescale it; leave the sample out")
			case onlyRounding(shape, level) || !data.Finite(slope) || !data.Finite(1/slope):
				return errors.New("it has nothing but a polynomial in common with the mean sample, so --prep emsc cannot rescale it; lower ORDER, or use snv instead")
			}
			for j, r := range reference {
				row[j] = row[j]/slope + (r - shape[j])
			}
			fit.finish(row)
			return nil
		}
	}, err
}
