package minimize

import (
	"context"
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize/functions"

	"example.org/sigspace/internal/numeric/linalg"
)

var tight = Settings{Tolerance: 1e-14, MaxSteps: 1000}

func rosenbrock(x, gradient []float64) float64 {
	functions.ExtendedRosenbrock{}.Grad(gradient, x)
	return 1 + functions.ExtendedRosenbrock{}.Func(x)
}

func TestFindsTheMinimum(t *testing.T) {
	x := []float64{-1.2, 1}
	result, err := LBFGS(t.Context(), rosenbrock, x, tight)
	if err != nil || !result.Converged || !floats.EqualApprox(x, []float64{1, 1}, 1e-6) {
		t.Errorf("ended at %v with %+v, %v", x, result, err)
	}
}

func TestCurvatureSavesStepsToTheSameMinimum(t *testing.T) {
	curvature := floats.LogSpan(make([]float64, 30), 1, 1e4)
	bowl := func(x, gradient []float64) float64 {
		loss := 1.0
		for i, c := range curvature {
			gradient[i] = c * (x[i] - 2)
			loss += gradient[i] * (x[i] - 2) / 2
		}
		return loss
	}
	plain, scaled, settings := make([]float64, 30), make([]float64, 30), tight
	slow, _ := LBFGS(t.Context(), bowl, plain, settings)
	settings.Curvature = curvature
	fast, _ := LBFGS(t.Context(), bowl, scaled, settings)
	if 10*fast.Steps > slow.Steps || !floats.EqualApprox(plain, scaled, 1e-5) {
		t.Errorf("%d steps led to %v, and %d to %v", fast.Steps, scaled, slow.Steps, plain)
	}
}

func TestRotatedCurvatureLeadsStraightToTheMinimum(t *testing.T) {
	valley := func(x, gradient []float64) float64 { // steep along x₀ + x₁
		sum, difference := x[0]+x[1]-3, x[0]-x[1]-1
		copy(gradient, []float64{1e3*sum + difference, 1e3*sum - difference, x[2] - 5})
		return 1 + (1e3*sum*sum+difference*difference+gradient[2]*gradient[2])/2
	}
	x, settings, half := make([]float64, 3), tight, math.Sqrt(0.5)
	settings.Curvature, settings.Rotation = []float64{2e3, 2, 1}, &Rotation{linalg.Wrap(2, 2, []float64{half, half, -half, half}), 1}
	if result, err := LBFGS(t.Context(), valley, x, settings); err != nil || result.Steps != 1 || !floats.EqualApprox(x, []float64{2, 1, 5}, 1e-9) {
		t.Errorf("ended at %v with %+v, %v", x, result, err)
	}
}

func TestStopsAfterMaxSteps(t *testing.T) {
	x := []float64{-1.2, 1}
	result, _ := LBFGS(t.Context(), rosenbrock, x, Settings{MaxSteps: 3})
	if result.Converged || result.Steps != 3 || result.Loss != rosenbrock(x, make([]float64, 2)) {
		t.Errorf("ended at %v with %+v", x, result)
	}
}

func TestNeverEndsWhereTheLossIsNotFinite(t *testing.T) {
	for _, beyond := range []float64{math.NaN(), math.Inf(1)} {
		cliff := func(x, gradient []float64) float64 {
			if x[0] > 2.5 {
				gradient[0] = beyond
				return beyond
			}
			gradient[0] = 2 * (x[0] - 3)
			return (x[0] - 3) * (x[0] - 3)
		}
		x := []float64{0}
		if result, err := LBFGS(t.Context(), cliff, x, tight); err != nil || !(x[0] > 0 && x[0] <= 2.5 && result.Loss < 9) {
			t.Errorf("ended at %v with %+v, %v", x, result, err)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := LBFGS(ctx, rosenbrock, []float64{-1.2, 1}, tight); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
