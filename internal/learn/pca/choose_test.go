package pca_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/internal/learn/pca"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
)

// spiked simulates noise, reshaped sample by sample, plus components with the
// given standard deviations.
func spiked(seed, samples, features int, reshape func([]float64), spreads ...float64) [][]float64 {
	random := oracle.Random(seed)
	x, axes := oracle.Noise(random, samples, features), oracle.Noise(random, len(spreads), features)
	for _, row := range x {
		reshape(row)
		for k, axis := range axes {
			floats.AddScaled(row, spreads[k]*random.NormFloat64()/floats.Norm(axis, 2), axis)
		}
	}
	return x
}

func white([]float64) {}

// smooth gives neighbouring features the given correlation.
func smooth(correlation float64) func([]float64) {
	return func(row []float64) {
		for j := 1; j < len(row); j++ {
			row[j] = correlation*row[j-1] + math.Sqrt(1-correlation*correlation)*row[j]
		}
	}
}

func uneven(row []float64) {
	for j := range row {
		row[j] *= 0.3 + 1.4*float64(j)/float64(len(row))
	}
}

func TestFindsThePlantedNumber(t *testing.T) {
	for name, noise := range map[string]func([]float64){"white": white, "smooth": smooth(0.8), "slightly smooth": smooth(0.3), "uneven": uneven} {
		for _, c := range []struct{ samples, features, group int }{{28, 2000, 1}, {100, 1000, 1}, {200, 40, 1}, {240, 200, 1}, {60, 1000, 5}} {
			if name == "smooth" && c.samples > c.features {
				continue // among so many, smooth noise has components that hold up on fresh samples
			}
			for _, spreads := range [][]float64{nil, {40, 30, 20}} {
				var found []int
				right := 0
				for seed := range 10 {
					x := spiked(seed, c.samples, c.features, noise, spreads...)
					repeats := spiked(-1-seed, c.samples, c.features, noise)
					for i := range x { // a group is one sample, measured repeatedly
						if first := i - i%c.group; i != first {
							floats.AddScaledTo(x[i], x[first], 0.5, repeats[i])
						}
					}
					r := analyse(t, x, inGroups(c.samples, c.group), pca.Settings{})
					found = append(found, r.Dual.Rows-len(r.Notes)) // a noted one stands for none
					if found[seed] == len(spreads) {
						right++
					}
				}
				if right < 9 {
					t.Errorf("%s %v: found %v, want %d", name, c, found, len(spreads))
				}
			}
		}
	}
}

func TestFaintNoiseIsNoComponent(t *testing.T) {
	if r := analyse(t, spiked(1, 80, 500, white, 3e6, 2e6, 1e6), nil, pca.Settings{}); r.Dual.Rows != 3 {
		t.Errorf("found %d, want 3", r.Dual.Rows)
	}
}

func TestHeldOutVarianceIsThatOfFreshSamples(t *testing.T) {
	var training, heldOut, fresh float64
	for seed := range 100 {
		x := spiked(seed, 28+100, 2000, white, 10)
		r := analyse(t, x[:28], nil, pca.Settings{Components: 1})
		training, heldOut = training+r.Variance[0], heldOut+r.HeldOutVariance[0]
		fresh += stat.Variance(linalg.MulT(centred(x[28:]), linalg.Mul(r.Dual, centred(x[:28]))).Data, nil)
	}
	t.Logf("training %.1f, held out %.1f, fresh %.1f", training/100, heldOut/100, fresh/100)
	if math.Abs(heldOut/fresh-1) > 0.2 || training/fresh < 1.2 {
		t.Fail()
	}
}
