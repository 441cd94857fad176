package minimize

import "context"

// Effort says how far a descent goes: for at most so many rounds of so many
// steps, each round with a new estimate of the curvature.
type Effort struct {
	Tolerance     float64
	Rounds, Steps int
}

// InRounds repeats LBFGS until it converges or the effort is spent, and returns
// the last round's result. Curvature is called before each round.
func InRounds(ctx context.Context, objective Objective, x []float64, curvature func() []float64, effort Effort) (result Result, err error) {
	for range effort.Rounds {
		result, err = LBFGS(ctx, objective, x, Settings{Curvature: curvature(), Tolerance: effort.Tolerance, MaxSteps: effort.Steps})
		if err != nil || result.Converged {
			break
		}
	}
	return result, err
}
