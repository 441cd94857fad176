package prep

import (
	"context"
	"errors"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/parallel"
)

// msc fits a sample as offset + slope·reference, and takes both out.
func msc(reference []float64) rowFunc {
	level, _ := meanOf(reference)
	return func(row []float64) error {
		offset, slope, err := regress(row, reference, level)
		if err == nil {
			rescale(row, offset, 1/slope)
		}
		return err
	}
}

// regress returns a sample's line against a reference whose mean is level. It gives the sample the reference's gaps.
func regress(row, reference []float64, level float64) (offset, slope float64, err error) {
	for j, r := range reference {
		row[j] += r * 0
	}
	mean, count := meanOf(row)
	var sum, squares, product, own float64
	for j, v := range row {
		if data.Finite(v) {
			x, r := v-mean, reference[j]-level
			sum, squares, product, own = sum+r, squares+r*r, product+r*x, own+x*x
		}
	}
	if err := checkRescalable("msc", mean, own, count); err != nil {
		return 0, 0, err
	}
	slope = product / (squares - sum*sum/count)
	if !data.Finite(slope) || !data.Finite(1/slope) {
		return 0, 0, errors.New("it has nothing in common with the mean sample, so --prep msc cannot rescale it; use snv instead")
	}
	return mean - slope*(level+sum/count), slope, nil
}

// Lines describe samples without gaps as msc sees them.
type Lines struct {
	Means, Slopes []float64 // of each sample
	Squares       float64   // of the reference about its mean
}

// Lines measures a set that the steps, of a chain that [Chain.ScalesSamples], have been applied to without error.
func (f *Fitted) Lines(ctx context.Context, set *data.Set) (Lines, error) {
	samples, _ := set.Source.Dims()
	reference, readers := f.Stages[0].Mean, newWork(set, nil).readers(samples)
	level, _ := meanOf(reference)
	lines := Lines{make([]float64, samples), make([]float64, samples), squaresAbout(reference, level)}
	return lines, parallel.Limit(ctx, len(readers), samples, func(worker, i int) error {
		row := readers[worker].scratch()
		if err := readers[worker].read(row, i); err != nil {
			return err
		}
		offset, slope, err := regress(row, reference, level)
		lines.Means[i], lines.Slopes[i] = offset+slope*level, slope
		return err
	})
}
