package input

import (
	"context"
	"fmt"
	"math"

	"example.org/sigspace/data"
)

// dropRepeatsOf leaves out features that repeat a target, which would leak it.
func (f *features) dropRepeatsOf(sheet *data.Sheet, targets []string) {
	for _, name := range targets {
		repeats := repeatsTarget(sheet, name)
		stay := f.dropData("they repeat the target "+data.Quote(name), "that repeated the target", func(j int) bool {
			return repeats(func(sample int) float64 { return f.values[sample][j] })
		})
		if stay != nil && f.places != nil {
			f.places = data.Pick(f.places, stay)
		} else if stay != nil {
			f.places = stay
		}
	}
}

// feature gives its value in each sample.
type feature func(sample int) float64

// repeatsTarget returns a test of whether a feature is the named target again.
func repeatsTarget(sheet *data.Sheet, name string) func(feature) bool {
	cells, err := sheet.Text(name)
	classes, labels := data.Levels(cells)
	if err != nil || len(cells) < 3 || len(classes) < 2 {
		return func(feature) bool { return false } // a fault that fitting reports
	}
	numbers, _ := sheet.Numbers(name)
	return func(value feature) bool { return value.equals(numbers) || value.encodes(labels, len(classes)) }
}

func (value feature) equals(numbers []float64) bool {
	for sample, want := range numbers {
		if !sameNumber(value(sample), want) {
			return false
		}
	}
	return numbers != nil
}

// sameNumber allows for a copy that was saved to six digits.
func sameNumber(a, b float64) bool { return math.Abs(a-b) <= 1e-5*math.Abs(b) }

// encodes reports whether the feature is the class under a code, such as 0 and 1.
func (value feature) encodes(labels []int, classes int) bool {
	if 2*classes > len(labels) { // too few samples to tell a code from counts
		return false
	}
	codeOf, classOf := map[int]float64{}, map[float64]int{}
	for sample, label := range labels {
		code := value(sample)
		known, coded := codeOf[label]
		_, taken := classOf[code]
		if !isWhole(code) || math.Abs(code) > float64(classes) || coded && known != code || !coded && taken {
			return false
		}
		codeOf[label], classOf[code] = code, label
	}
	return true
}

// checkSharedTargets catches a sheet in another order than a table without ids,
// where the table has the target too.
func (l *layout) checkSharedTargets(ctx context.Context, targets []string) error {
	sheet := l.sheet
	for _, name := range targets {
		col, inSheet := sheet.Find(name)
		field, _, _ := l.field(name)
		if !inSheet || field < 0 {
			continue
		}
		cells, err := l.fieldCells(ctx, field)
		if err != nil {
			return err
		}
		for row, own := range data.Pick(cells, l.samples.at) {
			if listed := sheet.Cell(row, col); contradicts(own, listed) {
				return fmt.Errorf("%s: is %s, but %s, which has no ids, has %s in that place; put the sheet in the table's order, or give the table ids",
					sheet.Place(row, col), data.Quote(listed), l.Path, data.Quote(own))
			}
		}
	}
	return nil
}

// contradicts reports whether two cells differ as numbers or as words. A number
// and a word may be the same class under a code.
func contradicts(a, b string) bool {
	if data.IsMissing(a) || data.IsMissing(b) || data.MeansNumber(a) != data.MeansNumber(b) {
		return false
	}
	x, errX := parseEitherMark(a)
	y, errY := parseEitherMark(b)
	if errX == nil && errY == nil {
		return !sameNumber(x, y)
	}
	return data.FoldName(a) != data.FoldName(b)
}
