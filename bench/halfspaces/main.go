// Halfspaces prints how well each method of package subspace solves the simulated
// problems A to E, told neither the dimension nor the number of halfspaces.
//
//	go run ./bench/halfspaces
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"strings"
	"time"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/subspace"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/simulate"
	"example.org/sigspace/internal/targets"
)

const testSamples = 50_000

func main() {
	seeds := flag.Int("seeds", 9, "the number of draws of each problem")
	names := flag.String("problems", "ABCDE", "the problems to solve")
	methods := flag.String("methods", "moments,slices,refined", "the methods to try")
	flipped := flag.Float64("flipped", 0, "the share of wrong training labels")
	samples := flag.Int("samples", 0, "training samples, if not the problem's own")
	flag.Parse()
	fmt.Printf("Medians over %d seeds.\n\n", *seeds)
	fmt.Println("| Problem | Method | Largest angle, ° | Test error, % | Dimension | Halfspaces | Right dimension | Seconds |")
	fmt.Println("|---|---|---|---|---|---|---|---|")
	for _, problem := range simulate.HalfspaceProblems() {
		if problem.Flipped = *flipped; *samples > 0 {
			problem.Samples = *samples
		}
		if strings.Contains(*names, problem.Name) {
			if err := report(problem, strings.Split(*methods, ","), max(1, *seeds)); err != nil {
				log.Fatal(err)
			}
		}
	}
}

// trials holds one method's results, one per seed.
type trials struct {
	angles, errors, dimensions, halfspaces, seconds []float64
	right                                           int
}

func report(problem simulate.Halfspaces, methods []string, seeds int) error {
	results := make([]trials, len(methods))
	for seed := range uint64(seeds) {
		drawn := problem.Draw(seed, testSamples)
		for i, method := range methods {
			if err := results[i].add(problem, drawn, subspace.Settings{Method: subspace.Method(method), Seed: seed}); err != nil {
				return err
			}
		}
	}
	for i, t := range results {
		fmt.Printf("| %s | %s | %.2f | %.2f | %g | %g | %d of %d | %.3f |\n", problem.Name, methods[i],
			linalg.Median(t.angles), linalg.Median(t.errors), linalg.Median(t.dimensions), linalg.Median(t.halfspaces), t.right, seeds, linalg.Median(t.seconds))
	}
	return nil
}

func (t *trials) add(problem simulate.Halfspaces, drawn simulate.Drawn, settings subspace.Settings) error {
	start := time.Now()
	found, err := subspace.Find(context.Background(), subspace.Problem{
		Features: learn.Features{Source: drawn.X, Rows: data.Indices(problem.Samples), Origin: make([]float64, problem.Features)},
		Target:   targets.Target{Labels: drawn.Labels[:problem.Samples], Classes: 2},
	}, settings)
	if err != nil {
		return err
	}
	t.seconds = append(t.seconds, time.Since(start).Seconds())
	t.angles = append(t.angles, drawn.Angle(found.Basis))
	t.errors = append(t.errors, drawn.Error(problem.Samples, found.Mean, found.Basis, found.Outputs))
	t.dimensions = append(t.dimensions, float64(found.Basis.Rows))
	t.halfspaces = append(t.halfspaces, float64(found.Halfspaces))
	if found.Basis.Rows == drawn.Relevant.Rows {
		t.right++
	}
	return nil
}
