package input

import (
	"math"

	"example.org/sigspace/data"
)

// imageContent describes the voxels of a mask or an atlas that are neither 0 nor NaN.
type imageContent struct {
	voxels      int
	least, most float64
	labels      map[int]*patch // nil if some value is no label
	fraction    float64        // the first such value
}

// patch counts the voxels of one label, their neighbours, and those of them with the same label.
type patch struct{ voxels, neighbours, alike int }

// asLabel rounds a value that is a whole number but for what a file's scaling loses. NaN is 0.
func asLabel(value float64) (label int, ok bool) {
	const rounding = 0.01
	whole := math.Round(value)
	if math.Abs(value-whole) <= rounding && math.Abs(whole) <= 1<<53 {
		return int(whole), true
	}
	return 0, math.IsNaN(value)
}

func contentOf[T data.Float](volume []T, shape [3]int) imageContent {
	c := imageContent{least: math.Inf(1), most: math.Inf(-1), labels: map[int]*patch{}}
	grid := data.Grid{Shape: shape}
	steps := grid.Storage().Step
	var last T
	var own *patch // of the last value
	for i, v := range volume {
		if v == 0 || math.IsNaN(float64(v)) {
			continue
		}
		if c.voxels++; v != last {
			last, own, c.least, c.most = v, nil, min(c.least, float64(v)), max(c.most, float64(v))
			if label, ok := asLabel(float64(v)); !ok && c.labels != nil {
				c.labels, c.fraction = nil, float64(v)
			} else if c.labels != nil && label != 0 {
				if own = c.labels[label]; own == nil {
					own = new(patch)
					c.labels[label] = own
				}
			}
		}
		if own == nil {
			continue
		}
		own.voxels++
		for axis, at := range grid.Place(i) {
			if at+1 < shape[axis] {
				if own.neighbours++; volume[i+steps[axis]] == v {
					own.alike++
				}
			}
		}
	}
	if len(c.labels) == 0 && c.fraction == 0 { // all are close to 0
		c.labels, c.fraction = nil, c.most
	}
	return c
}

// graded reports whether the values measure something, and are no labels. Whole numbers do if
// they are many, and most lie scattered or in thin shells, as the percentages of a probability map do.
func (c imageContent) graded() bool {
	const many, alike = 20, 0.25
	scattered := 0
	for _, p := range c.labels {
		if p.voxels > 1 && float64(p.alike) < alike*float64(p.neighbours) {
			scattered++
		}
	}
	return c.labels == nil || len(c.labels) >= many && 2*scattered > len(c.labels)
}
