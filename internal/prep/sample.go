package prep

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/numeric/kernel"
)

// logarithm takes the natural logarithm of the base.
func logarithm(lnBase float64) binder {
	return func(w *work) (func() rowFunc, error) {
		space := w.Space
		return plain(func(row []float64) error {
			for j, v := range row {
				if v <= 0 {
					return fmt.Errorf("%s is %g, which has no logarithm; give a --mask inside which every value is above 0, or raise low values first, as the step clip=1: does", geometry.Of(space).Describe(j), v)
				}
			}
			if kernel.Log(row); lnBase != 1 {
				floats.Scale(1/lnBase, row)
			}
			return nil
		})(w)
	}
}

func clip(lo, hi float64) binder {
	return plain(func(row []float64) error {
		for j, v := range row {
			row[j] = min(max(v, lo), hi)
		}
		return nil
	})
}

// meanOf returns the mean of the finite values, which is exact if they are equal, and their number.
func meanOf(values []float64) (mean, count float64) {
	for len(values) > 1 && !data.Finite(values[0]) {
		values = values[1:]
	}
	sum, origin, n := 0.0, values[0], 0
	for _, v := range values {
		if data.Finite(v) {
			sum += v - origin
			n++
		}
	}
	return origin + sum/float64(n), float64(n)
}

func squaresAbout(values []float64, mean float64) (squares float64) {
	for _, v := range values {
		if data.Finite(v) {
			squares += (v - mean) * (v - mean)
		}
	}
	return squares
}

// Flat is the share of their mean up to which values' deviation is only rounding.
const Flat = 1e-14

// varies reports whether values differ by more than their rounding.
func varies(mean, squares, count float64) bool {
	return math.Sqrt(squares/count) > Flat*math.Abs(mean)
}

// checkSquares refuses values whose squares overflow or underflow, since they would pass for constant.
func checkSquares(mean, squares float64) error {
	const limit = 1e140
	if size := math.Abs(mean) + math.Sqrt(squares); size > limit || size > 0 && size < 1/limit {
		return errors.New("some values are too large or too small for --prep to square; change their unit by a power of ten, or start with the step log")
	}
	return nil
}

// checkRescalable takes the moments of one sample.
func checkRescalable(step string, mean, squares, count float64) error {
	switch err := checkSquares(mean, squares); {
	case err != nil || varies(mean, squares, count):
		return err
	case count < 2:
		return errTooFew
	}
	return fmt.Errorf("its values are all the same or missing, so --prep %s cannot rescale it; leave the sample out", step)
}

// errTooFew makes a sample blank. A fit refuses such a sample, and predict flags it.
var errTooFew = errors.New("the sample has too few values for the step")

func rescale(row []float64, origin, factor float64) {
	for j, v := range row {
		row[j] = (v - origin) * factor
	}
}

func centre(row []float64) error {
	mean, _ := meanOf(row)
	rescale(row, mean, 1)
	return nil
}

func snv(row []float64) error {
	mean, count := meanOf(row)
	squares := squaresAbout(row, mean)
	if err := checkRescalable("snv", mean, squares, count); err != nil {
		return err
	}
	rescale(row, mean, math.Sqrt(count/squares))
	return nil
}

func unit(row []float64) error {
	mean, count := meanOf(row)
	squares := squaresAbout(row, mean)
	if err := checkRescalable("unit", mean, squares, count); err != nil {
		return err
	}
	rescale(row, 0, 1/math.Sqrt(squares+count*mean*mean))
	return nil
}
