package explain

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/validate"
)

// Point is the held-out predictions of fits on so many samples, on average over the folds.
type Point struct {
	Samples int
	HeldOut targets.Predictions
}

// LearningCurve validates again with a quarter, a half and three quarters of each
// training fold's groups, each subset within the next, and ends with the predictions of
// the whole folds. With many samples it takes an eighth, a quarter and a half. It skips a size that some fold cannot fit.
func LearningCurve(ctx context.Context, f *validate.Folds, learner learn.Learner, heldOut targets.Predictions) (curve []Point, err error) {
	shares := []float64{0.25, 0.5, 0.75}
	if f.Len() >= manySamples {
		shares = []float64{0.125, 0.25, 0.5}
	}
	oneDraw := f.Len() >= manySamples && len(folds.Members(f.Len(), f.Groups)) >= manyGroups
	var sizes [][]folds.Split
	for _, share := range shares {
		splits, enough := make([]folds.Split, len(f.Splits)), true
		var common []int
		if oneDraw {
			common = subset(f, f.Whole.Train, 0, share)
		}
		for s, split := range f.Splits {
			splits[s] = folds.Split{Train: folds.Shared(common, split.Train), Test: split.Test}
			if !oneDraw || !canLearn(f, splits[s].Train, split.Train) { // as where it holds out the subset's one sample of a class
				splits[s].Train = subset(f, split.Train, s, share)
			}
			enough = enough && canLearn(f, splits[s].Train, split.Train)
		}
		if enough && meanSize(splits) < meanSize(f.Splits) {
			sizes = append(sizes, splits)
		}
	}
	queue, advance := f.Queue(slices.Concat(sizes...)), progress.Start(ctx, "Drawing the learning curve", len(sizes))
	for k, splits := range sizes {
		if size := meanSize(splits); curve == nil || size > curve[len(curve)-1].Samples {
			predictions, err := queue.Predict(ctx, learner, k*len(splits), splits)
			if err == nil {
				curve = append(curve, Point{size, predictions[0]})
			} else if unlessUnsuited(err) != nil {
				return nil, err
			}
		}
		advance(1)
	}
	return append(curve, Point{meanSize(f.Splits), heldOut}), nil
}

func meanSize(splits []folds.Split) int {
	total := 0
	for _, split := range splits {
		total += len(split.Train)
	}
	return int(math.Round(float64(total) / float64(len(splits))))
}

// subset returns a share of the groups of some samples, with every class.
func subset(f *validate.Folds, train []int, draw int, share float64) []int {
	units := folds.Units(len(train), data.Pick(f.Groups, train))
	rand.New(rand.NewPCG(f.Seed, uint64(draw))).Shuffle(len(units), func(i, j int) { units[i], units[j] = units[j], units[i] })
	labels := data.Pick(f.Target.Labels, train)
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
