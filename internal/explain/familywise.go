package explain

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sort"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/shuffle"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/validate"
)

// FeatureTests holds a p-value for each coded target and feature.
type FeatureTests struct {
	P    *data.Matrix
	Note string // on a design that cannot reach 0.05, if it is one
}

// FamilyWise tests each feature's relation to each coded target, corrected over all
// of them, with up to count draws. Features that were left out get 1.
//
// A p-value is the larger of two. Permutations of the target are exact if samples are
// exchangeable, however skewed the feature. A wild bootstrap holds where they are not:
// where units differ in noise, have effects of their own, or have noise that lasts.
//
// It tests correlations, which the pattern reflects, and not weights: a weight
// depends on all other features and on the tuning, so a feature that follows the
// target closely can have an ordinary one.
func FamilyWise(ctx context.Context, f *validate.Folds, count int) (tests FeatureTests, err error) {
	all := f.Whole.Reduced
	if f.Prep.Supervised() { // all features are tested, not those that the target chose
		all = f.Plain
	}
	f = new(*f)
	codes, units := f.Target.Kind().Code().Cols, folds.Members(f.Len(), f.Nesting.Units())
	if variesWithinGroups(f) { // then the groups' own levels would only add noise
		f.Nesting.Blocks = f.Nesting.Groups
	}
	nuisance, err := shuffle.NewNuisance(f.Len(), f.Confounds, f.Nesting.Blocks)
	if err != nil {
		return tests, err
	}
	targets, err := unitTargets(f, nuisance, count)
	if err != nil {
		return tests, err
	}
	wild, err := newBootstrap(targets.RowRange(0, codes), nuisance, units, count, f.Seed)
	if err != nil {
		return tests, err
	}
	features := len(all.Grams[0].Mean)
	permuted, flipped := newMaxTest(codes, features, targets.Rows/codes), newMaxTest(codes, features, wild.signs.Rows)
	err = gram.BackBlocks(ctx, all.Sources[0], all.Grams[0].Mean, linalg.Identity(f.Len()), func(features data.Span, block *data.Matrix) {
		residuals := unitResiduals(nuisance, block.Transposed()).Transposed()
		permuted.add(features, func(show showFunc) { correlate(targets, codes, residuals, show) })
		for lo := 0; lo < block.Cols; lo += wild.width() {
			hi := min(lo+wild.width(), block.Cols)
			flipped.add(data.Span{Lo: features.Lo + lo, Hi: features.Lo + hi}, func(show showFunc) { wild.run(residuals.View(0, block.Rows, lo, hi), show) })
		}
	})
	if err != nil {
		return tests, err
	}
	tests.P = permuted.pValues()
	for i, p := range flipped.pValues().Data {
		tests.P.Data[i] = max(tests.P.Data[i], p)
	}
	if len(units) < folds.FewestUnits {
		tests.Note = fmt.Sprintf("With only %d groups no feature can reach a corrected p of 0.05; that takes %d or more.", len(units), folds.FewestUnits)
	}
	return tests, nil
}

// variesWithinGroups reports whether most of each coded target's variance lies within groups.
func variesWithinGroups(f *validate.Folds) bool {
	coded, groups := f.Target.Kind().Code(), folds.Members(f.Len(), f.Nesting.Groups)
	for k := range coded.Cols {
		values, within := coded.Col(k), 0.0
		for _, group := range groups {
			within += float64(len(group)) * stat.PopVariance(data.Pick(values, group), nil)
		}
		if 2*within <= float64(len(values))*stat.PopVariance(values, nil) {
			return false
		}
	}
	return true
}

// unitTargets returns a row for each code of the true target and then of each
// permutation: its residual from the nuisance, at length 1.
func unitTargets(f *validate.Folds, nuisance shuffle.Nuisance, count int) (*data.Matrix, error) {
	nulls, err := f.NullTargets(count)
	if err != nil {
		return nil, err
	}
	var coded []*data.Matrix
	for _, target := range slices.Concat([]targets.Target{f.Target}, nulls) {
		coded = append(coded, target.Kind().Code().Transposed())
	}
	return unitResiduals(nuisance, linalg.Stack(coded...)), nil
}

// unitResiduals returns each row's residual at length 1, or 0 if the nuisance explains all of it.
func unitResiduals(nuisance shuffle.Nuisance, rows *data.Matrix) *data.Matrix {
	residuals := nuisance.Residual(rows)
	for k := range rows.Rows {
		square := floats.Dot(residuals.Row(k), residuals.Row(k))
		if square < 1e-20*floats.Dot(rows.Row(k), rows.Row(k)) {
			square = 0
		}
		divide(residuals.Row(k), math.Sqrt(square))
	}
	return residuals
}

// showFunc receives a draw's statistics of some features, for one coded target.
type showFunc func(draw, code int, statistics []float64)

// correlate shows the products of the targets, so many codes to a draw, with samples × features.
func correlate(targets *data.Matrix, codes int, residuals *data.Matrix, show showFunc) {
	products := linalg.New(drawsAtOnce, residuals.Cols)
	for first := 0; first < targets.Rows; first += drawsAtOnce {
		some := targets.RowRange(first, min(first+drawsAtOnce, targets.Rows))
		clear(products.Data)
		linalg.AddProduct(products.RowRange(0, some.Rows), 1, some, linalg.AsIs, residuals, linalg.AsIs)
		for k := range some.Rows {
			show((first+k)/codes, (first+k)%codes, products.Row(k))
		}
	}
}

// maxTest sets the size of each feature's statistic against the largest of each draw.
// Draw 0 is the data as they are.
type maxTest struct {
	observed *data.Matrix // codes × features
	mu       sync.Mutex
	maxima   []float64
}

func newMaxTest(codes, features, draws int) *maxTest {
	return &maxTest{observed: linalg.New(codes, features), maxima: make([]float64, draws)}
}

// add has compute show it the statistics of some features. Several goroutines may call it.
func (m *maxTest) add(features data.Span, compute func(show showFunc)) {
	largest := make([]float64, len(m.maxima))
	compute(func(draw, code int, statistics []float64) {
		peak := largest[draw]
		for _, statistic := range statistics {
			if size := math.Abs(statistic); size > peak {
				peak = size
			}
		}
		if largest[draw] = peak; draw == 0 {
			copy(m.observed.Row(code)[features.Lo:], statistics)
		}
	})
	m.mu.Lock()
	defer m.mu.Unlock()
	for draw, peak := range largest {
		m.maxima[draw] = max(m.maxima[draw], peak)
	}
}

// pValues turns the observed statistics into the share of draws that have one as large.
func (m *maxTest) pValues() *data.Matrix {
	slices.Sort(m.maxima)
	for i, statistic := range m.observed.Data {
		// A draw that repeats the data ties with them, whatever the rounding.
		m.observed.Data[i] = float64(len(m.maxima)-sort.SearchFloat64s(m.maxima, math.Abs(statistic)*(1-1e-9))) / float64(len(m.maxima))
	}
	return m.observed
}
