package evaluate

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/novelty"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/predict"
	"example.org/sigspace/internal/provenance"
	"example.org/sigspace/internal/words"
)

// findCopies returns the prepared samples that the model learned from, each with its id then, if that is known.
func findCopies(ctx context.Context, job *predict.Job, samples []data.Prediction, moved string) (copies map[int]string, notes words.Notes, err error) {
	m := job.Model
	if m.Ellipsoid != nil {
		notes = notes.With(words.Worry, "A subspace of tall data keeps no record of its samples, so any that are in this cohort too cannot be recognised, and flatter the scores.")
		return nil, notes, checkMeanDiffers(ctx, job)
	}
	originals, doubtful, notes, err := findOriginals(ctx, job, moved)
	if err != nil {
		return nil, nil, err
	}
	members, err := m.Request.Chain.Members(job.Raw)
	if err != nil {
		return nil, nil, err
	}
	copies = map[int]string{}
	var suspects []int
	for i, own := range members {
		if original := slices.Max(data.Pick(originals, own)); original >= 0 {
			copies[i] = m.Training.IDs[original]
		} else if nearerThan(samples[i], copyShare*strangerDistance(m)) {
			suspects = append(suspects, i)
		}
	}
	if doubtful != nil { // such samples lie in the span by chance too
		return copies, notes.With(words.Worry, "The values of %s equal those of a training sample, but are so common that this may be chance: %s. The scores include them, since such a sample is recognised only if it has kept its id too.",
			words.Count(len(doubtful), "sample"), words.Some(data.Pick(job.Raw.IDs, doubtful))), nil
	}
	if suspects == nil {
		return copies, notes, nil
	}
	// A group may lie far from the other groups, though any one sample lies within the span of the rest.
	alone, err := distanceAlone(ctx, m)
	for _, i := range suspects {
		if nearerThan(samples[i], copyShare*alone) {
			copies[i] = ""
		}
	}
	return copies, notes, err
}

// findOriginals returns, for each raw sample, its place in the model's record, or −1. Doubtful are those that may equal a training sample by chance.
func findOriginals(ctx context.Context, job *predict.Job, moved string) (originals, doubtful []int, notes words.Notes, err error) {
	record := job.Model.Training
	fresh, training, err := job.Comparable(ctx, moved)
	if err != nil && (moved != "" || ctx.Err() != nil) {
		return nil, nil, nil, err
	}
	if err != nil {
		notes = notes.With(words.Worry, "The training samples cannot be read (%v), so only exact copies of them are recognised; one that was rounded or converted would flatter the scores. Name their folder with --training-data DIR.", err)
		originals, err = record.ExactOriginals(ctx, job.Raw.Source)
		return originals, nil, notes, err
	}
	learned := record.Learned()
	training = data.Choose(training, learned)
	originals, doubtful, err = provenance.Recognise(ctx, fresh, training, job.Raw.IDs, data.Pick(record.IDs, learned))
	for i, t := range originals {
		if t >= 0 {
			originals[i] = learned[t]
		}
	}
	return originals, doubtful, nil, err
}

// copyShare is the share of a new sample's distance from the span of the training samples below which
// a sample is one of them, though rescaled or stored coarsely, or a mixture of them.
const copyShare = 0.1

func nearerThan(p data.Prediction, distance float64) bool {
	return p.Novelty != nil && p.Novelty.Distance < distance
}

// strangerDistance is the least at which a training sample lay from the span of the other groups. It
// is 0 where the samples leave so few directions that a new one can lie in their span by chance.
func strangerDistance(m *modelfile.Model) float64 {
	const leastRoom = 5
	if m.Ellipsoid != nil || data.Count(gram.Usable(m.Main.Mean)) < m.Gram.Rows+leastRoom {
		return 0
	}
	return resolved(m, slices.MinFunc(m.Alarm.LeftOut, func(a, b data.Position) int { return cmp.Compare(a.Distance, b.Distance) }).Distance)
}

// distanceAlone is the median at which a training sample lies from the span of all the others.
func distanceAlone(ctx context.Context, m *modelfile.Model) (float64, error) {
	positions, err := novelty.LeaveOut(ctx, m.Gram, nil, folds.Members(m.Gram.Rows, nil))
	if err != nil {
		return 0, err
	}
	distances := make([]float64, len(positions))
	for i, p := range positions {
		distances[i] = p.Distance
	}
	return resolved(m, linalg.Median(distances)), nil
}

// resolved returns a distance, or 0 if it is too near to the one that regularisation gives an exact copy.
func resolved(m *modelfile.Model, distance float64) float64 {
	if copyShare*distance < math.Sqrt(novelty.Regularisation*gram.Scale(m.Gram)) {
		return 0
	}
	return distance
}

// checkMeanDiffers refuses the whole training set of tall data, which has the model's own mean.
func checkMeanDiffers(ctx context.Context, job *predict.Job) error {
	m, count := job.Model, len(job.Fresh.IDs)
	if count != m.Ellipsoid.Samples {
		return nil
	}
	fresh, err := m.Main.Prep.Apply(ctx, job.Fresh)
	if err != nil {
		return err
	}
	sum, outer, err := gram.Scatter(ctx, fresh.Source, data.Indices(count), m.Main.Mean)
	if err == nil && floats.Dot(sum, sum) < 1e-6*outer.Trace() { // for new samples, it is about twice the trace
		err = errors.New("these samples have the number and the mean of those that the model was trained on, so they cannot test it; give new samples")
	}
	return err
}
