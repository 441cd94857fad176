package explain

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/validate"
)

// LearningCurve validates again with a quarter, a half and three quarters of each
// training fold's groups, each subset within the next, and ends with the result's
// own scores. It skips a size that some fold cannot fit.
func LearningCurve(ctx context.Context, job validate.Job, result *validate.Result) ([]data.CurvePoint, error) {
	shares := []float64{0.25, 0.5, 0.75}
	advance := progress.Start(ctx, "Drawing the learning curve", len(shares))
	var curve []data.CurvePoint
	for _, share := range shares {
		splits := make([]folds.Split, len(job.Splits))
		for s, split := range job.Splits {
			splits[s] = folds.Split{Train: subset(job, s, share), Test: split.Test}
		}
		size := meanSize(splits)
		if size < meanSize(job.Splits) && (curve == nil || size > curve[len(curve)-1].Samples) {
			if heldOut, ok := holdOut(progress.With(ctx, nil), job, splits); ok {
				scores, _ := job.Target.Kind().Score(heldOut)
				curve = append(curve, data.CurvePoint{Samples: size, Scores: scores})
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		advance(1)
	}
	scores, _ := job.Target.Kind().Score(result.HeldOut)
	return append(curve, data.CurvePoint{Samples: meanSize(job.Splits), Scores: scores}), nil
}

// holdOut predicts each split's test samples, if all the splits can be fitted.
func holdOut(ctx context.Context, job validate.Job, splits []folds.Split) (heldOut targets.Predictions, ok bool) {
	for s, split := range splits {
		if !canLearn(job, split.Train, job.Splits[s].Train) {
			return heldOut, false
		}
	}
	outputs := make([]*data.Matrix, len(splits))
	err := parallel.Limit(ctx, job.Workers(len(splits)), len(splits), func(_, s int) error {
		fold, model, err := job.Fit(ctx, splits[s])
		if err == nil {
			outputs[s] = validate.Judge(model, fold.Views)
		}
		return err
	})
	if err != nil {
		return heldOut, false
	}
	return job.Scored(outputs), true
}

func meanSize(splits []folds.Split) int {
	total := 0
	for _, split := range splits {
		total += len(split.Train)
	}
	return int(math.Round(float64(total) / float64(len(splits))))
}

// subset returns a share of the groups of a split's training samples, with every class.
func subset(job validate.Job, split int, share float64) []int {
	train := job.Splits[split].Train
	units := folds.Units(len(train), data.Pick(job.Groups, train))
	rand.New(rand.NewPCG(job.Seed, uint64(split))).Shuffle(len(units), func(i, j int) { units[i], units[j] = units[j], units[i] })
	labels := data.Pick(job.Target.Labels, train)
	if labels == nil {
		labels = make([]int, len(train))
	}
	places, order := placesInClass(units, labels), data.Indices(len(units))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(places[a], places[b]) })
	var chosen []int
	for rank, u := range order {
		if float64(rank) < math.Round(share*float64(len(units))) || places[u] == 0 {
			chosen = append(chosen, data.Pick(train, units[u])...)
		}
	}
	slices.Sort(chosen)
	return chosen
}

// placesInClass returns, for each unit, the least share of any of its classes that
// the units before it hold. In that order the classes grow in proportion.
func placesInClass(units [][]int, labels []int) []float64 {
	total, seen := map[int]float64{}, map[int]float64{}
	for _, label := range labels {
		total[label]++
	}
	places := make([]float64, len(units))
	for u, unit := range units {
		places[u] = 1
		for _, i := range unit {
			places[u] = min(places[u], seen[labels[i]]/total[labels[i]])
			seen[labels[i]]++
		}
	}
	return places
}
