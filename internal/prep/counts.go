package prep

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/parallel"
)

// PriorCount is what logcpm adds to each count. It adds twice as much to their total.
const PriorCount = 0.5

// logCPM takes the binary logarithm of counts per million, as limma's voom does.
func logCPM(w *work) (func() rowFunc, error) {
	space := w.Space
	return plain(func(row []float64) error {
		total, present := 0.0, 0
		for j, v := range row {
			if v < 0 {
				return fmt.Errorf("%s is %g, and logcpm takes counts, which are not negative; give the raw counts, or leave the step out if these are logarithms already", geometry.Of(space).Describe(j), v)
			}
			if data.Finite(v) {
				total, present = total+v, present+1
			}
		}
		if total == 0 && present < len(row)/2 {
			return errTooFew
		}
		if total == 0 {
			return errors.New("its counts are all 0 or missing, so --prep logcpm has no total to divide by; leave the sample out")
		}
		rescale(row, -PriorCount, 1e6/(total+2*PriorCount))
		kernel.Log(row)
		floats.Scale(1/math.Ln2, row)
		return nil
	})(w)
}

func log1p(w *work) (func() rowFunc, error) {
	space := w.Space
	return plain(func(row []float64) error {
		for j, v := range row {
			if v <= -1 {
				return fmt.Errorf("%s is %g, and log1p needs values above -1; raise low values first, as the step clip=0: does", geometry.Of(space).Describe(j), v)
			}
			row[j] = math.Log1p(v)
		}
		return nil
	})(w)
}

// Counts says whether samples look like raw counts, such as those of sequencing.
type Counts struct {
	Raw         bool
	Least, Most float64 // of the samples' totals, if Raw
}

// unequal reports whether they are raw counts whose totals differ more than threefold.
func (c Counts) unequal() bool { return c.Raw && c.Most > 3*c.Least }

// note advises logcpm for unequal counts.
func (c Counts) note() string {
	return fmt.Sprintf("The values look like raw counts, and the samples' totals run from %.0f to %.0f, so a model may learn the depth of sequencing; --prep logcpm evens that out.", c.Least, c.Most)
}

// SurveyCounts takes a table or an array for raw counts if its values are whole, none is negative,
// and they are strongly skewed and pass the ends of the usual scales, as genotypes, ratings and
// the bytes of pictures do not. Most other data cost only a glance at a few values.
func SurveyCounts(ctx context.Context, set *data.Set) (Counts, error) {
	const (
		leastFeatures, glance = 20, 1 << 10
		leastSkewness         = 2
		topOfScale, topOfByte = 100, 255
	)
	samples, features := set.Source.Dims()
	if features < leastFeatures || !geometry.Of(set.Space).InRow() {
		return Counts{}, nil
	}
	var first countSums
	for _, i := range data.SpreadOut(samples, 4) {
		middle := max(0, features-glance) / 2
		if err := first.add(set.Source, i, data.Span{Lo: middle, Hi: min(features, middle+glance)}); err != nil {
			return Counts{}, ignoreNotCounts(err)
		}
	}
	each := make([]countSums, samples)
	err := parallel.For(ctx, samples, func(_, i int) error { return each[i].add(set.Source, i, data.Span{Hi: features}) })
	if err != nil {
		return Counts{}, ignoreNotCounts(err)
	}
	all, counts := countSums{}, Counts{Raw: true, Least: math.Inf(1)}
	for _, s := range each {
		floats.Add(all.powers[:], s.powers[:])
		all.largest, counts.Least, counts.Most = max(all.largest, s.largest), min(counts.Least, s.powers[1]), max(counts.Most, s.powers[1])
	}
	if all.largest > topOfScale && all.largest != topOfByte && all.skewness() > leastSkewness {
		return counts, nil
	}
	return Counts{}, nil
}

var errNotCounts = errors.New("a value is negative or not whole")

func ignoreNotCounts(err error) error {
	if errors.Is(err, errNotCounts) {
		return nil
	}
	return err
}

// countSums describes the finite ones of some values.
type countSums struct {
	powers  [4]float64 // the sums of their powers from 0 up
	largest float64
}

func (s *countSums) add(src data.Source, sample int, features data.Span) error {
	var block data.Block
	var room [widestStrip]float64
	for lo := features.Lo; lo < features.Hi; lo += len(room) {
		values := room[:min(len(room), features.Hi-lo)]
		if err := src.Read(&block, data.Span{Lo: sample, Hi: sample + 1}, data.Span{Lo: lo, Hi: lo + len(values)}); err != nil {
			return err
		}
		block.Row(values, 0)
		p, largest := s.powers, s.largest
		for _, v := range values {
			if !data.Finite(v) {
				continue
			}
			if v < 0 || v != math.Trunc(v) {
				return errNotCounts
			}
			p[0], p[1], p[2], p[3] = p[0]+1, p[1]+v, p[2]+v*v, p[3]+v*v*v
			if v > largest {
				largest = v
			}
		}
		s.powers, s.largest = p, largest
	}
	return nil
}

// skewness is 0 for values that vary little about their mean, where these sums would give only rounding.
func (s *countSums) skewness() float64 {
	mean, squares, cubes := s.powers[1]/s.powers[0], s.powers[2]/s.powers[0], s.powers[3]/s.powers[0]
	variance := squares - mean*mean
	if variance <= mean*mean/100 {
		return 0
	}
	return (cubes - 3*mean*variance - mean*mean*mean) / math.Pow(variance, 1.5)
}

// CountNotes has a note for the set, or for each of its blocks, if it holds raw counts whose totals the steps leave unequal.
func (c Chain) CountNotes(ctx context.Context, set *data.Set) (notes []string, err error) {
	if set.Space.Blocks == nil && c.Mixing() == "" { // only a step that mixes features can even out the totals
		counts, err := SurveyCounts(ctx, set)
		if err != nil || !counts.unequal() {
			return nil, err
		}
		return []string{counts.note()}, nil
	}
	for b, block := range set.Space.Blocks {
		own, err := c.Block(block.Name).CountNotes(ctx, set.Split()[b])
		if err != nil {
			return nil, err
		}
		for _, note := range own {
			notes = append(notes, "Block "+block.Name+": "+strings.Replace(note, "--prep ", "--prep "+block.Name+":", 1))
		}
	}
	return notes, nil
}
